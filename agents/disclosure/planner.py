"""One agent's choice of what to disclose next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.delp.witnesses import may_break
from ...protocols.logic.defeasible.language.unification import is_ground
from ...protocols.logic.defeasible.public.offers import PAST_TIES
from ...protocols.logic.defeasible.public.weak_points import Want
from ...protocols.logic.defeasible.search.bounds import UNBOUNDED, Bound
from . import cues, steps
from .agenda import Agenda, Aim, Errand, Item
from .disclosed import Disclosed, Kind, News
from .intentions import PLACEHOLDER, AskFor, Intention, Offer
from .lists import Lists, Stocks
from .questions import Question
from .search import Hand, Outdated, Search
from .wants import Wants

_ANY_ERRAND = Item(Errand.PURSUIT, "", UNBOUNDED)


class Planner(Forkable, shallow="_pursued"):
    """Gives an agent's intentions, the least revealing first. Take the first that can be said."""

    def __init__(self, hand: Hand, disclosed: Disclosed, rank: Callable[[str], Any] = str) -> None:
        """`rank` orders the literals that are wanted at the same time."""
        self.hand, self._disclosed, self._rank = hand, disclosed, rank
        self._budget = Budget(disclosed.issue.limits)
        self._pursued: list[Want] = []
        self._plan: _Plan | None = None
        if not is_ground(disclosed.issue.topic):
            self.pursue([disclosed.issue.topic])

    def afresh(self) -> "Planner":
        """A planner for the same agent that has yet to plan, or to be told what to pursue."""
        return Planner(self.hand, self._disclosed, self._rank)

    def pursue(self, literals: Iterable[str]) -> None:
        """Want every argument for these too, whether or not it could turn the verdict."""
        self._pursued += ((literal, UNBOUNDED) for literal in literals)

    def at_once(self) -> Iterator[Intention]:
        """What the agent need not wait to say."""
        return self._planned(_Plan.at_once)

    def after_the_others(self) -> Iterator[Intention]:
        """What it says only once each of the others has had a turn, and has had nothing to say."""
        return (one for one in self._planned(_Plan.after_the_others) if one != PLACEHOLDER)

    def at_the_end(self) -> Iterator[Intention]:
        """What it says only once nobody has anything else, not even among what is said last."""
        return (one for one in self._planned(_Plan.after_the_others) if one == PLACEHOLDER)

    def _planned(self, intentions: Callable[["_Plan"], Iterator[Intention]]) -> Iterator[Intention]:
        self._disclosed.weak_points.settle()
        while True:
            if not (self._plan and self._plan.fallen is self._disclosed.weak_points.fallen):
                self._plan = _Plan(self.hand, self._disclosed, self._rank, self._budget)
            try:
                self._plan.catch_up(self._pursued)
                yield from intentions(self._plan)
                return
            except Outdated:
                self._plan = None


class _Read(NamedTuple):
    """How much of each growing list a plan has taken in."""

    news: int = 0
    verdicts: int = 0
    guards: int = 0
    pursued: int = 0
    unknown: int = 0


class _Scope(NamedTuple):
    """The search within one bound, and the lists that draw on it."""

    search: Search
    lists: dict[Belief, Lists]


