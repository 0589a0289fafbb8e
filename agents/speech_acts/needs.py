"""What is still missing from the public grounds that could turn the verdict.

All of it follows from public moves, so every agent works out the same needs.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.delp.semantics import semantics_of
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.language.unification import (
    constants_in,
    is_ground,
    match,
    next_premise,
    pattern_of,
    variables,
)
from ...protocols.logic.defeasible.search.bounds import UNBOUNDED, Bound
from ...protocols.logic.defeasible.search.grounding import FirstInstances
from ...protocols.logic.defeasible.search.program import Program
from ...protocols.logic.syntax.literals import complement, take_apart
from ...protocols.speech_acts import SpeechActs


class _Below(NamedTuple):
    """An open premise, followed down through the public rules."""

    patterns: list[str]
    has_rules: bool
    ranges: bool
    """Whether some rule there holds of any individual, so that no list of answers is whole."""


class Needs:
    """The goals that a new argument for some weak points could draw on."""

    def __init__(self, state: SpeechActs, grounds: Index, bound: Bound, budget: Budget) -> None:
        self.sources, self.bound = [grounds, state.ground.strict], bound
        self.constants = constants_in(state.topic)
        self.known = FirstInstances(self.sources, budget, self.constants, bound)
        self.points: list[str] = []
        """Literals, and rules whose premises together would make an attack."""
        self._state, self._budget = state, budget
        self._below: dict[str, _Below] = {}
        self._updated: object = None

    def update(self, onward: bool) -> None:
        """Work them out for the present adverts. `onward` goes on from lists that may not be whole.

        Every argument for a weak point is wanted. For a premise that has none yet, one will do.
        """
        if self._updated == (now := (onward, len(self._state.moves))):
            return
        self._updated = now
        self.closed: dict[str, None] = {}
        """The goals without variables."""
        self.rules: dict[Belief, None] = {}
        """The public rules for those goals."""
        self.open: dict[str, None] = {}
        """Their premises with variables, once they lack no others, and what those lead to."""
        self.lists: dict[str, None] = {}
        """The open premises whose answers are needed, because no one agent can make a join."""
        self._agenda = [(point, True) for point in self.points]
        seen: set[tuple[str, bool]] = set()
        for goal, every in self._agenda:
            if (goal, every) in seen:
                continue
            seen.add((goal, every))
            if isinstance(goal, Rule):
                rules = [Belief(goal.head, goal.body, STRICT, goal.comparisons)]
            else:
                (self.closed if is_ground(goal) else self.lists)[goal] = None
                rules = list(self.fitting(goal, self.sources))
            self.rules |= {} if goal in self.lists else dict.fromkeys(rules)
            for rule in rules:
                self._follow(rule, every, onward)

    def fitting(self, goal: str, sources: Iterable[Index]) -> Iterator[Belief]:
        """The beliefs that could conclude a goal, as it binds them."""
        for source in sources:
            for belief, binding in source.fitting(goal):
                self._budget.spend()
                if belief.level <= self.bound.level:
                    instance = belief.bound(binding)
                    if not (instance.is_void or self.bound.bars(instance)):
                        yield instance

    def _follow(self, first: Belief, every: bool, onward: bool) -> None:
        """A rule's records are asked for only while it is in doubt who holds them."""
        rules = [(first, True)]
        for rule, is_asked in rules:
            self._budget.spend(1 + len(rule.body))
            unbound = [premise for premise in rule.body if not is_ground(premise)]
            closed = (premise for premise in rule.body if premise not in unbound)
            if missing := next((p for p in closed if not self.known.first(p)), None):
                self._agenda += [(missing, False)] * is_asked
            elif unbound:
                premise, is_split, is_whole = self._choose(rule, unbound, is_asked)
                goes_on = (is_whole or onward) if is_split else every
                for answer in list(self.known.answers(premise)) if goes_on else ():
                    instance = rule.bound(match(premise, answer) or {})
                    if not (instance.is_void or self.bound.bars(instance)):
                        rules.append((instance, is_split))
            elif every:
                self._agenda += [(premise, True) for premise in rule.body]

    def _choose(self, rule: Belief, premises: list[str], is_asked: bool) -> tuple[str, bool, bool]:
        """The premise to bind first, whether the rule is split, and whether that one is whole."""
        below = {premise: self._follow_down(pattern_of(premise)) for premise in premises}
        holders: dict[str, set[str]] = {premise: set() for premise in premises}
        for premise in premises if is_asked else ():
            for pattern in below[premise].patterns:
                self.open[pattern] = None
                holders[premise].update(self._state.adverts.get(pattern, ()))
        is_split = len(set[str]().union(*holders.values())) > 1
        listable = [premise for premise in premises if not below[premise].ranges] or premises
        public = [premise for premise in listable if not holders[premise]]
        pool = public or listable
        chosen = pool[next_premise(pool, take_apart(rule.head)[1])]
        if is_split and not public:
            if below[chosen].has_rules:
                self._agenda.append((pattern_of(chosen), False))
            else:
                # Any one of these lists would do, so the shortest is left to come first.
                self.lists |= {pattern_of(p): None for p in listable if not below[p].has_rules}
        return chosen, is_split, bool(public)

    def _follow_down(self, premise: str) -> _Below:
        if premise not in self._below:
            patterns, rules = [premise], list[Belief]()
            for pattern in patterns:
                found = [b for b in self.fitting(pattern, self.sources) if b.body or b.general]
                rules += found
                below = dict.fromkeys(pattern_of(p) for rule in found for p in rule.body)
                patterns += [new for new in below if new not in patterns]
            self._below[premise] = _Below(patterns, bool(rules), any(map(_ranges, rules)))
        return self._below[premise]


def needs_of(state: SpeechActs, grounds: Index, budget: Budget) -> list[Needs]:
    """The weak points of the verdict that these grounds give, with the strongest needs first."""
    ground, limits = state.ground, state.setup.limits
    program = Program(grounds, limits=limits, ground=ground, budget=budget, about=state.topic)
    needs = {UNBOUNDED: (widest := Needs(state, grounds, UNBOUNDED, budget))}
    for side in (state.topic, complement(state.topic)):
        if not widest.known.first(side):
            widest.points.append(side)
            continue
        # The short cut leaves out the strict rules, through which an attack could come.
        decision = semantics_of(ground).decide(program, side, every_instance=ground.has_rules)
        for point, bound in decision.weak_points():
            if bound not in needs:
                needs[bound] = Needs(state, grounds, bound, budget)
            needs[bound].points.append(point)
        if decision.won:
            break
    if ground.criterion == "specificity" and ground.has_rules:
        # A new argument for a premise of a strict rule can change which is more specific.
        widest.points += filter(ground.mentions, program.literals())
    return sorted(needs.values(), key=lambda one: one.bound.level)


def _ranges(rule: Belief) -> bool:
    return not {*variables(rule.head)} <= {name for p in rule.body for name in variables(p)}
