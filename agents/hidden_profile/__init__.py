"""Agents for a hidden-profile task."""

from ...protocols.hidden_profile import HiddenProfile
from ..family import Family
from .member import Member, check_members
from .scoring import Score, judge, score
from .strategies import expert, silent, talkative
from .wording import describe

__all__ = ["expert", "silent", "talkative"]

HIDDEN_PROFILE = Family(
    HiddenProfile,
    {"expert": expert, "talkative": talkative, "silent": silent},
    Member,
    judge=judge,
    settle=check_members,
    describe=describe,
    columns=Score._fields,
    score=lambda state, members: score(state, members)._asdict(),
)
