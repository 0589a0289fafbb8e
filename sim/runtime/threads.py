"""Running async code from plain code, so that the caller's thread is always free to hear Ctrl-C."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from threading import Event, Thread
from typing import TypeVar

import anyio

from ...agents.thinking import GLANCE, until

_T = TypeVar("_T")
_GRACE = 1.0
"""Seconds to wait for work that has been told to stop."""


def in_thread(work: Callable[[], Awaitable[_T]], backend: str = "asyncio") -> _T:
    """The result of some work, which gets an event loop in a thread of its own."""
    stop, done, callers = Event(), Future[_T](), copy_context()

    async def main() -> None:
        # The caller's context variables hold here too, except those that the new loop has set.
        for variable in {*callers} - {*copy_context()}:
            variable.set(callers[variable])
        await until(stop, work(), done)

    def run() -> None:
        try:
            anyio.run(main, backend=backend)
        except BaseException as error:
            done.set_exception(error)

    worker = Thread(target=run, name="argusim", daemon=True)
    cancelled = _cancellations()
    worker.start()
    try:
        while not wait([done], GLANCE).done:
            if _cancellations() > cancelled:
                raise KeyboardInterrupt
        return done.result()
    finally:
        stop.set()
        worker.join(_GRACE)


def _cancellations() -> int:
    """`asyncio.run` meets Ctrl-C by cancelling its task. Nothing else can while we block it."""
    with suppress(RuntimeError):
        if task := asyncio.current_task():
            return task.cancelling()
    return 0
