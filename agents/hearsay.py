"""What an agent hears in one dialogue of a society and is free to repeat in another."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..protocols import BadInput, Limits, Move, Protocol
from ..protocols.logic import LOGICS

_DEEPEST = Limits(nesting=200)
"""What was uttered has already passed the limits of its run, which may be above the defaults."""


class Hearsay(NamedTuple):
    belief: str
    logic: str
    move: Move
    """The move that stated it, or that withdrew it."""
    withdrawn: bool


def hearsay_in(move: Move, state: Protocol, logic: str) -> list[Hearsay]:
    """The beliefs that a move states or withdraws. A bare claim or an opened rule is none."""
    return [
        Hearsay(belief, logic, move, withdrawn)
        for texts, withdrawn in ((sorted(state.beliefs_in(move)), False), (move.lost, True))
        for text in texts
        if (belief := as_belief(text, logic))
    ]


@lru_cache(maxsize=4096)
def as_belief(text: str, logic: str) -> Any:
    """The belief that is written just so, if any. A rule that lacks its level is none."""
    try:
        return next((b for b in LOGICS[logic].read(text, _DEEPEST) if b == text), None)
    except BadInput:
        return None


def standing(hearsay: Iterable[Hearsay], logic: str) -> list[str]:
    """The beliefs in one logic that some source has not withdrawn."""
    latest = {(h.belief, h.move.dialogue, h.move.speaker): h for h in hearsay if h.logic == logic}
    return [item.belief for item in latest.values() if not item.withdrawn]
