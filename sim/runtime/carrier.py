"""Carrying the referee's questions and notices over links, and bringing back the replies."""

from collections import defaultdict
from collections.abc import Mapping

import anyio
from anyio.abc import ObjectStream
from anyio.lowlevel import checkpoint

from ...agents.messages import Floor, Message, Pass, Question, Reply
from ...protocols import AgentFailed, IllegalMove, LimitReached
from .referee import Referee
from .rotation import Forethought
from .session import Session
from .watching import OnMove, notify

_BATCH = 16


class Carrier:
    """It does all the waiting in a run, and knows none of the rules."""

    def __init__(
        self, referee: Referee, links: Mapping[str, ObjectStream[Message]], on_move: OnMove | None
    ) -> None:
        """`links` leads to each agent that has a role in one of the referee's dialogues."""
        self._referee, self._links, self._on_move = referee, links, on_move
        self._held = defaultdict[str, list[Message]](list)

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
        for name in list(self._held):
            await self._send_held(name)

    async def _hold(self, session: Session) -> None:
        """See a dialogue through from start to end."""
        while not session.outcome:
            await self._advance(session)
        await self._gather(session)

    async def _rotate(self, early: Forethought[Reply | None]) -> None:
        referee, last = self._referee, None
        while session := referee.due():
            if last and referee.thinks_ahead():
                early.think_ahead(last)
            if session.opening:
                await early.wait_for_agents(session)
            while session.has_turn:
                await self._advance(session, early if session in early.ahead else None)
            await self._gather(last := session)

    async def _advance(
        self, session: Session, early: Forethought[Reply | None] | None = None
    ) -> None:
        """Bring the reply to one question, which `early` may have, and pass it on."""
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

    async def _canvass(self, session: Session) -> Reply | None:
        """Offer the floor until someone speaks. This logs nothing, so it can be done ahead."""
        while isinstance(floor := session.question(), Floor):
            if not isinstance(reply := await self._ask(session, floor), Pass):
                return reply
            session.answer(reply)
        return None

    async def _ask(self, session: Session, question: Question) -> Reply:
        if session.notices:
            await self._gather(session)
        link = self._links[session.speaker]
        for message in (*self._held.pop(session.speaker, ()), question):
            await link.send(message)
        return await link.receive()  # pyright: ignore[reportReturnType]

    async def _gather(self, session: Session) -> None:
        """Notices go with an agent's next question, or in a batch, to spare it a wake-up each."""
        notices, session.notices = session.notices, []
        for name, notice in notices:
            (held := self._held[name]).append(notice)
            if len(held) == _BATCH:
                await self._send_held(name)

    async def _send_held(self, name: str) -> None:
        for notice in self._held.pop(name):
            await self._links[name].send(notice)
