"""What a scenario knows and a log does not: private beliefs, and what they conclude."""

from collections.abc import Mapping
from itertools import filterfalse
from typing import Any

from ...agents import Profile
from ...agents.wording.describing import holdings
from ...agents.wording.glossary import entries_for
from ...protocols import LimitReached, Protocol
from ...protocols.outcomes import stopped_by
from ..analysis.disclosures import Disclosures
from ..analysis.language import logic_of
from ..logs.phrases import verdict_label
from ..logs.transcript import Transcript
from ..runtime.provenance import carried
from ..scenario import Scenario
from ..scenario.pooling import judged


def profiles_in(scenario: Scenario, run: Transcript, name: str | None) -> dict[str, Profile]:
    """The agents of one dialogue, with what they carried in from the others."""
    agents, hearsay = scenario.by_dialogue[name].agents, carried(scenario, run, name)
    return {agent: agents[agent].having_heard(hearsay[agent]) for agent in hearsay}


def private_data(
    scenario: Scenario, part: Transcript, profiles: Mapping[str, Profile]
) -> dict[str, Any]:
    """For the report: each agent's holdings, when each belief was spoken, and its own verdict."""
    state, logic = part.state_after(0), logic_of(part)
    said = Disclosures(state, part.moves)
    spoken: dict[str, dict[str, int]] = {agent: {} for agent in part.header.participants}
    anyone: dict[str, int] = {}
    for move in part.moves:
        # A premise commits its speaker, though without its level it counts as no disclosure.
        for belief in (*state.beliefs_in(move), *filterfalse(said.of, map(str, move.gained))):
            spoken[move.speaker].setdefault(belief, move.number)
            anyone.setdefault(belief, move.number)

    def fate(belief: str, own: dict[str, int]) -> list[Any]:
        """It, its words, and the moves that had it whole and bare: its holder's, then anyone's."""
        words = logic.in_words(belief, entries_for(scenario.glossary, [belief], logic))
        forms = belief, logic.statement(belief)
        return [belief, words, [moves.get(form, 0) for moves in (own, anyone) for form in forms]]

    agents: list[dict[str, Any]] = []
    for agent, own in spoken.items():
        held = holdings(profiles[agent])
        beliefs = [fate(belief, own) for belief in held.pop("beliefs", ())]
        mind = scenario.family.mind(agent, profiles[agent], part.state_after(0))
        firsts = [belief for belief in own if (f := said.of(belief)) and f.speaker == agent]
        # Its strategy learnt these or lied, or else the scenario has been edited since the run.
        if unheld := [belief for belief in firsts if not mind.knows(belief)]:
            held["said, though the scenario does not give it"] = unheld
        alone = _judged(scenario, state, profiles[agent])
        agents.append({"beliefs": beliefs, "more": held, "alone": alone})
    return {"agents": agents, "pooled": _judged(scenario, state, *profiles.values())}


def _judged(scenario: Scenario, state: Protocol, *profiles: Profile) -> tuple[str, str] | None:
    if any(profile.command for profile in profiles):
        return None  # A child's beliefs are not in the scenario.
    try:
        outcome = judged(scenario.family, state.fork(), profiles)
    except LimitReached as limit:
        outcome = stopped_by(limit)
    return outcome and (verdict_label(outcome), outcome.reason)
