"""The referee: it gives out the floor, steps each dialogue, logs, and delivers."""

from collections.abc import Iterable, Mapping

import anyio
from anyio.abc import ObjectStream, TaskGroup
from anyio.lowlevel import checkpoint

from ...agents.messages import (
    Ended,
    Failed,
    Floor,
    Heard,
    Message,
    Opened,
    Question,
    Refused,
    Say,
)
from ...protocols import AgentFailed, IllegalMove, LimitReached, Move, Outcome
from ...protocols.dialogue import check_speaker
from ...protocols.limits import Budget
from ..logs.encoding import header_data, outcome_data, society_header
from ..logs.society import summary
from ..logs.transcript import Transcript, society_transcript
from ..scenario import Scenario
from .agenda import Agenda
from .rotation import Rotation
from .rounds import Rounds
from .session import Session
from .watching import OnMove, Record, notify


class _AgentAtLimit(LimitReached):
    """A limit that an agent has reported, in its own words."""

    def __str__(self) -> str:
        return self.advice


class Referee:
    """Conducts one run. Moves are taken in a fixed rotation, so no scheduler affects order."""

    def __init__(
        self,
        scenario: Scenario,
        record: Record | None = None,
        on_move: OnMove | None = None,
        rounds: Rounds | None = None,
    ) -> None:
        """A population's dialogues come from `rounds`, and it has no `sessions` in advance."""
        self._record, self._on_move, self._rounds = record, on_move, rounds
        self.sessions: dict[str | None, Session] = {
            name: Session(part, name, record, scenario.repeaters(name))
            for name, part in scenario.parts.items() or [(None, scenario)] * (not rounds)
        }
        headers = {name: each.header for name, each in self.sessions.items() if name is not None}
        whole = society_header(scenario, headers) if headers else None
        self.header = whole or (rounds or self.sessions[None]).header
        self._agenda = Agenda(self.sessions, scenario.dialogues)
        self._links: Mapping[str, ObjectStream[Message]] = {}
        self._moves: list[Move] = []
        budget = Budget(scenario.limits, "moves")
        for session in self.sessions.values():
            session.budget = budget
        self._echoes: dict[str, Heard] = {}
        self._thinks_ahead = bool(headers or rounds)

    async def run(self, links: Mapping[str, ObjectStream[Message]]) -> Transcript:
        """`links` leads to each agent that has a role in one of the `sessions`."""
        self._links = links
        if self._record:
            self._record("header", header_data(self.header))
        async with anyio.create_task_group() as tasks:
            self._rotation = Rotation(self._canvass, tasks)
            await self._conduct(tasks)
        for name, echo in self._echoes.items():
            await links[name].send(echo)
        if self._rounds:
            return self._rounds.transcript()
        if only := self.sessions.get(None):
            return only.transcript()
        parts = {name: session.transcript() for name, session in self.sessions.items() if name}
        outcome = summary({name: part.outcome for name, part in parts.items()})
        if self._record:
            self._record("outcome", outcome_data(outcome))
        return society_transcript(self.header, tuple(self._moves), outcome, parts)

    async def _conduct(self, tasks: TaskGroup) -> None:
        """The open dialogues make one move each in rotation, until all have ended."""
        if self._rounds:
            await self._rounds.conduct(self._hold, lambda: self._thinks_ahead, tasks)
            return
        rotation, agenda = self._rotation, self._agenda
        while (due := agenda.next_due(idle=not rotation.going)) or rotation.going:
            session = due or rotation.going[0]
            if due and not agenda.is_wanted(due):
                self._end(due, due.conclude())
                continue
            if due:
                await rotation.wait_for_agents(due)
                await self._open(due)
                rotation.join(due)
            elif outcome := await self._take_turn(session):
                rotation.leave(session)
                self._end(session, outcome)
            else:
                rotation.leave(session)
                rotation.join(session)
            if self._thinks_ahead:
                rotation.think_ahead(session)

    async def _hold(self, session: Session) -> None:
        """Conduct the whole of one of a population's dialogues."""
        await self._open(session)
        outcome = await self._take_turn(session)
        assert outcome
        session.end(outcome)

    async def _open(self, session: Session) -> None:
        opened, header = Opened(session.name), session.header
        if self._rounds:
            opened = Opened(session.name, header.participants, header.seed)
            self._moves.clear()  # The dialogue's own are enough.
        for name in session.seated:
            await self._tell(name, opened)

    async def _take_turn(self, session: Session) -> Outcome | None:
        """Have one move made in a dialogue, or a lone one's all. Return its outcome if it ends."""
        if session.overcrowded:
            return session.cut_off(session.overcrowded)
        try:
            while await self._advance(session):
                if session.name is not None and not self._rounds:
                    return None
            return await self._adjourn(session)
        except LimitReached as limit:
            return session.cut_off(limit)
        except (IllegalMove, AgentFailed) as error:
            session.record_fault(error)
            raise

    def _end(self, session: Session, outcome: Outcome) -> None:
        session.end(outcome)
        self._agenda.done(session)

    async def _advance(self, session: Session) -> bool:
        """Have one move made in a dialogue. False if it has none left."""
        if session.script:
            if move := next(session.script, None):
                session.speaker = move.speaker
                await checkpoint()  # Nothing else here would let the run be cancelled.
                await self._publish(session, self._step(session, move))
            return move is not None
        rotation = self._rotation
        move = await (rotation.thought if session in rotation.ahead else self._canvass)(session)
        refused: list[Move] = []
        while move is not None:
            check_speaker(move, session.speaker)
            if move.dialogue not in (None, session.name):
                self._agenda.demand(move, session)
                return True
            try:
                made = self._step(session, move, session.turn)
            except IllegalMove as refusal:
                refused.append(move)
                if (move := await self._refuse(session, refusal, refused)) is None:
                    move, refused = await self._canvass(session, anew=False), []
            else:
                await self._publish(session, made)
                return True
        if (state := session.dialogue.state).finished or state.ends_in_silence:
            return False
        raise AgentFailed(session.speaker, 0, "it made no move where one was needed")

    async def _canvass(self, session: Session, anew: bool = True) -> Move | None:
        """Offer the floor until someone speaks. This logs nothing, so it can be done ahead."""
        dialogue, number = session.dialogue, len(session.moves) + 1
        if dialogue.state.finished:
            return None
        if anew:
            session.offers = iter(session.scenario.family.offers(dialogue, session.rng))
        for speaker, turn, silence, lull in session.offers:
            if (silence or lull) and session.in_flight:
                break
            session.speaker, session.turn = speaker, turn
            floor = Floor(session.name, number, turn, silence, lull)
            if (move := await self._ask(session, floor)) is not None:
                return move
        if not session.in_flight:
            return None
        # Delay is counted in moves, so without this a silence would turn it into loss.
        await self._tell_each(session.wait_for_late_moves())
        return await self._canvass(session)

    async def _refuse(
        self, session: Session, refusal: IllegalMove, refused: list[Move]
    ) -> Move | None:
        """Let an agent that has missed moves choose again. Any other has broken the rule."""
        if session.has_heard_all(session.speaker):
            raise refusal
        try:
            move = await self._ask(session, Refused(session.name, refusal.rule))
        except IllegalMove:
            raise refusal from None
        session.record_refusal(refusal.rule)
        # Over a lossy link, any strategy can be mistaken, so one that insists only loses the floor.
        return None if session.network and move in refused else move

    async def _adjourn(self, session: Session) -> Outcome:
        await self._tell_each(session.wait_for_late_moves())
        for name in () if session.script else session.seated:
            session.speaker = name
            while move := await self._ask(session, Ended(session.name)):
                self._agenda.demand(move, session)
        return session.conclude()

    async def _ask(self, session: Session, question: Question) -> Move | None:
        name = session.speaker
        link = self._links[name]
        if echo := self._echoes.pop(name, None):
            await link.send(echo)
        await link.send(question)
        reply = await link.receive()
        if isinstance(reply, Say):
            return reply.move
        if not isinstance(reply, Failed):
            return None
        if reply.limit:
            raise _AgentAtLimit(reply.limit, 0, reply.reason)
        if reply.rule:
            raise IllegalMove(reply.rule, reply.reason)
        raise AgentFailed(name, 0, reply.reason)

    def _step(self, session: Session, move: Move, turn: int | None = None) -> Move:
        # A refused move counts too, so that no agent can try for ever.
        session.budget.spend()
        move = session.step(move if turn in (None, move.turn) else move._replace(turn=turn))
        self._moves.append(move)
        return move

    async def _publish(self, session: Session, move: Move) -> None:
        if self._on_move:
            await notify(self._on_move, move)
        whole = Heard(move)
        for name, heard in session.deliveries(move):
            if name == move.speaker and heard is move and not session.script:
                # A speaker gets its own move back with its next notice, which saves a wake-up.
                self._echoes[name] = whole
            else:
                await self._tell(name, whole if heard is move else Heard(heard))

    async def _tell_each(self, deliveries: Iterable[tuple[str, Move]]) -> None:
        for name, move in deliveries:
            await self._tell(name, Heard(move))

    async def _tell(self, name: str, notice: Message) -> None:
        link = self._links[name]
        if echo := self._echoes.pop(name, None):
            await link.send(echo)
        await link.send(notice)