class _Plan(Forkable, nested="_watchers"):
    """All that a planner keeps from move to move. It can be made anew from what is public."""

    def __init__(
        self, hand: Hand, disclosed: Disclosed, rank: Callable[[str], Any], budget: Budget
    ) -> None:
        self._hand, self._disclosed, self._budget = hand, disclosed, budget
        self.fallen = disclosed.weak_points.fallen
        self._wants: dict[Aim, Wants] = {errand: Wants() for errand in Errand}
        self._scopes: dict[tuple[Bound, bool], _Scope] = {}
        self._watchers: dict[cues.Cue, dict[Item, None]] = {}
        """For each cue, the items to look at again when it comes."""
        self._agendas = {step: Agenda(rank) for step in steps.AT_ONCE}
        self._put_off, self._joins = Agenda(rank), Agenda(rank)
        self._unanswered: list[str] = []
        """The patterns that others may have asked about since it last answered."""
        self._read = _Read()

    def catch_up(self, pursued: Sequence[Want]) -> None:
        """Take in the moves since the last call."""
        public, wants, weak_points = self._disclosed, self._wants, self._disclosed.weak_points
        lists = public.news, weak_points.changed, self.fallen.guards, pursued, public.offers.unknown
        read, self._read = self._read, _Read(*map(len, lists))
        if read == self._read:
            return
        news = public.news[read.news :]
        self._unanswered += (item for item, kind in news if kind is Kind.OFFERED)
        wants[Errand.GUARD].add(self.fallen.guards[read.guards :])
        wants[Errand.PURSUIT].add(pursued[read.pursued :])
        aims: dict[Aim, None] = dict.fromkeys(Errand)
        for sides in dict.fromkeys(weak_points.changed[read.verdicts :]):
            if sides in wants:
                self._drop_old_scopes()
            wants[sides], aims[sides] = Wants(weak_points.points[sides]), None
        woken = self._woken(news, read.unknown < self._read.unknown)
        for item, kind in news:
            if kind is Kind.ASKED and isinstance(item, Belief) and not item.general:
                aims |= dict.fromkeys(self._take_up(item))
        for aim, literal, bound in woken:
            if (literal, bound) in wants[aim]:
                wants[aim].stale[literal, bound] = aims[aim] = None
        for aim in aims:
            self._follow_stale(aim)

    def at_once(self) -> Iterator[Intention]:
        yield from self._take(steps.gifts)
        yield from self._take(steps.requests)
        yield from self._rules_in_answer()
        answers = dict.fromkeys(self._unanswered)
        if counts := answers | _merged(self._take(steps.offers)) | self._past_ties():
            yield Offer(counts)

    def after_the_others(self) -> Iterator[Intention]:
        yield from self._put_off.go_through(self._impatiently)
        yield from self._joins.go_through(lambda item: self._listed(item, self._question(item)))

    def _take(self, step: steps.Step) -> Iterator[Intention]:
        def tried(item: Item) -> Iterator[Intention]:
            if question := self._question(item):
                yield from step(question)
                self._watch(item, question.watched)

        return self._agendas[step].go_through(tried)

    def _question(self, item: Item) -> Question | None:
        """What was found for an item, or None if it is no longer wanted."""
        return self._wants[item.aim].questions.get((item.literal, item.bound))

    def _take_up(self, rule: Belief) -> Iterator[Aim]:
        """Want a newly asked rule wherever its head is wanted."""
        for item in self._watchers.get(rule.head, ()):
            if (
                item.literal == rule.head
                and self._question(item)
                and self._scope(item).search.admits(rule)
            ):
                self._wants[item.aim].extend((item.literal, item.bound), rule)
                yield item.aim

    def _follow_stale(self, aim: Aim) -> None:
        wants = self._wants[aim]
        while wants.stale:
            want, _ = wants.stale.popitem(last=False)
            question = self._followed(item := Item(aim, *want), wants.is_open(want), patient=True)
            wants.update(want, question)
            self._watch(item, question.watched)
            for agenda in self._agendas.values() if question.concerns_agent else ():
                agenda.add(item)
            if question.waits:
                self._put_off.add(item)
            if question.leads:
                self._joins.add(item)

    def _followed(self, item: Item, is_open: bool, patient: bool) -> Question:
        self._budget.spend(4)
        return Question(item.literal, self._scope(item).search, is_open, patient)

    def _impatiently(self, item: Item) -> Iterator[Intention]:
        """All that a want leads to, if no rule's holder is waited for."""
        if not ((first := self._question(item)) and first.waits):
            return
        pending = [(item.literal, self._wants[item.aim].is_open((item.literal, item.bound)))]
        seen, questions = set(pending), list[Question]()
        for literal, is_open in pending:
            question = self._followed(item._replace(literal=literal), is_open, patient=False)
            questions.append(question)
            pending += [premise for premise in question.premises.items() if premise not in seen]
            seen.update(question.premises.items())
            yield from steps.gifts(question)
            yield from steps.requests(question)
        if counts := _merged(offer for question in questions for offer in steps.offers(question)):
            yield Offer(counts)
        for question in questions:
            yield from self._listed(item, question)
            self._watch(item, question.watched)
        self._watch(item, [cues.asked(literal) for literal, _ in pending])

    def _listed(self, item: Item, question: Question | None) -> Iterator[Intention]:
        search, lists = self._scope(item)
        for lead in question.leads if question else ():
            if (stocks := Stocks(lead, search)).needs_lists(self._hand.agent):
                if lead not in lists or not stocks.is_like(lists[lead].stocks):
                    lists[lead] = Lists(lead, stocks, search)
                self._watch(item, map(cues.given, stocks.predicates))
                yield from lists[lead].records()

    def _rules_in_answer(self) -> Iterator[AskFor]:
        """Its rules for what others await, if it has no records. Only the rest stay unanswered."""
        offers, hand, search = self._disclosed.offers, self._hand, self._scope(_ANY_ERRAND).search
        # An answer from what is said last would give it away.
        patterns = self._unanswered if hand.last is None else ()
        awaited = [one for one in patterns if one != PAST_TIES and offers.awaits(hand.agent, one)]
        recorded = list(filter(search.has_records, awaited))
        for pattern in filterfalse(recorded.__contains__, awaited):
            rules = search.rules_for(pattern, hand.beliefs)
            yield from map(AskFor, filterfalse(self._disclosed.is_asked, rules))
        self._unanswered = recorded

    def _past_ties(self) -> dict[str, int]:
        """Ask to go on past ties, if the agent has a belief that might get round one."""
        ties = (tie for some in self._disclosed.weak_points.ties.values() for tie in some)
        return {PAST_TIES: 0} if any(may_break(tie, self._hand.beliefs) for tie in ties) else {}

    def _watch(self, item: Item, watched: Iterable[cues.Cue]) -> None:
        for cue in watched:
            self._watchers.setdefault(cue, {})[item] = None

    def _woken(self, news: Sequence[News], everything: bool) -> list[Item]:
        """The items that the news may have changed."""
        searches = (scope.search for scope in self._scopes.values())
        come: list[cues.Cue] = [cue for search in searches for cue in search.catch_up()]
        come += (cue for each in news for cue in cues.cues_in(each))
        if everything or any(map(cues.concerns_all, news)):
            come = list(self._watchers)
        return [item for cue in come for item in self._watchers.pop(cue, ())]

    def _scope(self, item: Item) -> _Scope:
        """An errand draws on all the public beliefs, and a verdict on those that stand."""
        is_errand = isinstance(item.aim, Errand)
        if (key := (item.bound, is_errand)) not in self._scopes:
            fallen = None if is_errand else self.fallen
            search = Search(self._hand, self._disclosed, item.bound, fallen, self._budget)
            self._scopes[key] = _Scope(search, {})
        return self._scopes[key]

    def _drop_old_scopes(self) -> None:
        """Let go of the searches for bars that are at no point now, or they would pile up."""
        if old := {bound for bound, _ in self._scopes if bound.barred}:
            points = self._disclosed.weak_points.points
            old -= {bound for some in points.values() for _, bound in some}
            self._scopes = {key: one for key, one in self._scopes.items() if key[0] not in old}


def _merged(offers: Iterable[Intention]) -> dict[str, int | None]:
    return {p: n for offer in offers if isinstance(offer, Offer) for p, n in offer.counts.items()}
