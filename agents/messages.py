"""All that passes between the referee and an agent. Each message is plain data with a JSON form.

`dialogue` is the name of a dialogue in a society, and otherwise None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from pydantic import JsonValue, TypeAdapter
from pydantic_core import from_json, to_json

from ..protocols import BadInput, Move


@dataclass(frozen=True, slots=True)
class Opened:
    """A dialogue that the agent takes part in begins."""

    dialogue: str | None
    participants: tuple[str, ...] = ()
    """This and the seed are news only in a population, whose dialogues are arranged as it runs."""
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Invited:
    """What a child process gets in place of `opened`. It must reply with `ready`."""

    dialogue: str | None
    name: str
    """The agent's own."""
    header: dict[str, JsonValue]
    """All that is public about the dialogue, as in the header of a log."""
    may_repeat: bool = False
    """Whether it may use what it hears here in its other dialogues."""


@dataclass(frozen=True, slots=True)
class Choices:
    """The legal moves of a child that asked for them. `floor` or `refused` comes next."""

    options: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Recall:
    """In a resumed run, the agent is taken to make this move. It replies with a pass, or fails."""

    move: Move
    may_have_learnt: bool = False
    """False if a built-in strategy made the move, since those never learn."""


@dataclass(frozen=True, slots=True)
class Heard:
    """A move as it reaches the agent. A speaker hears its own move too, once it stands."""

    move: Move


@dataclass(frozen=True, slots=True)
class Floor:
    """The agent may make move `number`, in this turn. It must reply."""

    dialogue: str | None
    number: int
    turn: int
    silence: bool = False
    """Whether everyone has just passed."""
    lull: int = 0
    """Some families offer the floor again before a silence. This rises with each such round."""


@dataclass(frozen=True, slots=True)
class Refused:
    """The agent's move breaks a rule, perhaps over something that it missed. It must reply again.

    The reason is left out, since it could tell the agent what it missed.
    """

    dialogue: str | None
    rule: str


@dataclass(frozen=True, slots=True)
class Ended:
    """The dialogue is over. The agent replies with a pass, or by opening another dialogue."""

    dialogue: str | None


@dataclass(frozen=True, slots=True)
class Ready:
    """A child process is ready for a dialogue."""

    options: bool = False
    """Whether it wants to be sent its legal moves whenever it has the floor."""


@dataclass(frozen=True, slots=True)
class Say:
    """The agent's move. The referee fills in its blanks."""

    move: Move


@dataclass(frozen=True, slots=True)
class Pass:
    """The agent has nothing to say."""


@dataclass(frozen=True, slots=True)
class Failed:
    """The agent cannot go on: it would break `rule`, it reached `limit`, or its code failed."""

    reason: str
    rule: str | None = None
    limit: str | None = None


Question = Floor | Refused | Recall | Ended
"""Each has one reply."""
Notice = Opened | Invited | Heard | Choices | Question
"""From the referee to an agent."""
Reply = Ready | Say | Pass | Failed
"""From an agent to the referee."""
Message = Notice | Reply

_TYPES: dict[str, type[Message]] = {kind.__name__.lower(): kind for kind in get_args(Message)}
_adapter = cache(TypeAdapter[Message])


def encode(message: Message, write: Callable[[Move], JsonValue]) -> bytes:
    """One line of JSON. `write` gives a move's content as its protocol logs it."""
    fields: dict[str, Any] = {name: getattr(message, name) for name in message.__match_args__}
    if move := fields.get("move"):
        fields["move"] = move._asdict() | {"content": write(move)}
    elif isinstance(message, Choices):
        fields["options"] = [m._asdict() | {"content": write(m)} for m in message.options]
    return to_json({"type": type(message).__name__.lower(), **fields}) + b"\n"


def decode(line: bytes, read: Callable[[Move], object]) -> Message:
    """The message on a line. `read` gives the content of a move that was heard."""
    try:
        fields: Any = from_json(line)
        message = _adapter(_TYPES[fields["type"]]).validate_python(fields)
    except (ValueError, LookupError, TypeError):
        raise BadInput(f"this is not one of the messages {', '.join(_TYPES)}") from None
    if isinstance(message, Heard | Recall):
        return type(message)(message.move._replace(content=read(message.move)))
    return message
