"""What a scenario knows and a log does not: private beliefs, and what they conclude."""

from collections.abc import Mapping
from itertools import filterfalse
from typing import Any

from ...agents import Profile
from ...agents.wording.describing import holdings
from ...agents.wording.glossary import entries_for
from ...protocols import LimitReached
from ...protocols.outcomes import stopped_by
from ..analysis.review import Review
from ..logs.phrases import verdict_label
from ..logs.transcript import Transcript
from ..runtime.provenance import carried, relived
from ..scenario import Scenario
from ..scenario.pooling import judged


class Secrets:
    """The private side of a run, worked out from the scenario that produced it."""

    def __init__(self, scenario: Scenario, run: Transcript) -> None:
        self._scenario, self._run = scenario, run
        self._lives = relived(scenario, run) if scenario.population else None
        self.opinions = self._lives and self._lives.opinions

    def scenario_of(self, name: str | None) -> Scenario:
        return self._scenario.by_dialogue.get(name, self._scenario)

    def profiles(self, name: str | None) -> Mapping[str, Profile]:
        """The agents of one dialogue, with what they carried in from the others."""
        if self._lives:
            return self._lives.profiles.get(name, {})
        agents, hearsay = self.scenario_of(name).agents, carried(self._scenario, self._run, name)
        return {agent: agents[agent].having_heard(hearsay[agent]) for agent in hearsay}

    def data(self, name: str | None, review: Review) -> dict[str, Any] | None:
        """For the report: what each agent held, when that was spoken, and its own verdict."""
        if not (profiles := self.profiles(name)):
            return None
        scenario, state, logic = self.scenario_of(name), review.start, review.logic
        spoken: dict[str, dict[str, int]] = {agent: {} for agent in state.participants}
        anyone: dict[str, int] = {}
        for move in review.moves:
            # A premise commits its speaker, though without its level it counts as no disclosure.
            premises = filterfalse(review.said.of, map(str, move.gained))
            for belief in (*state.beliefs_in(move), *premises):
                spoken[move.speaker].setdefault(belief, move.number)
                anyone.setdefault(belief, move.number)

        def fate(belief: str, own: dict[str, int]) -> list[Any]:
            """The belief, its words, and when the holder or anyone said it, level or no level."""
            words = logic.in_words(belief, entries_for(scenario.glossary, [belief], logic))
            forms = belief, logic.statement(belief)
            return [belief, words, [by.get(form, 0) for by in (own, anyone) for form in forms]]

        agents: list[dict[str, Any]] = []
        for agent, own in spoken.items():
            held = holdings(profiles[agent])
            beliefs = [fate(belief, own) for belief in held.pop("beliefs", ())]
            if firsts := [belief for belief in own if review.source(belief) == agent]:
                mind = scenario.family.mind(agent, profiles[agent], state.fork())
                # Its strategy learnt these or lied, or the scenario has been edited since the run.
                if unheld := list(filterfalse(mind.knows, firsts)):
                    held["said, though the scenario does not give it"] = unheld
            alone = _judged(scenario, review, profiles[agent])
            agents.append({"beliefs": beliefs, "more": held, "alone": alone})
        return {"agents": agents, "pooled": _judged(scenario, review, *profiles.values())}


def _judged(scenario: Scenario, review: Review, *profiles: Profile) -> tuple[str, str] | None:
    """The verdict and the reason that these agents' beliefs give when they are pooled."""
    # A log that was read without the user's code has no rules to judge by.
    state = review.start.fork() if review.part.rules_checked else scenario.dialogue().state
    try:
        outcome = judged(scenario.family, state, profiles)
    except LimitReached as limit:
        outcome = stopped_by(limit)
    return outcome and (verdict_label(outcome), outcome.reason)
