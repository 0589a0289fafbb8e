"""Perfect play in the preferred game."""

from collections.abc import Callable, Iterable

from ...protocols import Move
from ...protocols.logic.abstract.statements import names_in
from .player import GamePlayer


class PreferredPlayer(GamePlayer, shared="_admitted"):
    """A player that answers from one admissible set, until it meets an unforeseen counter."""

    _admitted: Callable[[str], bool] | None = None
    """Whether an argument is in the admissible set that the proponent answers from."""
    _hopeless = False
    _reviewed = 0
    """How many heard moves the proponent has checked against it, or the opponent is done with."""

    def _objections(self) -> Iterable[Move]:
        for claim in self.state.claimed:
            yield from (self._saying("counter", one, claim) for one in self.attackers(claim))
        yield self._saying("concede", self.state.subject)

    def _next_objection(self) -> Move:
        while self._reviewed < len(self.heard):
            move = self.heard[self._reviewed]
            claim = move.act == "claim" and names_in(move.content)[0]
            if claim and (counter := self._fresh_counter(claim, self.state.countered)):
                return counter
            self._reviewed += 1
        return self._saying("concede", self.state.subject)

    def _winning_answer(self, counter: str) -> str | None:
        game, answers = self.state, self.attackers(counter)
        claims = [names_in(m.content)[0] for m in self.heard[self._reviewed :] if m.act == "claim"]
        self._reviewed = len(self.heard)
        admitted = self._admitted
        if not (admitted and all(map(admitted, claims)) and any(map(admitted, answers))):
            # Claims and counters only add up, so a position that is lost stays lost.
            if self._hopeless or not answers:
                return None
            # What it has forgotten or never knew, it can no longer reason about.
            claimed = [one for one in game.claimed if one in self.framework]
            countered = [one for one in game.countered if one in self.framework]
            self._admitted = admitted = self.framework.defence(claimed, countered, self.budget)
            self._hopeless = admitted is None
        return admitted and min(filter(admitted, answers), key=lambda one: one not in game.claimed)
