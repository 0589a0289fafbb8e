"""What an agent could say next in a plan critique. It always reasons from its initial view."""

from collections.abc import Iterator
from functools import cached_property

from ...protocols import Move
from ...protocols.limits import Budget
from ...protocols.planning import Case, PlanCritique, Query
from ...protocols.planning.proposal import Proposal
from ...protocols.planning.utterances import Evidence
from ..mind import Mind
from .profile import PlanningProfile
from .proposing import preferred, proposal_of


class PlanMind(Mind, shared="plans _identified _held"):
    def __init__(self, name: str, profile: PlanningProfile, state: PlanCritique) -> None:
        super().__init__(name, profile, state)
        self.planner = profile
        self.critique = state
        self.world = profile.world
        self.plans = preferred(profile)
        self._budget = Budget(state.setup.limits)
        self._identified: tuple[Proposal, list[Query]] | None = None

    def knows(self, belief: str) -> bool:
        return belief in self._held or super().knows(belief)

    def candidates(self) -> Iterator[Move]:
        state = self.critique
        for act in state.due if state.speaker == self.name else ():
            if act == "propose":
                for plan in self.plans:
                    if plan not in state.proposed:
                        yield Move(self.name, act, self.proposal(plan))
            elif act == "question":
                for query in self.objections():
                    if not self.is_moot(query):
                        yield Move(self.name, act, query)
            else:
                yield Move(self.name, act, self.content(act))

    def proposal(self, plan: str) -> Proposal:
        return proposal_of(self.planner, plan, self.critique.goal)

    def content(self, act: str) -> object:
        """The content of any act but `propose` and `question`, which leave a choice."""
        state = self.critique
        if act == "answer":
            return Evidence(
                belief
                for ground in state.query.grounds
                if (belief := self.world.get(*ground.key)) and belief.contradicts(ground)
            )
        if act in ("accept", "retract"):
            return state.critiques[-1].proposal.plan
        return state.best if act == "select" else None

    def objections(self) -> list[Query]:
        """The questions that find a fault in the open proposal (Section 3.1)."""
        proposal = self.critique.critiques[-1].proposal
        if self._identified is None or self._identified[0] is not proposal:
            self._identified = proposal, list(dict.fromkeys(self._identify(proposal)))
        return self._identified[1]

    def is_moot(self, query: Query) -> bool:
        """Whether an earlier answer has overturned one of its grounds."""
        return not self.critique.conceded[self.name].isdisjoint(query.grounds)

    def _identify(self, proposal: Proposal) -> Iterator[Query]:
        own = Case(proposal, self.world)
        cases = [own]
        # Should the agent lose every dispute, the plan must still be sound in what it then holds.
        if any(own.disputed(*claim.key) for claim in proposal.claims):
            cases.append(Case(proposal, self.world, granted=True))
        for question in self.critique.catalogue.values():
            elements, test = proposal.elements[question.about], question.test
            self._budget.spend(len(elements))
            for element in elements:
                for case in cases:
                    for fault in test(case, element) if test else ():
                        grounds = Evidence(case.grounds(fault))
                        self._budget.spend(1 + len(grounds))
                        yield Query(question.id, element, fault.text or "it fails", grounds)

    @cached_property
    def _held(self) -> set[str]:
        return {text for belief in self.world for text in (belief, belief.statement)}
