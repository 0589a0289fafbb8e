"""The agenda of a population: one dialogue after another, each let go when it has ended."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from ...agents.registry import is_registered
from ...protocols import BadInput, IllegalMove, Move
from ..logs.encoding import header_of, outcome_data
from ..logs.population import Tally, UnreadDialogues, UnreadMoves, header_for, moves_of
from ..logs.records import Encounter
from ..logs.replaying import replay
from ..logs.transcript import Transcript, function_settings
from ..scenario import Scenario
from .session import Session
from .watching import Record


class Rounds:
    """It serves the referee as an `Agenda` does, and is told of the meetings only who attends."""

    def __init__(
        self,
        scenario: Scenario,
        meetings: Iterator[Encounter],
        record: Record | None,
        log: Path | None,
    ) -> None:
        """If there is a `log` to read them back from, the dialogues are not kept."""
        self.header = header_of(scenario, scenario.dialogue())
        self._scenario, self._meetings, self._record, self._log = scenario, meetings, record, log
        self._tally = Tally()
        self._parts: dict[str, Transcript] = {}
        self._glossary: dict[str, str] = {}
        self.moves_before: dict[str, int] = {}
        """For each dialogue in which someone may lie, how many moves the run had had."""

    def next_due(self, idle: bool) -> Session | None:
        if not (met := idle and next(self._meetings, None)):
            return None
        session = Session(self._scenario, met.name, self._record, (), header_for(self.header, met))
        session.record("meeting", met._asdict())
        return session

    def is_wanted(self, session: Session) -> bool:
        return True

    def demand(self, move: Move, origin: Session) -> None:
        raise IllegalMove("society.elsewhere", "no agent opens a population's dialogues")

    def wake(self, name: str | None) -> None:
        """No dialogue waits for a request."""

    def done(self, session: Session) -> None:
        assert session.name and session.outcome
        if not all(self._scenario.members[name].sincere for name in session.seated):
            self.moves_before[session.name] = self._tally.moves
        self._tally.add(session.name, session.outcome, len(session.moves))
        self._glossary |= session.glossary
        if not self._log:
            self._parts[session.name] = session.transcript()

    def transcript(self) -> Transcript:
        """End the log, and return the whole run."""
        tally, outcome = self._tally, self._tally.outcome()
        if self._record:
            self._record("outcome", outcome_data(outcome))
        whole = Transcript(self.header, (), outcome, self._glossary)
        if not self._log:
            return replace(whole, moves=moves_of(self._parts), dialogues=self._parts)
        scenario, rules = self._scenario, self._scenario.family.protocol
        keys = {k: getattr(scenario.setup.settings, k) for k in function_settings(self.header)}
        keys |= {"limits": scenario.limits, "protocol": None if is_registered(rules) else rules}
        read = cache(partial(_read_back, self._log, _ending(self._log), keys))
        moves = cast(Any, UnreadMoves(tally.moves, lambda: read().moves))
        dialogues = UnreadDialogues(tally.verdicts.total(), lambda: read().dialogues)
        return replace(whole, moves=moves, dialogues=dialogues)


def _read_back(log: Path, ending: bytes | None, keys: dict[str, Any]) -> Transcript:
    if ending is None or _ending(log) != ending:
        reason = "this run's dialogues are read from its log, which has been moved or changed"
        raise BadInput(reason, str(log))
    return replay(log, **keys)


def _ending(log: Path) -> bytes | None:
    """The last bytes of a log. They hold a checksum of the whole."""
    try:
        with log.open("rb") as file:
            file.seek(-32, 2)
            return file.read()
    except OSError:
        return None
