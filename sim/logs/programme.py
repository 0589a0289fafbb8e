"""Which dialogues a log may hold, and what their outcomes come to.

A programme is to a replay what a `Schedule` is to a run: all that differs between kinds of log.
"""

from collections import Counter
from collections.abc import Mapping

from pydantic import JsonValue

from ...protocols import Outcome
from ...protocols.explain.text import counted
from ...protocols.referee.schedule import summary
from .records import Encounter, Header, MeetingRecord, altered


class Listed:
    """The dialogues that a header lists: a lone one, or those of a society."""

    def __init__(self, header: Header) -> None:
        for name, part in header.listed.items():
            if part.dialogues or not {*header.participants}.issuperset(part.participants):
                raise altered(f"the dialogue {name} is not held among this society's agents")
        self.patterns: Mapping[str | None, Header] = header.listed
        """A header for each dialogue that it could hold."""
        self._outcomes: dict[str | None, Outcome] = {}

    def admit(self, record: MeetingRecord) -> Header:
        raise altered("no dialogue can begin here")

    def add(self, name: str | None, outcome: Outcome) -> None:
        self._outcomes[name] = outcome

    def outcome(self) -> Outcome:
        return summary({str(name): self._outcomes[name] for name in self.patterns})


class Tally:
    """Counts the dialogues of a population as they end, and keeps none of them."""

    def __init__(self) -> None:
        self.verdicts = Counter[str]()
        self._cut: tuple[str | None, Outcome] | None = None

    def add(self, name: str | None, outcome: Outcome) -> None:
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


class Attendance(Tally):
    """The dialogues of a population, each of which a record announces."""

    def __init__(self, header: Header) -> None:
        super().__init__()
        assert header.population
        agents, self._size = header.participants, header.population.size
        if self._size > len(agents) or {*agents} != header.strategies.keys():
            raise altered("the header does not list this population's agents")
        self.patterns: Mapping[str | None, Header] = {
            None: header.of_dialogue(None, agents[: self._size], 0)
        }
        self._header, self._rounds = header, header.population.rounds
        self._round, self._openers = 1, set[str]()

    def admit(self, record: MeetingRecord) -> Header:
        """The header of the dialogue that a record begins, if it could have been held next."""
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


def programme_of(header: Header) -> Listed | Attendance:
    return Attendance(header) if header.population else Listed(header)
