"""What an agent can assert and accept, from its own beliefs and the premises that it has heard."""

from collections.abc import Callable, Iterator
from typing import cast

from ...protocols import Move
from ...protocols.logic.classical import Belief, Formula, Support
from ...protocols.logic.classical.acceptability import Acceptability
from ...protocols.logic.classical.theory import ClassicalTheory
from ...protocols.parsons import Cue, Game, Inquiry
from ...protocols.parsons.record import Assertion
from ..mind import Mind
from .attitudes import TESTS, Attitudes


class ParsonsMind(Mind, shallow="_premises"):
    def __init__(self, name: str, profile: Attitudes, state: Game) -> None:
        super().__init__(name, profile, state)
        self.game = state
        self.own = cast(ClassicalTheory, profile.beliefs.theory)
        self._asserts = TESTS["assertion"][profile.assertion]
        self._accepts = TESTS["acceptance"][profile.acceptance]
        self._beliefs = Acceptability(self.own.knowledge(state.setup.limits))
        self._premises: set[Belief] = set()
        self._read = 0

    @property
    def beliefs(self) -> Acceptability:
        """Up to date with the dialogue."""
        premises = self.game.premises[self.name]
        for belief in premises[self._read :]:
            if belief not in self.own and belief not in self._premises:
                self._premises.add(belief)
                self._beliefs = self._beliefs.including(belief)
        self._read = len(premises)
        return self._beliefs

    def knows(self, belief: str) -> bool:
        return belief in self.own or belief in self.game.premises[self.name]

    def can_assert(self, formula: Formula) -> bool:
        return self._asserts(self.beliefs, formula)

    def can_accept(self, formula: Formula) -> bool:
        return self._accepts(self.beliefs, formula)

    def needs_no_support(self, assertion: Assertion) -> bool:
        """Whether it has more reason to accept an assertion than the fact that it was made."""
        ground = assertion.content
        if not isinstance(ground, Belief) or self.game.setup.as_published:
            return True
        formula = ground.formula
        return self.own.has_formula(formula) or self._accepts(self.beliefs.without(ground), formula)

    def support(self, claim: Formula) -> Support | None:
        """The best: acceptable, then strongest, then smallest, then first by its text."""
        argument = self.beliefs.argument(claim) or self.beliefs.knowledge.strongest(claim)
        return argument.support if argument else None

    def stands_by(self, support: Support) -> bool:
        """False if it would be insincere to repeat these grounds, as it has forgotten one."""
        return not self.profile.sincere or all(map(self.knows, support))

    def is_bound(self, cue: Cue) -> bool:
        """Having said `know`, it must assert the claim, whatever it believes."""
        claim = cue.claim
        return cue.act == "assert" and bool(claim and self.game.has_said(self.name, "know", claim))

    def move(self, cue: Cue, content: object) -> Move:
        """The move that takes a cue. As published, a claim gets its argument's level."""
        if self.game.setup.as_published and cue.act == "assert" and isinstance(content, Formula):
            level = self.beliefs.level(content) or self.beliefs.knowledge.level(content)
            content = Belief(content, level or 1)
        return Move(self.name, cue.act, content)

    def steps(self, will_do: Callable[[Formula], bool]) -> Iterator[Formula]:
        """New steps toward the goals that are still unproved, for the newest goal first."""
        game = self.game
        if not isinstance(game, Inquiry):
            return
        for goal in reversed(game.goals):
            for step in (goal, *self._implications(goal)):
                said = any(game.has_said(name, "assert", step) for name in game.participants)
                if not said and game.is_step(step) and will_do(step) and not game.follows(goal):
                    yield step

    def candidates(self) -> Iterator[Move]:
        """Whatever its attitudes, it claims only what it has some argument for."""
        knowledge = self.beliefs.knowledge

        def arguable(claim: Formula) -> bool:
            return knowledge.support(claim) is not None

        has_answer = False
        for cue in self.game.cues:
            if cue.speaker != self.name:
                continue
            if cue.content is Support and cue.about:
                for argument in knowledge.arguments(cue.about.formula):
                    has_answer = True
                    yield self.move(cue, argument.support)
            elif cue.act == "assert" and isinstance(cue.content, Support):
                if has_answer := self.stands_by(cue.content):
                    yield self.move(cue, cue.content)
            elif cue.gives_up:
                yield from () if has_answer else [self.move(cue, cue.content)]
            elif cue.content is Formula:
                yield from (self.move(cue, step) for step in self.steps(arguable))
            elif cue.claim is None or self.is_bound(cue) or arguable(cue.claim):
                yield self.move(cue, cue.content)

    def _implications(self, goal: Formula) -> Iterator[Formula]:
        """From those that it holds or has heard, the strongest first."""
        beliefs = self.beliefs.knowledge.mentioning(next(goal.atoms(), ""))
        for belief in sorted(beliefs, key=lambda belief: (belief.level, belief.formula)):
            if belief.formula.operator == "->":
                body, head = belief.formula.parts
                if goal == head or (
                    goal in head.split_at("&") and not self.game.setup.as_published
                ):
                    yield Formula.of("->", body, goal)
