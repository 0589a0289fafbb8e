"""The questions that variables, strict rules and default negation add to a dialogue.

Which they are depends on the answers given so far. Once raised, one stays open to the end.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ....forking import Forkable
from ....limits import Budget
from ...syntax.literals import complement, take_apart
from ..language.beliefs import Belief, Rule
from ..language.index import GrowingIndex
from ..language.unification import (
    Signature,
    is_ground,
    match,
    next_premise,
    pattern_of,
    signature,
    specialise,
    substitute,
)
from ..search.tabling import Tables
from .common_ground import CommonGround
from .questions import Questions


class _Lead(NamedTuple):
    """A rule whose premises are being gone through."""

    rule: Rule
    linked: tuple[str, ...]
    """The individuals that it is tied to."""
    asks: bool
    """Whether its premises become questions."""
    concludes: bool
    """Whether it is public as a belief, so that its head follows from its premises."""
    supposes: bool = False
    """Whether a premise was taken as met by a conclusion that holds of any individual."""


class FollowUps(Forkable, shallow="_followed _leads", nested="_supposed _waiting"):
    """What is derived in public, and the questions that the rules in play lead to."""

    def __init__(self, ground: CommonGround, budget: Budget, at_once: bool = False) -> None:
        """`at_once` asks about all of a rule's premises together, and not one after another."""
        self._at_once = at_once
        self.questions = Questions()
        self._ground = ground
        self._budget = budget
        self._certain = Tables([ground.strict], budget)
        self._expanded: set[str] = set()
        self._derived = GrowingIndex()
        self._followed: set[tuple[Rule, bool, bool, bool]] = set()
        self._supposed: dict[Signature, dict[str, bool]] = {}
        """Conclusions with variables, and what follows from them. True marks the public ones."""
        self._waiting: dict[str | Signature, list[tuple[str, _Lead]]] = {}
        self._leads: list[_Lead] = []
        self._news: list[str] = []

    def derives(self, literal: str) -> bool:
        """Whether what is public derives it."""
        return bool(self.answers(literal))

    def answers(self, goal: str) -> list[str]:
        """The instances of a goal that what is public derives."""
        return [*self._certain.answers(goal), *(b.head for b, _ in self._derived.fitting(goal))]

    def update(
        self,
        wanted: Iterable[str] = (),
        *,
        opened: Iterable[Rule] = (),
        granted: Iterable[Belief] = (),
        derived: Iterable[str] = (),
        asked: Iterable[str] = (),
    ) -> list[str]:
        """Take in goals, rules and beliefs for goals, derived literals, and questions.

        Return the literals that have become derivable in public.
        """
        for literal in asked:
            self._ask(literal)
        for literal in wanted:
            self._expand(literal)
        for rules, concludes in ((opened, False), (granted, True)):
            self._leads += [_Lead(r, take_apart(r.head)[1], True, concludes) for r in rules]
        learnt: list[str] = []
        self._news += derived
        while self._leads or self._news:
            self._budget.spend()
            if self._leads:
                self._follow(self._leads.pop())
            elif self._learn(literal := self._news.pop()):
                learnt.append(literal)
        return learnt

    def _ask(self, literal: str) -> None:
        if self.questions.add(pattern := pattern_of(literal)):
            self._expand(pattern)

    def _expand(self, goal: str) -> None:
        """Ask about the premises of the strict rules for a goal, since nobody opens those."""
        if self._ground.strict and goal not in self._expanded:
            self._expanded.add(goal)
            for rule, binding in self._ground.strict.fitting(goal):
                if rule.body or rule.general:
                    self._leads.append(
                        _Lead(rule.instance(binding), (*binding.values(),), True, False)
                    )

    def _follow(self, lead: _Lead) -> None:
        """Go through a rule's premises one at a time, each bound by the answers before it."""
        rule, linked, asks, concludes, supposes = lead
        if (key := (rule, asks, concludes, supposes)) in self._followed or rule.is_void:
            return
        self._followed.add(key)
        if asks:
            for premise in (*rule.body, *rule.absent * concludes):
                if self._at_once or is_ground(premise):
                    self._ask(premise)
            if self._at_once and not concludes:
                return
        missing = [p for p in rule.body if not (is_ground(p) and self.answers(p))]
        if not missing:
            for assumed in rule.absent * (asks and concludes):
                self._ask(assumed)
            if supposes or not is_ground(rule.head):
                self._suppose(pattern_of(rule.head), concludes)
            elif concludes:
                self._news.append(rule.head)
            return
        premise = missing[next_premise(missing, linked)]
        if asks:
            self._ask(premise)
        place = premise if is_ground(premise) else signature(premise)
        self._waiting.setdefault(place, []).append((premise, lead))
        for answer in self.answers(premise):
            self._resume(premise, lead, answer)
        for supposed, public in self._supposed.get(signature(premise), {}).items():
            self._pass_over(premise, lead, supposed, public)

    def _suppose(self, conclusion: str, public: bool) -> None:
        """Take a conclusion about anyone as met, so that a rule's other premises name someone."""
        known = self._supposed.setdefault(signature(conclusion), {})
        if known.get(conclusion) in (True, public):
            return
        known[conclusion] = public
        self._budget.spend(len(self._waiting))
        for waiting in self._waiting.values():
            for premise, lead in waiting:
                self._pass_over(premise, lead, conclusion, public)
        if public:
            self._ask(complement(conclusion))
            self._lead_on(conclusion, supposes=True)

    def _pass_over(self, premise: str, lead: _Lead, supposed: str, public: bool) -> None:
        if (binding := specialise(premise, supposed)) is not None:
            rule, met = lead.rule.instance(binding), substitute(premise, binding)
            others = [other for other in rule.premises if other != met]
            rule = Rule(rule.head, others, rule.comparisons, rule.name)
            self._leads.append(_Lead(rule, lead.linked, lead.asks, lead.concludes and public, True))

    def _resume(self, premise: str, lead: _Lead, answer: str) -> None:
        if premise == answer:
            self._followed.discard((lead.rule, lead.asks, lead.concludes, lead.supposes))
            self._leads.append(lead)
        elif (binding := match(premise, answer)) is not None:
            linked = (*lead.linked, *binding.values())
            self._leads.append(lead._replace(rule=lead.rule.instance(binding), linked=linked))

    def _learn(self, literal: str) -> bool:
        if self._derived.about(literal) or (self._ground.strict and self._certain.answers(literal)):
            return False
        self._derived.extend([Belief(literal)])
        for key in (literal, signature(literal)) if self._waiting else ():
            for premise, lead in self._waiting.get(key, ()):
                self._resume(premise, lead, literal)
        self._lead_on(literal)
        return True

    def _lead_on(self, literal: str, supposes: bool = False) -> None:
        for rule, binding in self._ground.using(literal) if self._ground.has_rules else ():
            # With the other premises, this literal might lead to a contradiction.
            linked, asks = take_apart(literal)[1], self._ground.may_clash(rule)
            self._leads.append(_Lead(rule.instance(binding), linked, asks, True, supposes))


def threats(ground: CommonGround, literal: str, budget: Budget) -> list[Rule]:
    """The ways in which other literals could clash with this one through strict rules.

    Each is put as a rule for its complement. An attacker must help to meet the premises of one.
    """
    found: list[Rule] = []
    reached, seen = [literal], {literal}
    for step in reached:
        for rule, binding in ground.using(step):
            budget.spend(10)
            instance = rule.instance(binding)
            if instance.is_void:
                continue
            denial = complement(instance.head)
            # A conclusion about everyone also covers individuals whom nobody has named yet.
            if ground.mentions(denial) or (ground.sweeps and not is_ground(denial)):
                found.append(
                    Rule(complement(literal), (*instance.body, denial), instance.comparisons)
                )
            if (head := pattern_of(instance.head)) not in seen:
                seen.add(head)
                reached.append(head)
    return found
