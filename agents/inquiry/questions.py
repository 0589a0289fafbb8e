"""The open questions that wanted rules lead to, and what one agent has left to say on them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import TypeAlias

from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.unification import is_ground, pattern_of
from ...protocols.logic.defeasible.search.bounds import Bound
from .mind import InquiryMind
from .tabling import ANYONE, Key, Partial

Lead: TypeAlias = tuple[Belief, Bound]
"""A wanted rule that has variables, with the bound on its instances."""

NOBODY = "something"
"""What a variable stands for if no belief names an individual."""


class _Reach(Forkable, shallow="goals forks", nested="_dormant"):
    """How far the public records have taken some leads with one bound."""

    def __init__(self, leads: Iterable[Belief]) -> None:
        self.goals: dict[Key, None] = dict.fromkeys((lead, True) for lead in leads)
        self.forks: list[Partial] = []
        """The rules that still lack several premises."""
        self._dormant: dict[Key, list[Partial]] = {}
        self._read = 0

    def extend(self, waits: Sequence[Partial]) -> list[str]:
        """Take in the search's new steps, and return the goals that they reach."""
        pending, self._read, reached = list(waits[self._read :]), len(waits), list[str]()
        for partial in pending:
            if partial.table not in self.goals:
                self._dormant.setdefault(partial.table, []).append(partial)
                continue
            goal = pattern_of(partial.premises[0])
            # One agent may have the records, and only another know of any individual.
            if partial.unbound and goal != ANYONE:
                partial = partial._replace(premises=[*partial.premises, ANYONE])
            if len(partial.premises) > 1:
                self.forks.append(partial)
            if goal not in self.goals:
                self.goals[goal] = None
                reached.append(goal)
                pending += self._dormant.pop(goal, ())
        return reached


