"""What an agent could say next in a plan critique. It always reasons from its initial view."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from typing import Any

from ...protocols import Move
from ...protocols.limits import Budget
from ...protocols.planning import Case, PlanCritique, Query
from ...protocols.planning.beliefs import OUTLINE, SPECIFICATION, Belief, World
from ...protocols.planning.proposal import Proposal
from ...protocols.planning.suitability import unadmitted
from ...protocols.planning.utterances import Evidence
from ..mind import Mind
from .profile import PlanningProfile


class PlanMind(Mind, shared="plans _identified _held"):
    """A planner, with the plans that it can propose and the objections that it can raise."""

    profile: PlanningProfile
    state: PlanCritique

    def __init__(self, name: str, profile: PlanningProfile, state: PlanCritique) -> None:
        super().__init__(name, profile, state)
        plans, top = profile.plans, {*profile.values[:1]}
        own = [name for name, plan in plans.items() if plan.proposes and plan.actions]
        self.plans = sorted(own, key=lambda name: top.isdisjoint(plans[name].promotes or ()))
        """Its own plans: those that promote its top value first, and otherwise as listed."""
        self._budget = Budget(state.setup.limits)
        self._identified: tuple[Proposal, list[Query]] | None = None

    def knows(self, belief: str) -> bool:
        return belief in self._held or super().knows(belief)

    def candidates(self) -> Iterator[Move]:
        for act in self.state.due if self.state.speaker == self.name else ():
            yield from (Move(self.name, act, content) for content in self.contents(act))

    def contents(self, act: str) -> Iterable[Any]:
        """All that it could say with an act. Only `propose` and `question` leave a choice."""
        state, world = self.state, self.profile.world
        match act:
            case "propose":
                untried = (plan for plan in self.plans if plan not in state.proposed)
                return (_proposal(self.profile, plan, state.goal) for plan in untried)
            case "question":
                return filterfalse(self.is_moot, self.objections())
            case "answer":
                held = ((world.get(*ground.key), ground) for ground in state.query.grounds)
                return [Evidence(own for own, ground in held if own and own.contradicts(ground))]
            case "accept" | "retract":
                return [state.critiques[-1].proposal.plan]
            case _:
                return [state.best if act == "select" else None]

    def objections(self) -> list[Query]:
        """The questions that find a fault in the open proposal (Section 3.1)."""
        proposal = self.state.critiques[-1].proposal
        if self._identified is None or self._identified[0] is not proposal:
            self._identified = proposal, list(dict.fromkeys(self._identify(proposal)))
        return self._identified[1]

    def is_moot(self, query: Query) -> bool:
        """Whether an earlier answer has overturned one of its grounds."""
        return not self.state.conceded[self.name].isdisjoint(query.grounds)

    def _identify(self, proposal: Proposal) -> Iterator[Query]:
        own = Case(proposal, self.profile.world)
        cases = [own]
        # Should the agent lose every dispute, the plan must still be sound in what it then holds.
        if any(own.disputed(*claim.key) for claim in proposal.claims):
            cases.append(Case(proposal, self.profile.world, granted=True))
        for question in self.state.catalogue.values():
            elements = proposal.elements[question.about]
            self._budget.spend(len(elements))
            for element in elements:
                for case in cases:
                    for fault in question.test(case, element):
                        grounds = Evidence(case.grounds(fault))
                        self._budget.spend(1 + len(grounds))
                        yield Query(question.id, element, fault.text or "it fails", grounds)

    @cached_property
    def _held(self) -> set[str]:
        return {text for belief in self.profile.world for text in (belief, belief.statement)}


def _proposal(profile: PlanningProfile, plan: str, goal: tuple[str, ...]) -> Proposal:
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
