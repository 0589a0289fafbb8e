"""What each agent believes after a plan critique. This is private, so it is in no log."""

from dataclasses import dataclass
from typing import cast

from ..agents.planning.profile import PlanningProfile
from ..agents.planning.revision import faults, revised
from ..protocols import BadInput
from ..protocols.planning import PlanCritique
from ..protocols.planning.beliefs import Belief, World
from ..protocols.planning.record import survivors
from .logs.transcript import Transcript
from .runtime.provenance import check_provenance
from .scenario import Scenario

__all__ = ["FinalView", "final_views"]


@dataclass(frozen=True)
class FinalView:
    """One agent's view of the world after a plan critique."""

    world: World
    """All that it now believes."""
    learned: tuple[Belief, ...]
    """What it now believes and did not before."""
    dropped: tuple[Belief, ...]
    """What it believed before and no longer does."""
    faults: tuple[str, ...]
    """Why the selected plan is not valid in this view. Empty if it is, or if none was selected."""


def final_views(scenario: Scenario, transcript: Transcript) -> dict[str, FinalView]:
    """Each participant's view in the scenario, corrected by the dialogue."""
    state = transcript.state
    if not isinstance(state, PlanCritique):
        raise BadInput(f"final views are for plan-critique, not {transcript.header.protocol}")
    check_provenance(scenario, transcript)
    selected = survivors(state.critiques)[:1]
    views: dict[str, FinalView] = {}
    for name in state.participants:
        before = cast(PlanningProfile, scenario.agents[name]).world
        after = revised(name, before, state.critiques)
        views[name] = FinalView(
            after,
            learned=tuple(belief for belief in after if before.get(*belief.key) != belief),
            dropped=tuple(belief for belief in before if after.get(*belief.key) != belief),
            faults=tuple(fault for best in selected for fault in faults(best.proposal, after)),
        )
    return views
