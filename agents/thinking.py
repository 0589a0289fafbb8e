"""Calling a user's strategy so that `thinking_time` holds, whatever the strategy does."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any

import anyio
import anyio.lowlevel
import anyio.to_thread

from ..protocols import LimitReached

Aside = Callable[..., Any]
"""From a worker thread, runs an async function on an event loop other than the referee's."""


class Raised(Exception):
    """Carries an error that would derail the event loop, such as `SystemExit`, as its cause."""


async def think(call: Callable[[], object], name: str, seconds: float, aside: Aside | None) -> Any:
    """The result of a plain or async call. One that overruns is left behind in its thread."""
    overdue = LimitReached("thinking_time", seconds, f" while {name} thought")
    deadline = anyio.current_time() + seconds

    async def finish(pending: Awaitable[object]) -> object:
        with anyio.move_on_after(seconds):
            try:
                return await pending
            except (SystemExit, KeyboardInterrupt, CancelledError) as error:
                # Awaiting a cancelled task looks like being cancelled, unless we ask.
                await anyio.lowlevel.checkpoint_if_cancelled()
                raise Raised from error
        raise overdue

    def start() -> tuple[object]:
        """Trio would take a bare coroutine from a thread for a mistake."""
        try:
            result = call()
        except (SystemExit, KeyboardInterrupt, CancelledError) as error:
            raise Raised from error
        return (aside(finish, result) if aside and isawaitable(result) else result,)

    with anyio.CancelScope(deadline=deadline):
        # With a limiter of its own, it never waits behind the application's threads.
        (result,) = await anyio.to_thread.run_sync(
            start, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
        )
        result = await finish(result) if isawaitable(result) else result
        if anyio.current_time() <= deadline:
            return result
    raise overdue
