"""When each dialogue of a run starts."""

from collections import deque
from collections.abc import Mapping
from graphlib import TopologicalSorter

from ...agents.conduct import refuse_request
from ...protocols import IllegalMove, Move
from ..scenario.society import Meeting
from .session import Session


class Agenda:
    def __init__(
        self, sessions: Mapping[str | None, Session], meetings: Mapping[str, Meeting]
    ) -> None:
        self._sessions = sessions
        self._order = TopologicalSorter[str | None](dict.fromkeys(sessions, ()))
        self._callers: dict[str | None, set[str | None]] = {}
        """For each dialogue that is held on demand, the dialogues that it was opened from."""
        for name, meeting in meetings.items():
            self._order.add(name, *meeting.after)
            if meeting.on_demand:
                self._callers[name] = set()
        self._order.prepare()
        self._due = deque[Session]()
        self._dormant: dict[str | None, Session] = {}
        self._release()

    def next_due(self, idle: bool) -> Session | None:
        """A dialogue to start. When all else is over, those that nobody opened come to be ended."""
        if self._due:
            return self._due.popleft()
        return self._dormant.pop(next(iter(self._dormant))) if idle and self._dormant else None

    def is_wanted(self, session: Session) -> bool:
        return bool(self._callers.get(session.name, True))

    def demand(self, move: Move, origin: Session) -> None:
        """Take an agent's request, made in one dialogue, to open another."""
        name = move.dialogue
        if (
            name not in self._callers
            or move.act != self._sessions[name].dialogue.state.opens_on_demand
        ):
            refuse_request(move, origin)
        session = self._sessions[name]
        if (opener := session.header.participants[0]) != origin.speaker:
            raise IllegalMove("society.not-opener", f"only {opener} may open {name}")
        if origin.name in self._callers[name]:
            raise IllegalMove("society.repeated", f"{name} was already opened from here")
        if session.outcome and not self._callers[name]:
            raise IllegalMove("society.too-late", f"{name} has ended unopened")
        self._callers[name].add(origin.name)
        if self._dormant.pop(name, None):
            self._due.append(session)

    def wake(self, name: str | None) -> None:
        """Open a dialogue that waits for a request, in a run that is known to have held it."""
        if session := self._dormant.pop(name, None):
            self._callers[name].add(None)
            self._due.append(session)

    def done(self, session: Session) -> None:
        self._order.done(session.name)
        self._release()

    def _release(self) -> None:
        for name in self._order.get_ready():
            if self.is_wanted(session := self._sessions[name]):
                self._due.append(session)
            else:
                self._dormant[name] = session
