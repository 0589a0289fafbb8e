"""What a set of beliefs makes of a population's topic."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import cast

from ...protocols import BadInput, LimitReached, Setup
from ...protocols.logic import LOGICS
from ...protocols.referee.messages import Stance
from ..beliefs import BeliefBase
from ..family import Family
from ..profile import Profile

_KNOWN = 1024
"""The most sets of beliefs whose stance is remembered."""


class Judge:
    """The judge of a profile's stance on the topic. Nothing in `never_say` counts."""

    def __init__(self, family: Family, setup: Setup) -> None:
        self._family, self._setup, state = family, setup, family.protocol(setup)
        self._topic, self._logic = str(state.topic), LOGICS[family.logic]
        self._given = BeliefBase.parse(list(state.given()), self._logic.name, setup.limits)
        self._own_keys = sorted({*family.profile.model_fields} - {*Profile.model_fields})
        self._known: dict[Hashable, Stance] = {}

    def pooled(self, everyone: Profile) -> Stance:
        """The stance of all the agents' beliefs together, whose arguments are too many to count."""
        return self._stance(everyone, counting=False)

    def stance(self, profile: Profile) -> Stance:
        """One agent's stance. The latest are remembered, as agents often come to think alike."""
        profile = profile.sayable()
        keys = [getattr(profile, key) for key in self._own_keys]
        key = frozenset(profile.beliefs.statements()), profile.sincere, repr(keys)
        if key not in self._known:
            if len(self._known) >= _KNOWN:
                self._known.clear()
            self._known[key] = self._stance(profile)
        return self._known[key]

    def _stance(self, profile: Profile, counting: bool = True) -> Stance:
        base = profile.beliefs | self._given if self._given else profile.beliefs
        try:
            verdict, claim, result = self._verdict(profile, base, self._setup)
            contrary, counts = None, list[int]()
            with suppress(BadInput):  # The topic is no claim, or the logic lists no arguments.
                contrary = self._logic.contrary(self._logic.claim(self._topic))
                sides = (self._topic, contrary) if counting and contrary else ()
                counts = [len(base.arguments(side)) for side in sides]
            if contrary and claim is None:
                # The sign of the topic must not decide who agrees, so both sides are judged.
                with suppress(BadInput):
                    mirrored = self._verdict(profile, base, replace(self._setup, topic=contrary))
                    result = frozenset([result, mirrored[2]])
        except LimitReached:
            return Stance(None, "cut-off")
        if not counts:
            opinion = 0.0 if claim is None else -1.0 if claim == contrary else 1.0
            return Stance(opinion, verdict, claim, None, None, _text(result))
        pro, con = counts
        return Stance((pro - con) / (pro + con or 1), verdict, claim, pro, con, _text(result))

    def _verdict(
        self, profile: Profile, base: BeliefBase, setup: Setup
    ) -> tuple[str, str | None, Hashable]:
        """The verdict, the claim, and a value that is equal for agents who agree.

        They come from the family's judge, or if it has none from the logic's answer.
        """
        protocol, judge = self._family.protocol, self._family.judge
        if judge and (own := judge(protocol(setup), [profile])):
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


def _text(result: object) -> str:
    """A result as a message can hold it. Equal results give equal text."""
    if not isinstance(result, tuple | frozenset):
        return str(result)
    parts = map(_text, cast(Iterable[object], result))
    return str(sorted(parts) if isinstance(result, frozenset) else list(parts))
