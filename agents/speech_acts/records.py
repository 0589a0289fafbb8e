"""What an agent says of its records, and of what it says last, as the others fall quiet."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import islice
from typing import Any

from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.grounding import FirstInstances
from ...protocols.logic.defeasible.index import Index
from ...protocols.logic.defeasible.unification import is_ground, match, next_premise, signature
from ...protocols.logic.literals import take_apart
from .needs import CLASH, Needs


class Lull(IntEnum):
    """The rounds that follow one in which everyone has passed. Each allows more to be said."""

    ANSWER = 1
    JOIN = 2
    ADVERTISE = 3
    SHORT_LIST = 4
    """A list of one answer. In each round after this, a list may be twice as long."""
    ANY_LIST = 24
    LAST = 25


class Records:
    """One agent's beliefs, held up against one set of needs. Each method gives possible moves."""

    def __init__(
        self, needs: Needs, own: list[Index], is_news: Callable[[Belief], bool], budget: Budget
    ) -> None:
        self.needs, self._own, self._is_news, self._budget = needs, own, is_news, budget
        self._pooled = FirstInstances([*own, *needs.sources], budget, weakest=needs.weakest)

    def answers(self) -> Iterator[list[Belief]]:
        """For each closed goal its beliefs, and for an open one the rules that name nobody."""
        for goal in self.needs.closed:
            yield list(self._unsaid(goal))
        for goal in self.needs.open | self.needs.lists:
            yield list(self._general(goal))

    def joins(self) -> Iterator[list[Belief]]:
        """For each rule, what one new instance needs beyond the public grounds."""
        for rule in self.needs.joins:
            if all(map(self._pooled.first, rule.body)):
                news = (self._news(premises) for premises in self._instances(rule))
                yield from islice(filter(None, news), 1)

    def patterns(self) -> Iterator[str]:
        """The open premises that it has records for."""
        return (pattern for pattern in self.needs.open if any(self._unsaid(pattern)))

    def lists(self, longest: float) -> Iterator[list[Belief]]:
        """The grounds for all its new answers to a premise, with the shortest list first."""
        known = self.needs.known.answers
        found = [self._pooled.answers(goal) for goal in self.needs.lists]
        sizes = [len(ours) - len(known(g)) for g, ours in zip(self.needs.lists, found, strict=True)]
        for size, place in sorted((size, place) for place, size in enumerate(sizes)):
            if 0 < size <= longest:
                yield self._news(sorted(found[place]))

    def loose_ends(self) -> Iterator[list[Belief]]:
        """Its rules about one individual that it cannot complete, and that another agent might."""
        for goal in self.needs.open | self.needs.lists:
            yield [rule for rule in self._unsaid(goal) if not self._pooled.answers(rule.head)]

    def _unsaid(self, goal: str) -> Iterator[Belief]:
        return filter(self._is_news, self.needs.fitting(goal, self._own))

    def _general(self, goal: str) -> Iterator[Belief]:
        for source in self._own:
            rules = Index(source.general.get(signature(goal), ()))
            fit = (rule for rule, _ in rules.fitting(goal) if rule.level <= self.needs.weakest)
            yield from filter(self._is_news, fit)

    def _instances(self, rule: Belief) -> Iterator[tuple[str, ...]]:
        """The premises of each instance that its own and the public beliefs complete."""
        stack: list[Iterator[Belief]] = [iter([rule])]
        while stack:
            if (bound := next(stack[-1], None)) is None:
                stack.pop()
                continue
            self._budget.spend(len(rule.body))
            unbound = [premise for premise in bound.body if not is_ground(premise)]
            if bound.is_void or not all(map(self._pooled.first, filter(is_ground, bound.body))):
                continue
            if unbound:
                premise = unbound[next_premise(unbound, take_apart(rule.head)[1])]
                stack.append(self._bound(bound, premise))
            else:
                yield bound.body

    def _bound(self, rule: Belief, premise: str) -> Iterator[Belief]:
        for answer in list(self._pooled.answers(premise)):
            yield rule.bound(match(premise, answer) or {})

    def _news(self, literals: Iterable[str]) -> list[Belief]:
        """The unsaid beliefs in one derivation of each literal that the public grounds lack."""
        used: dict[str, Belief] = {}
        needed = list(literals)
        for literal in needed:
            is_needed = literal not in used and not self.needs.known.answers(literal)
            if is_needed and (belief := self._pooled.first(literal)):
                used[literal] = belief
                needed += belief.body
        return [b for b in used.values() if b.head[0] != CLASH and self._is_news(b)]


class Remembered(dict[bool, list[Records]]):
    """With and without what is said last. It only saves work, so a fork starts with none."""

    heard: tuple[int, int] = (0, 0)

    def __deepcopy__(self, memo: Any) -> "Remembered":
        return Remembered()
