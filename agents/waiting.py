"""Getting the result of an async strategy from plain code."""

import asyncio
import weakref
from collections.abc import Awaitable
from concurrent.futures import Future
from functools import cached_property
from threading import Thread

_GRACE = 1.0
"""Seconds to wait for a strategy that has been told to stop."""


class Waiter:
    """Every call runs on the same loop, so a strategy can keep a connection between its moves."""

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        weakref.finalize(self, loop.close).atexit = False  # A strategy may still be blocking it.
        return loop

    def result_of(self, pending: Awaitable[object]) -> object:
        """The loop gets a thread meanwhile, as the caller's may have a loop of its own running."""
        loop, done = self._loop, Future[object]()

        def work() -> None:
            try:
                done.set_result(self._loop.run_until_complete(pending))
            except BaseException as error:
                done.set_exception(error)

        (worker := Thread(target=work, daemon=True)).start()
        try:
            return done.result()
        except KeyboardInterrupt:
            for task in asyncio.all_tasks(loop):
                loop.call_soon_threadsafe(task.cancel)
            raise
        finally:
            worker.join(_GRACE)
