"""From an agent's plans to its proposals."""

from collections.abc import Iterator
from dataclasses import replace

from ...protocols.planning import Case
from ...protocols.planning.beliefs import OUTLINE, SPECIFICATION, Belief, World
from ...protocols.planning.proposal import Proposal
from ...protocols.planning.suitability import unadmitted
from .profile import PlanningProfile


def proposal_of(profile: PlanningProfile, plan: str, goal: tuple[str, ...]) -> Proposal:
    """A proposal that states what the plan depends on, and nothing else of the agent's view."""
    world = profile.world
    actions, promotes, demotes = (world.items(verb, plan) for verb in OUTLINE)
    specifications = tuple(
        belief
        for action in dict.fromkeys(actions)
        for aspect in ("validity", *SPECIFICATION)
        if (belief := world.get(aspect, action))
    )
    goal = tuple(dict.fromkeys([*goal, *profile.goal]))
    draft = Proposal(plan, actions, goal, promotes, demotes, specifications)
    facts = [fact for atom in draft.circumstances if (fact := world.get("fact", atom))]
    premises = dict.fromkeys([*_context(draft, world), *facts, *specifications])
    return replace(draft, premises=tuple(belief.at(None) for belief in premises))


def _context(draft: Proposal, world: World) -> Iterator[Belief]:
    """The norms that permit the plan and, in honesty, the norms and harms that tell against it."""
    case = Case(draft, world)
    for action in draft.steps:
        yield from world.find("permits", action)
        yield from world.find("forbids", action)
        for result in case.results(action):
            yield from world.find("avoids", result)
            if (harm := world.get("harms", result)) and unadmitted(case, harm):
                yield harm
    yield from (norm for norm in world.find("obliges") if not {*norm.items} <= draft.steps.keys())
