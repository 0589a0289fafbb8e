"""The preferred game, after Caminada, Dvořák & Vesic's Socratic discussion."""

from collections.abc import Collection, Mapping

from ..logic.abstract.statements import names_in, spelt
from ..moves import Move
from . import explaining
from .game import DiscussionGame


class PreferredGame(DiscussionGame):
    """The opponent may counter any claim, and the proponent may repeat itself."""

    name, graph_semantics = "preferred-game", "preferred"
    terms: Mapping[str, str] = {**DiscussionGame.terms, **explaining.PREFERRED}
    replies: Mapping[str, Collection[str]] = {
        "claim": ("counter", "concede"),
        "counter": ("claim",),
        "concede": (),
    }

    def _target_of(self, move: Move) -> int | None:
        if move.act == "claim" or not self.claimed:
            return self.unanswered
        # For an argument that nobody has claimed, `check` has a better message than the turns have.
        return self.claimed.get(names_in(move.content)[-1], 1)

    def check(self, move: Move) -> None:
        names = names_in(move.content)
        if move.act == "counter" and len(names) == 2 and names[1] not in self.claimed:
            raise self._illegal("target", f"{spelt(names[1])} has not been claimed")
        super().check(move)

    def _check_reply(self, move: Move, argument: str) -> None:
        if move.act == "concede" and (move.content, move.target) != (self.topic, 1):
            raise self._illegal("target", "only the topic, in move 1, can be conceded")
        if move.act == "counter" and argument in self.countered:
            raise self._illegal("repeated", f"{spelt(argument)} has been used as a counter")
