"""Agents for Panisson et al.'s speech acts."""

from collections.abc import Sequence

from ...protocols import Outcome
from ...protocols.logic.syntax.literals import complement
from ...protocols.speech_acts import SpeechActs
from ...protocols.speech_acts.outcome import agreement
from ..defeasible import ground_slips, index_of, settle_ground
from ..family import Family
from ..profile import Profile
from .annotations import Tag
from .basic import BasicProtocol
from .mind import Event, Invitee, SpeechActMind
from .program import AgentProgram

__all__ = ["SPEECH_ACTS", "AgentProgram", "BasicProtocol", "Event", "Tag"]


def _judge(state: SpeechActs, profiles: Sequence[Profile]) -> Outcome:
    pooled = state.reasoner(*(index_of(profile, state) for profile in profiles))
    sides = (state.topic, complement(state.topic))
    if claim := next(filter(pooled.warrants, sides), None):
        return agreement(claim, f"The beliefs warrant {claim}.", pooled, {})
    trees = tuple(tree for side in sides for tree in pooled.trees(side))
    return Outcome(
        "no-agreement", f"The beliefs warrant neither {' nor '.join(sides)}.", trees=trees
    )


SPEECH_ACTS = Family(
    SpeechActs,
    {"basic": BasicProtocol},
    Invitee,
    SpeechActMind,
    _judge,
    settle=settle_ground,
    slips=ground_slips,
    follows_hearsay=True,
    holds_back=True,
)
"""The family that is registered as `speech-acts`."""
