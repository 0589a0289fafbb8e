"""The ways in which a playthrough can go on, whatever the strategies would choose."""

from collections.abc import Hashable
from typing import NamedTuple

from ...agents import Mind
from ...agents.playthrough import Playthrough
from ...agents.registry import is_registered
from ...protocols import Move
from ..scenario import Scenario


class Continuations(NamedTuple):
    moves: list[Move]
    """Each has passed the referee's check."""
    may_stop: bool
    """Whether the dialogue may be over as it stands."""


def continuations(game: Playthrough, withholding: bool) -> Continuations:
    """Unless `withholding`, an agent closes, or falls silent, only with nothing else to say."""
    if game.state.finished:
        return Continuations([], True)
    moves = game.all_options(silence=False)
    if withholding or not moves:
        moves = list(dict.fromkeys([*moves, *game.all_options(silence=True)]))
    if withholding:
        # A dialogue is not empty (Def. 6), unless the opener has no move.
        return Continuations(moves, game.dialogue.may_end and bool(game.moves or not moves))
    closing = {move for move in moves if game.state.is_closing(move)}
    busy = {move.speaker for move in moves if move not in closing}
    moves = [move for move in moves if move not in closing or move.speaker not in busy]
    return Continuations(moves, game.dialogue.may_end and not moves)


def has_positions(scenario: Scenario) -> bool:
    """Whether `position` can be trusted.

    A user's own mind may draw on anything that it has heard, which no summary foresees.
    Likewise a subclass of a protocol may keep state that its parent's summary misses.
    """
    family = scenario.family
    return is_registered(family.protocol) or (
        family.mind is Mind and "position" in vars(family.protocol)
    )


def position(game: Playthrough) -> Hashable:
    """Equal for playthroughs that have the same ways to go on, or None if that is not known."""
    summary = game.state.position(game.moves)
    return None if summary is None else (summary, game.dialogue.turn_manager.position())
