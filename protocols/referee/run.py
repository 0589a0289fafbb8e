"""A whole run: the referees of its dialogues, and the one order of their records."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from ..forking import Forkable
from ..moves import Move
from ..outcomes import Outcome
from .events import Ask, Conclusion, Made, Record, Request, Tell
from .messages import PASS, Heard, Polled, Reply, Stance
from .referee import Referee
from .rota import Name, Rota
from .schedule import Schedule
from .sources import Agents, Kept, Script, Source

_AGENTS, _SCRIPT = Agents(), Script()


class Run(Forkable, shallow="_events _unscripted", nested="_held _mail"):
    """The dialogues of a schedule, as a state machine that does no input or output.

    A driver takes each `next_event`. It keeps the records, and puts each question to its agent
    after that agent's `mail`. Replies may come back in any order, and the records do not show it.
    """

    current: Referee
    """The referee of the dialogue whose turn it is, or last was."""

    def __init__(self, schedule: Schedule, kept: Mapping[Name, Kept] | None = None) -> None:
        """`kept` has the replies that dialogues begin with, in a resumed run."""
        self._schedule, self._kept = schedule, dict(kept or {})
        self._referees: dict[Name, Referee] = {}
        self._rota = Rota()
        self._events = deque[Ask | Record | Exception]()
        self._held: dict[Name, list[Record | Exception]] = {}
        """The records of the turns that were taken ahead of their place."""
        self._mail: dict[str, list[Move]] = {}
        self._unscripted = set[Name]()
        self._admit()

    def next_event(self) -> Ask | Record | None:
        """The next question or record, or None if the run awaits a reply or is over.

        A fault is raised once its record is out.
        """
        if not self._events:
            for name in self._rota.start(self._schedule.at_once):
                self._conduct(self._referees[name])
                if self._events:
                    break
            else:
                return None
        if isinstance(event := self._events.popleft(), Exception):
            raise event
        return event

    def receive(self, ask: Ask, reply: Reply) -> None:
        """Take the reply to one of its questions."""
        if isinstance(reply, Stance) or isinstance(ask.question, Polled):
            self._schedule.receive(ask, reply)
        if isinstance(ask.question, Polled):
            self._admit()
        else:
            referee = self._referees[ask.question.dialogue]
            self._conduct(referee, partial(self._source(referee).receive, referee, ask, reply))

    def mail(self, agent: str) -> list[Heard]:
        """The moves that have reached an agent since this was last called."""
        return list(map(Heard, self._mail.pop(agent, ())))

    def impose(self, move: Move | None) -> None:
        """In place of the reply, make a move in the current dialogue, or pass. Its script ends."""
        referee = self.current
        self._unscripted.add(referee.meeting.name)

        def step() -> None:
            if move:
                referee.impose(move)
            elif referee.question():
                referee.receive(PASS)

        self._conduct(referee, step)

    def reseed(self, seed: int) -> None:
        """Have the open dialogues draw anew. The round of offers that has begun keeps its order."""
        for place, referee in enumerate(self._referees.values()):
            referee.offers.seed = seed + place

    def outcome(self) -> Outcome:
        """The outcome of the whole, were every dialogue to end now."""
        going = {name: one.dialogue.outcome() for name, one in self._referees.items()}
        return self._schedule.outcome(going)

    def _source(self, referee: Referee) -> Source:
        meeting = referee.meeting
        if (kept := self._kept.get(meeting.name)) and kept.entries:
            return kept
        return _AGENTS if meeting.script is None or meeting.name in self._unscripted else _SCRIPT

    def _conduct(self, referee: Referee, step: Callable[[], None] | None = None) -> None:
        """Take a dialogue on, until it needs a reply or its turn is over."""
        name, ask, is_over = referee.meeting.name, None, False
        held = self._held.setdefault(name, [])
        try:
            try:
                if step:
                    step()
                while not (ask or (is_over := self._collect(referee, held))):
                    ask = self._source(referee).prompt(referee)
            except Exception as error:
                referee.stop(error)
            is_over = self._collect(referee, held) or is_over
        except Exception as fault:
            self._collect(referee, held)
            held.append(fault)  # It is raised in its place in the log.
        if is_over:
            self._rota.finish(name)
        self._release()
        if ask:
            self._events.append(ask)

    def _collect(self, referee: Referee, held: list[Record | Exception]) -> bool:
        """Take a referee's events, and return whether they end its turn."""
        has_acted = False
        for event in referee.events():
            if isinstance(event, Tell):
                for agent, move in event.deliveries:
                    self._mail.setdefault(agent, []).append(move)
            else:
                held.append(event)
                has_acted = has_acted or isinstance(event, Made | Request)
        return referee.outcome is not None or (has_acted and self._schedule.in_rotation)

    def _release(self) -> None:
        """Give out the first turn's records, and go on to the next for as long as one is over."""
        order = self._rota.order
        while order:
            self.current = referee = self._referees[name := order[0]]
            for record in self._held.pop(name, ()):
                self._events.append(record)
                if isinstance(record, Request | Conclusion):
                    self._schedule.note(record)
            if not self._rota.is_finished(name):
                return
            order.popleft()
            if referee.outcome:
                del self._referees[name]
            else:
                self._rota.add(name, referee.meeting.guests)
            self._admit()

    def _admit(self) -> None:
        """Take on whatever the schedule has ready."""
        for due in self._schedule.due(idle=not self._referees):
            if isinstance(due, Referee):
                self._referees[due.meeting.name] = due
                self._rota.add(due.meeting.name, due.meeting.guests)
            else:
                self._events.append(due)
