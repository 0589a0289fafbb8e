"""Instances of general rules, made on demand from a goal.

Each goal has a table of answers, and a partly matched rule waits on the table of its next premise.
So recursion ends, and only the individuals that a goal leads to are ever looked at.
"""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from ...errors import BadInput
from ...limits import Budget
from .beliefs import Belief
from .index import Index
from .unification import Binding, match, next_premise, pattern_of, substitute, variables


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
        self.waiting: list[tuple[str, _Partial]] = []


class Instances:
    """The instances, with derivable premises, of the beliefs in some indexes that do not change."""

    def __init__(self, sources: Sequence[Index], budget: Budget) -> None:
        self._sources = sources
        self._budget = budget
        self._tables: dict[str, _Table] = {}
        self._found: dict[str, dict[Belief, None]] = {}
        self._pending: list[_Partial] = []

    def __deepcopy__(self, memo: dict[int, Any]) -> "Instances":
        # The tables only save work, and they link up too deeply to be walked.
        sources = [deepcopy(source, memo) for source in self._sources]
        return Instances(sources, deepcopy(self._budget, memo))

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

    def _table(self, goal: str) -> _Table:
        goal = pattern_of(goal)
        table = self._tables.get(goal)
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
            belief, binding, premises, table = partial = self._pending.pop()
            self._budget.spend(1 + 3 * len(binding))
            if not premises:
                self._conclude(partial)
                continue
            goals = [substitute(premise, binding) for premise in premises] if binding else premises
            place = next_premise(goals, binding.values()) if belief.general else 0
            rest = _Partial(belief, binding, premises[:place] + premises[place + 1 :], table)
            below = self._table(goals[place])
            below.waiting.append((goals[place], rest))
            for answer in below.answers:
                self._resume(goals[place], rest, answer)

    def _resume(self, goal: str, partial: _Partial, answer: str) -> None:
        self._budget.spend(1 + len(partial.binding))
        if more := goal != answer and match(goal, answer):
            earlier = {name: more.get(term, term) for name, term in partial.binding.items()}
            partial = partial._replace(binding={**more, **earlier})
        self._pending.append(partial)

    def _conclude(self, partial: _Partial) -> None:
        belief, binding, _, table = partial
        if belief.general:
            instance = belief.bound(binding)
            if instance.general:
                name = next(
                    v for part in (instance.head, *instance.absent) for v in variables(part)
                )
                raise BadInput(
                    f"nothing binds `{name}` in `{belief}`: ask about one individual, "
                    f"or give the rule a premise that names `{name}`"
                )
            belief = instance
        self._found.setdefault(belief.head, {})[belief] = None
        if belief.head not in table.answers:
            table.answers[belief.head] = None
            for goal, waiting in table.waiting:
                self._resume(goal, waiting, belief.head)
