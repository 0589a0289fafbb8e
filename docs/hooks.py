"""Hooks for MkDocs. The README is the site's home page, and its tables are the navigation."""

import re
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

    config.nav = [{"Home": "index.md"}]
    manual = _read("README.md").partition("\n## Manual\n")[2]
    for heading, table in re.findall(r"^### (.+)\n((?:(?!#).*\n)+)", manual, re.M):
        rows = re.findall(r"^\| \[(.+?)\]\((?:docs/)?(.+?)\)", table, re.M)
        config.nav.append({heading: [{title: page} for title, page in rows]})


def on_files(files, config):
    for name, source in {"index.md": "README.md", "CHANGELOG.md": "CHANGELOG.md"}.items():
        text = _read(source).replace("](docs/", "](").replace("](LICENSE)", "](LICENSE.txt)")
        files.append(File.generated(config, name, content=text))
    files.append(File.generated(config, "LICENSE.txt", content=_read("LICENSE")))


def on_shutdown():
    _source.cleanup()


def _read(name):
    return (ROOT / name).read_text("utf-8")
