"""The referee: it opens a run's dialogues, and has them move in rotation."""

from collections.abc import Callable

from ...agents.player import Player
from ...agents.playthrough import Start
from ...agents.seat import Role
from ...agents.waiting import Waiter
from ...protocols import Move, Outcome
from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ..logs.encoding import header_data, outcome_data, society_header
from ..logs.society import summary
from ..logs.transcript import Transcript, society_transcript
from ..scenario import Scenario
from .agenda import Agenda
from .rotation import Rotation
from .rounds import Rounds
from .session import Session
from .watching import Record


class Referee(Forkable, shared="header _record", shallow="moves"):
    """One run, as plain state that waits for nobody. A `Carrier` or a `Playthrough` drives it.

    Moves are taken in a fixed rotation, so no scheduler affects their order.
    """

    current: Session
    """The dialogue that is due, or last was."""

    def __init__(
        self,
        scenario: Scenario,
        record: Record | None = None,
        rounds: Rounds | None = None,
        new_session: Callable[..., Session] = Session,
    ) -> None:
        """A population's dialogues come from `rounds`, and it has no `sessions` in advance."""
        self._record, self.rounds = record, rounds
        self.sessions: dict[str | None, Session] = {
            name: new_session(part, name, record, scenario.repeaters(name))
            for name, part in scenario.parts.items() or [(None, scenario)] * (not rounds)
        }
        headers = {name: each.header for name, each in self.sessions.items() if name is not None}
        whole = society_header(scenario, headers) if headers else None
        self.header = whole or (rounds or self.sessions[None]).header
        self._agenda = Agenda(self.sessions, scenario.dialogues)
        budget = Budget(scenario.limits, "moves")
        for name in headers:
            self.sessions[name].budget, self.sessions[name].request = budget, self._agenda.demand
        if rounds:
            rounds.new_session = new_session
        self.rotation = Rotation()
        self.moves: list[Move] = []
        self._due: Session | None = None
        self._had = 0
        """How many moves the dialogue that is due had had before its turn."""

    def thinks_ahead(self) -> bool:
        """Whether a dialogue may offer the floor before it is due."""
        return True

    def roles(self) -> dict[str, dict[str | None, Role]]:
        """For each agent that has a seat, its role in each of its dialogues."""
        roles: dict[str, dict[str | None, Role]] = {}
        for session in self.sessions.values():
            for role in session.roles():
                roles.setdefault(role.name, {})[session.name] = role
        return roles

    def begin(self) -> None:
        if self._record:
            self._record("header", header_data(self.header))

    def start(self) -> Start:
        """Begin as a playthrough."""
        for session in self.sessions.values():
            session.may_fork = True
        self.begin()
        waiter = Waiter()
        return Start(self, {name: Player(own, waiter) for name, own in self.roles().items()})

    def due(self) -> Session | None:
        """The dialogue whose turn it is, which may have yet to open. None once all have ended."""
        rotation, agenda = self.rotation, self._agenda
        if last := self._due:
            if last.has_turn:
                return last
            self.moves += [move._replace(dialogue=last.name) for move in last.moves[self._had :]]
            if rotation.going and rotation.going[0] is last:
                rotation.leave(last)
            (agenda.done if last.outcome else rotation.join)(last)
        while (new := agenda.next_due(idle=not rotation.going)) and not agenda.is_wanted(new):
            new.end(new.conclude())
            agenda.done(new)
        self._due = due = new or next(iter(rotation.going), None)
        if due:
            self.current, self._had, due.has_turn = due, len(due.moves), True
        return due

    def reseed(self, seed: int) -> None:
        for place, session in enumerate(self.sessions.values()):
            session.reseed(seed + place)

    def standing(self) -> Outcome:
        """The outcome, were every dialogue to end now."""
        if only := self.sessions.get(None):
            return only.standing()
        return summary({name: each.standing() for name, each in self.sessions.items() if name})

    def transcript(self) -> Transcript:
        """End the log, and return the whole run."""
        if whole := self.rounds or self.sessions.get(None):
            return whole.transcript()
        parts = {name: session.transcript() for name, session in self.sessions.items() if name}
        outcome = self.standing()
        if self._record:
            self._record("outcome", outcome_data(outcome))
        return society_transcript(self.header, tuple(self.moves), outcome, parts)


def start_of(scenario: Scenario) -> Start:
    """In a playthrough, even a script's speakers have seats, and nothing is recorded."""
    referee = Referee(scenario)
    for session in referee.sessions.values():
        session.words = {}
        session.seated = dict.fromkeys(session.header.participants, False) | {**session.seated}
    start = referee.start()
    if only := referee.sessions.get(None):
        only.proceed()
        return start._replace(run=only)  # It needs no referee, and forks faster without one.
    return start
