"""Instances of general rules, made on demand from a goal.

Each goal has a table of answers, and a partly matched rule waits on the table of its next premise.
So recursion ends, and only the individuals that a goal leads to are ever looked at.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property, partial
from itertools import product
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from ....limits import Budget
from ...syntax.literals import is_variable, take_apart
from ..language.beliefs import Belief
from ..language.index import Index
from ..language.unification import (
    Binding,
    is_ground,
    match,
    next_premise,
    pattern_of,
    signature,
    substitute,
    variables,
)
from .bounds import UNBOUNDED, Bound

_MANY = 1000

_Resume = Callable[[str], None]
"""Carries a partly matched rule on with one answer to the premise that it waits on."""


class _Partial(NamedTuple):
    belief: Belief
    binding: Binding
    premises: tuple[str, ...]
    """Those still to be shown."""
    table: "_Table"


class _Table:
    __slots__ = ("answers", "waiting")

    def __init__(self) -> None:
        self.answers: dict[str, None] = {}
        self.waiting: list[_Resume] = []


class Instances:
    """The instances, with derivable premises, of the beliefs in some indexes that do not change."""

    def __init__(
        self, sources: Sequence[Index], budget: Budget, constants: Iterable[str] = ()
    ) -> None:
        """A variable that nothing binds ranges over the sources' constants and these."""
        self._constants = tuple(constants)
        self._sources = sources
        self._budget = budget
        self._tables: dict[str, _Table] = {}
        self._found: dict[str, dict[Belief, None]] = {}
        self._pending: list[_Partial] = []

    def __deepcopy__(self, memo: dict[int, Any]) -> "Instances":
        # The tables only save work, and they link up too deeply to be walked.
        sources = [deepcopy(source, memo) for source in self._sources]
        return Instances(sources, deepcopy(self._budget, memo), self._constants)

    def about(self, literal: str) -> Collection[Belief]:
        """The instances with this head. The first of them does not depend on the others."""
        return self._found[literal] if self.answers(literal) else ()

    def answers(self, goal: str) -> Collection[str]:
        """The derivable literals that a goal stands for."""
        table = self._table(goal)
        self._work()
        return table.answers

    def conclusions(self, belief: Belief, binding: Binding) -> Collection[str]:
        """The heads that one rule gives under a binding."""
        table = _Table()
        self._pending.append(_Partial(belief, binding, belief.body, table))
        self._work()
        return table.answers

    def done_within(self, goal: str, steps: int) -> bool:
        """Work on a goal for about this many steps. What is left is done when it is needed."""
        self._table(goal)
        floor = self._budget.left - steps
        while self._pending and self._budget.left > floor:
            self._advance(self._pending.pop())
        return not self._pending

    @cached_property
    def _universe(self) -> list[str]:
        """As usual, Herbrand's universe is given one constant if it would have none."""
        constants = set(self._constants).union(*(source.constants for source in self._sources))
        return sorted(constants) or ["something"]

    def _table(self, goal: str) -> _Table:
        table = self._tables.get(goal) or self._tables.get(goal := pattern_of(goal))
        if table is None:
            table = self._tables[goal] = _Table()
            for source in self._sources:
                self._pending += [
                    _Partial(belief, binding, belief.body, table)
                    for belief, binding in source.fitting(goal)
                ]
        return table

    def _work(self) -> None:
        while self._pending:
            self._advance(self._pending.pop())

    def _advance(self, rule: _Partial) -> None:
        belief, binding, premises, table = rule
        self._budget.spend(1 + 3 * len(binding))
        if belief.comparisons and any(c.bound(binding).truth is False for c in belief.comparisons):
            return
        if not premises:
            for instance in self._instances(belief, binding) if belief.general else [belief]:
                self._conclude(instance, table)
            return
        goals = [substitute(premise, binding) for premise in premises] if binding else premises
        place = self._next(goals, binding) if belief.general and len(goals) > 1 else 0
        rest = _Partial(belief, binding, premises[:place] + premises[place + 1 :], table)
        below = self._table(goals[place])
        below.waiting.append(resume := self._waiting(goals[place], rest))
        for answer in below.answers:
            resume(answer)

    def _next(self, goals: Sequence[str], binding: Binding) -> int:
        """The most closely linked premise, unless it has very many records and another has few."""
        place = next_premise(goals, binding.values())
        if is_ground(goals[place]) or self._records(goals[place]) < _MANY:
            return place
        sizes = [
            inf if any(signature(goal) in s.general for s in self._sources) else self._records(goal)
            for goal in goals
        ]
        return sizes.index(min(sizes)) if min(sizes) < sizes[place] else place

    def _records(self, goal: str) -> int:
        return sum(source.estimate(goal) for source in self._sources)

    def _waiting(self, goal: str, rule: _Partial) -> _Resume:
        return partial(self._resume, goal, rule)

    def _resume(self, goal: str, rule: _Partial, answer: str) -> None:
        self._budget.spend(1 + len(rule.binding))
        if more := goal != answer and match(goal, answer):
            earlier = {name: more.get(term, term) for name, term in rule.binding.items()}
            rule = rule._replace(binding={**more, **earlier})
        self._pending.append(rule)

    def _instances(self, belief: Belief, binding: Binding) -> Iterator[Belief]:
        instance = belief.bound(binding)
        # Only now, so that whether this is an error does not depend on the order of the premises.
        instance.check_comparisons(belief)
        if not instance.general:
            yield instance
            return
        free = list(dict.fromkeys(instance.variables))
        self._budget.spend(len(self._universe) ** len(free) * (4 + 3 * len(free)))
        for values in product(self._universe, repeat=len(free)):
            yield instance.bound(dict(zip(free, values, strict=True)))

    def _conclude(self, instance: Belief, table: _Table) -> None:
        self._found.setdefault(instance.head, {})[instance] = None
        if instance.head not in table.answers:
            table.answers[instance.head] = None
            for resume in table.waiting:
                resume(instance.head)


