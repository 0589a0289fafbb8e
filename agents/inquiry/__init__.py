"""Agents for Black & Hunter's inquiry dialogues."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ...protocols import Outcome
from ...protocols.inquiry import ArgumentInquiry, WarrantInquiry
from ...protocols.logic.hints.slips import Slip
from ..defeasible import ground_slips, index_of, settle_ground
from ..family import Family
from ..profile import Profile
from .mind import InquiryMind
from .strategies import exhaustive, frugal

__all__ = ["ARGUMENT_INQUIRY", "WARRANT_INQUIRY", "exhaustive", "frugal"]


def _judge(state: ArgumentInquiry | WarrantInquiry, profiles: Sequence[Profile]) -> Outcome:
    return state.outcome_from(*(index_of(profile, state) for profile in profiles))


def _advise(state: WarrantInquiry, strategies: Collection[str], limit: str) -> str | None:
    reasoning = limit in ("steps", "arguments", "nodes")
    if reasoning and "exhaustive" in strategies and state.repaired:
        return '`strategy = "frugal"` seeks the same verdict with fewer arguments'
    return None


def _slips(state: WarrantInquiry, profiles: Mapping[str, Profile]) -> Iterator[Slip]:
    yield from ground_slips(state, profiles)
    for name, profile in profiles.items():
        if not state.repaired and profile.strategy in ("frugal", frugal):
            reason = "`frugal` needs the repairs, so under `as_published` it plays as `exhaustive`"
            yield Slip(reason, key=("agents", name, "strategy"))


ARGUMENT_INQUIRY = Family(
    ArgumentInquiry,
    {"exhaustive": exhaustive},
    Profile,
    InquiryMind,
    _judge,
    settle_ground,
    slips=ground_slips,
    holds_back=True,
)
"""The family that is registered as `argument-inquiry`."""
WARRANT_INQUIRY = replace(
    ARGUMENT_INQUIRY,
    protocol=WarrantInquiry,
    strategies={"frugal": frugal, "exhaustive": exhaustive},
    published_strategy="exhaustive",
    population_strategy="exhaustive",
    population_settings={"both_sides": True},
    slips=_slips,
    advise=_advise,
)
"""The family that is registered as `warrant-inquiry`."""
