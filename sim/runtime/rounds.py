"""A population's dialogues, round after round. Each is let go when it has ended."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from anyio.abc import TaskGroup

from ...agents.registry import is_registered
from ...protocols import BadInput
from ..logs.encoding import header_of, outcome_data
from ..logs.population import Tally, UnreadDialogues, UnreadMoves, header_for, moves_of
from ..logs.records import Encounter
from ..logs.replaying import replay
from ..logs.transcript import Transcript, function_settings
from ..scenario import Scenario
from .rotation import Forethought, Rotation
from .session import Session
from .watching import OnMove, Record, notify

_Records = list[Callable[[], None]]
"""Each writes one record of a dialogue that was held before its turn to be logged."""
_AHEAD = 1000
"""The most dialogues that wait to be logged."""


class Rounds:
    """It is told of the meetings only who attends."""

    def __init__(
        self,
        scenario: Scenario,
        rounds: Iterable[Iterable[Encounter]],
        record: Record | None,
        on_move: OnMove | None,
        log: Path | None,
    ) -> None:
        """If there is a `log` to read them back from, the dialogues are not kept."""
        self.header = header_of(scenario, scenario.dialogue())
        self._scenario, self._rounds, self._log = scenario, rounds, log
        self._record, self._on_move = record, on_move
        self.new_session: Callable[..., Session] = Session
        self._tally = Tally()
        self._parts: dict[str, Transcript] = {}
        self._glossary: dict[str, str] = {}
        self.moves_before: dict[str, int] = {}
        """For each dialogue in which someone may lie, how many moves the run had had."""

    async def conduct(
        self,
        hold: Callable[[Session], Awaitable[None]],
        may_overlap: Callable[[], bool],
        tasks: TaskGroup,
    ) -> None:
        """Have each dialogue held from start to end, and log them in the order of their meetings.

        If a strategy may wait, a dialogue starts as soon as its agents are done with earlier ones.
        """

        async def hold_ahead(session: Session) -> None:
            await hold(session)
            rotation.leave(session)
            early.think_ahead(session)

        async def log_first() -> None:
            session, records = ahead.popleft()
            try:
                await (early.thought if session in early.ahead else hold_ahead)(session)
            finally:
                for record in records:
                    record()
            await self._done(session)

        rotation, ahead = Rotation(), deque[tuple[Session, _Records]]()
        early = Forethought(rotation, hold_ahead, tasks)
        may_wait = not all(choice.ours for choice in self._scenario.strategies.values())
        for meetings in self._rounds:
            for met in meetings:
                if not (may_wait and may_overlap()):
                    session = self._session(met, self._record)
                    await hold(session)
                    await self._done(session)
                    continue
                records: _Records = []
                session = self._session(met, self._record and partial(self._put_off, records))
                session.may_wait = True
                ahead.append((session, records))
                rotation.join(session)
                early.think_ahead(session)
                if len(ahead) == _AHEAD:
                    await log_first()
            while ahead:
                await log_first()

    def _put_off(self, records: _Records, event: str, data: dict[str, Any]) -> None:
        assert self._record
        records.append(partial(self._record, event, data))

    def _session(self, met: Encounter, record: Record | None) -> Session:
        header = header_for(self.header, met)
        session = self.new_session(self._scenario, met.name, record, (), header)
        session.record("meeting", met._asdict())
        return session

    async def _done(self, session: Session) -> None:
        assert session.name and session.outcome
        if self._on_move:
            for move in session.moves:
                await notify(self._on_move, move._replace(dialogue=session.name))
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
