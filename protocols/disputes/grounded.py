"""The grounded discussion game, after Caminada (2015)."""

from collections.abc import Collection, Mapping

from ..logic.abstract.statements import names_in, spelt
from ..moves import Effect, Move
from ..protocol import Setup
from ..turns import Turns
from . import explaining
from .game import DiscussionGame


class GroundedGame(DiscussionGame, shallow="open"):
    """Claims and counters are stacked, and only the newest open one can be answered."""

    name, graph_semantics = "grounded-game", "grounded"
    replies: Mapping[str, Collection[str]] = {
        "claim": ("counter", "concede", "retract"),
        "counter": ("claim",),
        "concede": (),
        "retract": (),
    }
    turns = Turns.model_construct(moves_per_turn="unlimited")
    terms: Mapping[str, str] = {**DiscussionGame.terms, **explaining.GROUNDED}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.open: list[int] = []
        """The claims and counters that are neither conceded nor retracted, oldest first."""
        self.refutation: int | None = None
        """The conceded claim that obliges the opponent to retract the newest open counter now."""

    @property
    def newest(self) -> str | None:
        """The argument of the newest open move."""
        return self.argument_of(self.open[-1]) if self.open else None

    def apply(self, move: Move) -> Effect | None:
        argument = names_in(move.content)[0]
        if move.act == "concede":
            self.refutation = self.open.pop()
        elif move.act == "retract":
            self.refutation = None
            self.open.pop()
        elif move.act == "claim" and argument in self.conceded:
            self.refutation = move.number
        else:
            self.open.append(move.number)
            if move.act == "counter" and argument in self.countered:
                self._end(argument, "counters its own answer, so the defence is circular")
        return super().apply(move)

    def _target_of(self, move: Move) -> int | None:
        return self.refutation or (self.open[-1] if self.open else None)

    def _check_reply(self, move: Move, argument: str) -> None:
        newest = spelt(self.newest or "?")
        if (move.act == "retract") != (self.refutation is not None):
            reason = (
                f"{newest} must be retracted now" if self.refutation else "no counter has fallen"
            )
            raise self._illegal("retract", reason)
        if move.target != (due := self._target_of(move)):
            raise self._illegal("target", f"only move {due} can be answered now")
        if move.act in ("concede", "retract") and move.content != newest:
            raise self._illegal("target", f"the argument to {move.act} is {newest}")
        if move.act == "counter" and argument in self.retracted:
            raise self._illegal("repeated", f"{spelt(argument)} has been retracted")
        if move.act == "claim" and argument in self.countered:
            raise self._illegal("repeated", f"{spelt(argument)} has been used as a counter")
        if move.act == "claim" and argument in self.claimed and argument not in self.conceded:
            raise self._illegal("repeated", f"{spelt(argument)} is still open")
