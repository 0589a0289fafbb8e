"""Links within one process. Messages cross them as they are, on anyio's memory object streams."""

from collections.abc import Awaitable, Callable, Sequence
from math import inf
from typing import Generic, Self, TypeVar

import anyio
from anyio.abc import TaskGroup
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream

_Out = TypeVar("_Out")
_Back = TypeVar("_Back")


class MemoryLinks(Generic[_Out, _Back]):
    """Links from one task to many others, whose replies all come back on one stream.

    Leaving the block closes them, and each task ends once it has read all that it was sent.
    """

    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks = tasks
        self._inboxes: dict[str, MemoryObjectSendStream[Sequence[_Out]]] = {}
        self._reply, self._replies = anyio.create_memory_object_stream[tuple[str, _Back]](inf)

    def open(self, name: str, answer: Callable[[_Out], Awaitable[_Back | None]]) -> None:
        """Start a task that gives each of its messages to `answer`, and sends back any reply."""
        self._inboxes[name], inbox = anyio.create_memory_object_stream[Sequence[_Out]](inf)
        self._tasks.start_soon(self._serve, name, inbox, answer, name=name)

    def send(self, name: str, messages: Sequence[_Out]) -> None:
        """Messages go together, so that the task wakes only once for them."""
        self._inboxes[name].send_nowait(messages)

    async def receive(self) -> tuple[str, _Back]:
        """The next reply, after the name of its link."""
        return await self._replies.receive()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for stream in (*self._inboxes.values(), self._reply, self._replies):
            stream.close()

    async def _serve(
        self,
        name: str,
        inbox: MemoryObjectReceiveStream[Sequence[_Out]],
        answer: Callable[[_Out], Awaitable[_Back | None]],
    ) -> None:
        with inbox:
            async for messages in inbox:
                for message in messages:
                    if (reply := await answer(message)) is not None:
                        self._reply.send_nowait((name, reply))
