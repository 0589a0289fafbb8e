"""The course of a dialogue: its state and its provisional verdict, move by move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...protocols import Dialogue, Move
from ..logs.phrases import verdict_label
from ..logs.proceedings import step_again
from ..logs.recorded import Recorded
from ..logs.transcript import Transcript
from .sources import Source, transcript_of, warn_if_partial


class VerdictChange(NamedTuple):
    """A move that changed the provisional verdict."""

    number: int
    """The move's number."""
    speaker: str
    """Who made the move."""
    before: str
    """The provisional verdict before the move."""
    after: str
    """The provisional verdict after the move."""
    dialogue: str = ""
    """In a society, the name of the move's dialogue."""


def walk(transcript: Transcript) -> Iterator[tuple[Move | None, Dialogue]]:
    """One dialogue, before its first move and then after each."""
    dialogue = transcript.restart()
    yield None, dialogue
    for move in transcript.moves:
        step_again(dialogue, move)
        yield move, dialogue


def states(source: Source) -> Iterator[tuple[Move, Any]]:
    """Each move with the public state just after it. The next step changes that state."""
    warn_if_partial(transcript := transcript_of(source))
    parts = transcript.by_dialogue.values()
    return ((move, dialogue.state) for part in parts for move, dialogue in walk(part) if move)


def verdict_changes(source: Source) -> list[VerdictChange] | None:
    """The moves that changed the provisional verdict, or None without the protocol's rules."""
    warn_if_partial(transcript := transcript_of(source))
    return changes_in(transcript)


def changes_in(transcript: Transcript) -> list[VerdictChange] | None:
    """`verdict_changes` without its warning. This works out an outcome for each move."""
    changes: list[VerdictChange] = []
    for name, part in transcript.by_dialogue.items():
        if part.rules is Recorded:
            return None
        before = ""
        for move, dialogue in walk(part):
            if move and not dialogue.state.may_tell(move):
                continue
            after = verdict_label(dialogue.outcome())
            if move and after != before:
                changes.append(VerdictChange(move.number, move.speaker, before, after, name or ""))
            before = after
    return changes
