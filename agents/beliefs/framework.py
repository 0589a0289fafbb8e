"""Abstract argumentation frameworks, read from files."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from ...protocols import Limits
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.logic.abstract import framework
from ...protocols.logic.abstract.reading import read_framework
from ..files import StrPath, fetch, in_file


class Framework(framework.Framework):
    """Arguments and the attacks among them (Dung 1995). Each question has `limits.steps`."""

    built: Mapping[str, Any] = MappingProxyType({})
    """If it came from a belief base: for each name, the argument with its `claim` and `support`."""

    @classmethod
    def parse(cls, text: str, limits: Limits = DEFAULT_LIMITS) -> Self:
        """Read statements such as `a; b attacks a`, or ASPARTIX's `arg(a). att(b,a).`"""
        return cls.numbered(*read_framework(text, limits), limits)

    @classmethod
    def load(cls, path: StrPath, limits: Limits = DEFAULT_LIMITS) -> Self:
        """Read an `.apx`, `.af`, `.i23`, `.tgf`, `.xaif` or `.json` file, as its suffix says."""
        name, text = fetch(path, limits)
        with in_file(name):
            return cls.numbered(*read_framework(text, limits, Path(name).suffix.lower()), limits)
