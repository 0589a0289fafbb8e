"""The libraries that only one of argusim's extras installs."""

from importlib import import_module
from typing import Any

from .errors import BadInput


def extra(module: str, name: str) -> Any:
    """Import a module, or say that the extra of this name installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise BadInput(f'this needs {error.name}: pip install "argusim[{name}]"') from None
