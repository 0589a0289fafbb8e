"""The questions that can be put to a stratified set of classical formulas."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ...explain.trees import Tree
from ...limits import DEFAULT_LIMITS, Limits
from ..theory import Answer, Theory
from .acceptability import Acceptability
from .defence import defence, downfall
from .formulas import Argument, Belief, Formula
from .knowledge import Knowledge
from .reading import read_belief, read_formula

__all__ = ["ClassicalAnswer"]


class ClassicalTheory(Theory):
    """A set of formulas with their levels, indexed by the atoms that they mention."""

    def __init__(self, beliefs: Iterable[str] = (), limits: Limits = DEFAULT_LIMITS) -> None:
        self.limits = limits
        # Strata do not overlap, so a formula held at two levels is kept at the stronger.
        self._held: dict[Formula, Belief] = {}
        for text in beliefs:
            belief = text if isinstance(text, Belief) else read_belief(text, limits)
            if belief.level < self._held.setdefault(belief.formula, belief).level:
                self._held[belief.formula] = belief
        self._beliefs = dict.fromkeys(self._held.values())
        self._index: dict[str, list[Belief]] = {}
        for belief in self._beliefs:
            for atom in belief.formula.atoms():
                self._index.setdefault(atom, []).append(belief)

    def has_formula(self, formula: Formula) -> bool:
        """Whether the formula is a belief, at whatever level."""
        return formula in self._held

    def knowledge(self, limits: Limits | None = None) -> Knowledge:
        """A working copy, with a budget of its own."""
        return Knowledge(self._index, limits or self.limits)

    def query(self, question: str) -> "ClassicalAnswer":
        return ClassicalAnswer(read_formula(question, self.limits), self.knowledge())

    def arguments(self, claim: str) -> tuple[Argument, ...]:
        return self.knowledge().arguments(read_formula(claim, self.limits))

    def __contains__(self, belief: object) -> bool:
        return belief in self._beliefs

    def __iter__(self) -> Iterator[Belief]:
        return iter(self._beliefs)

    def __len__(self) -> int:
        return len(self._beliefs)


class ClassicalAnswer(Answer):
    """The status of a formula and of its negation (Def. 7). It is explained only on request."""

    def __init__(self, question: Formula, knowledge: Knowledge) -> None:
        self.question = question
        self._acceptability = acceptability = Acceptability(knowledge)
        self._sides = (question, ~question)
        accepted = (side for side in self._sides if acceptability.level(side) is not None)
        self.accepted = next(accepted, None)
        """The question or its negation, if either is accepted. Both never are."""
        if self.accepted:
            self.answer = "yes" if self.accepted == question else "no"
        else:
            known = any(map(knowledge.mentioning, question.atoms()))
            self.answer = "undecided" if known else "unknown"

    @cached_property
    def argument(self) -> Argument | None:
        """The best acceptable argument for whichever side is accepted."""
        return self._acceptability.argument(self.accepted) if self.accepted else None

    @property
    def reason(self) -> str:
        if self.answer == "unknown":
            return f"No belief mentions {' or '.join(dict.fromkeys(self._sides[0].atoms()))}."
        if self.accepted:
            return f"There is an acceptable argument for {self.accepted}."
        return " ".join(
            f"There is no argument for {side}."
            if self._acceptability.knowledge.support(side) is None
            else f"No argument for {side} is acceptable."
            for side in self._sides
        )

    @property
    def trees(self) -> tuple[Tree, ...]:
        acceptability = self._acceptability
        losing = (side for side in self._sides if side != self.accepted and self.answer != "yes")
        strongest = filter(None, map(acceptability.knowledge.strongest, losing))
        trees = tuple(downfall(argument, acceptability) for argument in strongest)
        return (*trees, defence(self.argument, acceptability)) if self.argument else trees
