"""Agents for Black & Hunter's inquiry dialogues."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...protocols import Outcome
from ...protocols.inquiry import ArgumentInquiry, WarrantInquiry
from ..defeasible import ground_slips, index_of, settle_ground
from ..family import Family
from ..profile import Profile
from .exhaustive import exhaustive
from .frugal import frugal
from .mind import InquiryMind

__all__ = ["ARGUMENT_INQUIRY", "WARRANT_INQUIRY", "exhaustive", "frugal"]


def _judge(state: ArgumentInquiry | WarrantInquiry, profiles: Sequence[Profile]) -> Outcome:
    return state.outcome_from(*map(index_of, profiles))


def _advise(state: WarrantInquiry, strategies: Collection[str], limit: str) -> str | None:
    """Beyond the paper's own fragment, and as published, `frugal` plays as `exhaustive` does."""
    reasoning = limit in ("steps", "arguments", "nodes")
    if reasoning and "exhaustive" in strategies and state.plain and state.repaired:
        return '`strategy = "frugal"` seeks the same verdict with fewer arguments'
    return None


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
WARRANT_INQUIRY = replace(
    ARGUMENT_INQUIRY,
    protocol=WarrantInquiry,
    strategies={"exhaustive": exhaustive, "frugal": frugal},
    advise=_advise,
)
