"""The referee: it gives out the floor, steps each dialogue, logs, and delivers."""

from collections import deque
from collections.abc import Mapping

from anyio.abc import ObjectStream
from anyio.lowlevel import checkpoint

from ...agents.messages import Ended, Failed, Floor, Heard, Message, Opened, Refused, Say
from ...protocols import AgentFailed, IllegalMove, LimitReached, Move, Outcome
from ...protocols.limits import Budget
from ..logs.encoding import header_data, outcome_data, society_header
from ..logs.lines import LogWriter
from ..logs.society import summary
from ..logs.transcript import Transcript, society_transcript
from ..scenario import Scenario
from .agenda import Agenda
from .session import Session


class _AgentAtLimit(LimitReached):
    """A limit that an agent has reported, in its own words."""

    def __str__(self) -> str:
        return self.advice


class Referee:
    """Conducts one run. Only one agent has the floor at a time, so no scheduler affects order."""

    def __init__(self, scenario: Scenario, log: LogWriter | None) -> None:
        self._scenario = scenario
        self._log = log
        self.sessions: dict[str | None, Session] = {
            name: Session(part, name, log, scenario.repeaters(name))
            for name, part in scenario.parts.items() or [(None, scenario)]
        }
        self._agenda = Agenda(self.sessions, scenario.dialogues)
        self._links: Mapping[str, ObjectStream[Message]] = {}
        self._moves: list[Move] = []
        self._budget = Budget(scenario.limits, "moves")
        self._echoes: dict[str, Heard] = {}

    async def run(self, links: Mapping[str, ObjectStream[Message]]) -> Transcript:
        """`links` leads to each agent that has a role in one of the `sessions`."""
        self._links = links
        log, only = self._log, self.sessions.get(None)
        named = {name: session for name, session in self.sessions.items() if name is not None}
        headers = {name: session.header for name, session in named.items()}
        header = only.header if only else society_header(self._scenario, headers)
        if log:
            log.write("header", header_data(header))
        await self._conduct()
        for name, echo in self._echoes.items():
            await links[name].send(echo)
        if only:
            return only.transcript()
        parts = {name: session.transcript() for name, session in named.items()}
        outcome = summary({name: part.outcome for name, part in parts.items()})
        if log:
            log.write("outcome", outcome_data(outcome))
        return society_transcript(header, tuple(self._moves), outcome, parts)

    async def _conduct(self) -> None:
        """The open dialogues make one move each in rotation, until all have ended."""
        going = deque[Session]()
        while (due := self._agenda.next_due(idle=not going)) or going:
            session = due or going[0]
            try:
                if due:
                    going.append(due)
                    if not self._agenda.is_wanted(due):
                        outcome = due.conclude()
                    else:
                        for name in due.seated:
                            await self._tell(name, Opened(due.name))
                        continue
                elif await self._advance(session):
                    going.rotate(-1)
                    continue
                else:
                    outcome = await self._adjourn(session)
            except LimitReached as limit:
                outcome = session.cut_off(limit)
            except (IllegalMove, AgentFailed) as error:
                session.record_fault(error)
                raise
            going.remove(session)
            session.end(outcome)
            self._agenda.done(session)

    async def _advance(self, session: Session) -> bool:
        """Have one move made in a dialogue. False if it has none left."""
        if session.script:
            if move := next(session.script, None):
                session.speaker = move.speaker
                await checkpoint()  # Nothing else here would let the run be cancelled.
                await self._deliver(session, self._step(session, move))
            return move is not None
        dialogue, number = session.dialogue, len(session.moves) + 1
        if dialogue.state.finished:
            return False
        for speaker, turn, silence in session.scenario.family.offers(dialogue, session.rng):
            session.speaker = speaker
            if await self._offer(session, Floor(session.name, number, turn, silence)):
                return True
        if dialogue.state.ends_in_silence:
            return False
        raise AgentFailed(session.speaker, number, "it made no move where one was needed")

    async def _offer(self, session: Session, floor: Floor) -> bool:
        """Give the floor to the session's speaker. False if it passes."""
        speaker = session.speaker
        move = await self._ask(session, floor)
        while move is not None:
            if move.speaker != speaker:
                reason = f"it has the floor, but spoke as {move.speaker}"
                raise IllegalMove("turns.3.speaker", reason)
            if move.dialogue not in (None, session.name):
                self._agenda.demand(move, session)
                return True
            try:
                made = self._step(session, move, floor.turn)
            except IllegalMove as refusal:
                if session.has_heard_all(speaker):
                    raise
                try:
                    move = await self._ask(session, Refused(session.name, refusal.rule))
                except IllegalMove:
                    raise refusal from None
            else:
                await self._deliver(session, made)
                return True
        return False

    async def _adjourn(self, session: Session) -> Outcome:
        for name in () if session.script else session.seated:
            session.speaker = name
            while move := await self._ask(session, Ended(session.name)):
                self._agenda.demand(move, session)
        return session.conclude()

    async def _ask(self, session: Session, question: Floor | Refused | Ended) -> Move | None:
        name = session.speaker
        await self._tell(name, question)
        reply = await self._links[name].receive()
        if isinstance(reply, Say):
            return reply.move
        if not isinstance(reply, Failed):
            return None
        if reply.limit:
            raise _AgentAtLimit(reply.limit, 0, reply.reason)
        if reply.rule:
            raise IllegalMove(reply.rule, reply.reason)
        raise AgentFailed(name, len(session.moves) + 1, reply.reason)

    def _step(self, session: Session, move: Move, turn: int | None = None) -> Move:
        # A refused move counts too, so that no agent can try for ever.
        self._budget.spend()
        move = session.step(move if turn in (None, move.turn) else move._replace(turn=turn))
        self._moves.append(move)
        return move

    async def _deliver(self, session: Session, move: Move) -> None:
        whole = Heard(move)
        for name, heard in session.deliveries(move):
            if name == move.speaker and not session.script:
                # A speaker gets its own move back with its next notice, which saves a wake-up.
                self._echoes[name] = whole
            else:
                await self._tell(name, whole if heard is move else Heard(heard))

    async def _tell(self, name: str, notice: Message) -> None:
        link = self._links[name]
        if echo := self._echoes.pop(name, None):
            await link.send(echo)
        await link.send(notice)
