"""The two-step strategy (Section 3): identify the questions worth asking, then order them."""

from collections import deque
from collections.abc import Iterable, Sequence
from random import Random

from ...protocols import Move
from ...protocols.planning import Query
from ...protocols.planning.questions import S1, S2
from ...protocols.planning.record import Critique
from ..view import View
from .mind import PlanMind

Rank = tuple[float, ...]


class Critic:
    """The paper's strategy s1. The others differ from it only in what they ask, and when."""

    categories: Sequence[str] = S1
    """The categories of questions, in the order in which it asks them."""
    mind: PlanMind
    """The agent's side of the dialogue."""
    rng: Random
    """The agent's seeded random numbers."""

    def __init__(self) -> None:
        self._critique: Critique | None = None
        self._queues: dict[str, deque[Query]] = {}
        """For each question, the queries that it has yet to put to the open proposal."""
        self._invalid: dict[str, Query] = {}
        """For each action that it holds not to be valid, the objection that says so."""

    def __call__(self, view: View) -> Move:
        mind = PlanMind.of(view)
        if mind is not getattr(self, "mind", None):
            self.mind, self._critique = mind, None  # With new beliefs it has other questions.
        self.rng = view.rng
        state = mind.state
        if "propose" in state.due:
            proposal = next(iter(mind.contents("propose")), None)
            # If both prefer the same plan, there is nothing more to weigh (Section 4, step 7).
            if proposal and not (state.swapped and proposal.plan == state.best):
                return view.move("propose", proposal)
        elif "question" in state.due and (query := self._next(state.critiques[-1])):
            return view.move("question", query)
        return view.move(state.due[-1], *mind.contents(state.due[-1]))

    def identify(self) -> Iterable[Query]:
        """The questions to put to the open proposal. By default, those that find a fault."""
        return self.mind.objections()

    def skips(self, query: Query) -> bool:
        """Whether to leave a question out. By default it leaves out those that have become moot."""
        return self.mind.is_moot(query)

    def rank(self, query: Query) -> Rank:
        """A key by which the least is asked first. Those of one question keep their order."""
        return (self.categories.index(self.category(query)),)

    def category(self, query: Query) -> str:
        """The name of the category that a question belongs to."""
        return self.mind.state.catalogue[query.question].category

    def _next(self, critique: Critique) -> Query | None:
        if critique is not self._critique:
            self._critique, self._queues = critique, {}
            for query in self.identify():
                self._queues.setdefault(query.question, deque()).append(query)
            doubts = self._queues.get("action-valid", ())
            self._invalid = {query.element: query for query in doubts if query.fault}

        def is_live(query: Query) -> bool:
            return query not in critique.asked and not self.skips(query)

        for question, queue in list(self._queues.items()):
            while queue and not is_live(queue[0]):
                queue.popleft()
            if not queue:
                del self._queues[question]
        query = min((queue[0] for queue in self._queues.values()), key=self._place, default=None)
        # Whether an action is possible is moot while it is held not to be valid (Section 3.1).
        if query and self.category(query) == "action-possibility":
            doubt = self._invalid.get(query.element)
            return doubt if doubt and is_live(doubt) else query
        return query

    def _place(self, query: Query) -> Rank:
        order = self.mind.profile.order
        listed = [
            order.index(name) for name in (query.question, self.category(query)) if name in order
        ]
        return (listed[0] if listed else len(order), *self.rank(query))


class ValidityFirst(Critic):
    """The paper's s2."""

    categories = S2


class RandomOrder(Critic):
    """The paper's s3: the categories in one seeded order for the whole dialogue."""

    _order: tuple[str | None, Sequence[str]] | None = None
    """The present dialogue's name and its order. An agent of a population draws one for each."""

    def rank(self, query: Query) -> Rank:
        if not self._order or self._order[0] != self.mind.floor.dialogue:
            self._order = self.mind.floor.dialogue, self.rng.sample(S1, len(S1))
        return (self._order[1].index(self.category(query)),)


class AskEverything(RandomOrder):
    """The authors' earlier baseline: every question about every element, in a random order."""

    def identify(self) -> Iterable[Query]:
        state, found = self.mind.state, dict[tuple[str, str], list[Query]]()
        for query in self.mind.objections():
            found.setdefault((query.question, query.element), []).append(query)
        elements = state.critiques[-1].proposal.elements
        for question in state.catalogue.values():
            for element in elements[question.about]:
                yield from found.get((question.id, element)) or [Query(question.id, element)]

    def skips(self, query: Query) -> bool:
        return False


class Adaptive(Critic):
    """A critic that asks first in the category that has most often defeated a plan so far.

    Among equals it leads with its best evidence, and then follows s1.
    """

    def identify(self) -> Iterable[Query]:
        return sorted(self.mind.objections(), key=weakness)

    def rank(self, query: Query) -> Rank:
        return (-self.chance(query), weakness(query), *super().rank(query))

    def chance(self, query: Query) -> float:
        """Laplace's rule of succession, so that an untried category stands at one half."""
        answered, category = self.mind.state.answered, self.category(query)
        defeats, survivals = answered[category, True], answered[category, False]
        return (defeats + 1) / (defeats + survivals + 2)


def weakness(query: Query) -> float:
    """The level of its weakest ground. With none, it cannot be answered."""
    return max((ground.weakness for ground in query.grounds), default=0)
