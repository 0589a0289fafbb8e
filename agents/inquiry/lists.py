"""The last resort of a join that needs the records of several agents: one of them lists some.

Offers show who could go on from whose list, and which list is the shortest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.unification import (
    is_ground,
    most_general,
    pattern_of,
    signature,
    variables,
)
from ...protocols.logic.defeasible.search.bounds import Bound
from ..view import View
from .joins import Joins
from .mind import InquiryMind
from .questions import Lead, OpenQuestions
from .tabling import ANYONE, Partial

_LATE = 10
"""A rule about one individual counts as this many records, so that it waits for short lists."""
_GROWTH = 1.5
"""Each round of offers admits lists this many times as long."""


class _List(NamedTuple):
    """Answers to one premise that an agent could give."""

    size: int
    join: Belief
    """The premise, as the head of a rule whose body is all that this agent can check."""
    bound: Bound
    needs: frozenset[str]
    """The premises from which others would go on."""
    optional: bool = False
    """Whether it would only spare another agent a longer list."""


class Lists(Forkable, shared="_leads _begun _ranked"):
    """One agent's offers and lists."""

    def __init__(self, mind: InquiryMind) -> None:
        self._mind = mind
        self._inquiry = mind.inquiry
        self._searches = mind.searches
        self._questions = mind.kept(OpenQuestions)
        self._joins = mind.kept(Joins)
        self._leads: Sequence[Lead] = ()
        self._joint = False
        """Whether another agent has made an offer."""
        self._begun: tuple[_List, int] | None = None
        """The list that the agent has begun to give, and how far it has come."""
        self._ranked: tuple[object, Sequence[_List]] = (None, ())

    def move(self, view: View, leads: Sequence[Lead]) -> Move | None:
        """An offer, or a record from a list. None if the agent has no more part to play."""
        if leads != self._leads:
            self._leads, self._begun = leads, None
        lull, others = self._inquiry.lull, self._mind.others
        quiet = lull.has_heard(others)
        alone = quiet and all(lull.latest[name].act == "close" for name in others)
        theirs = frozenset[str]().union(*(lull.offered.get(name, ()) for name in others))
        goes_on = quiet and self._begun and self._begun[0].needs <= theirs
        if goes_on and self._begun and (move := self._give(view, *self._begun)):
            return move
        self._joint = self._joint or bool(theirs)
        if not (mine := self._offers(leads)):
            return None
        # Which premises it could speak to is nobody's business, until another has records too.
        mine = mine if self._joint else {self._inquiry.topic.head}
        offer = view.move("offer", tuple(sorted(mine)))
        # If all the others have closed without an offer, nobody would act on this one.
        is_news = (theirs or not alone) and mine - lull.offered.get(view.name, set())
        if is_news or not quiet:
            return offer
        rounds = lull.rounds.get(view.name, 0)
        for one in self._shortest_first(leads, theirs):
            if not alone and (rounds < 2 or one.size > _GROWTH ** (rounds - 1)):
                return offer
            if not (alone and one.optional) and (move := self._give(view, one, 0)):
                return move
        return None

    def _shortest_first(self, leads: Sequence[Lead], theirs: frozenset[str]) -> Sequence[_List]:
        if self._ranked[0] != (key := (self._inquiry.lull.number, theirs, leads)):
            self._ranked = key, sorted(self._useful_lists(leads, theirs), key=lambda one: one.size)
        return self._ranked[1]

    def _give(self, view: View, one: _List, place: int) -> Move | None:
        """The next record of a list."""
        tables = self._searches.hoped(one.bound)
        if not one.join.body:
            return self._joins.begin(view, self._questions.loose_ends(one.join.head, one.bound)[:1])
        answers = tables.conclusions(one.join)
        while place < len(answers):
            answer, place = answers[place], place + 1
            self._begun = one, place
            plan = self._joins.plan_for(Belief(answer, [answer]), tables, one.bound)
            if move := self._joins.begin(view, plan):
                return move
        self._begun = None
        return None

    def _offers(self, leads: Sequence[Lead]) -> set[str]:
        """The premises on which this agent has something unsaid."""
        offers: set[str] = set()
        for fork, bound in self._questions.forks(leads):
            first, *later = fork.premises
            shared, hoped = self._searches.shared(bound), self._searches.hoped(bound)
            if len(hoped.answers(first)) > len(shared.answers(first)):
                offers.add(self._as_offered(first))
            offers.update(self._as_offered(p) for p in later if self._questions.unsaid(p, bound))
        stranded = (goal for goal, _ in self._questions.stranded(leads))
        return offers.union(map(self._as_offered, stranded))

    def _as_offered(self, premise: str) -> str:
        """To offer a premise that has no variables would be to state it."""
        blurred = most_general(signature(premise))
        if blurred == ANYONE:
            return self._inquiry.topic.head
        return blurred if is_ground(premise) else pattern_of(premise)

    def _useful_lists(self, leads: Sequence[Lead], theirs: frozenset[str]) -> Iterator[_List]:
        """The lists from which another agent could go on, as far as its offers show."""
        for fork, bound in self._questions.forks(leads):
            first, *later = fork.premises
            offered = {premise for premise in fork.premises if self._as_offered(premise) in theirs}
            # A rule about one individual might give a premise too, with another agent's help.
            hopeful = {
                premise for premise in later if self._questions.has_loose_end(premise, bound)
            }
            if (others := offered - {first}) or hopeful:
                join = _join(first, fork, others | hopeful)
                public = self._searches.shared(bound).reasons
                answers = self._searches.hoped(bound).conclusions(join)
                self._searches.budget.spend(len(answers))
                if size := sum(answer not in public for answer in answers):
                    yield _List(size, join, bound, frozenset(map(self._as_offered, others)))
            for premise in later if first in offered and not is_ground(first) else ():
                if premise != ANYONE and (size := self._questions.unsaid(premise, bound)):
                    join = _join(premise, fork, offered - {premise})
                    needs = frozenset([self._as_offered(first)])
                    yield _List(size, join, bound, needs, optional=True)
        for goal, bound in self._questions.stranded(leads):
            size = len(self._questions.loose_ends(goal, bound))
            yield _List(size * _LATE, Belief(goal), bound, frozenset())


def _join(premise: str, fork: Partial, skipped: set[str]) -> Belief:
    kept = [other for other in fork.premises if other not in skipped]
    bound = {name for other in kept for name in variables(other)}
    tests = (test.bound(fork.binding) for test in fork.rule.comparisons)
    return Belief(premise, kept, STRICT, [t for t in tests if bound.issuperset(t.variables)])
