"""A dialogue with its agents' seats, and the ways in which it can go on."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from copy import copy
from random import Random
from typing import NamedTuple, Self

from ...agents import Mind
from ...agents.messages import Floor
from ...agents.registry import is_registered
from ...agents.seat import Seat
from ...protocols import IllegalMove, Move
from ..scenario import Scenario

_ANY_ORDER = Random(0)


class Continuations(NamedTuple):
    moves: list[Move]
    """Each has passed the referee's check."""
    may_stop: bool
    """Whether the dialogue may be over as it stands."""


class Branch:
    """A run without strategies or an event loop."""

    def __init__(self, scenario: Scenario) -> None:
        self.dialogue = scenario.dialogue()
        self.state = state = self.dialogue.state
        self.moves: tuple[Move, ...] = ()
        turns = self.dialogue.turn_manager.turns.without_functions()
        self._seats = {name: Seat(scenario.role(name, turns)) for name in state.participants}
        self._owned = set(self._seats)
        """The seats that no other branch holds. The rest are forked when they are first needed."""
        self._inboxes: dict[str, tuple[Move, ...]] = dict.fromkeys(self._seats, ())
        self._told = dict.fromkeys(self._seats, 0)
        self._family = scenario.family
        # A user's own mind may draw on anything that it has heard, which no summary foresees.
        # Likewise a subclass of a protocol may keep state that its parent's summary misses.
        self._merges = is_registered(type(state)) or (
            scenario.family.mind is Mind and "position" in vars(type(state))
        )

    def fork(self) -> Self:
        other = copy(self)
        other.dialogue = self.dialogue.fork()
        other.state = other.dialogue.state
        other._seats, other._inboxes = self._seats.copy(), self._inboxes.copy()
        other._told, other._owned, self._owned = self._told.copy(), set[str](), set[str]()
        return other

    def seat(self, name: str) -> Seat:
        """An agent's seat, once it has taken in all that was delivered to it."""
        if name not in self._owned:
            self._owned.add(name)
            self._seats[name] = self._seats[name].fork()
        seat, inbox, self._inboxes[name] = self._seats[name], self._inboxes[name], ()
        for move in inbox:
            seat.dialogue.hear(move)
        return seat

    def play(self, moves: Iterable[Move]) -> None:
        """Apply and deliver moves that have passed the referee's check."""
        for move in map(self.dialogue.apply, moves):
            self.moves += (move,)
            for name, heard in self.dialogue.deliveries(move):
                self._inboxes[name] += (heard,)
                self._told[name] += heard is move

    def options(self, silence: bool) -> list[Move]:
        """Those of everyone who may be offered the floor, before or after all have passed."""
        moves: list[Move] = []
        offers, made = self._family.offers(self.dialogue, _ANY_ORDER), len(self.moves)
        for speaker, turn in sorted({offer[:2] for offer in offers if offer[2] == silence}):
            seat = self.seat(speaker)
            for move in seat.offer(Floor(None, made + 1, turn, silence)).options():
                with suppress(IllegalMove):
                    # An agent that has heard everything has checked it against the same state.
                    sure = self._told[speaker] == made
                    moves.append(move if sure else self.dialogue.check(seat.readdressed(move)))
        return moves

    def continuations(self, withholding: bool) -> Continuations:
        """Unless `withholding`, an agent closes, or falls silent, only with nothing else to say."""
        if self.state.finished:
            return Continuations([], True)
        moves = self.options(silence=False)
        if withholding or not moves:
            moves = list(dict.fromkeys([*moves, *self.options(silence=True)]))
        if withholding:
            # A dialogue is not empty (Def. 6), unless the opener has no move.
            return Continuations(moves, self.dialogue.may_end and bool(self.moves or not moves))
        closing = {move for move in moves if self.state.is_closing(move)}
        busy = {move.speaker for move in moves if move not in closing}
        moves = [move for move in moves if move not in closing or move.speaker not in busy]
        return Continuations(moves, self.dialogue.may_end and not moves)

    def position(self) -> Hashable:
        """Equal for branches that have the same ways to go on, or None if that is not known."""
        summary = self.state.position(self.moves) if self._merges else None
        return None if summary is None else (summary, self.dialogue.turn_manager.position())