class FirstInstances(Instances):
    """Finds the same literals as `Instances`, but does not look for every way to each.

    Matches that agree on the variables still to be used are carried on once.
    """

    def __init__(
        self,
        sources: Sequence[Index],
        budget: Budget,
        constants: Iterable[str] = (),
        bound: Bound = UNBOUNDED,
    ) -> None:
        super().__init__(sources, budget, constants)
        self._bound = bound
        self._seen: dict[tuple[_Table, Belief, tuple[str, ...]], set[object]] = {}

    def first(self, goal: str) -> Belief | None:
        """An instance that concludes a goal. Following these down its premises meets no cycle."""
        if goal not in self._found:
            answers = self._table(goal).answers
            while self._pending and not answers:
                self._advance(self._pending.pop())
            goal = next(iter(answers), goal)
        return next(iter(self._found.get(goal, ())), None)

    def _advance(self, rule: _Partial) -> None:
        belief, binding, _, table = rule
        known = table.answers and substitute(belief.head, binding) in table.answers
        if belief.level <= self._bound.level and not known:
            super()._advance(rule)

    def _conclude(self, instance: Belief, table: _Table) -> None:
        if not self._bound.bars(instance):
            super()._conclude(instance, table)

    def _waiting(self, goal: str, rule: _Partial) -> _Resume:
        if is_ground(goal):
            return super()._waiting(goal, rule)
        belief, binding, premises, table = rule
        literals = (belief.head, *premises, *(belief.absent if self._bound.barred else ()))
        names = [name for literal in literals for name in variables(literal)]
        names += [name for comparison in belief.comparisons for name in comparison.variables]
        terms, asked = ("", *(binding.get(name, name) for name in names)), take_apart(goal)[1]
        # A term that the answer binds is read from the answer, which is put after the terms.
        places = [
            len(terms) + asked.index(term) if term in asked and is_variable(term) else place
            for place, term in enumerate(terms)
        ]
        key_of, seen = itemgetter(*places), self._seen.setdefault((table, belief, premises), set())

        def resume(answer: str) -> None:
            self._budget.spend()
            if (key := key_of(terms + take_apart(answer)[1])) not in seen:
                seen.add(key)
                self._resume(goal, rule, answer)

        return resume


def derivation(goals: Iterable[str], first: Callable[[str], Belief | None]) -> list[Belief]:
    """The instance that `first` gives for each goal, and in turn for each premise of those."""
    used: dict[str, Belief] = {}
    needed = list(goals)
    for literal in needed:
        if literal not in used and (belief := first(literal)):
            used[literal] = belief
            needed += belief.body
    return list(used.values())
