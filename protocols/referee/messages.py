"""All that passes between a run and an agent. Each message is plain data with one JSON form.

`dialogue` is the name of a dialogue, or None if the run has only one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, get_args

from pydantic import JsonValue, TypeAdapter
from pydantic_core import from_json, to_json

from ..errors import BadInput
from ..moves import Move
from ..protocol import Protocol


@dataclass(frozen=True, slots=True)
class Invited:
    """A dialogue that the agent takes part in begins. It replies with `ready`."""

    dialogue: str | None
    name: str
    """The agent's own."""
    header: dict[str, JsonValue]
    """All that is public about the dialogue, as in the header of a log."""
    may_repeat: bool = False
    """Whether it may use what it hears here in its other dialogues."""


@dataclass(frozen=True, slots=True)
class Heard:
    """A move as it reaches the agent. A speaker hears its own move too, once it stands."""

    move: Move

    @property
    def dialogue(self) -> str | None:
        return self.move.dialogue


@dataclass(frozen=True, slots=True)
class Choices:
    """The legal moves of an agent that asked for them. `floor` or `refused` comes next."""

    dialogue: str | None
    options: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Floor:
    """The agent may make move `number`, in this turn. It replies with `say` or `pass`."""

    dialogue: str | None
    number: int
    turn: int
    round: int = 0
    """How many times everyone has passed since the last move."""
    silence: bool = False
    """Whether this is the last chance to speak."""


@dataclass(frozen=True, slots=True)
class Refused:
    """The agent's move breaks a rule, perhaps over something that it missed. It must reply again.

    The reason is left out, since it could tell the agent what it missed.
    """

    dialogue: str | None
    rule: str


@dataclass(frozen=True, slots=True)
class Recall:
    """In a resumed run, the agent is taken to make this move. It replies with a pass, or fails."""

    move: Move
    may_have_learnt: bool = False
    """Whether its strategy could have learnt beliefs, which built-in ones never do."""

    @property
    def dialogue(self) -> str | None:
        return self.move.dialogue


@dataclass(frozen=True, slots=True)
class Ended:
    """The dialogue is over. The agent replies with a pass, or by opening another dialogue.

    In a population it replies with its `stance`, now that it has learnt from the dialogue.
    """

    dialogue: str | None


@dataclass(frozen=True, slots=True)
class Polled:
    """Before the first round of a population, the agent is asked for its `stance`."""

    dialogue: ClassVar[None] = None


@dataclass(frozen=True, slots=True)
class Ready:
    """The agent has taken its seat."""

    options: bool = False
    """Whether it wants to be sent its legal moves whenever it has the floor."""
    rehearses: bool = False
    """Whether a resumed run should offer it the floor for its kept moves, in place of `recall`."""


@dataclass(frozen=True, slots=True)
class Say:
    """The agent's move. The referee fills in its blanks."""

    move: Move


@dataclass(frozen=True, slots=True)
class Pass:
    """The agent has nothing to say."""


@dataclass(frozen=True, slots=True)
class Stance:
    """What an agent's beliefs make of the topic. It goes to the poll, and into no log."""

    opinion: float | None
    verdict: str
    claim: str | None = None
    pro: int | None = None
    con: int | None = None
    result: str | None = None
    """A text that is equal for stances that agree."""


@dataclass(frozen=True, slots=True)
class Failed:
    """The agent cannot go on: it would break `rule`, it reached `limit`, or its code failed."""

    reason: str
    rule: str | None = None
    limit: str | None = None


Notice = Heard | Choices
"""What an agent is told, and does not reply to."""
Question = Invited | Floor | Refused | Recall | Ended | Polled
"""What an agent is asked. Each question has one reply."""
Reply = Ready | Say | Pass | Stance | Failed
Message = Notice | Question | Reply

PASS = Pass()
TYPES: dict[str, type[Message]] = {kind.__name__.lower(): kind for kind in get_args(Message)}
adapter = cache(TypeAdapter[Message])


def encode(message: Message, rules: Protocol | None = None) -> bytes:
    """One line of JSON. `rules` writes the content of its moves, if it holds any."""

    def written(move: Move) -> dict[str, Any]:
        content = rules.write(move.content) if rules and move.content is not None else move.content
        return move._asdict() | {"content": content}

    fields: dict[str, Any] = {name: getattr(message, name) for name in message.__match_args__}
    if isinstance(message, Heard | Recall | Say):
        fields["move"] = written(message.move)
    elif isinstance(message, Choices):
        fields["options"] = list(map(written, message.options))
    return to_json({"type": type(message).__name__.lower(), **fields}) + b"\n"


def decode(line: bytes, rules_of: Callable[[str | None], Protocol]) -> Message:
    """The message on a line. The content of a move that is said is left for the referee to read."""
    try:
        fields: Any = from_json(line)
        message = adapter(TYPES[fields["type"]]).validate_python(fields)
    except (ValueError, LookupError, TypeError):
        raise BadInput(f"this is not one of the messages {', '.join(TYPES)}") from None
    if not isinstance(message, Heard | Recall) or (move := message.move).content is None:
        return message
    move = move._replace(content=rules_of(move.dialogue).read(move.act, move.content))
    return Heard(move) if isinstance(message, Heard) else Recall(move, message.may_have_learnt)
