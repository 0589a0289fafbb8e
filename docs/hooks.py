"""Hooks for MkDocs. They find the source for the reference, and make the README the home page."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.plugins import event_priority
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
_source = TemporaryDirectory()


@event_priority(100)
def on_config(config):
    # mkdocstrings reads source files, so it needs the four folders laid out as they are installed.
    for package in ("agents", "protocols", "sim", "transport"):
        shutil.copytree(ROOT / package, Path(_source.name, "argusim", package), dirs_exist_ok=True)
    config.plugins["mkdocstrings"].config["handlers"]["python"]["paths"] = [_source.name]


def on_files(files, config):
    for name, source in {"index.md": "README.md", "CHANGELOG.md": "CHANGELOG.md"}.items():
        text = _read(source).replace("](docs/", "](").replace("](LICENSE)", "](LICENSE.txt)")
        files.append(File.generated(config, name, content=text))
    files.append(File.generated(config, "LICENSE.txt", content=_read("LICENSE")))


def on_shutdown():
    _source.cleanup()


def _read(name):
    return (ROOT / name).read_text("utf-8")
