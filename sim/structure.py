"""The outer structure of a dialogue (Amgoud, Belabbès & Prade, Defs. 7 and 9 and Prop. 6)."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ..protocols import BadInput, Turns
from ..protocols.logic import PLAIN
from ..protocols.turns import CLASSES, window
from .analysis.review import Review
from .analysis.sources import warn_if_partial
from .logs.phrases import flags
from .logs.transcript import Transcript

__all__ = ["Structure", "equivalent", "structure_of"]


@dataclass(frozen=True)
class Structure:
    """How a dialogue used its turns, and the classes of turns that it fits."""

    alternative: tuple[int, ...]
    """The moves whose speaker had replied to the same target in an earlier turn."""
    postponed: tuple[int, ...]
    """The other moves whose target could not have been reached without backtracking."""
    classes: tuple[Turns, ...]
    """The classes that the dialogue fits, out of the eight, the tightest first."""
    finished: bool
    """Whether the dialogue reached its end. If not, later moves might rule out more classes."""
    rules_checked: bool
    """Whether the protocol's own rules were checked, and not only the turns."""

    @property
    def label(self) -> str:
        """The label of the tightest class: `rigid`, `intermediary` or `flexible`."""
        return self.classes[0].label

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        classes = [turns.model_dump() | {"label": turns.label} for turns in self.classes]
        return {**vars(self), "classes": classes, "label": self.label}


def structure_of(transcript: Transcript) -> Structure:
    """How a dialogue used its turns, whatever class it ran under."""
    warn_if_partial(transcript := _only_dialogue(transcript))
    names, moves = transcript.header.participants, transcript.moves
    alternative: list[int] = []
    postponed: list[int] = []
    first_reply: dict[tuple[str, int], int] = {}
    backtracks, in_order, single = False, True, True
    for move in moves:
        turn = move.turn or 0
        in_order &= move.speaker == names[(turn - 1) % len(names)]
        single &= turn == move.number
        if move.target is None:
            continue
        distant = (moves[move.target - 1].turn or 0) < window(turn, len(names))
        backtracks |= distant
        if first_reply.setdefault((move.speaker, move.target), turn) < turn:
            alternative.append(move.number)
        elif distant:
            postponed.append(move.number)
    classes = tuple(
        turns
        for turns in CLASSES
        if (turns.backtracking or not backtracks)
        and (in_order or not turns.take_turns)
        and (single or turns.moves_per_turn != 1)
    )
    return Structure(tuple(alternative), tuple(postponed), classes, **flags(transcript))


def equivalent(first: Transcript, second: Transcript) -> bool:
    """Def. 9: the same subject, the same outcome, and a move in common. It is not transitive."""
    first, second = _only_dialogue(first), _only_dialogue(second)
    for transcript in (first, second):
        if not transcript.finished:
            raise BadInput("a dialogue that was cut off has no outcome to compare")
        warn_if_partial(transcript)
    one, other = Review(first), Review(second)
    logic = one.logic if one.logic.name == other.logic.name else PLAIN
    return (
        one.protocol.result_of(first.outcome) == other.protocol.result_of(second.outcome)
        and not _openings(first).isdisjoint(_openings(second))
        and logic.equivalent(first.header.topic, second.header.topic)
    )


def _openings(transcript: Transcript) -> set[Hashable]:
    """A move includes its target (Def. 3), so dialogues that share a move share an opening one."""
    return {
        (move.speaker, frozenset(move.hearers), move.act, str(move.content))
        for move in transcript.moves
        if move.target is None
    }


def _only_dialogue(run: Transcript) -> Transcript:
    if len(run.by_dialogue) != 1:
        raise BadInput(
            "this run holds several dialogues; choose one with --dialogue, or from `dialogues`"
        )
    return next(iter(run.by_dialogue.values()))
