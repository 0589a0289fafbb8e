"""The preferred game, after Caminada, Dvořák & Vesic's Socratic discussion."""

from collections.abc import Collection, Mapping

from ..logic.abstract.statements import names_in, spelt
from ..moves import Move
from .game import DiscussionGame


class PreferredGame(DiscussionGame):
    """`preferred-game`: any claim may be countered, and the proponent may repeat itself."""

    name, graph_semantics = "preferred-game", "preferred"
    terms: Mapping[str, str] = {
        **DiscussionGame.terms,
        "preferred": "The bold semantics. It accepts a largest set of arguments that do not attack"
        " each other and that answer every attack on them. A graph may have several.",
        "preferred-game": "The proponent must answer every counter, and may repeat itself but not"
        " contradict itself. It can always do so just when some preferred extension has the topic.",
    }
    replies: Mapping[str, Collection[str]] = {
        "claim": ("counter", "concede"),
        "counter": ("claim",),
        "concede": (),
    }

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        if move.act == "claim" or not self.claimed:
            return move.target or self.unanswered, move.hearers
        # Move 1 stands in for an unclaimed argument, so that it is `check` that says what is wrong.
        return move.target or self.claimed.get(names_in(move.content)[-1], 1), move.hearers

    def check(self, move: Move) -> None:
        names = names_in(move.content)
        if move.act == "counter" and len(names) == 2 and names[1] not in self.claimed:
            raise self._illegal("target", f"{spelt(names[1])} has not been claimed")
        super().check(move)
        if move.act == "concede" and (move.content, move.target) != (self.topic, 1):
            raise self._illegal("target", "only the topic, in move 1, can be conceded")
        if move.act == "counter" and names[0] in self.countered:
            raise self._illegal("repeated", f"{spelt(names[0])} has been used as a counter")
