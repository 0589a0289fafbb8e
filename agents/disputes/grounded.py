"""Perfect play in the grounded game."""

from collections.abc import Iterable

from ...protocols import Move
from ...protocols.disputes import GroundedGame
from ...protocols.logic.abstract.graphs import grounded, upstream
from ..profile import Profile
from .player import GamePlayer


class GroundedPlayer(GamePlayer, shallow="_answers _hopeless _planned"):
    """A player that answers with the attacker that enters the grounded extension first.

    It plans again only when play leaves its plan, so a game costs time linear in the framework.
    """

    state: GroundedGame  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, name: str, profile: Profile, state: GroundedGame) -> None:
        super().__init__(name, profile, state)
        self._answers: dict[str, str] = {}
        """The plan: for each argument that it can beat, the attacker that does so."""
        self._hopeless: set[str] = set()
        """The counters with no sure answer. Conceding an unplanned claim may give them one."""
        self._planned: dict[int, str] = {}
        """The sure answer that it found to each counter, by the counter's number."""
        self._reviewed = 0

    def _objections(self) -> Iterable[Move]:
        newest = self.state.newest or ""
        counters = [self._saying("counter", one, newest) for one in self.attackers(newest)]
        return [*counters, self._saying("concede", newest), self._saying("retract", newest)]

    def _next_objection(self) -> Move:
        game, newest = self.state, self.state.newest or ""
        if game.refutation:
            return self._saying("retract", newest)
        return self._fresh_counter(newest, game.retracted) or self._saying("concede", newest)

    def _winning_answer(self, counter: str) -> str | None:
        game, number = self.state, self.state.unanswered or 0
        for move in self.heard[self._reviewed :]:
            if move.act == "concede" and not self._was_planned(move.target):
                self._hopeless.clear()
                self._planned.clear()
        self._reviewed = len(self.heard)
        claim = game.reply_tree.replies[number].target
        foreseen = (counter, game.argument_of(claim)) in self.framework.attacks
        in_plan = foreseen and self._was_planned(claim) and counter in self._answers
        if not in_plan and (counter in self._hopeless or not self._plan(counter)):
            return None
        self._planned[number] = self._answers[counter]
        return self._planned[number]

    def _was_planned(self, claim: int | None) -> bool:
        reply = self.state.reply_tree.replies.get(claim or 0)
        return reply is not None and self._planned.get(reply.target or 0) == reply.content

    def _plan(self, counter: str) -> bool:
        """Label what bears on a counter, as the game stands. True if the counter can be beaten."""
        game = self.state

        def attackers(argument: str) -> list[str]:
            if argument in game.conceded:
                return []
            # The proponent cannot use an open argument, but the opponent can: make it undecided.
            if argument != counter and (argument in game.claimed or argument in game.countered):
                return [argument]
            live = [one for one in self.attackers(argument) if one not in game.retracted]
            return [*live, argument] if argument == counter else live

        members, graph = upstream([counter], attackers)
        defeated = {members[out]: members[by] for out, by in grounded(graph).defeated.items()}
        if counter in defeated:
            self._answers |= defeated
        else:
            self._hopeless.update(member for member in members if member not in defeated)
        return counter in defeated
