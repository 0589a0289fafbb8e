"""What an agent could say to meet the needs, from a whole argument down to a list of records."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.language.unification import (
    is_ground,
    match,
    most_general,
    next_premise,
    signature,
)
from ...protocols.logic.defeasible.search.grounding import FirstInstances, derivation
from ...protocols.logic.syntax.literals import take_apart
from .needs import Needs

_MANY = 1000
_RULES = WeakKeyDictionary[Index, Index]()
"""Many dialogues may share one belief base, so it is sifted once."""


class Hand(NamedTuple):
    """The beliefs that an agent may say now."""

    beliefs: list[Index]
    is_news: Callable[[Belief], bool]
    names_anyone: Callable[[Belief], bool]
    """Whether a belief names an individual whom nobody has named."""


class Records:
    """One agent's hand, held up against one set of needs. Each method gives possible moves."""

    def __init__(self, needs: Needs, hand: Hand, budget: Budget) -> None:
        self.needs, self._hand, self._budget = needs, hand, budget
        sources = [*hand.beliefs, *needs.sources]
        self._own_rules = list(map(_rules_in, hand.beliefs))
        self._pooled = FirstInstances(sources, budget, needs.constants, needs.bound)

    def completions(self) -> Iterator[list[Belief]]:
        """For each rule or fact for a closed goal, what one new and whole instance needs."""
        own = [belief for goal in self.needs.closed for belief in self._unsaid(goal)]
        for rule in (*self.needs.rules, *sorted(own, key=lambda belief: belief.level)):
            is_own = rule not in self.needs.rules
            found = (self._news(one.body, [one] * is_own) for one in self._instances(rule))
            yield from islice(filter(None, found), 1)

    def questions(self, asked: Iterable[str], offered: Collection[str]) -> Iterator[list[Belief]]:
        """Each rule that names nobody new, and that others need in order to go on."""
        # Where it has records of its own, an advert will do as the answer to an `ask`.
        asked = (goal for goal in asked if any(self._open_rules([goal])))
        bare = (goal for goal in asked if not any(map(self._has_facts, self._below(goal))))
        rules = chain(
            (rule for rule in self._closed_rules() if self._is_helped(rule, offered)),
            self._open_rules(chain(self.needs.open, self.needs.lists, bare)),
        )
        return ([rule] for rule in rules if not self._hand.names_anyone(rule))

    def patterns(self, asked: Iterable[str]) -> Iterator[str]:
        """The open premises that it has records for."""
        return (pattern for pattern in (*self.needs.open, *asked) if any(self._unsaid(pattern)))

    def lists(self, longest: float) -> Iterator[list[Belief]]:
        """The grounds for all its new answers to a premise, with the shortest list first."""
        needs, pooled = self.needs, self._pooled.answers
        goals = [goal for goal in needs.lists if self._size(goal) < max(_MANY, 2 * longest)]
        sizes = {goal: len(pooled(goal)) - len(needs.known.answers(goal)) for goal in goals}
        for goal, size in sorted(sizes.items(), key=itemgetter(1)):
            if 0 < size <= longest:
                yield self._news(sorted(pooled(goal)))

    def lacking(self) -> Iterator[str]:
        """The predicates that its unspoken rules could use from others."""
        for rule in self._rules():
            yield from (pattern for p in self._unsettled(rule) for pattern in self._below(p))

    def loose_ends(self, offered: Collection[str]) -> Iterator[list[Belief]]:
        """Each rule that others could complete, though it names someone new."""
        return ([rule] for rule in self._rules() if self._is_helped(rule, offered))

    def _unsaid(self, goal: str) -> Iterator[Belief]:
        return filter(self._hand.is_news, self.needs.fitting(goal, self._hand.beliefs))

    def _has_facts(self, pattern: str) -> bool:
        return self._size(pattern) > sum(rules.estimate(pattern) for rules in self._own_rules)

    def _rules(self) -> Iterator[Belief]:
        return chain(self._closed_rules(), self._open_rules(self.needs.open | self.needs.lists))

    def _closed_rules(self) -> Iterator[Belief]:
        for goal in self.needs.closed:
            yield from filter(self._hand.is_news, self.needs.fitting(goal, self._own_rules))

    def _open_rules(self, goals: Iterable[str]) -> Iterator[Belief]:
        """They are left unbound, so that one will do for every such goal."""
        fit = (rule for goal in goals for own in self._own_rules for rule, _ in own.fitting(goal))
        return filter(self._hand.is_news, (r for r in fit if r.level <= self.needs.bound.level))

    def _is_helped(self, rule: Belief, offered: Collection[str]) -> bool:
        """Whether others have records for one of its premises, and for each that it lacks."""
        helped = [p for p in self._unsettled(rule) if any(b in offered for b in self._below(p))]
        return bool(helped) and all(p in helped or self._pooled.first(p) for p in rule.body)

    def _unsettled(self, rule: Belief) -> Iterator[str]:
        return (p for p in rule.body if not (is_ground(p) and self._pooled.first(p)))

    def _below(self, premise: str) -> list[str]:
        """Its predicate, and those from which the agent's own and the public rules derive it."""
        patterns, seen = [first := _blurred(premise)], {first}
        for pattern in patterns:
            for rule in self.needs.fitting(pattern, [*self._own_rules, *self.needs.sources]):
                patterns += sorted(new := {*map(_blurred, rule.body)} - seen)
                seen |= new
        return patterns

    def _instances(self, rule: Belief) -> Iterator[Belief]:
        """Each instance that its own and the public beliefs complete."""
        stack: list[Iterator[Belief]] = [iter([rule])]
        while stack:
            if (bound := next(stack[-1], None)) is None:
                stack.pop()
                continue
            self._budget.spend(len(rule.body))
            unbound = [premise for premise in bound.body if not is_ground(premise)]
            if bound.is_void or self.needs.bound.bars(bound):
                continue
            if not all(map(self._pooled.first, filter(is_ground, bound.body))):
                continue
            if not unbound:
                yield bound
                continue
            # A large table is looked into only once the other premises have narrowed it.
            small = [p for p in unbound if self._size(p) < _MANY] or [min(unbound, key=self._size)]
            if all(map(self._pooled.first, small)):
                premise = small[next_premise(small, take_apart(rule.head)[1])]
                stack.append(self._bound(bound, premise))

    def _size(self, goal: str) -> int:
        return sum(source.estimate(goal) for source in self._hand.beliefs)

    def _bound(self, rule: Belief, premise: str) -> Iterator[Belief]:
        for answer in list(self._pooled.answers(premise)):
            yield rule.bound(match(premise, answer) or {})

    def _news(self, literals: Iterable[str], last: Iterable[Belief] = ()) -> list[Belief]:
        """The unsaid beliefs in one derivation of each literal that the public grounds lack."""

        def lacking(literal: str) -> Belief | None:
            return None if self.needs.known.first(literal) else self._pooled.first(literal)

        return list(filter(self._hand.is_news, [*derivation(literals, lacking), *last]))


def _rules_in(index: Index) -> Index:
    """All but the plain facts, of which there may be millions."""
    if index not in _RULES:
        _RULES[index] = Index(belief for belief in index if belief.body or belief.general)
    return _RULES[index]


def _blurred(literal: str) -> str:
    return most_general(signature(literal))
