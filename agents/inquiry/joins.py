"""Private joins: an agent that can complete an instance of a wanted rule says just its records."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import inf
from typing import TypeAlias

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Argument, Belief, Rule
from ...protocols.logic.defeasible.language.index import Index, instances_as
from ...protocols.logic.defeasible.search.bounds import Bound
from ..view import View
from .mind import InquiryMind
from .questions import Lead, OpenQuestions
from .tabling import Tables

_Plan: TypeAlias = list[Rule]
"""The facts to assert and the rules to open, the first last."""


class Joins(Forkable, shallow="_plan _void _weak"):
    """The instances that one agent can complete, and how far it has come in saying one."""

    def __init__(self, mind: InquiryMind) -> None:
        self._mind = mind
        self._inquiry = mind.inquiry
        self._searches = mind.searches
        self._questions = mind.kept(OpenQuestions)
        self._plan: _Plan = []
        self._weak: set[Lead] = set()
        self._void: set[str] = set()
        """Own facts that cannot be asserted, since the strict knowledge denies them."""

    def continuation(self, view: View) -> Move | None:
        """The next record of the instance that the agent has begun to say."""
        inquiry = self._inquiry
        while self._plan:
            step = self._plan[-1]
            if not self._mind.is_unsaid(step):
                self._plan.pop()
                continue
            if isinstance(step, Belief) and step.is_fact:
                move = view.move("assert", Argument(frozenset([step]), step.head))
            else:
                move = view.move("open", step.rule)
            if view.allows(move):
                return move
            if not inquiry.at_top:
                break
            self._void.add(step.head)
            self._plan = []
        return None

    def worth_joining(self, leads: Sequence[Lead]) -> list[Lead]:
        """The leads that may be strong enough, each searched as far as the public records go."""
        leads = [lead for lead in leads if not self._is_too_weak(*lead)]
        for lead, bound in leads:
            self._searches.shared(bound).finish(lead)
        return leads

    def completion(self, view: View, leads: Sequence[Lead], fallen: frozenset[str]) -> Move | None:
        """The first record of an instance that it can complete, once the others have had a turn."""
        for plan in self._completions(leads, fallen):
            if not self._inquiry.lull.has_heard(self._mind.others):
                return view.move("offer", self._inquiry.topic.head)
            if move := self.begin(view, plan):
                return move
        return None

    def _is_too_weak(self, lead: Belief, bound: Bound) -> bool:
        """An asserted instance shows a rule's level. Who held it at a stronger one has said so."""
        inquiry = self._inquiry
        said = inquiry.public.about(lead.head) if bound.level < inf else ()
        if not said or any(b.level <= bound.level and _is_instance(b, lead) for b in said):
            return False
        if (lead, bound) in self._weak:
            return True
        if inquiry.ground.strict.holds(lead) or not self._mind.is_opened(lead):
            return False
        for belief in (one for one in said if _is_instance(one, lead)):
            level = max(1, int(bound.level))
            strong = Belief(belief.head, belief.premises, level, belief.comparisons, belief.name)
            program = inquiry.program(inquiry.public, Index([strong]), budget=self._searches.budget)
            clause = program.clause(strong)
            if not bound.level or (clause and self._mind.argument(program, [clause], bound)):
                self._weak.add((lead, bound))
                return True
        return False

    def _completions(self, leads: Iterable[Lead], fallen: frozenset[str]) -> Iterator[_Plan]:
        """Those that avoid past defeats come first."""
        for barred in dict.fromkeys([fallen, frozenset[str]()]):
            for lead, bound in leads:
                tables = self._searches.hoped(bound.without(barred))
                plan = partial(self.plan_for, tables=tables, bound=bound)
                yield from map(plan, tables.remaining(lead, lambda one, plan=plan: not plan(one)))

    def plan_for(self, instance: Belief, tables: Tables, bound: Bound) -> _Plan:
        """What this agent must say before everyone can derive the premises of an instance."""
        used = tables.derivation(instance.body, self._searches.shared(bound).reasons)
        unsaid = [belief for belief in used if self._mind.is_unsaid(belief)]
        # Rules are opened from the top down, since nobody has asked for their premises till then.
        plan: _Plan = [belief for belief in unsaid if belief.is_fact]
        plan += [belief for belief in reversed(unsaid) if not belief.is_fact]
        if self._void.intersection(step.head for step in plan):
            return []
        # A variable that nothing binds may stand for an individual who is in none of the records.
        named = {name for step in plan for name in step.individuals}
        for belief in (instance, *used):
            new = self._questions.unnamed(belief.individuals) - named
            if new and not belief.is_fact and self._mind.knows(belief.rule):
                plan.insert(0, belief.rule)
                named |= new
        return plan

    def begin(self, view: View, plan: _Plan) -> Move | None:
        """The first step of a plan. `continuation` gives the rest."""
        self._plan = plan
        return self.continuation(view)


def _is_instance(belief: Belief, lead: Belief) -> bool:
    return any(True for _ in instances_as(lead, belief, {}))
