"""A link to a child process: lines on its standard input and output."""

import os
import re
import signal
import sys
from collections.abc import AsyncGenerator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from anyio.abc import AsyncResource, Process
from anyio.streams.buffered import BufferedByteReceiveStream

_GRACE = 1.0
"""Seconds for a child to exit once its input or its output has closed."""
_TAIL = 4000
"""Bytes of its standard error that are kept."""
_ERROR = re.compile(r"[\w.]*(Error|Exception)\b")
_CLOSED = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class LinkBroken(Exception):
    """The child has gone, or does not keep to one line for each question."""


class ProcessLink(AsyncResource):
    """What is sent goes out in one write when a reply is awaited, so only `receive` can stall."""

    def __init__(self, process: Process, longest: int) -> None:
        assert process.stdin and process.stdout
        self._process, self._longest = process, longest
        self._input, self._output = process.stdin, BufferedByteReceiveStream(process.stdout)
        self._unsent: list[bytes] = []
        self._errors = b""
        self._drained = anyio.Event()

    def send(self, item: bytes) -> None:
        self._unsent.append(item)

    async def receive(self) -> bytes:
        await self._flush()
        try:
            line = await self._output.receive_until(b"\n", self._longest)
        except anyio.DelimiterNotFound:
            raise LinkBroken(f"wrote a line of more than {self._longest:,} bytes") from None
        except anyio.IncompleteRead:
            raise LinkBroken(await self._last_words()) from None
        if self._output.buffer:
            raise LinkBroken("wrote more than the one line that it was asked for")
        return line

    async def send_eof(self) -> None:
        with anyio.move_on_after(_GRACE), suppress(*_CLOSED):
            await self._flush()
            await self._input.aclose()

    async def aclose(self) -> None:
        """Kill the child, and any process that it has started."""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        with anyio.move_on_after(_GRACE, shield=True), suppress(*_CLOSED):
            await self._process.wait()
            await self._process.aclose()

    async def drain_errors(self) -> None:
        """Keep the end of its standard error, which would stall the child if nobody read it."""
        assert self._process.stderr
        async for chunk in self._process.stderr:
            self._errors = (self._errors + chunk)[-_TAIL:]
        self._drained.set()

    async def _flush(self) -> None:
        lines, self._unsent = b"".join(self._unsent), []
        # If the child has gone, the end of its output shows that.
        with suppress(*_CLOSED):
            await self._input.send(lines)

    async def _last_words(self) -> str:
        with anyio.move_on_after(_GRACE):
            await self._process.wait()
            await self._drained.wait()
        status = self._process.returncode
        how = "closed its output" if status is None else f"exited with status {status}"
        lines = self._errors.decode(errors="replace").strip().splitlines()
        # Some runtimes, such as Node, follow their error with its stack and their own version.
        said = ([line for line in lines if _ERROR.match(line)] or lines or [""])[-1][-1000:]
        return f"{how}: {said}" if said else how


@asynccontextmanager
async def process_link(
    command: Sequence[str], folder: Path, longest: int
) -> AsyncGenerator[ProcessLink]:
    """Start a child in a folder. However the block ends, the child has ended too."""
    process = None
    # Cancelled halfway, starting would leave a process that nobody holds.
    with anyio.CancelScope(shield=True):
        process = await anyio.open_process(command, cwd=folder, start_new_session=True)
    assert process
    async with ProcessLink(process, longest) as link, anyio.create_task_group() as tasks:
        tasks.start_soon(link.drain_errors)
        yield link
        await link.send_eof()
        with anyio.move_on_after(_GRACE):
            await process.wait()
        tasks.cancel_scope.cancel()
