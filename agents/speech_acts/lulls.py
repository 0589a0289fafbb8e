"""The rounds that follow one in which everyone has passed. Each allows more to be said."""

from collections.abc import Iterator
from enum import IntEnum
from random import Random
from typing import cast

from ...protocols import Dialogue
from ...protocols.speech_acts import SpeechActs
from ..family import Offer


class Lull(IntEnum):
    COMPLETE = 1
    QUESTION = 2
    ADVERTISE = 3
    SHORT_LIST = 4
    """A list of one answer. In each round after this, a list may be twice as long."""
    ANY_LIST = 24
    """Then the same rounds are held again, for the questions that the lists have raised."""
    LAST = 49


def has_lulls(state: SpeechActs) -> bool:
    """Whether individuals or strict rules have come up. Until then, only the last lull is held."""
    return bool(state.named or state.grounds.general or state.asked or state.ground.has_rules)


def offers(dialogue: Dialogue, rng: Random) -> Iterator[Offer]:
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
    passes = has_lulls(state) + (len(advertisers) > 1)
    for lull in range(Lull.COMPLETE, 1 + passes * Lull.ANY_LIST):
        if lull % Lull.ANY_LIST < Lull.SHORT_LIST:
            yield from ((name, lull) for name in names)
        elif len(advertisers) > 1:
            yield from ((name, lull) for name in advertisers)
    yield from ((name, Lull.LAST.value) for name in names if name != state.opener)
