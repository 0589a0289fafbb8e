"""What comes out of a run: questions to put, notices to hand on, and records to keep."""

from collections.abc import Sequence
from typing import NamedTuple

from ..moves import Move
from ..outcomes import Outcome
from .meeting import Meeting
from .messages import Question, Say
from .network import Delivery, Losses


class Ask(NamedTuple):
    """A question for one agent. No agent is asked another until it has replied."""

    agent: str
    question: Question
    scripted: Say | None = None
    """The reply, if a script gives it in the agent's place."""


class Tell(NamedTuple):
    """Moves that have reached their hearers. They need no reply."""

    deliveries: Sequence[Delivery]


class Made(NamedTuple):
    """A move that stands."""

    move: Move
    losses: Losses | None = None

    @property
    def speaker(self) -> str:
        return self.move.speaker


class Refusal(NamedTuple):
    """A move that was refused. Nobody heard it, so its content is left out."""

    dialogue: str | None
    number: int
    speaker: str
    rule: str
    goes_on: bool = False
    """Whether the speaker had missed a move, and so may choose again."""


class Request(NamedTuple):
    """An agent's request, made in one dialogue before move `number`, to open another."""

    dialogue: str | None
    number: int
    speaker: str
    opens: str


class Failure(NamedTuple):
    """An agent that failed. The reason could be private, so it is left out."""

    dialogue: str | None
    number: int
    speaker: str


class Conclusion(NamedTuple):
    """The end of a dialogue or, with no name, of the whole run."""

    dialogue: str | None
    outcome: Outcome


Record = Meeting | Made | Refusal | Request | Failure | Conclusion
"""A `Meeting` is the record that its dialogue begins."""
