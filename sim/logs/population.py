"""A population's dialogues as its log and its transcript hold them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import JsonValue

from ...protocols import Move, Outcome
from ...protocols.explain.text import counted
from .records import Encounter, Header, MeetingRecord, altered
from .transcript import Transcript


class Attendance:
    """Checks that each logged dialogue is one that the population could have held next."""

    def __init__(self, header: Header) -> None:
        assert header.population
        agents, self._size = header.participants, header.population.size
        if self._size > len(agents) or {*agents} != header.strategies.keys():
            raise altered("the header does not list this population's agents")
        self._header, self._rounds = header, header.population.rounds
        self._round, self._openers = 1, set[str]()
        self.sample = header.of_dialogue(None, agents[: self._size], 0)
        """The header of a dialogue that it could hold."""

    def admit(self, record: MeetingRecord) -> Header:
        """The header of the dialogue that the record begins."""
        agents = record.participants
        met = Encounter(record.round, agents, record.seed)
        if met.round > self._round:
            self._round, self._openers = met.round, set[str]()
        if not (
            met.round == self._round <= self._rounds
            and len(agents) == len({*agents}) == self._size
            and all(agent in self._header.strategies for agent in agents)
            and agents[0] not in self._openers
            and record.dialogue == met.name
        ):
            raise altered("this population could not have held such a dialogue")
        self._openers.add(agents[0])
        return self._header.of_dialogue(met.name, agents, met.seed)


class Tally:
    """Counts the dialogues of a population as they end, and keeps none of them."""

    def __init__(self) -> None:
        self.verdicts = Counter[str]()
        self._cut: tuple[str, Outcome] | None = None

    def add(self, name: str, outcome: Outcome) -> None:
        self.verdicts[outcome.verdict] += 1
        if outcome.verdict == "cut-off":
            self._cut = self._cut or (name, outcome)

    def outcome(self) -> Outcome:
        """A population has no verdict of its own, so it counts those of its dialogues."""
        ranked = sorted(self.verdicts.items(), key=lambda pair: (-pair[1], pair[0]))
        rows: list[JsonValue] = [{"verdict": verdict, "dialogues": n} for verdict, n in ranked]
        if self._cut is None:
            return Outcome("ended", "Every round has ended.", details={"verdicts": rows})
        name, first = self._cut
        held = counted(self.verdicts.total(), "dialogue")
        reason = f"{self.verdicts['cut-off']:,} of {held} had no end. The first was {name}."
        reason += f" {first.reason}"
        return Outcome("cut-off", reason, limit=first.limit, details={"verdicts": rows})


class _Unread:
    """Stands for a collection whose size is known, and which is read from a log if it is needed."""

    def __init__(self, size: int, read: Callable[[], Any]) -> None:
        self._size, self._read = size, read

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, key: Any) -> Any:
        return self._read()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read())

    def __eq__(self, other: object) -> bool:
        return self._read() == (other._read() if isinstance(other, _Unread) else other)

    def __reduce__(self) -> tuple[Any, ...]:
        whole: object = self._read()
        return type(whole), (whole,)


class UnreadMoves(_Unread, Sequence[Move]):
    """The moves of a population that was run with a log."""


class UnreadDialogues(_Unread, Mapping[str, Transcript]):
    """The dialogues of a population that was run with a log."""
