"""All that passes between the referee and an agent. Each message is plain data with a JSON form.

`dialogue` is the name of a dialogue in a society, and otherwise None.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, get_args

from pydantic import JsonValue, TypeAdapter
from pydantic_core import from_json, to_json

from ..protocols import BadInput, Move


@dataclass(frozen=True, slots=True)
class Opened:
    """A dialogue that the agent takes part in begins."""

    dialogue: str | None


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


Notice = Opened | Heard | Floor | Refused | Ended
"""From the referee to an agent."""
Reply = Say | Pass | Failed
"""From an agent to the referee."""
Message = Notice | Reply

_TYPES: dict[str, type[Message]] = {kind.__name__.lower(): kind for kind in get_args(Message)}
_adapter = cache(TypeAdapter[Message])


def encode(message: Message, write: Callable[[Move], JsonValue]) -> bytes:
    """One line of JSON. `write` gives a move's content as its protocol logs it."""
    if isinstance(message, Heard | Say):
        fields = {"move": message.move._asdict() | {"content": write(message.move)}}
    else:
        fields = asdict(message)
    return to_json({"type": type(message).__name__.lower(), **fields}) + b"\n"


def decode(line: bytes, read: Callable[[Move], object]) -> Message:
    """The message on a line. `read` gives the content of a move that was heard."""
    try:
        fields: Any = from_json(line)
        message = _adapter(_TYPES[fields["type"]]).validate_python(fields)
    except (ValueError, LookupError, TypeError):
        raise BadInput(f"this is not one of the messages {', '.join(_TYPES)}") from None
    if isinstance(message, Heard):
        return Heard(message.move._replace(content=read(message.move)))
    return message
