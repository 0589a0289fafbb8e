"""The order in which open dialogues move, and which of them can think ahead of their turn."""

from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

import anyio
from anyio.abc import TaskGroup

from .session import Session

_T = TypeVar("_T")
_AT_ONCE = 100
"""The most dialogues that think at a time, since each may take a thread."""


class Rotation:
    """The open dialogues, which move one by one."""

    def __init__(self) -> None:
        self.going = deque[Session]()
        self.queues: dict[str, deque[Session]] = {}
        """For each agent, its open dialogues in their order."""

    def join(self, session: Session) -> None:
        """Put a dialogue last."""
        self.going.append(session)
        for name in session.seated:
            self.queues.setdefault(name, deque()).append(session)

    def leave(self, session: Session) -> None:
        """Take out a dialogue that is first for each of its agents."""
        self.going.remove(session)
        for name in session.seated:
            self.queues[name].popleft()


class Forethought(Generic[_T]):
    """A dialogue thinks ahead when none before it in the rotation has any of its agents.

    So each agent hears and is asked the same, in the same order, however long any other takes.
    """

    def __init__(
        self, rotation: Rotation, think: Callable[[Session], Awaitable[_T]], tasks: TaskGroup
    ) -> None:
        self.ahead: dict[Session, tuple[anyio.Event, Future[_T]]] = {}
        self._queues, self._think, self._tasks = rotation.queues, think, tasks
        self._limiter = anyio.Semaphore(_AT_ONCE)

    def think_ahead(self, changed: Session) -> None:
        """Start each dialogue that is free to, now that this one has joined, moved or left."""
        queues = self._queues
        for first in dict.fromkeys(queues[name][0] for name in changed.seated if queues[name]):
            idle = first.may_wait and first not in self.ahead
            if idle and all(queues[name][0] is first for name in first.seated):
                self.ahead[first] = done, result = anyio.Event(), Future[_T]()
                self._tasks.start_soon(self._run, first, done, result)

    async def thought(self, session: Session) -> _T:
        """What a dialogue that thought ahead has found. Its error, if any, is raised only now."""
        done, result = self.ahead.pop(session)
        await done.wait()
        return result.result()

    async def wait_for_agents(self, session: Session) -> None:
        """Wait until none of a new dialogue's agents is thinking in another."""
        for name in session.seated if self.ahead else ():
            if (queue := self._queues.get(name)) and queue[0] in self.ahead:
                await self.ahead[queue[0]][0].wait()

    async def _run(self, session: Session, done: anyio.Event, result: Future[_T]) -> None:
        try:
            async with self._limiter:
                result.set_result(await self._think(session))
        except Exception as error:
            result.set_exception(error)
        done.set()
