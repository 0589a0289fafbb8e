"""The one search for what rules with variables derive.

Each goal has a table of answers, and a partly matched rule waits on the table of its next premise.
So recursion ends, only the individuals that a goal leads to are looked at, and the search can go
on when its sources grow. A rule's instances are made one at a time, since there may be billions.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from ....forking import Forkable
from ....limits import Budget
from ...syntax.literals import take_apart, variables
from ..language.beliefs import NOT, STRICT, Belief
from ..language.index import Index
from ..language.unification import (
    Binding,
    Signature,
    constants_in,
    is_ground,
    next_premise,
    pattern_of,
    signature,
    specialise,
    substitute,
)
from .bounds import UNBOUNDED, Bound

ANYONE = "?(_0)"
"""The goal whose answers are the individuals. A variable that no premise binds waits on it."""
SOMETHING = "something"
"""What such a variable stands for if no belief names an individual."""
_STEPS_FOR_A_SUM = 40

Key = str | tuple[Belief, bool]
"""A table is for a goal, or for one rule: for its whole instances if True, else for its heads."""
Order = Callable[[Sequence[str], Collection[str]], int]
"""A function that picks the next of some premises, given the individuals in play."""


def naming(term: str) -> str:
    """The answer to `ANYONE` that a term gives."""
    return f"?({term})"


class Partial(NamedTuple):
    """A rule that is partly matched."""

    rule: Belief
    binding: Binding
    rest: tuple[str, ...]
    """The premises that are still to be shown, as the rule has them."""
    met: tuple[str, ...]
    """The literals that have met the others."""
    table: Key
    premise: str = ""
    """The premise that it waits on, as far as it is bound. That is not among the `rest`."""


_Task = tuple[Partial, int]
"""A rule to go on with. If it waits on a premise, the number of answers that it has had."""


class Tables(
    Forkable,
    shallow="reasons waits changed _barred _known _tasks _passed",
    nested="_answers _patterns _idle _lazy",
):
    """What some sources derive within a bound."""

    def __init__(
        self,
        sources: Sequence[Index],
        budget: Budget,
        bound: Bound = UNBOUNDED,
        constants: Collection[str] | None = (),
        order: Order | None = None,
    ) -> None:
        """The individuals are the sources' own and these `constants`, or else `SOMETHING`.

        With None for `constants` there may be no individual, since more are expected. By default
        the premise with the fewest answers is taken first. With an `order`, `waits` is kept.
        """
        self.reasons: dict[str, tuple[Belief, Binding]] = {}
        """How each literal was first derived. Following these down meets no cycle."""
        self.waits: list[Partial] = []
        """Each rule as it came to wait on a premise."""
        self.changed: list[Key] = []
        """Each literal as it was derived, and each rule's table as it came to have more to do."""
        self._plan = _Plan(list(sources), budget, bound.level, constants, order)
        self._barred = set(bound.barred)
        self._answers: dict[Key, list[str]] = {}
        self._patterns: dict[tuple[Signature, str], list[str]] = {}
        """The goals with variables, by their predicate and their first constant, if any."""
        self._known: set[object] = set()
        """The answers of each table, and the ways that rules have gone on, so none comes twice."""
        self._idle: dict[str, list[_Task]] = {}
        """For each goal, the rules that have had all its answers so far."""
        self._tasks = deque[_Task]()
        self._lazy: dict[Key, deque[_Task]] = {}
        """The tasks of each table of whole instances, which are done only as those are needed."""
        self._passed: dict[Belief, int] = {}

    def answers(self, goal: str) -> Sequence[str]:
        """The derivable literals that a goal stands for. The list grows with the sources."""
        answers = self._table(pattern_of(goal))
        self.finish()
        return answers

    def derives(self, goal: str) -> bool:
        """Whether a goal has any answer. The search stops at the first."""
        if goal in self.reasons:
            return True
        answers = self._table(pattern_of(goal))
        while self._tasks and not answers:
            self._do(self._tasks)
        return bool(answers)

    def conclusions(self, rule: Belief) -> Sequence[str]:
        """The heads that one rule gives."""
        answers = self._table_for(rule, whole=False)
        self.finish()
        return answers

    def instances(self, rule: Belief, start: int = 0, floor: float = -inf) -> Iterator[Belief]:
        """A rule's instances whose premises are derivable, always in the same order.

        The search breaks off once fewer steps than `floor` are left in the budget.
        """
        found, tasks = self._table_for(rule, whole=True), self._lazy[rule, True]
        while True:
            while start >= len(found):
                if not (tasks or self._tasks) or self._plan.budget.available < floor:
                    return
                self._do(tasks or self._tasks)
            yield found[start]  # pyright: ignore[reportReturnType]
            start += 1

    def remaining(self, rule: Belief, is_spent: Callable[[Belief], bool]) -> Iterator[Belief]:
        """The instances that are neither spent nor barred. Those in front are not seen again."""
        start = self._passed.get(rule, 0)
        for place, instance in enumerate(self.instances(rule, start), start):
            self._plan.budget.spend()
            if not (self.bars(instance) or is_spent(instance)):
                yield instance
            elif place == self._passed.get(rule, 0):
                self._passed[rule] = place + 1

    def derivation(
        self, literals: Iterable[str], is_given: Callable[[str], bool] = lambda _: False
    ) -> list[Belief]:
        """The instances that derive some derived literals, from the top down to any given ones."""
        needed, used = list(literals), dict[str, Belief]()
        for literal in needed:
            if literal not in used and not is_given(literal):
                belief, binding = self.reasons[literal]
                used[literal] = instance = belief.bound(binding)
                needed += instance.body
        self._plan.budget.spend(4 * len(used))
        return list(used.values())

    def bars(self, rule: Belief) -> bool:
        """Whether one of a rule's premises or assumptions is barred."""
        barred = self._barred
        return bool(barred) and not (
            barred.isdisjoint(rule.body) and barred.isdisjoint(NOT + one for one in rule.absent)
        )

    def bar(self, literals: Iterable[str]) -> None:
        """Use these no more. What has been derived through them stays."""
        self._barred.update(literals)

    def add(self, belief: Belief) -> None:
        """Take in a belief that one of the sources has gained."""
        head = belief.head
        if not is_ground(head):
            goals = [goal for goal in self._answers if isinstance(goal, str)]
        else:
            goals = [head] * (head in self._answers)
            for name in dict.fromkeys(["", *constants_in(head)]) if self._patterns else ():
                goals += self._patterns.get((signature(head), name), ())
        self._plan.budget.spend(1 + len(goals))
        for goal in goals:
            binding: Binding | None = {} if goal == head else specialise(head, goal)
            if binding is not None:
                self._begin(belief, binding, goal)

    def finish(self) -> None:
        """Do all the work that is due, but for making whole instances."""
        while self._tasks:
            self._do(self._tasks)

    def _table(self, goal: str) -> list[str]:
        answers = self._answers.get(goal)
        if answers is None:
            answers = self._answers[goal] = []
            if goal in self.reasons:
                self._answer(goal, goal)
                return answers
            if goal == ANYONE:
                for name in self._plan.individuals():
                    self._begin(Belief(naming(name), level=STRICT), {}, goal)
            if not is_ground(goal):
                name = next(iter(constants_in(goal)), "")
                self._patterns.setdefault((signature(goal), name), []).append(goal)
            fits = (fit for source in self._plan.sources for fit in source.fitting(goal))
            for belief, binding in sorted(fits, key=_promise):
                self._begin(belief, binding, goal)
        return answers

    def _table_for(self, rule: Belief, whole: bool) -> list[str]:
        if (key := (rule, whole)) not in self._answers:
            self._answers[key] = []
            tasks = self._lazy.setdefault(key, deque()) if whole else self._tasks
            tasks.append((Partial(rule, {}, rule.body, (), key), 0))
        return self._answers[key]

    def _begin(self, belief: Belief, binding: Binding, goal: str) -> None:
        self._plan.budget.spend()
        if belief.level > self._plan.weakest:
            return
        if belief.is_fact and not belief.general:
            self._conclude(belief, {}, belief.head, goal)
        else:
            rule = belief.bound(binding)
            self._tasks.append((Partial(rule, {}, rule.body, (), goal), 0))

    def _do(self, tasks: deque[_Task]) -> None:
        partial, had = tasks.pop()
        if not partial.premise:
            return self._advance(partial, tasks)
        rule, binding, rest, met, table, premise = partial
        goal, is_whole = pattern_of(premise), tasks is not self._tasks
        if is_whole and not self._barred.isdisjoint(met):
            return None
        answers, terms = self._answers[goal], take_apart(premise)[1]
        # Matches that agree on the variables still to be used are carried on once.
        names = () if is_whole or not rule.general else _still_used(rule, rest)
        known = tuple([binding.get(name) for name in names if name not in terms])
        places = [terms.index(name) for name in names if name in terms]
        way = table, rule, rest, known, tuple([name in terms for name in names])
        for place in range(had, len(answers)):
            values = take_apart(answers[place])[1]
            if answers[place] in self._barred:
                continue
            if not is_whole:
                if (key := (way, *[values[at] for at in places])) in self._known:
                    continue
                self._known.add(key)
            self._plan.budget.spend(1 + place - had)
            tasks.append((partial, place + 1))
            more = {term: value for term, value in zip(terms, values, strict=True) if term != value}
            onward = Partial(rule, {**binding, **more}, rest, (*met, answers[place]), table)
            return self._advance(onward, tasks)
        self._plan.budget.spend(len(answers) - had)
        if not (answers and is_ground(goal)):
            self._idle.setdefault(goal, []).append((partial, len(answers)))
        return None

    def _advance(self, partial: Partial, tasks: deque[_Task]) -> None:
        """Have a rule conclude, or wait on its next premise."""
        rule, binding, rest, met, table, _ = partial
        given, binding = len(binding), rule.solved(binding)
        self._plan.budget.spend(2 + given + _STEPS_FOR_A_SUM * (len(binding) - given))
        head = substitute(rule.head, binding) if binding else rule.head
        if (tasks is self._tasks and (table, head) in self._known) or self._fails(rule, binding):
            return None
        if not rest:
            if not (loose := [name for name in _unbound(rule) if name not in binding]):
                return self._conclude(rule, binding, head, table)
            rest = (naming(loose[0]),)
        premises = [substitute(premise, binding) for premise in rest] if binding else rest
        place = self._plan.next(rule, premises, binding) if len(rest) > 1 else 0
        wait = Partial(rule, binding, rest[:place] + rest[place + 1 :], met, table, premises[place])
        if self._plan.order:
            self.waits.append(wait)
        tasks.append((wait, 0))
        self._table(pattern_of(wait.premise))
        return None

    def _fails(self, rule: Belief, binding: Binding) -> bool:
        if rule.comparisons and any(c.bound(binding).truth is False for c in rule.comparisons):
            return True
        assumed = rule.absent if self._barred else ()
        return any(NOT + substitute(literal, binding) in self._barred for literal in assumed)

    def _conclude(self, rule: Belief, binding: Binding, head: str, table: Key) -> None:
        if rule.comparisons:
            # Only now, so that whether this is an error does not depend on the order of premises.
            rule.bound(binding).check_comparisons(rule)
        if table in self._lazy:
            self._plan.budget.spend(2 * len(binding))
            self._answers[table].append(rule.bound(binding))
        elif head not in self._barred:
            if isinstance(table, str) and head not in self.reasons:
                self.reasons[head] = rule, binding
                self.changed.append(head)
            self._answer(table, head)

    def _answer(self, table: Key, answer: str) -> None:
        if (table, answer) in self._known:
            return
        self._known.add((table, answer))
        self._answers[table].append(answer)
        for task in self._idle.pop(table, ()) if isinstance(table, str) else ():
            # Older answers go first, which keeps derivations short.
            if (waiting := task[0].table) in self._lazy:
                self._lazy[waiting].appendleft(task)
                self.changed.append(waiting)
            else:
                self._tasks.appendleft(task)


