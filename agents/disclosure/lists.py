"""A join that needs the records of several agents, so that one of them must list some."""

from collections.abc import Collection, Iterator, Sequence

from ...protocols.forking import Forkable, Frozen
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.unification import (
    Signature,
    next_premise,
    signature,
    substitute,
)
from ...protocols.logic.defeasible.search.tabling import ANYONE, SOMETHING, Partial, naming
from ...protocols.logic.syntax.literals import variables
from .intentions import Intention, Offer
from .search import Search, feed, open_premises_of


class Stocks(Frozen):
    """Who has offered records for the premises of one join, and about how many."""

    def __init__(self, lead: Belief, search: Search) -> None:
        public = search.disclosed
        self._below = search.below(open_premises_of(lead))
        self._seats = public.issue.participants
        self._offers = [
            (goal, agent, count)
            for goal in self._below
            for agent, count in sorted(public.offers.counts.get(goal, {}).items())
        ]
        self._under: dict[Signature, list[tuple[str, str, int]]] = {}

    def is_like(self, other: "Stocks") -> bool:
        return (self._offers, self._below) == (other._offers, other._below)

    @property
    def predicates(self) -> set[Signature]:
        return set(map(signature, self._below))

    def needs_lists(self, agent: str) -> bool:
        """Whether the agent has a part in the join, and cannot make it alone."""
        holders = self.holders()
        return ANYONE in self._below or (agent in holders and len(holders) > 1)

    def holders(self, premises: Collection[str] | None = None) -> set[str]:
        """Who has records that could lead to these premises, or to any."""
        offers = self._offers if premises is None else [o for p in premises for o in self._for(p)]
        return {agent for _, agent, _ in offers}

    def shortest(self, premises: Sequence[str], linked: Collection[str]) -> int:
        """The place of the premise with the fewest records. Every agent finds the same."""
        sizes = list(map(self._size, premises))
        places = [place for place, size in enumerate(sizes) if size == min(sizes)]
        places.sort(
            key=lambda at: min(map(self._seats.index, self.holders([premises[at]])), default=0)
        )
        return places[next_premise([premises[place] for place in places], linked)]

    def _size(self, premise: str) -> float:
        """A premise that is more bound than an offer's pattern is taken to fit fewer records."""
        free = len(variables(premise))
        offers = self._for(premise)
        return sum(count ** min(1, free / (len(variables(goal)) or 1)) for goal, _, count in offers)

    def _for(self, premise: str) -> list[tuple[str, str, int]]:
        """The offers on the premise's predicate, and on those that lead to it."""
        if (first := signature(premise)) not in self._under:
            reached = [first]
            for predicate in reached:
                for goal, under in self._below.items():
                    if signature(goal) == predicate:
                        reached += set(map(signature, under)).difference(reached)
            self._under[first] = [offer for offer in self._offers if signature(offer[0]) in reached]
        return self._under[first]


class Lists(Forkable, shallow="_pending _given"):
    """The records that one agent would list for one join.

    All the agents go through the join in the same order, taking the shortest list first, as far as
    the public records go. An agent lists its answers to a premise at which that search waits, if
    another agent could go on from them.
    """

    def __init__(self, lead: Belief, stocks: Stocks, search: Search) -> None:
        self.stocks, self._lead, self._search = stocks, lead, search
        self._tables = search.tables(own=False, asked=True, order=stocks.shortest)
        self._news, self._instances = len(search.disclosed.news), 0
        self._pending: list[Partial] = []
        self._given: dict[Belief, int] = {}
        """For each of the agent's shares of the join, how many of its answers are public."""

    def records(self) -> Iterator[Intention]:
        """The next step towards each record to list. Those furthest into the join come first."""
        search, tables, news = self._search, self._tables, self._search.disclosed.news
        feed(tables, news[self._news :], own=False, asked=True)
        self._news = len(news)
        self._instances += sum(1 for _ in tables.instances(self._lead, self._instances))
        self._pending += tables.waits
        tables.waits.clear()
        for place in reversed(range(len(self._pending))):
            wait, is_done = self._pending[place], True
            for step in () if any(map(search.is_barred, wait.met)) else self._steps(wait):
                is_done = False
                yield step
            if is_done:
                del self._pending[place]

    def _steps(self, wait: Partial) -> Iterator[Intention]:
        search, stocks, agent = self._search, self.stocks, self._search.hand.agent
        rest = [substitute(premise, wait.binding) for premise in wait.rest]
        # Below the lead itself, the others may have records for the premises that lie above.
        is_lead = wait.table == (self._lead, True)
        later = [*rest, *[ANYONE] * bool(wait.rule.unbound)] if is_lead else None
        is_split = bool(stocks.holders(later) - {agent})
        if signature(wait.premise) == signature(ANYONE):
            yield from self._individuals(wait, is_split)
        elif is_split and agent in stocks.holders([wait.premise]):
            own = [premise for premise in rest if stocks.holders([premise]) <= {agent}]
            share = _share(wait, own)
            answers = search.hoped.conclusions(share)
            for place in range(self._given.get(share, 0), len(answers)):
                answer = answers[place]
                step = not search.is_barred(answer) and search.next_step(Belief(answer, [answer]))
                if step:
                    yield step
                elif place == self._given.get(share, 0):
                    self._given[share] = place + 1

    def _individuals(self, wait: Partial, is_split: bool) -> Iterator[Intention]:
        """Name the agent's own individuals, or `SOMETHING` if nobody knows of any."""
        search, (variable,) = self._search, variables(wait.premise)
        names = search.strangers() if is_split else []
        if not (search.hoped.derives(ANYONE) or self.stocks.holders([ANYONE])):
            names = [SOMETHING]
        for name in names:
            if not wait.rule.bound({**wait.binding, variable: name}).is_void:
                yield Offer({naming(name): 1})


def _share(wait: Partial, own: Sequence[str]) -> Belief:
    """A rule whose heads are the answers to a premise that also meet the agent's `own` premises."""
    premises = [wait.premise, *own]
    bound = {name for premise in premises for name in variables(premise)}
    tests = (test.bound(wait.binding) for test in wait.rule.comparisons)
    return Belief(
        wait.premise, premises, STRICT, [t for t in tests if bound.issuperset(t.variables)]
    )
