"""The log's format: one of these records on each line."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Annotated, Any, Literal, NamedTuple, Self, cast

from pydantic import Field, JsonValue, model_validator

from ...protocols import IllegalMove, Limits, Model
from ...protocols.limits import Whole
from ...protocols.logic.syntax.editions import LATEST
from ...protocols.referee.network import Network

VERSION = LATEST
RELEASE = version("argusim")
OF_A_DIALOGUE = {
    "protocol",
    "built_in",
    "logic",
    "topic",
    "strategies",
    "turns",
    "replies",
    "settings",
}
"""The keys that the header of a society lacks."""


class Record(Model):
    check: str = Field(default="", exclude=True)
    """CRC-32, in hex, of the rest of this record in canonical form, continued from the last."""


class BodyRecord(Record):
    dialogue: str | None = None
    """In a society, the dialogue that the record belongs to."""


class TurnsRecord(Model):
    """`function` stands for the user's own Python function."""

    backtracking: bool
    take_turns: bool | Literal["function"]
    moves_per_turn: Annotated[int, Field(gt=0)] | Literal["unlimited", "function"]
    exactly: bool


class PopulationRecord(Model):
    """What is public about a population. The rest of its header holds for each of its dialogues."""

    rounds: int = Field(gt=0)
    size: int = Field(ge=2)
    """How many take part in each dialogue."""


class Encounter(NamedTuple):
    """One dialogue of a population, as it is arranged."""

    round: int
    participants: tuple[str, ...]
    seed: int

    @classmethod
    def named(cls, name: str, participants: tuple[str, ...], seed: int) -> Self:
        return cls(cls.round_of(name), participants, seed)

    @staticmethod
    def round_of(name: str) -> int:
        return int(name.partition(".")[0])

    @property
    def name(self) -> str:
        """An agent opens at most one dialogue in a round."""
        return f"{self.round}.{self.participants[0]}"


class Header(Record):
    """All that was public before the first move: of one dialogue, or of a society's several."""

    event: Literal["header"]
    format: Literal["argusim-log"]
    # What wrote a log is no part of the run, so it is left out of dumps and comparisons.
    version: Literal[1, 2, 3] = Field(exclude=True)
    """The format of the log."""
    argusim: str | None = Field(default=None, exclude=True)
    """The release that wrote the log. Format 1 does not say."""
    protocol: str = ""
    """The protocol's name. A society has none of its own."""
    built_in: bool = False
    """Whether the protocol comes from an installed package, and not from a user's Python class."""
    logic: str | None = None
    topic: str = ""
    """What the dialogue is about."""
    title: str
    """The scenario's heading."""
    participants: Annotated[tuple[str, ...], Field(min_length=2)]
    """The agents' names, in speaking order."""
    strategies: dict[str, str] = Field(default_factory=dict[str, str])
    """The name of each agent's strategy."""
    attests: dict[str, tuple[str, ...]] = Field(default_factory=dict[str, Any])
    """For each agent that attests, the patterns of the facts whose grounds it does not give."""
    seed: Whole
    """The seed of every random choice."""
    as_published: bool
    """Whether the run followed the paper to the letter."""
    turns: TurnsRecord | None = None
    replies: dict[str, tuple[str, ...]] = Field(default_factory=dict[str, Any])
    settings: dict[str, JsonValue] = Field(default_factory=dict[str, Any])
    """The protocol's own public keys."""
    limits: Limits
    """The limits that the run had."""
    network: Network | None = None
    population: PopulationRecord | None = None
    resumed: int = Field(default=0, ge=0, exclude=True)
    """How many moves were kept from an earlier run, perhaps under other strategies."""
    dialogues: dict[str, "Header"] = Field(default_factory=dict[str, Any])
    """In a society, the header of each dialogue."""
    order: list[list[str]] = Field(default_factory=list[Any], exclude=True)
    """The keys of each table in `ordered_tables`, since JSON tools may sort them."""

    @model_validator(mode="before")
    @classmethod
    def _check_kind(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        data = cast(dict[str, Any], given)
        if data.get("dialogues") and data.get("population"):
            raise ValueError("a population's dialogues are not listed in its header")
        if data.get("dialogues"):  # Format 1 made up a protocol, a topic and turns for a society.
            data = {key: value for key, value in data.items() if key not in OF_A_DIALOGUE}
        elif missing := [key for key in sorted(OF_A_DIALOGUE - {"logic"}) if data.get(key) is None]:
            raise ValueError(f"the header lacks `{missing[0]}`")
        return data

    @model_validator(mode="after")
    def _reorder(self) -> Self:
        for table, keys in zip(self.ordered_tables(), self.order, strict=False):
            table.update({key: table.pop(key) for key in keys if key in table})
        return self

    @property
    def listed(self) -> Mapping[str | None, "Header"]:
        """The dialogues that are known before the first move, under the names that moves have."""
        return {} if self.population else cast(Any, self.dialogues) or {None: self}

    def relisting(self, listed: Mapping[str | None, "Header"]) -> "Header":
        """The same header, with these in place of the dialogues that it lists."""
        return listed.get(None) or self.model_copy(update={"dialogues": dict(listed)})

    def of_dialogue(self, name: str | None, participants: tuple[str, ...], seed: int) -> "Header":
        """The header of one of the run's dialogues. Unless it is listed, it has these values."""
        if name in self.listed:
            return self.listed[name]
        strategies = {agent: self.strategies[agent] for agent in participants}
        own = {"participants": participants, "strategies": strategies, "seed": seed}
        return self.model_copy(update=own | {"title": "", "population": None, "resumed": 0})

    def ordered_tables(self) -> list[dict[str, Any]]:
        """The tables in which the order of keys matters. The list is the same in any such order."""
        tables: list[dict[str, Any]] = [self.dialogues or self.replies]
        pending: list[JsonValue] = [self.settings[key] for key in sorted(self.settings)]
        for value in pending:
            if isinstance(value, dict):
                tables.append(value)
                pending += (value[key] for key in sorted(value))
            elif isinstance(value, list):
                pending += value
        return tables

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Header) and self.model_dump() == other.model_dump()


