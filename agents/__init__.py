"""The async agent, its private belief base, and the strategies."""

from typing import TYPE_CHECKING

from .beliefs import BeliefBase
from .command import Command
from .family import Family
from .mind import Mind
from .profile import Profile
from .strategies import Strategy, random_move
from .view import View

if TYPE_CHECKING:
    from .framework import Framework

__all__ = [
    "BeliefBase",
    "Command",
    "Family",
    "Framework",
    "Mind",
    "Profile",
    "Strategy",
    "View",
    "random_move",
]


def __getattr__(name: str) -> object:
    """Most runs need no framework, so its reasoner loads on first use."""
    if name != "Framework":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .framework import Framework

    return Framework
