"""The paper's agents, whose attitudes decide every move."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from ...protocols import Move
from ...protocols.logic.classical import Belief, Formula, Support
from ...protocols.logic.classical.acceptability import Acceptability
from ...protocols.logic.classical.theory import ClassicalTheory
from ...protocols.parsons import Cue, Game, Inquiry
from ..mind import Mind
from ..view import View
from .attitudes import TESTS, Attitudes


class ParsonsMind(Mind, shallow="_premises"):
    """An agent that reasons from its own beliefs and the premises that it has heard."""

    state: Game

    def __init__(self, name: str, profile: Attitudes, state: Game) -> None:
        super().__init__(name, profile, state)
        self.own = cast(ClassicalTheory, profile.beliefs.theory)
        self._asserts = TESTS["assertion"][profile.assertion]
        self._accepts = TESTS["acceptance"][profile.acceptance]
        self._beliefs = Acceptability(self.own.knowledge(state.setup.limits))
        self._premises: set[Belief] = set()
        self._read = 0

    @property
    def beliefs(self) -> Acceptability:
        """Its own beliefs, with the premises that it has heard so far."""
        premises = self.state.premises[self.name]
        for belief in premises[self._read :]:
            if belief not in self.own and belief not in self._premises:
                self._premises.add(belief)
                self._beliefs = self._beliefs.including(belief)
        self._read = len(premises)
        return self._beliefs

    def knows(self, belief: str) -> bool:
        return belief in self.own or belief in self.state.premises[self.name]

    def candidates(self) -> Iterator[Move]:
        """The moves on its cues. Whatever its attitudes, it claims only what it can argue for."""
        knowledge, has_answer = self.beliefs.knowledge, False
        for cue in self.state.cues:
            if cue.speaker == self.name and not (cue.gives_up and has_answer):
                for content in self._contents(cue, lambda p: knowledge.support(p) is not None):
                    has_answer = True
                    yield self._move(cue, content)

    def choice(self) -> Move | None:
        """The move that its attitudes call for."""
        mine = [cue for cue in self.state.cues if cue.speaker == self.name]
        cues = [cue for cue in mine if cue.about is mine[0].about]  # The first of several grounds.
        acts = {cue.act: cue for cue in cues}
        if "accept" in acts:
            return self._move(cue := self._response(acts), cue.content)
        for cue in cues:
            if cue.content is Support and cue.about:
                contents = self._best_support(cue.about.formula)
            else:
                contents = self._contents(cue, self._can_assert)
            for content in contents:
                return self._move(cue, content)
        return None

    def _can_assert(self, formula: Formula) -> bool:
        return self._asserts(self.beliefs, formula)

    def _response(self, acts: dict[str, Cue]) -> Cue:
        accept, challenge = acts["accept"], acts.get("challenge")
        formula = accept.about.formula if accept.about else accept.content
        if not isinstance(formula, Formula):  # A support, whose grounds it has all accepted.
            return accept
        if self._accepts(self.beliefs, formula):
            return challenge if challenge and self._is_hearsay(accept.content) else accept
        if "know" in acts and self._can_assert(~formula):
            return acts["know"]
        return challenge or acts["reject"]

    def _is_hearsay(self, ground: object) -> bool:
        """Whether this is a ground that it could accept only because the other has asserted it."""
        if not isinstance(ground, Belief) or self.state.setup.as_published:
            return False
        held = self.own.has_formula(ground.formula)
        return not (held or self._accepts(self.beliefs.without(ground), ground.formula))

    def _best_support(self, claim: Formula) -> list[Support]:
        """The support to give, if any: an acceptable one, then by strength, size and text."""
        if argument := self.beliefs.argument(claim) or self.beliefs.knowledge.strongest(claim):
            return [argument.support]
        # An insincere agent rests a claim that has no argument on itself.
        return [] if self.profile.sincere else [Support([Belief(claim)])]

    def _contents(self, cue: Cue, will_claim: Callable[[Formula], bool]) -> Iterable[object]:
        """All that it could say on a cue."""
        content, claim = cue.content, cue.claim
        if content is Support and cue.about:
            return (one.support for one in self.beliefs.knowledge.arguments(cue.about.formula))
        if content is Formula:
            return self._steps(will_claim)
        if cue.act == "assert" and isinstance(content, Support):
            # To repeat a ground that it has forgotten would be insincere.
            return [content] if not self.profile.sincere or all(map(self.knows, content)) else []
        # Having said `know`, it must assert the claim, whatever it believes.
        is_bound = cue.act == "assert" and claim and self.state.has_said(self.name, "know", claim)
        return [content] if claim is None or is_bound or will_claim(claim) else []

    def _move(self, cue: Cue, content: object) -> Move:
        """The move that takes a cue. As published, a claim gets its argument's level."""
        if self.state.setup.as_published and cue.act == "assert" and isinstance(content, Formula):
            level = self.beliefs.level(content) or self.beliefs.knowledge.level(content)
            content = Belief(content, level or 1)
        return Move(self.name, cue.act, content)

    def _steps(self, will_claim: Callable[[Formula], bool]) -> Iterator[Formula]:
        """New steps toward the goals that are still unproved, for the newest goal first."""
        game = self.state
        for goal in reversed(game.goals) if isinstance(game, Inquiry) else ():
            for step in (goal, *self._implications(goal)):
                said = any(game.has_said(name, "assert", step) for name in game.participants)
                if not said and game.is_step(step) and will_claim(step) and not game.follows(goal):
                    yield step

    def _implications(self, goal: Formula) -> Iterator[Formula]:
        """The implications that it holds or has heard for a goal, the strongest first."""
        beliefs = self.beliefs.knowledge.mentioning(next(goal.atoms(), ""))
        splits = not self.state.setup.as_published
        for belief in sorted(beliefs, key=lambda belief: (belief.level, belief.formula)):
            if belief.formula.operator == "->":
                body, head = belief.formula.parts
                if goal == head or (splits and goal in head.split_at("&")):
                    yield Formula.of("->", body, goal)


def by_attitude(view: View) -> Move | None:
    """Accept if possible, else argue for the negation, else challenge, else reject."""
    return ParsonsMind.of(view).choice()
