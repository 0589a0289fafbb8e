"""Carrying the referee's questions and notices over links, and bringing back the replies."""

from collections.abc import Mapping
from typing import cast

import anyio
from anyio.abc import ObjectStream
from anyio.lowlevel import checkpoint

from ...agents.messages import Floor, Heard, Message, Pass, Question, Reply
from ...protocols import AgentFailed, IllegalMove, LimitReached
from .referee import Referee
from .rotation import Forethought
from .session import Session
from .watching import OnMove, notify


class Carrier:
    """It does all the waiting in a run, and knows none of the rules."""

    def __init__(
        self, referee: Referee, links: Mapping[str, ObjectStream[Message]], on_move: OnMove | None
    ) -> None:
        """`links` leads to each agent that has a role in one of the referee's dialogues."""
        self._referee, self._links, self._on_move = referee, links, on_move
        self._echoes: dict[str, Heard] = {}

    async def run(self) -> None:
        referee = self._referee
        referee.begin()
        async with anyio.create_task_group() as tasks:
            if referee.rounds:
                await referee.rounds.conduct(self._hold, referee.thinks_ahead, tasks)
            elif only := referee.sessions.get(None):
                await self._hold(only)
            else:
                await self._rotate(Forethought(referee.rotation, self._canvass, tasks))
        for name, echo in self._echoes.items():
            await self._links[name].send(echo)

    async def _hold(self, session: Session) -> None:
        """See a dialogue through from start to end."""
        while not session.outcome:
            await self._advance(session)

    async def _rotate(self, early: Forethought[Reply | None]) -> None:
        referee, last = self._referee, None
        while session := referee.due():
            if last and referee.thinks_ahead():
                early.think_ahead(last)
            if session.opening:
                await early.wait_for_agents(session)
            while session.has_turn:
                await self._advance(session, early if session in early.ahead else None)
            last = session

    async def _advance(
        self, session: Session, early: Forethought[Reply | None] | None = None
    ) -> None:
        """Bring the reply to one question, which `early` may have, and deliver what follows."""
        try:
            reply = early and await early.thought(session)
            if not reply and (question := session.question()):
                reply = await self._ask(session, question)
            move = session.answer(reply) if reply else session.proceed()
        except (IllegalMove, AgentFailed, LimitReached) as fault:
            session.stop(fault)
            return
        if move and not reply:
            await checkpoint()  # Nothing else would let a scripted run be cancelled.
        if move and self._on_move:
            await notify(self._on_move, move)
        if session.notices:
            await self._deliver(session)

    async def _canvass(self, session: Session) -> Reply | None:
        """Offer the floor until someone speaks. This logs nothing, so it can be done ahead."""
        while isinstance(floor := session.question(), Floor):
            if not isinstance(reply := await self._ask(session, floor), Pass):
                return reply
            session.answer(reply)
        return None

    async def _ask(self, session: Session, question: Question) -> Reply:
        if session.notices:
            await self._deliver(session)
        link = self._links[session.speaker]
        if echo := self._echoes.pop(session.speaker, None):
            await link.send(echo)
        await link.send(question)
        return cast(Reply, await link.receive())

    async def _deliver(self, session: Session) -> None:
        notices, session.notices = session.notices, []
        for name, notice in notices:
            if echo := self._echoes.pop(name, None):
                await self._links[name].send(echo)
            if isinstance(notice, Heard) and notice.move.speaker == name:
                # A speaker gets its own move back with its next notice, which saves a wake-up.
                self._echoes[name] = notice
            else:
                await self._links[name].send(notice)
