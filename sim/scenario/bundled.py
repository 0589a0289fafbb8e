"""The scenarios that come with argusim."""

from pathlib import Path

from ...protocols.errors import known_name
from .model import Scenario

FOLDER = Path(__file__).parents[1] / "examples"


def example_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def example(name: str) -> Scenario:
    """A bundled scenario. `argusim examples` lists them."""
    paths = example_paths()
    return Scenario.load(paths[known_name(name, paths, "example")])
