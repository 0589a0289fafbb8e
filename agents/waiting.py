"""Getting the result of an async strategy from plain code."""

import asyncio
import weakref
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property


class Waiter:
    """Every call runs on the same loop, so a strategy can keep a connection between its moves."""

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        weakref.finalize(self, loop.close)
        return loop

    def result_of(self, pending: Awaitable[object]) -> object:
        """The loop gets a thread meanwhile, as the caller's may have a loop of its own running."""
        loop = self._loop
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(loop.run_until_complete, pending).result()
            except KeyboardInterrupt:
                for task in asyncio.all_tasks(loop):
                    loop.call_soon_threadsafe(task.cancel)
                raise