class _Plan(NamedTuple):
    """What one search draws on, and in which order."""

    sources: list[Index]
    budget: Budget
    weakest: float
    constants: Collection[str] | None
    order: Order | None

    def individuals(self) -> list[str]:
        named = set(self.constants or ()).union(*(source.constants for source in self.sources))
        return sorted(named) or [SOMETHING] * (self.constants is not None)

    def next(self, rule: Belief, premises: Sequence[str], binding: Binding) -> int:
        """The place of the premise to take next. One that waits for a computed value comes last."""
        due = rule.computed.difference(binding)
        ready = [one for one in premises if due.isdisjoint(variables(one))] if due else premises
        linked = (*constants_in(rule.head), *binding.values())
        ready = ready or premises
        return premises.index(ready[(self.order or self._fewest)(ready, linked)])

    def _fewest(self, premises: Sequence[str], linked: Collection[str]) -> int:
        for place, premise in enumerate(premises):
            if is_ground(premise):
                return place
        sizes = list(map(self._size, premises))
        fewest = [place for place, size in enumerate(sizes) if size == min(sizes)]
        return fewest[next_premise([premises[place] for place in fewest], linked)]

    def _size(self, premise: str) -> int:
        """A guess at how many answers a premise has."""
        if any(signature(premise) in source.general for source in self.sources):
            return 100 if constants_in(premise) else 100_000
        return sum(source.estimate(premise) for source in self.sources)


def _promise(fit: tuple[Belief, Binding]) -> tuple[int, ...]:
    """The last rule begun is tried first, so the strongest and shortest should come last.

    A recursive rule goes before its equals, so that it is waiting when their answers come.
    """
    belief = fit[0]
    is_recursive = signature(belief.head) in map(signature, belief.body)
    return (-belief.level, is_recursive, -len(belief.body)) if belief.body else (1,)


@lru_cache(maxsize=1 << 12)
def _still_used(rule: Belief, rest: tuple[str, ...]) -> tuple[str, ...]:
    """The variables on which a rule's fate depends, once only these premises are left."""
    names = [name for part in (rule.head, *rest, *rule.absent) for name in variables(part)]
    return tuple(dict.fromkeys(names + [n for test in rule.comparisons for n in test.variables]))


def _unbound(rule: Belief) -> tuple[str, ...]:
    return _unbound_in(rule) if rule.general else ()


@lru_cache(maxsize=1 << 12)
def _unbound_in(rule: Belief) -> tuple[str, ...]:
    return rule.unbound
