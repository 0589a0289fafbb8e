"""Open questions: finding the individuals for whom a wanted rule holds, and naming few others.

Every rule that could serve is opened first. Then an agent that can complete an instance says the
records in it. Failing that, the records of several agents are needed, and one must list some.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple, TypeAlias

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Argument, Belief, Rule
from ...protocols.logic.defeasible.beliefs import STRICT
from ...protocols.logic.defeasible.bounds import Bound
from ...protocols.logic.defeasible.index import Index, instances_as
from ...protocols.logic.defeasible.unification import (
    is_ground,
    pattern_of,
    signature,
    variables,
)
from ...protocols.logic.literals import put_together
from ..view import View
from .mind import InquiryMind
from .questions import Lead, OpenQuestions
from .tabling import ANYONE, Partial, Tables

_Plan: TypeAlias = list[Rule]
"""The facts to assert and the rules to open, the first last."""

_LATE = 10


class _List(NamedTuple):
    """Answers to one premise that an agent could give."""

    size: int
    join: Belief
    """The premise, as the head of a rule whose body is all that this agent can check."""
    bound: Bound
    needs: frozenset[str]
    """The premises from which others would go on."""


class Joins(Forkable, shared="_leads _list _lists", shallow="_plan _void _weak"):
    """One agent's part in the joins."""

    def __init__(self, mind: InquiryMind) -> None:
        self._mind = mind
        self._inquiry = mind.inquiry
        self._searches = mind.searches
        self._questions = mind.kept(OpenQuestions)
        self._leads: Sequence[Lead] = ()
        self._plan: _Plan = []
        self._weak: set[Lead] = set()
        self._joint = False
        """Whether another agent has made an offer."""
        self._void: set[str] = set()
        """Own facts that cannot be asserted, since the strict knowledge denies them."""
        self._list: tuple[_List, int] | None = None
        """The list that the agent has begun to give, and how far it has come."""
        self._lists: tuple[object, Sequence[_List]] = (None, ())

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

    def move(self, view: View, leads: Sequence[Lead], fallen: frozenset[str]) -> Move | None:
        """An open, a record or an offer. None if the agent has no more part to play."""
        if leads != self._leads:
            self._leads, self._list = leads, None
        if not leads:
            return None
        if rule := self._questions.unopened(leads):
            return view.move("open", rule)
        if not self._inquiry.at_top:
            return None
        lull, me = self._inquiry.lull, view.name
        others = [name for name in self._inquiry.participants if name != me]
        quiet = all(name in lull.latest for name in others)
        leads = [lead for lead in leads if not self._is_too_weak(*lead)]
        for lead, bound in leads:
            self._searches.shared(bound).finish(lead)
        for plan in self._completions(leads, fallen):
            if not quiet:
                return view.move("offer", self._inquiry.topic.head)
            if move := self._begin(view, plan):
                return move
        alone = quiet and all(lull.latest[name].act == "close" for name in others)
        theirs = frozenset[str]().union(*(lull.offered.get(name, ()) for name in others))
        begun = quiet and self._list and self._list[0].needs <= theirs and self._list
        if begun and (move := self._give(view, *begun)):
            return move
        mine = self._offers(leads)
        self._joint = self._joint or bool(theirs)
        # Which premises it could speak to is nobody's business, until another has records too.
        mine = mine if self._joint or not mine else {self._inquiry.topic.head}
        # If all the others have closed without an offer, nobody would act on this one.
        news = (theirs or not alone) and mine - lull.offered.get(me, set())
        if not mine:
            return None
        if news or not quiet:
            return view.move("offer", tuple(sorted(mine)))
        return self._last_resort(view, leads, theirs, alone, mine)

    def _last_resort(
        self, view: View, leads: Sequence[Lead], theirs: frozenset[str], alone: bool, mine: set[str]
    ) -> Move | None:
        """Each round of offers admits longer lists, so that the shortest is given first."""
        lull = self._inquiry.lull
        rounds = lull.rounds.get(view.name, 0)
        if self._lists[0] != (key := (lull.number, theirs, leads)):
            self._lists = key, sorted(self._useful_lists(leads, theirs), key=lambda one: one.size)
        for one in self._lists[1]:
            if alone and one.join.level:
                continue  # It could only have spared another agent's list.
            if not alone and (rounds < 2 or one.size > 1.5 ** (rounds - 1)):
                return view.move("offer", tuple(sorted(mine)))
            if move := self._give(view, one, 0):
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
                plan_for = partial(self._plan_for, tables=tables, bound=bound)
                yield from map(plan_for, tables.remaining(lead, lambda i, of=plan_for: not of(i)))

    def _plan_for(self, instance: Belief, tables: Tables, bound: Bound) -> _Plan:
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

    def _begin(self, view: View, plan: _Plan) -> Move | None:
        self._plan = plan
        return self.continuation(view)

    def _give(self, view: View, one: _List, place: int) -> Move | None:
        """The next record of a list."""
        tables = self._searches.hoped(one.bound)
        if not one.join.body:
            return self._begin(view, self._questions.loose_ends(one.join.head, one.bound)[:1])
        answers = tables.conclusions(one.join)
        while place < len(answers):
            answer, place = answers[place], place + 1
            self._list = one, place
            plan = self._plan_for(Belief(answer, [answer]), tables, one.bound)
            if move := self._begin(view, plan):
                return move
        self._list = None
        return None

    def _offers(self, leads: Sequence[Lead]) -> set[str]:
        """The premises on which this agent has something unsaid."""
        offers: set[str] = set()
        for fork, bound in self._questions.forks(leads):
            first, *later = fork.premises
            shared, hoped = self._searches.shared(bound), self._searches.hoped(bound)
            if len(hoped.answers(first)) > len(shared.answers(first)):
                offers.add(_as_offered(first))
            offers.update(_as_offered(p) for p in later if self._questions.unsaid(p, bound))
        stranded = (goal for goal, _ in self._questions.stranded(leads))
        topic = self._inquiry.topic.head
        return offers | {topic if goal == ANYONE else _as_offered(goal) for goal in stranded}

    def _useful_lists(self, leads: Sequence[Lead], theirs: frozenset[str]) -> Iterator[_List]:
        """The lists from which another agent could go on, as far as its offers show."""
        for fork, bound in self._questions.forks(leads):
            first, *later = fork.premises
            offered = {premise for premise in fork.premises if _as_offered(premise) in theirs}
            # A rule about one individual might give a premise too, with another agent's help.
            hopeful = {
                premise for premise in later if self._questions.has_loose_end(premise, bound)
            }
            if (others := offered - {first}) or hopeful:
                join = _join(first, fork, others | hopeful, STRICT)
                public = self._searches.shared(bound).reasons
                answers = self._searches.hoped(bound).conclusions(join)
                self._searches.budget.spend(len(answers))
                if size := sum(answer not in public for answer in answers):
                    yield _List(size, join, bound, frozenset(map(_as_offered, others)))
            for premise in later if first in offered and not is_ground(first) else ():
                if size := self._questions.unsaid(premise, bound):
                    join = _join(premise, fork, offered - {premise}, 1)
                    yield _List(size, join, bound, frozenset([_as_offered(first)]))
        for goal, bound in self._questions.stranded(leads):
            size = len(self._questions.loose_ends(goal, bound))
            yield _List(size * _LATE, Belief(goal, level=STRICT), bound, frozenset())


def _join(premise: str, fork: Partial, skipped: set[str], level: int) -> Belief:
    kept = [other for other in fork.premises if other not in skipped]
    bound = {name for other in kept for name in variables(other)}
    tests = (test.bound(fork.binding) for test in fork.rule.comparisons)
    return Belief(premise, kept, level, [t for t in tests if bound.issuperset(t.variables)])


def _is_instance(belief: Belief, lead: Belief) -> bool:
    return any(True for _ in instances_as(lead, belief, {}))


def _as_offered(premise: str) -> str:
    """To offer a premise that has no variables would be to state it."""
    predicate, arity = signature(premise)
    blurred = put_together(predicate, [f"_{place}" for place in range(arity)])
    return blurred if is_ground(premise) else pattern_of(premise)
