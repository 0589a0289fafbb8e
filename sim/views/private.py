"""What a scenario knows and a log does not: private beliefs, and what they conclude."""

from itertools import filterfalse
from typing import Any

from ...agents import Profile
from ...agents.wording.describing import holdings
from ...protocols import LimitReached
from ...protocols.outcomes import stopped_by
from ..analysis.course import verdict_label
from ..analysis.disclosures import Disclosures
from ..analysis.language import logic_of
from ..logs.transcript import Transcript
from ..runtime.provenance import carried
from ..scenario import Scenario
from ..scenario.pooling import judged


def private_data(scenario: Scenario, name: str | None, run: Transcript) -> dict[str, Any]:
    """For the report: each agent's holdings, when each belief was spoken, and its own verdict."""
    part, hearsay = run.by_dialogue[name], carried(scenario, run, name)
    scenario = scenario.by_dialogue[name]
    profiles = {agent: scenario.agents[agent].having_heard(hearsay[agent]) for agent in hearsay}
    state = part.state_after(0)
    said = Disclosures(state, part.moves)
    spoken: dict[str, dict[str, int]] = {agent: {} for agent in part.header.participants}
    for move in part.moves:
        # A premise commits its speaker, though without its level it counts as no disclosure.
        for belief in (*state.beliefs_in(move), *filterfalse(said.of, map(str, move.gained))):
            spoken[move.speaker].setdefault(belief, move.number)

    statement = logic_of(part).statement

    def fate(belief: str, own: dict[str, int]) -> tuple[str, int, int]:
        """The belief, the move in which its holder spoke it, and that in which anyone did."""
        numbers = [own[form] for form in (belief, statement(belief)) if form in own]
        first = said.of(belief)
        return belief, min(numbers, default=0), first.number if first else 0

    agents: list[dict[str, Any]] = []
    for agent, own in spoken.items():
        held = holdings(profiles[agent])
        beliefs = [fate(belief, own) for belief in held.pop("beliefs", ())]
        mind = scenario.family.mind(agent, profiles[agent], part.state_after(0))
        firsts = [belief for belief in own if (f := said.of(belief)) and f.speaker == agent]
        # Its strategy learnt these or lied, or else the scenario has been edited since the run.
        if unheld := [belief for belief in firsts if not mind.knows(belief)]:
            held["said, though the scenario does not give it"] = unheld
        alone = _judged(scenario, profiles[agent])
        agents.append({"beliefs": beliefs, "more": held, "alone": alone})
    return {"agents": agents, "pooled": _judged(scenario, *profiles.values())}


def _judged(scenario: Scenario, *profiles: Profile) -> tuple[str, str] | None:
    if any(profile.command for profile in profiles):
        return None  # A child's beliefs are not in the scenario.
    try:
        outcome = judged(scenario.family, scenario.dialogue().state, profiles)
    except LimitReached as limit:
        outcome = stopped_by(limit)
    return outcome and (verdict_label(outcome), outcome.reason)
