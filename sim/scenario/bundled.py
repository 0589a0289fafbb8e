"""The scenarios that come with argusim."""

from importlib.resources import files
from importlib.resources.abc import Traversable

from ...protocols.errors import known_name
from .model import Scenario

FOLDER = files("argusim.sim") / "examples"


def bundled_in(folder: Traversable) -> dict[str, Traversable]:
    """The TOML files in one of our folders, by name."""
    paths = sorted(folder.iterdir(), key=lambda path: path.name)
    return {path.name.removesuffix(".toml"): path for path in paths if path.name.endswith(".toml")}


def example_paths() -> dict[str, Traversable]:
    return bundled_in(FOLDER)


def example(name: str) -> Scenario:
    """A bundled scenario. `argusim examples` lists them."""
    paths = example_paths()
    return Scenario.load(paths[known_name(name, paths, "example")])
