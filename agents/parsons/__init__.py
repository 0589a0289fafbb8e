"""Agents for Parsons, McBurney & Wooldridge's dialogues."""

from collections.abc import Sequence

from ...protocols import Outcome
from ...protocols.logic.classical.theory import ClassicalTheory
from ...protocols.parsons import (
    ExtendedPersuasion,
    Game,
    InformationSeeking,
    Inquiry,
    NestedPersuasion,
    Persuasion,
)
from ..family import Family
from .attitudes import Attitudes
from .mind import ParsonsMind, by_attitude

__all__ = ["by_attitude", "family"]


def family(protocol: type[Game]) -> Family:
    """Our agents, for any protocol that is composed from A and K."""
    return Family(protocol, {"by-attitude": by_attitude}, Attitudes, ParsonsMind, _judge)


def _judge(game: Game, profiles: Sequence[Attitudes]) -> Outcome:
    pooled = (belief for profile in profiles for belief in profile.beliefs)
    answer = ClassicalTheory(pooled, game.setup.limits).query(game.topic)
    if isinstance(game, Inquiry):
        verdict, claim = ("proved", game.subject) if answer.answer == "yes" else ("failed", None)
    else:
        verdict, claim = "accepted" if answer.accepted else game.undecided, answer.accepted
    return Outcome(verdict, answer.reason, claim, trees=answer.trees)


INFORMATION_SEEKING = family(InformationSeeking)
INQUIRY = family(Inquiry)
PERSUASION = family(Persuasion)
EXTENDED_PERSUASION = family(ExtendedPersuasion)
NESTED_PERSUASION = family(NestedPersuasion)
