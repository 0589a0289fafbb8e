"""What an agent can say at once towards one wanted literal: give, ask and offer."""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf

from ...protocols.logic.defeasible import Belief
from .disclosed import Disclosed
from .intentions import AskFor, Give, Intention, Offer
from .questions import Question, is_instance
from .search import Search, open_premises_of

Step = Callable[[Question], Iterator[Intention]]


def gifts(question: Question) -> Iterator[Intention]:
    """The arguments that the agent can complete."""
    search, public = question.search, question.search.disclosed
    for belief in question.own:
        yield from _stronger_twins(belief, search)
        if not question.is_open:
            continue
        if belief.general:
            yield from map(search.give, search.held.remaining(belief, partial(_is_spent, public)))
        elif belief not in public.beliefs and all(map(search.held.derives, belief.body)):
            belief.check_comparisons()
            yield search.give(belief)


def requests(question: Question) -> Iterator[Intention]:
    """The agent's rules that others could serve, and then its records for their joins."""
    search = question.search
    yield from map(AskFor, filter(question.could_be_met, question.unasked()))
    for lead in () if question.waits else question.leads:
        instances = search.hoped.remaining(lead, lambda one: not search.next_step(one))
        yield from filter(None, map(search.next_step, instances))


def offers(question: Question) -> Iterator[Intention]:
    """What the agent has for the joins, and the predicates that its rules lack."""
    stock = question.search.stock
    yield from (Offer({goal: count}) for goal in question.goals if (count := stock(goal)))
    for prospects in map(question.prospects, question.unasked()):
        yield from prospects.enquiries(prospects.lacking())
    for rule in question.held_up:
        yield from question.prospects(rule).enquiries(open_premises_of(rule))


AT_ONCE: tuple[Step, ...] = gifts, requests, offers


def _stronger_twins(belief: Belief, search: Search) -> Iterator[Give]:
    """The agent's stronger copies of said rules, so that nobody takes one for too weak."""
    level = search.bound.level
    for said in search.said.about(belief.head) if level < inf and not belief.is_fact else ():
        if said.level > level and is_instance(said, belief):
            twin = Belief(said.head, said.premises, belief.level, said.comparisons, said.name)
            if twin not in search.disclosed.beliefs:
                yield Give([twin])


def _is_spent(public: Disclosed, instance: Belief) -> bool:
    # Under last link, even a rule from a literal to itself can make an argument stronger.
    is_idle = instance.head in instance.body and public.issue.ground.criterion != "last-link"
    return is_idle or instance in public.beliefs
