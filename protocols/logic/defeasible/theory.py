"""The questions that can be put to a set of defeasible beliefs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from typing import Any

from ...errors import BadInput
from ...explain.trees import Tree
from ...limits import DEFAULT_LIMITS, Budget, Limits
from ..aspic.framework import defeat_graph
from ..aspic.labelling import Labelling
from ..syntax.literals import complement
from ..theory import Answer, Theory
from .answers import GeneralAnswer, GroundAnswer
from .conclusions import Conclusions
from .delp.forest import whole_forest
from .delp.lines import LineOpening
from .language.beliefs import STRICT, Argument, Belief, Rule
from .language.index import Index
from .language.reading import Statement, UseCriterion, beliefs_in, read_literal
from .language.unification import is_ground
from .misfits import check_fact, compares
from .public.common_ground import (
    CommonGround,
    Criterion,
    Priority,
    criterion_named,
    semantics_named,
)
from .search.derivations import Derivations, argument_of
from .search.program import ANY_LEVEL, Program


class DefeasibleTheory(Theory):
    """An indexed set of beliefs, with the common ground that it declares."""

    def __init__(self, beliefs: Iterable[Statement] = (), limits: Limits = DEFAULT_LIMITS) -> None:
        held, priorities, criteria = list[Belief](), list[Priority](), list[UseCriterion]()
        for statement in beliefs:
            if isinstance(statement, Belief):
                held.append(statement)
            elif isinstance(statement, Priority):
                priorities.append(statement)
            elif type(statement) is UseCriterion:
                criteria.append(statement)
            else:
                raise BadInput(f"{statement!r} is not a belief yet; use BeliefBase.parse for text")
        self.index = Index(held)
        self._variants: dict[tuple[str, bool], DefeasibleTheory] = {}
        self._conclusions: Conclusions | None = None
        self.limits = limits
        self.declared = agreed_criterion(criteria)
        strict = [belief for belief in self.index if belief.level == STRICT]
        criterion = self.declared.name if self.declared else "levels"
        self.ground = CommonGround(strict, criterion, priorities, limits)
        self.declarations = (*filter(None, [self.declared]), *self.ground.priorities)

    def holds(self, belief: str) -> bool:
        read = beliefs_in(belief)
        return len(read) == 1 and self.index.holds(read[0])

    def compares(self, belief: str) -> bool:
        return compares(belief)

    def vet(self, said: Collection[str], heard: Collection[str]) -> None:
        rules = [*self._comparing, *(rule for rule in heard if compares(rule))]
        for belief in said if rules else ():
            if isinstance(belief, Rule) and not belief.general and self.index.holds(belief):
                check_fact(belief.head, rules)

    @cached_property
    def _comparing(self) -> list[Rule]:
        return [rule for rules in self.index.general.values() for rule in rules if compares(rule)]

    def conclusions(self, ground: CommonGround, limits: Limits) -> Conclusions:
        """What it warrants on a dialogue's ground. One case after another can use the same."""
        known = self._conclusions
        if known is None or known.ground is not ground or known.limits is not limits:
            known = self._conclusions = Conclusions(self.index, ground, limits)
        return known

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_conclusions": None}  # Its caches cannot be pickled.

    def compared_by(self, criterion: Criterion) -> "DefeasibleTheory":
        other = copy(self)
        criterion = criterion_named(criterion) if isinstance(criterion, str) else criterion
        priorities = () if criterion in ("levels", "last-link") else self.ground.priorities
        other.ground = CommonGround(self.ground.strict, criterion, priorities, self.limits)
        other.declared = UseCriterion(criterion) if isinstance(criterion, str) else None
        other.declarations = (*filter(None, [other.declared]), *priorities)
        other._variants = {}
        return other

    def with_options(self, options: Mapping[str, Any]) -> "DefeasibleTheory":
        others = dict(options)
        semantics, transpose = others.pop("semantics", "delp"), others.pop("transpose", False)
        super().with_options(others)
        key = semantics_named(str(semantics)), bool(transpose)
        if key not in self._variants:
            ground, other = self.ground, copy(self)
            # Specificity is only DeLP's default, where a file declares no criterion.
            unsaid = key[0] != "delp" and self.declared and self.declared.implied
            criterion = "levels" if unsaid else ground.criterion
            priorities = () if unsaid else ground.priorities
            other.ground = CommonGround(ground.strict, criterion, priorities, self.limits, *key)
            other._variants, self._variants[key] = {}, other
        return self._variants[key]

    def query(self, question: str) -> Answer:
        goal = read_literal(question, general=True)
        if is_ground(goal):
            return GroundAnswer(goal, self._program(goal), self.index)
        whole = self._program(goal)  # It has one budget, however many instances there are.
        found = {*whole.answers(goal), *map(complement, whole.answers(complement(goal)))}
        answers = [GroundAnswer(literal, whole.afresh(), self.index) for literal in sorted(found)]
        return GeneralAnswer(goal, answers, self.index)

    def arguments(self, claim: str) -> tuple[Argument, ...]:
        claim = read_literal(claim)
        return all_arguments(self._program(claim), claim)

    def forest(self, claim: str) -> tuple[Tree, ...]:
        program = self._program(claim := read_literal(claim))
        return whole_forest(program, LineOpening(program.node(claim)))

    def labelling(self) -> dict[str, str]:
        program, labelling = self._labelled()
        labels = {n.literal: labelling.label(n) for n in labelling.inferences if n.levels}
        program.close()
        return dict(sorted(labels.items()))

    def defeats(self) -> tuple[Mapping[str, Argument], list[list[int]]]:
        return defeat_graph(self._labelled()[1], self.limits)

    def _labelled(self) -> tuple[Program, Labelling]:
        if self.ground.semantics != "grounded":
            raise BadInput('in DeLP, defeat depends on the line; pass `semantics="grounded"`')
        program = self._program("")
        goals = dict.fromkeys(belief.head for source in program.sources for belief in source)
        if program.general:
            goals = [literal for goal in goals for literal in program.answers(goal)]
        return program, Labelling(program, map(program.node, goals))

    def _program(self, about: str) -> Program:
        return Program(self.index, limits=self.limits, ground=self.ground, about=about)

    def __contains__(self, belief: object) -> bool:
        return belief in self.index

    def __iter__(self) -> Iterator[Belief]:
        return iter(self.index)

    def __len__(self) -> int:
        return len(self.index)


def agreed_criterion(declarations: Iterable[UseCriterion]) -> UseCriterion | None:
    """The criterion that is declared, or else the implied one. Two that differ are an error."""
    found = sorted(declarations, key=lambda declaration: declaration.implied)
    if len(names := {one.name for one in found if not one.implied}) > 1:
        raise BadInput(f"the criteria {' and '.join(sorted(names))} are both declared; keep one")
    return found[0] if found else None


def all_arguments(program: Program, claim: str) -> tuple[Argument, ...]:
    """Every argument for a claim, strongest first."""
    listed = Budget(program.limits, "arguments")
    arguments: list[Argument] = []
    for derivation in Derivations(program, program.node(claim), ANY_LEVEL):
        listed.spend()
        program.budget.spend(len(derivation))  # It is the beliefs in them that fill memory.
        arguments.append(argument_of(derivation))
    return tuple(sorted(arguments, key=lambda argument: (argument.level, argument.beliefs)))
