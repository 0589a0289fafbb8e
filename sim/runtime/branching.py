"""The ways in which a playthrough can go on, whatever the strategies would choose."""

from collections.abc import Hashable
from typing import NamedTuple

from ...agents import Mind
from ...agents.registry import is_registered
from ...protocols import Move
from ...protocols.referee.messages import Floor
from ..scenario import Scenario
from .playthrough import Playthrough


class Continuations(NamedTuple):
    moves: list[Move]
    """Each has passed the referee's check."""
    may_stop: bool
    """Whether the dialogue may be over as it stands."""


def continuations(game: Playthrough, withholding: bool) -> Continuations:
    """The ways to go on. Unless `withholding`, an agent closes only with nothing else to say."""
    if game.state.finished:
        return Continuations([], True)
    moves = _options(game, after_passes=False)
    if withholding or not moves:
        moves = list(dict.fromkeys([*moves, *_options(game, after_passes=True)]))
    if withholding:
        # A dialogue is not empty (Def. 6), unless the opener has no move.
        return Continuations(moves, game.referee.dialogue.may_end and bool(game.moves or not moves))
    closing = {move for move in moves if game.state.is_closing(move)}
    busy = {move.speaker for move in moves if move not in closing}
    moves = [move for move in moves if move not in closing or move.speaker not in busy]
    return Continuations(moves, game.referee.dialogue.may_end and not moves)


def _options(game: Playthrough, after_passes: bool) -> list[Move]:
    """The moves of everyone who may be offered the floor, before or after all have passed."""
    name, number = game.referee.meeting.name, game.referee.number
    offers = [
        offer for offer in sorted({*game.state.floor_offers()}) if bool(offer.round) == after_passes
    ]
    floors = ((offer.speaker, Floor(name, number, *offer[1:])) for offer in offers)
    return [move for speaker, floor in floors for move in game.options_of(speaker, floor)]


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
    """A key that is equal for playthroughs with the same ways to go on, or None if unknown."""
    summary = game.state.position(game.moves)
    return None if summary is None else (summary, game.referee.dialogue.turn_manager.position())