class MeetingRecord(BodyRecord):
    """A dialogue of a population begins. The first participant opens it."""

    event: Literal["meeting"]
    round: int
    participants: Annotated[tuple[str, ...], Field(min_length=2)]
    seed: int


class MoveRecord(BodyRecord):
    event: Literal["move"]
    number: int
    turn: int
    speaker: str
    hearers: tuple[str, ...]
    act: str
    content: JsonValue
    target: int | None
    depth: int
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    glossary: dict[str, str] | None = None
    """The entries whose atoms are first uttered in this move."""
    missed: tuple[str, ...] = ()
    """Over lossy links, the hearers whom it never reached."""
    late: dict[str, Annotated[int, Field(gt=0)]] | None = None
    """The hearers whom it reached late, and after how many more moves at most."""
    after_silence: bool = False
    """Whether everyone had passed before it, so that all late moves had arrived."""


class RefusalRecord(BodyRecord):
    """A move that was refused. Nobody heard it, so its content is left out."""

    event: Literal["refusal"]
    number: int
    speaker: str
    rule: str
    goes_on: bool = False
    """Whether the speaker had missed a move, and so was allowed to choose again."""


class RequestRecord(BodyRecord):
    """An agent's request, made before move `number`, to open a dialogue that is held on demand."""

    event: Literal["request"]
    number: int
    speaker: str
    opens: str


class FailureRecord(BodyRecord):
    """An agent that failed. The message could quote private beliefs, so it is left out."""

    event: Literal["failure"]
    number: int
    speaker: str


class OutcomeRecord(BodyRecord):
    event: Literal["outcome"]
    verdict: str
    reason: str
    claim: str | None
    plan: str | None
    limit: str | None
    arguments: tuple[JsonValue, ...]
    trees: tuple[tuple[int, JsonValue, str, str], ...]
    """Each node's depth, content, mark and relation to its parent, in reading order."""
    details: dict[str, JsonValue]


Ending = RefusalRecord | FailureRecord | OutcomeRecord
AnyRecord = Header | MeetingRecord | MoveRecord | RequestRecord | Ending
RECORDS: dict[str, type[AnyRecord]] = {
    "header": Header,
    "meeting": MeetingRecord,
    "move": MoveRecord,
    "refusal": RefusalRecord,
    "request": RequestRecord,
    "failure": FailureRecord,
    "outcome": OutcomeRecord,
}


def altered(reason: str) -> IllegalMove:
    """The error for a record that no run could have written."""
    return IllegalMove("log.altered", reason)
