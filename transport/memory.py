"""A link within one process. Messages cross it as they are, on anyio's memory object streams."""

from typing import Any, TypeVar

import anyio
from anyio.abc import ObjectStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream

_T = TypeVar("_T")


def memory_link(capacity: int = 16) -> tuple[ObjectStream[Any], ObjectStream[Any]]:
    """The two ends of a link. Each way holds `capacity` messages, and then the sender waits."""
    there, back = (anyio.create_memory_object_stream[Any](capacity) for _ in range(2))
    return _End(there[0], back[1]), _End(back[0], there[1])


class _End(ObjectStream[_T]):
    """Unlike anyio's stapled stream, it yields to the event loop only when it has to wait."""

    def __init__(self, out: MemoryObjectSendStream[_T], into: MemoryObjectReceiveStream[_T]):
        self._out, self._into = out, into

    async def send(self, item: _T) -> None:
        try:
            self._out.send_nowait(item)
        except anyio.WouldBlock:
            await self._out.send(item)

    async def receive(self) -> _T:
        try:
            return self._into.receive_nowait()
        except anyio.WouldBlock:
            pass
        return await self._into.receive()

    async def send_eof(self) -> None:
        self._out.close()

    async def aclose(self) -> None:
        self._out.close()
        self._into.close()
