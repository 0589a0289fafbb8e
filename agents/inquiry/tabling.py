"""A search from goals that goes on as more is heard, so that no join is done twice.

Each goal has a table of answers, and a partly matched rule waits on the table of its next premise.
The instances of a rule are made one at a time, since there may be billions.
"""

from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.beliefs import NOT
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.language.unification import (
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
from ...protocols.logic.defeasible.search.bounds import Bound
from ...protocols.logic.syntax.literals import take_apart

ANYONE = "?(_0)"
"""The goal whose answers are the individuals. A variable that nothing binds waits on it."""

Key: TypeAlias = str | tuple[Belief, bool]
"""A table is for a goal, or for one rule: for its whole instances if True, else for its heads."""


class Individuals(NamedTuple):
    """What a variable that nothing binds ranges over, in this order."""

    named: Collection[str]
    """It may grow."""
    sources: Sequence[Index]


class Partial(NamedTuple):
    """A rule that is partly matched."""

    rule: Belief
    binding: Binding
    head: str
    premises: Sequence[str]
    """Those still to be shown. It waits on the first."""
    unbound: tuple[str, ...]
    table: Key


_Task: TypeAlias = tuple[Partial, str, int, int]
"""A rule, with the goal and the range of its answers to try. With no goal, it is just begun."""


class Tables(
    Forkable,
    shared="_barred",
    shallow="reasons waits _passed _known _tasks",
    nested="_answers _goals _waiting _lazy",
):
    """What some sources derive within a bound."""

    def __init__(
        self,
        sources: Sequence[Index],
        bound: Bound,
        budget: Budget,
        individuals: Individuals,
        in_public: bool = False,
    ) -> None:
        """`in_public`, premises are taken in an order that is the same for every agent."""
        self.reasons: dict[str, tuple[Belief, Binding]] = {}
        """How each literal was first derived. Following these down meets no cycle."""
        self.waits: list[Partial] = []
        """Each rule as it came to wait on a premise."""
        self._sources = list(sources)
        self._weakest, self._barred = bound
        self._budget = budget
        self._individuals = individuals
        self._in_public = in_public
        self._answers: dict[Key, list[str]] = {}
        self._known: set[object] = set()
        self._goals: dict[Signature, list[str]] = {}
        self._waiting: dict[str, list[Partial]] = {}
        self._tasks = deque[_Task]()
        self._lazy: dict[Key, deque[_Task]] = {}
        self._passed: dict[Belief, int] = {}
        self._read = (0, 0)

    def answers(self, goal: str) -> Sequence[str]:
        """The derivable literals that a goal stands for. The list grows."""
        answers = self._table(pattern_of(goal))
        self._work()
        return answers

    def conclusions(self, rule: Belief) -> Sequence[str]:
        """The heads that one rule gives."""
        answers = self._table_for(rule, whole=False)
        self._work()
        return answers

    def instances(self, rule: Belief, start: int = 0) -> Iterator[Belief]:
        """Those with derivable premises, always in the same order."""
        found, tasks = self._table_for(rule, whole=True), self._lazy[rule, True]
        while True:
            while start >= len(found):
                self._work()
                if not tasks:
                    return
                self._do(tasks)
            yield found[start]  # pyright: ignore[reportReturnType]
            start += 1

    def remaining(self, rule: Belief, is_spent: Callable[[Belief], bool]) -> Iterator[Belief]:
        """The instances that are not spent. Those at the front that are, are not tried again."""
        start = self._passed.get(rule, 0)
        for place, instance in enumerate(self.instances(rule, start), start):
            self._budget.spend()
            if not is_spent(instance):
                yield instance
            elif place == self._passed.get(rule, 0):
                self._passed[rule] = place + 1

    def finish(self, rule: Belief) -> None:
        """Make all of a rule's instances."""
        for _ in self.instances(rule, len(self._answers.get((rule, True), ()))):
            pass

    def derivation(self, literals: Iterable[str], given: Container[str] = ()) -> list[Belief]:
        """The instances that derive some literals, from the top down to those that are given."""
        needed, used = list(literals), dict[str, Belief]()
        for literal in needed:
            if literal not in used and literal not in given:
                belief, binding = self.reasons[literal]
                used[literal] = instance = belief.bound(binding)
                needed += instance.body
        self._budget.spend(10 * len(used))
        return list(used.values())

    def catch_up(self, news: Sequence[Belief]) -> None:
        """Take in what the sources have gained. `news` only grows, and may hold more than that."""
        (beliefs, named), self._read = self._read, (len(news), len(self._individuals.named))
        for belief in news[beliefs:] if self._answers else ():
            if any(belief in source for source in self._sources):
                self._add(belief)
        if named < self._read[1] and ANYONE in self._answers:
            self._introduce(self._individuals.named)

    def _add(self, belief: Belief) -> None:
        head = belief.head
        goals = self._goals.get(signature(head), [])
        if not is_ground(head):
            goals = [goal for goal in self._answers if isinstance(goal, str)]
        elif head in self._answers:
            goals = [head, *goals]
        self._budget.spend(1 + 2 * len(goals))
        for goal in goals:
            if (binding := specialise(head, goal)) is not None:
                self._begin(belief, binding, goal)

    def _introduce(self, individuals: Iterable[str]) -> None:
        for name in individuals:
            self._budget.spend()
            self._answer(ANYONE, f"?({name})")

    def _table(self, goal: str) -> list[str]:
        answers = self._answers.get(goal)
        if answers is None:
            answers = self._answers[goal] = []
            if goal == ANYONE:
                self._introduce(self._individuals.named)
                for source in self._individuals.sources:
                    self._introduce(sorted(source.constants))
            elif not is_ground(goal):
                self._goals.setdefault(signature(goal), []).append(goal)
            for source in self._sources:
                for belief, binding in source.fitting(goal):
                    self._begin(belief, binding, goal)
        return answers

    def _table_for(self, rule: Belief, whole: bool) -> list[str]:
        if (key := (rule, whole)) not in self._answers:
            self._answers[key] = []
            if whole:
                self._lazy[key] = deque()
            self._push((Partial(rule, {}, rule.head, rule.body, rule.unbound, key), "", 0, 0))
        return self._answers[key]

    def _begin(self, belief: Belief, binding: Binding, goal: str) -> None:
        self._budget.spend(4)
        if belief.level > self._weakest:
            return
        if not (belief.general or belief.body or belief.absent or belief.comparisons):
            self._conclude(belief, binding, belief.head, goal)
            return
        rule = belief.bound(binding)
        # A rule may have been opened for several goals, and be held as well.
        if (key := (goal, rule.head, rule.body, rule.absent, rule.comparisons)) not in self._known:
            self._known.add(key)
            self._budget.spend(20)
            self._push((Partial(rule, {}, rule.head, rule.body, rule.unbound, goal), "", 0, 0))

    def _push(self, task: _Task) -> None:
        self._lazy.get(task[0].table, self._tasks).append(task)

    def _work(self) -> None:
        while self._tasks:
            self._do(self._tasks)

    def _do(self, tasks: deque[_Task]) -> None:
        partial, goal, start, end = tasks.pop()
        rule, binding, head, _, unbound, table = partial
        premises: Sequence[str] = partial.premises
        self._budget.spend(6)
        if (table, head) in self._known and table not in self._lazy:
            return
        if goal:
            if start + 1 < end:
                tasks.append((partial, goal, start + 1, end))
            terms, values = take_apart(premises[0])[1], take_apart(self._answers[goal][start])[1]
            more = {term: value for term, value in zip(terms, values, strict=True) if term != value}
            premises = premises[1:]
            if more:
                binding, head = {**binding, **more}, substitute(head, more)
                premises = [substitute(premise, more) for premise in premises]
        if (rule.comparisons or self._barred) and self._fails(rule, binding):
            return
        if not premises:
            if not unbound:
                self._conclude(rule, binding, head, table)
                return
            premises, unbound = [f"?({unbound[0]})"], unbound[1:]
        if len(premises) > 1:
            place = self._next(premises, (*constants_in(head), *binding.values()))
            premises = [premises[place], *premises[:place], *premises[place + 1 :]]
        self._budget.spend(6 * len(premises))
        answers = self._table(goal := pattern_of(premises[0]))
        partial = Partial(rule, binding, head, premises, unbound, table)
        self._waiting.setdefault(goal, []).append(partial)
        if self._in_public:
            self.waits.append(partial)
        if answers:
            tasks.append((partial, goal, 0, len(answers)))

    def _fails(self, rule: Belief, binding: Binding) -> bool:
        return any(test.bound(binding).truth is False for test in rule.comparisons) or any(
            NOT + substitute(assumed, binding) in self._barred for assumed in rule.absent
        )

    def _next(self, premises: Sequence[str], linked: Sequence[str]) -> int:
        """In private, begin with the premise that seems to have the fewest answers."""
        if not self._in_public:
            sizes = list(map(self._size, premises))
            fewest = [place for place, size in enumerate(sizes) if size == min(sizes)]
            return fewest[next_premise([premises[place] for place in fewest], linked)]
        return next_premise(premises, linked)

    def _size(self, premise: str) -> int:
        if is_ground(premise):
            return -1
        if any(signature(premise) in source.general for source in self._sources):
            return 100 if constants_in(premise) else 100_000
        return sum(source.estimate(premise) for source in self._sources)

    def _conclude(self, rule: Belief, binding: Binding, head: str, table: Key) -> None:
        if rule.comparisons and rule.level:
            rule.bound(binding).check_comparisons(rule)
        if table in self._lazy:
            self._budget.spend(20)
            self._answer(table, rule.bound(binding))
        elif head not in self._barred:
            if isinstance(table, str):
                self.reasons.setdefault(head, (rule, binding))
            self._answer(table, head)

    def _answer(self, table: Key, answer: str) -> None:
        if (table, answer) not in self._known:
            self._known.add((table, answer))
            answers = self._answers[table]
            answers.append(answer)
            if isinstance(table, str):
                for partial in self._waiting.get(table, ()):
                    # Older answers go first, which keeps derivations short.
                    tasks = self._lazy.get(partial.table, self._tasks)
                    tasks.appendleft((partial, table, len(answers) - 1, len(answers)))
