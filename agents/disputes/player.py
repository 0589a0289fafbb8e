"""A player of a discussion game, on either side."""

from collections.abc import Container, Iterable, Iterator
from typing import cast

from ...protocols import Move
from ...protocols.disputes import DiscussionGame
from ...protocols.limits import Budget
from ...protocols.logic.abstract.logic import AbstractTheory
from ...protocols.logic.abstract.statements import spelt
from ..mind import Mind
from ..profile import Profile
from ..view import View


class GamePlayer(Mind, nested="_untried"):
    """A player that draws its moves from its own part of the framework.

    It need not learn the attacks that the other side discloses. The opponent attacks only claims
    and the proponent only counters, so neither could use an attack that the other has made.
    """

    state: DiscussionGame

    def __init__(self, name: str, profile: Profile, state: DiscussionGame) -> None:
        super().__init__(name, profile, state)
        self.framework = cast(AbstractTheory, profile.beliefs.theory).framework
        self.budget = Budget(state.setup.limits)
        self._untried: dict[str, list[str]] = {}

    def attackers(self, argument: str | None) -> list[str]:
        """The attackers of an argument that this agent knows of."""
        known = self.framework.attackers(argument) if argument in self.framework else []
        self.budget.spend(1 + len(known))
        return known

    def candidates(self) -> Iterable[Move]:
        game = self.state
        if self.name == game.opponent:
            return self._objections()
        if not game.claimed:
            return [self._saying("claim", game.subject)] if game.subject in self.framework else []
        counter = game.argument_of(game.unanswered) or ""
        return (self._saying("claim", answer, counter) for answer in self.attackers(counter))

    def best(self) -> Iterator[Move]:
        """Some moves, of which the first legal one is perfect play.

        An opponent need not plan: if it concedes only after every counter, it misses no win.
        """
        game = self.state
        if self.name == game.opponent:
            yield self._next_objection()
        elif (counter := game.argument_of(game.unanswered)) is None:
            yield from self.candidates()
        else:
            if answer := self._winning_answer(counter):
                yield self._saying("claim", answer, counter)
            # With no sure win it plays on, since the opponent may not know what it knows.
            for answer in self.attackers(counter):
                if answer not in game.countered:
                    yield self._saying("claim", answer, counter)

    def _objections(self) -> Iterable[Move]:
        """All the moves that the opponent could try."""
        raise NotImplementedError

    def _next_objection(self) -> Move:
        """The opponent's next move, found without going through the rest."""
        raise NotImplementedError

    def _winning_answer(self, counter: str) -> str | None:
        """An answer that wins unless the opponent knows an attack that the proponent does not."""
        raise NotImplementedError

    def _fresh_counter(self, claim: str, spent: Container[str]) -> Move | None:
        """A counter to a claim. Each attacker is looked at once, however often this is called."""
        if claim not in self._untried:
            # The last is tried first, and one that has been claimed wins at once.
            attackers = reversed(self.attackers(claim))
            self._untried[claim] = sorted(attackers, key=self.state.claimed.__contains__)
        untried = self._untried[claim]
        while untried and untried[-1] in spent:
            untried.pop()
        return self._saying("counter", untried[-1], claim) if untried else None

    def _saying(self, act: str, *names: str) -> Move:
        return Move(self.name, act, spelt(*names))


def perfect(view: View) -> Move | None:
    """Win whenever what the agent knows lets it force a win, and otherwise hold out."""
    return next(filter(view.allows, GamePlayer.of(view).best()), None)
