"""Sharing beliefs out among agents."""

from itertools import count, cycle, islice

from ...agents import BeliefBase
from ...agents.dealing import Agents, Share, hands
from ...protocols import BadInput, Model
from ..scenario import Scenario
from .settings import Keys, table_of


class Deal(Model):
    agents: Agents | None = None
    """By default, as many as take part in the scenario."""
    overlap: Share = 0.0


def redealt(scenario: Scenario, deal: Deal, seed: int) -> Keys:
    """The scenario's keys, with its participants' beliefs pooled and shared out anew."""
    if scenario.dialogues or scenario.script:
        raise BadInput("a society or a script fixes who says what", key=("deal",))
    seated = scenario.setup.participants
    profiles = [scenario.agents[name] for name in seated]
    size = deal.agents or len(seated)
    newcomers = (name for n in count(len(seated) + 1) if (name := f"a{n}") not in seated)
    names = [*seated[:size], *islice(newcomers, max(0, size - len(seated)))]
    bases = [profile.beliefs for profile in profiles]
    declared = [*dict.fromkeys(each for base in bases for each in base.theory.declarations)]
    # Sorted, so that neither the order of a file nor who held a belief affects the deal.
    dealt = hands(sorted({belief for base in bases for belief in base}), size, deal.overlap, seed)
    agents = {
        name: (table_of(profile) or {})
        | {"beliefs": BeliefBase([*declared, *hand], bases[0].logic, scenario.limits)}
        for name, profile, hand in zip(names, cycle(profiles), dealt)
    }
    return (table_of(scenario) or {}) | {"agents": agents, "participants": None}
