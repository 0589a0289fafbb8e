"""What is private to an agent: its beliefs, its view of a dialogue, and its strategy.

A `BeliefBase` or a `Framework` answers queries with no dialogue at all. A `Strategy` is any
callable from a `View` to a move. A `Family` joins a protocol to the agents that play it.

    BeliefBase.parse("rain; rain -> wet").query("wet").answer  # "yes"
"""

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


def __dir__() -> list[str]:
    return [*globals(), "Framework"]