class OpenQuestions(
    Forkable,
    shared="_leads _settled",
    shallow="_stranded _cleared",
    nested="_below _records _unopened",
):
    """Each part is worked out when first needed, and kept for as long as it holds."""

    def __init__(self, mind: InquiryMind) -> None:
        self._mind = mind
        self._inquiry = mind.inquiry
        self._searches = mind.searches
        self._leads: Sequence[Lead] = ()
        self._reach: dict[Bound, _Reach] = {}
        self._stranded: list[tuple[str, Bound]] = []
        self._settled: object = None
        self._rules = 0
        self._below: dict[str, list[str]] = {}
        self._records: dict[tuple[str, float, bool], list[Belief]] = {}
        self._unopened: dict[tuple[str, float], list[Rule]] = {}
        self._cleared: set[tuple[str, int]] = set()

    def unopened(self, leads: Sequence[Lead]) -> Rule | None:
        """An own rule that could lead to a premise. One about a single individual is a record."""
        mind = self._mind
        if not mind.own.general or self._settled == (key := (leads, len(self._inquiry.opened))):
            return None
        goals = {
            (goal, bound.level): None
            for lead, bound in leads
            for premise in filterfalse(is_ground, lead.body)
            for goal in self.below(premise)
        }
        rules = [rule for goal in goals for rule in self._unopened_for(*goal)]
        self._settled = None if rules else key
        # The most general form of a rule spares opening the others.
        return max(rules, key=lambda rule: len(set(rule.variables)), default=None)

    def _unopened_for(self, goal: str, level: float) -> list[Rule]:
        if (rules := self._unopened.get((goal, level))) is None:
            fitting = self._mind.own.general_for(goal)
            rules = [one.instance(binding) for one, binding in fitting if one.level <= level]
            rules = [r for r in rules if (r.general or not r.is_fact) and not r.is_void]
        self._searches.budget.spend(1 + 20 * len(rules))
        rules = self._unopened[goal, level] = list(filterfalse(self._mind.is_opened, rules))
        return rules

    def beneath_tie(self, literal: str, level: int) -> Iterator[Belief]:
        """Own beliefs that might give it a weaker argument: weaker ones, and unopened rules."""
        mind = self._mind
        for goal in (goal for goal in self.below(literal) if (goal, level) not in self._cleared):
            for belief, binding in mind.own.fitting(goal):
                self._searches.budget.spend(10)
                if (belief := belief.bound(binding)).is_void:
                    continue
                if belief.level > level or (belief.body and not mind.is_opened(belief.rule)):
                    yield belief
            self._cleared.add((goal, level))

    def below(self, premise: str) -> Sequence[str]:
        """A premise, and every goal that the rules in play could lead to from it."""
        inquiry, premise = self._inquiry, pattern_of(premise)
        if self._rules != len(inquiry.opened):
            self._rules, self._below = len(inquiry.opened), {}
        if premise not in self._below:
            goals, seen = self._below.setdefault(premise, [premise]), {premise}
            for goal in goals:
                for source in (inquiry.ground.strict, self._searches.opened) * (goal != ANYONE):
                    for belief, binding in source.fitting(goal):
                        self._searches.budget.spend(20)
                        rule = belief.bound(binding)
                        if rule.is_void:
                            continue
                        new = [*map(pattern_of, rule.body), *[ANYONE] * bool(rule.unbound)]
                        goals += [one for one in dict.fromkeys(new) if one not in seen]
                        seen.update(new)
        return self._below[premise]

    def forks(self, leads: Sequence[Lead]) -> Iterator[tuple[Partial, Bound]]:
        """The instances, as far as public records bind them, that still lack several premises."""
        self._catch_up(leads)
        for bound, reach in self._reach.items():
            self._searches.budget.spend(10 * len(reach.forks))
            yield from ((fork, bound) for fork in reach.forks)

    def stranded(self, leads: Sequence[Lead]) -> Sequence[tuple[str, Bound]]:
        """The goals for which this agent has `loose_ends`."""
        self._catch_up(leads)
        self._stranded = [goal for goal in self._stranded if self.loose_ends(*goal)]
        return self._stranded

    def loose_ends(self, goal: str, bound: Bound) -> list[Rule]:
        """What only an open can bring to a goal: rules about one individual, or `NOBODY`."""
        inquiry, mind = self._inquiry, self._mind
        if goal != ANYONE:
            rules = self._own(goal, bound, rules_only=True)
            hoped = self._searches.hoped(bound)
            return [rule for rule in rules if mind.is_unsaid(rule) and not hoped.answers(rule.head)]
        if inquiry.named or mind.own.constants or inquiry.ground.strict.constants:
            return []
        found = (r.instance(dict.fromkeys(r.variables, NOBODY)) for r, _ in self._leads)
        return [rule for rule in found if not (rule.is_fact or rule.is_void) and mind.knows(rule)]

    def has_loose_end(self, premise: str, bound: Bound) -> bool:
        """Whether one of its `loose_ends` could lead to a premise."""
        return any(self.loose_ends(goal, bound) for goal in self.below(premise))

    def unsaid(self, premise: str, bound: Bound) -> int:
        """About how many of this agent's records could lead to a premise. 0 only if none could."""
        count = 0
        for goal in self.below(premise):
            if goal == ANYONE:
                count += len(self.unnamed(self._mind.own.constants))
            else:
                count += len(self._own(goal, bound))
        return count

    def unnamed(self, individuals: Iterable[str]) -> set[str]:
        """Those that are not public."""
        new = {name for name in individuals if name not in self._inquiry.named}
        return new and new.difference(self._inquiry.ground.strict.constants)

    def _own(self, goal: str, bound: Bound, rules_only: bool = False) -> Sequence[Belief]:
        """The beliefs without variables that fit a goal. At least the last is unsaid."""
        if (key := (goal, bound.level, rules_only)) not in self._records:
            fitting = (belief.bound(binding) for belief, binding in self._mind.own.fitting(goal))
            found = [b for b in fitting if b.level <= bound.level and not (b.general or b.is_void)]
            self._searches.budget.spend(4 * len(found))
            self._records[key] = [b for b in found[::-1] if not (rules_only and b.is_fact)]
        records = self._records[key]
        while records and not self._mind.is_unsaid(records[-1]):
            records.pop()
        return records

    def _catch_up(self, leads: Sequence[Lead]) -> None:
        if leads != self._leads:
            self._leads, self._stranded = leads, []
            bounds = dict.fromkeys(bound for _, bound in leads)
            self._reach = {b: _Reach(lead for lead, of in leads if of == b) for b in bounds}
        for bound, reach in self._reach.items():
            reached = reach.extend(self._searches.shared(bound).waits)
            self._stranded += [(goal, bound) for goal in reached]
