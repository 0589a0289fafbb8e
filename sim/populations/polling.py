"""Working out each agent's opinion from the beliefs that it reports."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from ...agents import BeliefBase, Profile
from ...protocols import BadInput, LimitReached, Setup
from ...protocols.logic import LOGICS
from ..scenario import Scenario
from ..scenario.pooling import judged, merged
from .opinions import Opinions, Stance

_KNOWN = 1024
"""The most sets of beliefs whose stance is remembered."""


class Poll:
    """It holds profiles, which never change, and no agent. Nothing in `never_say` counts."""

    def __init__(self, scenario: Scenario) -> None:
        self._family, self._setup = scenario.family, scenario.setup
        state = scenario.dialogue().state
        self._topic, self._logic = str(state.topic), LOGICS[self._family.logic]
        self._given = BeliefBase.parse(list(state.given()), self._logic.name, scenario.limits)
        self._changed: dict[str, Profile] = {}
        self._reported: dict[str, Profile] = {}
        self._stances: dict[str, Stance] = {}
        self._known: dict[Hashable, Stance] = {}
        self._own_keys = sorted({*self._family.profile.model_fields} - {*Profile.model_fields})
        self._names = list(scenario.members)
        liars = [name for name, habits in scenario.crowd.habits.items() if habits.lies]
        pooled = self._stance(merged(list(scenario.members.values())), counting=False)
        self.opinions = Opinions(self._names, liars, pooled)

    def note(self, agent: str, profile: Profile) -> None:
        """Take an agent's report of what it now holds."""
        if profile is not self._reported.get(agent):
            self._changed[agent] = self._reported[agent] = profile

    def take(self) -> Mapping[str, float | None]:
        """Record a round, and return each agent's opinion."""
        for agent, profile in self._changed.items():
            self._stances[agent] = self._recalled(profile.sayable())
        self._changed.clear()
        self.opinions.add(self._stances[name] for name in self._names)
        return {name: self._stances[name].opinion for name in self._names}

    def _recalled(self, profile: Profile) -> Stance:
        """Agents often come to hold the same beliefs. A judge may read a family's keys too."""
        keys = [getattr(profile, key) for key in self._own_keys]
        key = frozenset(profile.beliefs.statements()), profile.sincere, repr(keys)
        if key not in self._known:
            if len(self._known) >= _KNOWN:
                self._known.clear()
            self._known[key] = self._stance(profile)
        return self._known[key]

    def _stance(self, profile: Profile, counting: bool = True) -> Stance:
        base = profile.beliefs | self._given if self._given else profile.beliefs
        contrary = None
        try:
            verdict, claim, result = self._verdict(profile, base, self._setup)
            try:
                contrary = self._logic.contrary(self._logic.claim(self._topic))
                sides = (self._topic, contrary) if counting and contrary else ()
                counts = [len(base.arguments(side)) for side in sides]
            except BadInput:  # The topic is no claim, or the logic lists no arguments.
                counts = []
            if contrary and claim is None:
                # A verdict is on one side, and the topic's sign must not decide who agrees.
                with suppress(BadInput):
                    mirrored = self._verdict(profile, base, replace(self._setup, topic=contrary))
                    result = frozenset([result, mirrored[2]])
        except LimitReached:
            return Stance(None, "cut-off", None, None, None, None)
        if not counts:
            opinion = 0.0 if claim is None else -1.0 if claim == contrary else 1.0
            return Stance(opinion, verdict, claim, None, None, result)
        pro, con = counts
        return Stance((pro - con) / (pro + con or 1), verdict, claim, pro, con, result)

    def _verdict(
        self, profile: Profile, base: BeliefBase, setup: Setup
    ) -> tuple[str, str | None, Hashable]:
        """The family's judgement, or if it has none the logic's answer."""
        protocol = self._family.protocol
        if self._family.judge and (own := judged(self._family, protocol(setup), [profile])):
            # Two who conclude the same claim agree, even if only one knows of an argument against.
            gist = replace(own, verdict="") if own.claim else own
            result = None if own.verdict in protocol.inconclusive else protocol.result_of(gist)
            return own.verdict, own.claim and str(own.claim), result
        try:
            answer = base.query(self._topic).answer
        except BadInput:
            answer = "unknown"
        claim = self._topic if answer == "yes" else None
        claim = self._logic.contrary(self._topic) if answer == "no" else claim
        return answer, claim, claim
