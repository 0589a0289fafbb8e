"""How a dialogue corrects an agent's view, and whether a plan is valid in a view."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...protocols.planning import Case
from ...protocols.planning.beliefs import ENDS, Belief, World
from ...protocols.planning.catalogue import CATALOGUE
from ...protocols.planning.proposal import Proposal
from ...protocols.planning.record import Critique

# The questions that a valid plan passes. None of them compares two views.
_VALIDITY = (
    "outcome-harmless",
    "side-effects-harmless",
    "action-permitted",
    "results-permitted",
    "duties-met",
    "action-valid",
    "preconditions-met",
    "preconditions-kept",
    "action-in-order",
    "action-terminates",
    "goal-reached",
    "goal-kept",
)


def revised(name: str, world: World, critiques: Iterable[Critique]) -> World:
    """An agent's view with the beliefs that it yielded to, unless its own are as strong."""
    beliefs = {belief.key: belief for belief in world}
    for critique in critiques:
        for belief in _yielded_to(name, critique):
            held = beliefs.get(belief.key)
            if belief.verb not in ENDS and (held is None or belief.overturns(held)):
                beliefs[belief.key] = belief
    return World(beliefs.values())


def _yielded_to(name: str, critique: Critique) -> Iterator[Belief]:
    if name == critique.proponent:
        yield from critique.defeater.grounds if critique.defeater else ()
        return
    for exchange in critique.exchanges:
        yield from exchange.answer
    if critique.status == "accepted":
        yield from critique.proposal.premises


def faults(proposal: Proposal, world: World) -> list[str]:
    """Why the plan is not valid in this view alone. None of the premises is taken on trust."""
    wishes = [wish.subject for wish in world.find("is-wanted")]
    bare = replace(proposal, goal=(*proposal.goal, *wishes), premises=())
    case = Case(bare, world)
    found = [
        f"{action}: it is unknown" for action in bare.steps if not world.get("validity", action)
    ]
    for question in map(CATALOGUE.__getitem__, _VALIDITY):
        for element in bare.elements[question.about]:
            found += [f"{element}: {fault.text}" for fault in question.test(case, element)]
    return list(dict.fromkeys(found))
