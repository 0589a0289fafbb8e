"""Agents for Panisson et al.'s speech acts."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import cast

from ...protocols import Dialogue, Outcome
from ...protocols.logic.literals import complement
from ...protocols.speech_acts import SpeechActs
from ...protocols.speech_acts.outcome import agreement
from ..defeasible import ground_slips, index_of, settle_ground
from ..family import Family, Offer
from ..profile import Profile
from .annotations import Tag
from .basic import BasicProtocol
from .mind import Event, Invitee, SpeechActMind, needs_joins
from .program import AgentProgram
from .records import Lull

__all__ = ["SPEECH_ACTS", "AgentProgram", "BasicProtocol", "Event", "Tag"]


def _judge(state: SpeechActs, profiles: Sequence[Profile]) -> Outcome:
    pooled = state.reasoner(*map(index_of, profiles))
    sides = (state.topic, complement(state.topic))
    if claim := next(filter(pooled.warrants, sides), None):
        return agreement(claim, f"The beliefs warrant {claim}.", pooled, {})
    trees = tuple(tree for side in sides for tree in pooled.trees(side))
    return Outcome(
        "no-agreement", f"The beliefs warrant neither {' nor '.join(sides)}.", trees=trees
    )


def _offers(dialogue: Dialogue, rng: Random) -> Iterator[Offer]:
    """The opener resumes once all have replied (section III.B), and speaks last after a silence."""
    state, manager = cast(SpeechActs, dialogue.state), dialogue.turn_manager
    if manager.moves == len(state.participants) and not state.awaited:
        yield Offer(state.opener, manager.turn + 1)
    for speaker, turn in dialogue.offers(rng):
        yield Offer(speaker, turn)
    if not state.opened:
        return
    turn = manager.turn + 1
    if not (state.setup.as_published or state.awaited):
        names = [name for name, its_turn in dialogue.offers() if its_turn == turn]
        yield from (Offer(name, turn, lull=lull) for name, lull in _lulls(state, names))
    yield Offer(state.opener, turn, True, Lull.LAST.value)


def _lulls(state: SpeechActs, names: list[str]) -> Iterator[tuple[str, int]]:
    """Marks are private, so the last round is always held. The opener's is the silence."""
    advertisers = [name for name in names if any(name in some for some in state.adverts.values())]
    for lull in range(Lull.ANSWER, Lull.LAST) if needs_joins(state) else ():
        if not Lull.SHORT_LIST <= lull < Lull.ANY_LIST:
            yield from ((name, lull) for name in names)
        elif len(advertisers) > 1:
            yield from ((name, lull) for name in advertisers)
    yield from ((name, Lull.LAST.value) for name in names if name != state.opener)


SPEECH_ACTS = Family(
    SpeechActs,
    {"basic": BasicProtocol},
    Invitee,
    SpeechActMind,
    _judge,
    settle=settle_ground,
    offers=_offers,
    slips=ground_slips,
    follows_hearsay=True,
    holds_back=True,
)
"""The family that is registered as `speech-acts`."""
