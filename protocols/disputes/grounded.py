"""The grounded discussion game, after Caminada (2015)."""

from collections.abc import Collection, Mapping

from ..logic.abstract.statements import names_in, spelt
from ..moves import Effect, Move
from ..protocol import Setup
from ..turns import Turns
from .game import DiscussionGame


class GroundedGame(DiscussionGame, shallow="open"):
    """`grounded-game`: only the newest open claim or counter can be answered."""

    name, graph_semantics = "grounded-game", "grounded"
    replies: Mapping[str, Collection[str]] = {
        "claim": ("counter", "concede", "retract"),
        "counter": ("claim",),
        "concede": (),
        "retract": (),
    }
    turns = Turns.model_construct(moves_per_turn="unlimited")
    terms: Mapping[str, str] = {
        **DiscussionGame.terms,
        "retract": "The opponent gives up a counter.",
        "grounded": "The cautious semantics. It accepts the unattacked arguments, then all that"
        " those defend, and so on.",
        "grounded-game": "The proponent must answer every counter without going round in a circle."
        " It can always do so just when the topic is in the grounded extension.",
    }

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

    @property
    def _due(self) -> int | None:
        """The move that the next one must reply to."""
        return self.refutation or (self.open[-1] if self.open else None)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        return move.target or self._due, move.hearers

    def check(self, move: Move) -> None:
        super().check(move)
        argument, newest = names_in(move.content)[0], spelt(self.newest or "?")
        if self.refutation and move.act != "retract":
            raise self._illegal("retract", f"{newest} must be retracted now")
        if move.act == "retract" and not self.refutation:
            raise self._illegal("retract", "no counter has fallen")
        if move.target != self._due:
            raise self._illegal("target", f"only move {self._due} can be answered now")
        if move.act in ("concede", "retract") and move.content != newest:
            raise self._illegal("target", f"the argument to {move.act} is {newest}")
        if move.act == "counter" and argument in self.retracted:
            raise self._illegal("repeated", f"{spelt(argument)} has been retracted")
        if move.act == "claim" and argument in self.countered:
            raise self._illegal("repeated", f"{spelt(argument)} has been used as a counter")
        if move.act == "claim" and argument in self.claimed and argument not in self.conceded:
            raise self._illegal("repeated", f"{spelt(argument)} is still open")
