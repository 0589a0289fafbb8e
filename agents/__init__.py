"""What is private to an agent: its beliefs, its view of a dialogue, and its strategy.

A `BeliefBase` or a `Framework` answers queries with no dialogue at all. A `Strategy` is any
callable from a `View` to a move. A `Family` joins a protocol to the agents that play it.

    BeliefBase.parse("rain; rain -> wet").query("wet").answer  # "yes"
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .beliefs import BeliefBase
from .command import Command
from .family import Family
from .mind import Mind
from .profile import Profile
from .stepping import Stepper
from .strategies.chance import random_move
from .strategies.notes import Notes
from .view import Strategy, View

if TYPE_CHECKING:
    from ..protocols.logic.abstract.framework import Acceptance
    from .beliefs.framework import Framework

_LAZY = {"Acceptance": "..protocols.logic.abstract.framework", "Framework": ".beliefs.framework"}

__all__ = [
    "Acceptance",
    "BeliefBase",
    "Command",
    "Family",
    "Framework",
    "Mind",
    "Notes",
    "Profile",
    "Stepper",
    "Strategy",
    "View",
    "random_move",
]


def __getattr__(name: str) -> object:
    """Most runs need no framework, so its reasoner loads on first use."""
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
