"""Where a user's strategy runs, so that `thinking_time` holds whatever the strategy does."""

import os
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from functools import partial
from importlib.util import find_spec
from inspect import isawaitable
from threading import Event, Lock, Thread
from typing import Any, Self, TypeVar, cast

import anyio
import anyio.to_thread
from anyio.from_thread import BlockingPortal

from ..protocols import BadInput, LimitReached
from ..protocols.referee.messages import Failed

_T = TypeVar("_T")
GLANCE = 0.05
"""Seconds between looks at whether to stop. On Windows, Ctrl-C ends no wait that has no timeout."""


def check_backend(backend: str) -> None:
    if backend not in anyio.get_all_backends() or not find_spec(backend):
        raise BadInput(f"no backend `{backend}`: use asyncio, or trio once it is installed")


async def think(call: Callable[[], Any], name: str, seconds: float, backend: str | None) -> Any:
    """What a call in a worker thread returns, or `Failed` if it overruns and is left behind.

    A result that must be awaited runs on the strategies' loop of that `backend`, or else on ours.
    """
    with anyio.move_on_after(seconds) as scope:
        result = await _in_thread(call)
        if isawaitable(result) and backend:
            with _Call(backend) as aside:
                result = await _in_thread(partial(aside.result_of, result))
        elif isawaitable(result):
            result = await result
        if anyio.current_time() <= scope.deadline:
            return result
    return overdue(name, seconds)


def overdue(name: str, seconds: float) -> Failed:
    """The reply of an agent that has thought for too long."""
    limit = LimitReached("thinking_time", seconds, f" while {name} thought")
    return Failed(str(limit), limit=limit.limit)


async def _in_thread(call: Callable[[], _T]) -> _T:
    # Trio takes a bare coroutine from a thread for a mistake, so the result is wrapped. With a
    # limiter of its own, the call never waits behind the application's threads.
    (result,) = await anyio.to_thread.run_sync(
        lambda: (call(),), abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
    )
    return result


async def until(stop: Event, work: Awaitable[_T], done: Future[_T]) -> None:
    """Put the result or the error of some work in `done`, unless another thread sets `stop`."""

    async def watch() -> None:
        while not stop.is_set():
            await anyio.sleep(GLANCE)
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        try:
            done.set_result(await work)
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            done.set_exception(error)
        tasks.cancel_scope.cancel()


def settled(reply: _T | Awaitable[_T], backend: str = "asyncio") -> _T:
    """A reply, for plain code. One that must be awaited runs on the strategies' loop."""
    if not isawaitable(reply):
        return reply
    with _Call(backend) as aside:
        return cast(_T, aside.result_of(reply))


class _Call:
    """One call on the strategies' loop. Leaving the block cancels it."""

    def __init__(self, backend: str) -> None:
        self._backend, self._stop = backend, Event()
        self._call: tuple[StrategyLoop, Future[None]] | None = None

    def result_of(self, pending: Awaitable[_T]) -> _T | None:
        """Block this thread until the result comes. None if the call is cancelled."""
        loop, done = StrategyLoop.of(self._backend), Future[_T]()
        task = loop.portal.start_task_soon(until, self._stop, pending, done)
        self._call = loop, task
        while not wait([task], GLANCE).done:
            if self._stop.is_set():
                return None
        return done.result() if done.done() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        if self._call and not self._call[1].done():
            self._call[0].cancelled.append(self._call[1])


class StrategyLoop:
    """The event loop, in a thread of its own, that a process's async strategies share.

    They can keep a client or a semaphore from one run to the next, and one that never yields
    cannot stop a run's clock.
    """

    _loops: dict[tuple[int, str], "StrategyLoop"] = {}  # noqa: RUF012
    _lock = Lock()

    def __init__(self, backend: str) -> None:
        started = Future[BlockingPortal]()

        async def serve() -> None:
            async with BlockingPortal() as portal:
                started.set_result(portal)
                await portal.sleep_until_stopped()

        options = {"backend": backend}
        Thread(None, anyio.run, "argusim strategies", [serve], options, daemon=True).start()
        self.portal = started.result()
        self.cancelled: list[Future[None]] = []
        """The calls that have been told to stop."""

    @classmethod
    def of(cls, backend: str) -> "StrategyLoop":
        """This process's loop. A new one takes over if a cancelled call still blocks it."""
        with cls._lock:
            loop = cls._loops.get(key := (os.getpid(), backend))
            if loop is None or wait(loop.cancelled, 10 * GLANCE).not_done:
                loop = cls._loops[key] = cls(backend)
            loop.cancelled.clear()
            return loop
