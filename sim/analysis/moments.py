"""One moment of a dialogue."""

from typing import Any, NamedTuple

from ...protocols import Move, Outcome
from ..logs.encoding import move_data, outcome_data
from ..logs.phrases import flags
from ..logs.recorded import Recorded
from .sources import Source, transcript_of


class Moment(NamedTuple):
    """A dialogue as it stood after one move."""

    move: Move | None
    """None before the first move."""
    commitments: dict[str, frozenset[str]]
    """Each participant's store at that point."""
    outcome: Outcome | Any
    """Were the dialogue to end here. None if a log was read without its protocol's class."""
    state: Any
    """The protocol's public state."""
    finished: bool
    """Whether the dialogue that this is a moment of went on to its end."""
    rules_checked: bool
    """False if the log was read without some of the user's code that it was made under."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        return {
            "move": self.move and move_data(self.move, self.state),
            "commitments": {name: sorted(store) for name, store in self.commitments.items()},
            "outcome": self.outcome and outcome_data(self.outcome, self.state),
            **flags(self),
        }


def moment(source: Source, number: int) -> Moment:
    """How things stood after that many moves."""
    transcript = transcript_of(source)
    state = transcript.state_after(number)
    outcome = None if transcript.rules is Recorded else state.outcome()
    move = transcript.moves[number - 1] if number else None
    stores = dict(state.commitments)
    return Moment(move, stores, outcome, state, transcript.finished, transcript.rules_checked)
