"""What is still missing from the public grounds that could turn the verdict.

All of it follows from public moves, so every agent works out the same needs.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.beliefs import STRICT
from ...protocols.logic.defeasible.common_ground import CommonGround
from ...protocols.logic.defeasible.grounding import FirstInstances
from ...protocols.logic.defeasible.index import Index
from ...protocols.logic.defeasible.unification import (
    is_ground,
    match,
    next_premise,
    pattern_of,
    variables,
)
from ...protocols.logic.literals import complement, put_together, take_apart
from ...protocols.speech_acts import SpeechActs

CLASH = "!"
"""`!p` is a goal of our own making: that something conflicts with `p` under the strict rules."""


class _Below(NamedTuple):
    """An open premise, followed down through the public rules."""

    patterns: list[str]
    has_rules: bool
    ranges: bool
    """Whether some rule there holds of any individual, so that no list of answers is whole."""


class Needs:
    """The goals that a new argument for some claims could draw on."""

    def __init__(
        self,
        sources: list[Index],
        adverts: Mapping[str, Collection[str]],
        budget: Budget,
        weakest: float = inf,
    ) -> None:
        """A belief whose level is above `weakest` is of no use."""
        self.sources, self.weakest = sources, weakest
        self.known = FirstInstances(sources, budget, weakest=weakest)
        self.closed: dict[str, None] = {}
        """The goals without variables."""
        self.joins: dict[Belief, None] = {}
        """The rules for those goals that lack only premises with variables."""
        self.open: dict[str, None] = {}
        """Those premises, and the ones that they lead to."""
        self.lists: dict[str, None] = {}
        """The open premises whose answers are needed, because no one agent can make a join."""
        self.steps: list[Belief] = []
        """The steps of the public arguments for the claims."""
        self._adverts, self._budget = adverts, budget
        self._seen: set[tuple[str, bool]] = set()
        self._agenda: list[tuple[str, bool]] = []
        self._below: dict[str, _Below] = {}

    def want(self, claims: Iterable[str]) -> None:
        """Every argument for a claim is wanted. For a premise that has none yet, one will do."""
        self._agenda = [(claim, True) for claim in claims]
        for goal, every in self._agenda:
            goal = pattern_of(goal)
            if (goal, every) not in self._seen:
                self._seen.add((goal, every))
                (self.closed if is_ground(goal) else self.lists)[goal] = None
                for rule in self.fitting(goal, self.sources):
                    self._follow(rule, every, joins=is_ground(goal))

    def fitting(self, goal: str, sources: Iterable[Index]) -> Iterator[Belief]:
        """The beliefs that could conclude a goal, as it binds them."""
        for source in sources:
            for belief, binding in source.fitting(goal):
                self._budget.spend()
                if belief.level <= self.weakest and not (bound := belief.bound(binding)).is_void:
                    yield bound

    def _follow(self, first: Belief, every: bool, joins: bool) -> None:
        rules = [(first, True)]
        for rule, is_asked in rules:
            self._budget.spend(1 + len(rule.body))
            unbound = [premise for premise in rule.body if not is_ground(premise)]
            missing = [p for p in rule.body if p not in unbound and not self.known.answers(p)]
            if missing:
                # A strict rule's other premises matter only once its head is in conflict.
                clashes = [premise for premise in missing if premise[0] == CLASH]
                self._agenda += [(premise, False) for premise in clashes or missing]
            elif unbound:
                if joins and rule is first:
                    self.joins[rule] = None
                premise, is_split = self._choose(rule, unbound, is_asked)
                for answer in list(self.known.answers(premise)) if every or is_split else ():
                    if not (bound := rule.bound(match(premise, answer) or {})).is_void:
                        rules.append((bound, is_split))
            elif every:
                self.steps.append(rule)
                self._agenda += [(premise, True) for premise in rule.body]

    def _choose(self, rule: Belief, premises: list[str], is_asked: bool) -> tuple[str, bool]:
        """The premise to bind first, and whether several agents hold records for the rule."""
        below = {premise: self._follow_down(pattern_of(premise)) for premise in premises}
        holders: dict[str, set[str]] = {premise: set() for premise in premises}
        for premise in premises if is_asked else ():
            for pattern in below[premise].patterns:
                self.open[pattern] = None
                holders[premise].update(self._adverts.get(pattern, ()))
        is_split = len(set[str]().union(*holders.values())) > 1
        listable = [premise for premise in premises if not below[premise].ranges] or premises
        public = [premise for premise in listable if not holders[premise]]
        pool = public or listable
        chosen = pool[next_premise(pool, take_apart(rule.head)[1])]
        if is_split and not public:
            if below[chosen].has_rules:
                self._agenda.append((chosen, False))
            else:
                # Any one of these lists would do, so the shortest is left to come first.
                self.lists |= {pattern_of(p): None for p in listable if not below[p].has_rules}
        return chosen, is_split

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
    """A warrant can only be lost to an attack on its own side, and won by one on the other."""
    ground, public = state.ground, state.reasoner(grounds, budget=budget)
    clashes = _clash_rules(ground)
    sources = [grounds, ground.strict, clashes]

    def denial(literal: str) -> str:
        return CLASH + literal if clashes.argues_for(CLASH + literal) else complement(literal)

    def attacks(steps: Iterable[Belief]) -> list[str]:
        real = (step for step in steps if step.head[0] != CLASH)
        return [goal for step in real for goal in (denial(step.head), *step.absent)]

    sides = (state.topic, complement(state.topic))
    wanted = Needs(sources, state.adverts, budget)
    warrant = next(filter(None, map(public.warrant, filter(wanted.known.first, sides))), None)
    # Under specificity, strict rules let an argument on either side change a comparison.
    both = ground.has_rules and ground.criterion == "specificity"
    other = wanted if both else Needs(sources, {}, budget)
    if warrant is None:
        wanted.want(sides)
    elif not both and sum(1 for tree in public.trees(warrant.claim) for _ in tree) == 1:
        # Nothing defeats the warrant yet, so only a defeater matters, and a weaker one is none.
        by_level: dict[float, list[str]] = {inf: [x for b in warrant.beliefs for x in b.absent]}
        for part in warrant.subarguments():
            level = (warrant if ground.has_rules else part).level
            weakest = level if ground.criterion == "levels" else inf
            by_level.setdefault(weakest, []).append(denial(part.claim))
        found = [Needs(sources, state.adverts, budget, level) for level in sorted(by_level)]
        for needs in found:
            needs.want(by_level[needs.weakest])
        return found
    else:
        wanted.want(attacks([*warrant.beliefs, *sorted(warrant.strict)]))
    read = (0, 0)
    while read != (now := (len(wanted.steps), len(other.steps))):
        other.want(attacks(wanted.steps[read[0] : now[0]]))
        wanted.want(attacks(other.steps[read[1] : now[1]]))
        read = now
    return [wanted]


def _clash_rules(ground: CommonGround) -> Index:
    """A literal is denied by its complement, or by denying what a strict rule makes of it."""
    rules: list[Belief] = []
    for rule in ground.strict if ground.has_rules else ():
        for premise in rule.body:
            others = [CLASH + rule.head, *(other for other in rule.body if other != premise)]
            rules.append(Belief(CLASH + premise, others, STRICT, rule.comparisons))
        for predicate, terms in map(take_apart, (rule.head, *rule.body) if rule.body else ()):
            literal = put_together(predicate, [f"_{place}" for place in range(len(terms))])
            rules.append(Belief(CLASH + literal, [complement(literal)], STRICT))
    return Index(rules)


def _ranges(rule: Belief) -> bool:
    return not {*variables(rule.head)} <= {name for p in rule.body for name in variables(p)}
