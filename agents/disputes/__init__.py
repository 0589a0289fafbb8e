"""Agents for disputes."""

from collections.abc import Sequence
from typing import ClassVar

from ...protocols import Outcome
from ...protocols.disputes import DiscussionGame, GroundedGame, PreferredGame
from ...protocols.logic.abstract.logic import ABSTRACT
from ..family import Family
from ..profile import Profile
from .grounded import GroundedPlayer
from .player import perfect
from .preferred import PreferredPlayer

__all__ = ["GROUNDED_GAME", "PREFERRED_GAME", "perfect"]


class FrameworkProfile(Profile):
    """An agent whose beliefs are the part of a framework that it knows."""

    logic: ClassVar[str] = "abstract"


def _judge(game: DiscussionGame, profiles: Sequence[Profile]) -> Outcome:
    beliefs = dict.fromkeys(belief for profile in profiles for belief in profile.beliefs)
    pooled = ABSTRACT.theory(beliefs, game.setup.limits).framework
    if game.subject not in pooled:
        return Outcome("lost", f"There is no argument {game.topic}.")
    semantics = "grounded" if isinstance(game, GroundedGame) else "preferred"
    accepted = pooled.credulous(game.subject, semantics)
    verdict, claim = ("won", game.topic) if accepted else ("lost", None)
    return Outcome(verdict, accepted.reason, claim, trees=tuple(filter(None, [accepted.dispute])))


_STRATEGIES = {"perfect": perfect}
GROUNDED_GAME = Family(GroundedGame, _STRATEGIES, FrameworkProfile, GroundedPlayer, _judge)
PREFERRED_GAME = Family(PreferredGame, _STRATEGIES, FrameworkProfile, PreferredPlayer, _judge)
