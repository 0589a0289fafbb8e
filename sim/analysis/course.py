"""The course of a dialogue: its state and its provisional verdict, move by move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...protocols import Dialogue, Move, Outcome, Protocol
from ...protocols.referee.network import Losses
from ..logs.encoding import move_data, outcome_data
from ..logs.phrases import flags, verdict_label
from ..logs.proceedings import Proceedings, step_again
from ..logs.recorded import Recorded
from ..logs.transcript import Transcript
from .sources import Source, transcript_of, warn_if_partial


class Moment(NamedTuple):
    """A dialogue as it stood after one move."""

    move: Move | None
    """The move that led here, or None before the first."""
    commitments: dict[str, frozenset[str]]
    """Each participant's store at that point."""
    outcome: Outcome | Any
    """Were the dialogue to end here. None if a log was read without its protocol's class."""
    state: Any
    """The protocol's public state."""
    finished: bool
    """Whether the dialogue that this is a moment of went on to its end."""
    rules_checked: bool
    """Whether the log was read with all the user's code that it was made under."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        return {
            "move": self.move and move_data(self.move, self.state),
            "commitments": {name: sorted(store) for name, store in self.commitments.items()},
            "outcome": self.outcome and outcome_data(self.outcome, self.state),
            **flags(self),
        }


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


def walk(transcript: Proceedings) -> Iterator[tuple[Move | None, Dialogue]]:
    """One dialogue, before its first move and then after each."""
    dialogue = transcript.restart()
    yield None, dialogue
    for move in transcript.moves:
        step_again(dialogue, move)
        yield move, dialogue


def hearings(part: Proceedings) -> Iterator[tuple[Move, dict[str, Move], Protocol]]:
    """Each move, the form in which each agent heard it, and the state just after it."""
    for move, dialogue in walk(part):
        if move:
            missed, late, _ = part.losses.get(move.number, Losses())
            # A late move may still have been on its way when the run stopped.
            lost = missed if part.finished else (*missed, *late)
            heard = {agent: form for agent, form in dialogue.deliveries(move) if agent not in lost}
            yield move, heard, dialogue.state


def moment(source: Source, number: int) -> Moment:
    """How things stood after that many moves."""
    transcript = transcript_of(source)
    state = transcript.state_after(number)
    outcome = None if transcript.rules is Recorded else state.outcome()
    move = transcript.moves[number - 1] if number else None
    stores = dict(state.commitments)
    return Moment(move, stores, outcome, state, transcript.finished, transcript.rules_checked)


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
