"""Agents for disputes."""

from collections.abc import Sequence
from typing import ClassVar

from ...protocols import Outcome
from ...protocols.disputes import DiscussionGame, GroundedGame, PrakkenPersuasion, PreferredGame
from ...protocols.logic.abstract.logic import ABSTRACT
from ...protocols.logic.aspic.semantics import Justification
from ..defeasible import ground_slips, index_of, settle_ground
from ..family import Family
from ..profile import Profile
from .grounded import GroundedPlayer
from .persuader import Persuader, dogged, honest
from .player import perfect
from .preferred import PreferredPlayer

__all__ = ["dogged", "honest", "perfect"]


class FrameworkProfile(Profile):
    """An agent whose beliefs are the part of a framework that it knows."""

    logic: ClassVar[str] = "abstract"


def _judge(game: DiscussionGame, profiles: Sequence[Profile]) -> Outcome:
    beliefs = dict.fromkeys(belief for profile in profiles for belief in profile.beliefs)
    pooled = ABSTRACT.theory(beliefs, game.setup.limits).framework
    if game.subject not in pooled:
        return Outcome("lost", f"There is no argument {game.topic}.")
    accepted = pooled.credulous(game.subject, game.graph_semantics)
    verdict, claim = ("won", game.topic) if accepted else ("lost", None)
    return Outcome(verdict, accepted.reason, claim, trees=tuple(filter(None, [accepted.dispute])))


def _judge_rules(game: PrakkenPersuasion, profiles: Sequence[Profile]) -> Outcome:
    pooled = game.program(*(index_of(profile, game) for profile in profiles))
    found = Justification(pooled, game.topic)
    verdict, claim = ("won", game.topic) if found.won else ("lost", None)
    return Outcome(verdict, found.reason, claim, trees=found.trees)


PRAKKEN_PERSUASION = Family(
    PrakkenPersuasion,
    {"honest": honest, "dogged": dogged},
    Profile,
    Persuader,
    _judge_rules,
    settle_ground,
    slips=ground_slips,
)
_STRATEGIES = {"perfect": perfect}
GROUNDED_GAME = Family(GroundedGame, _STRATEGIES, FrameworkProfile, GroundedPlayer, _judge)
PREFERRED_GAME = Family(PreferredGame, _STRATEGIES, FrameworkProfile, PreferredPlayer, _judge)
