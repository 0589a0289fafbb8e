"""Starting a run, from plain code or from async code."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack, ExitStack, nullcontext, suppress
from contextvars import copy_context
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.seat import Role
from ...agents.thinking import Aside
from ...protocols import AgentFailed, BadInput
from ...transport import memory_link
from ..logs.lines import LogWriter
from ..logs.transcript import Transcript
from ..scenario import Scenario
from ..scenario.blame import blaming_users_code
from ..scenario.hints import warn_of_slips
from .referee import Referee

_GLANCE, _GRACE = 0.05, 1.0
"""Seconds between looks for Ctrl-C, and seconds to wait for a run that has been told to stop."""


async def asimulate(
    scenario: Scenario, *, log: StrPath | None = None, overwrite: bool = False, warn: bool = True
) -> Transcript:
    """Run a scenario on the caller's event loop, writing the log as it goes."""
    if warn:
        warn_of_slips(scenario)
    with nullcontext() if log is None else LogWriter(log, overwrite) as writer:
        return await _run(scenario, writer, None)


def simulate(
    scenario: Scenario,
    *,
    log: StrPath | None = None,
    overwrite: bool = False,
    backend: str = "asyncio",
    warn: bool = True,
) -> Transcript:
    """Run a scenario to its end. This also works under a running event loop, as in Jupyter.

    Each of the scenario's `hints` is first given as a `SlipWarning`, unless `warn` is false.
    """
    if backend not in anyio.get_all_backends() or not find_spec(backend):
        raise BadInput(f"no backend `{backend}`: use asyncio, or trio once it is installed")
    if warn:
        warn_of_slips(scenario)
    with nullcontext() if log is None else LogWriter(log, overwrite) as writer:
        return in_thread(partial(_run, scenario, writer), backend)


def cast_for(referee: Referee, aside: Aside | None = None) -> dict[str, Agent]:
    """An agent for each name that has a role in any of the run's dialogues."""
    roles: dict[str, dict[str | None, Role]] = {}
    for session in referee.sessions.values():
        for role in session.roles():
            roles.setdefault(role.name, {})[session.name] = role
    return {name: Agent(own, aside) for name, own in roles.items()}


async def conduct(
    referee: Referee, agents: dict[str, Agent], link: Callable[[], Any] = memory_link
) -> Transcript:
    """Join each agent to the referee by a new link, and run them all to the end."""
    try:
        async with AsyncExitStack() as ends, anyio.create_task_group() as tasks:
            links: dict[str, Any] = {}
            for name, agent in agents.items():
                links[name], far = map(ends.push_async_exit, link())
                tasks.start_soon(agent.run, far, name=name)
            transcript = await referee.run(links)
            for near in links.values():
                await near.send_eof()
    except BaseExceptionGroup as group:
        # The first failure cancels every other task, so it is the only one.
        error = group.exceptions[0]
        # The referee was sent only a description, and a programmer needs the traceback.
        cause = agents[error.agent].failure if isinstance(error, AgentFailed) else error.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise error from cause
    return transcript  # pyright: ignore[reportPossiblyUnboundVariable]


async def _run(scenario: Scenario, log: LogWriter | None, aside: Aside | None) -> Transcript:
    with blaming_users_code():
        referee = Referee(scenario, log)
        return await conduct(referee, cast_for(referee, aside))


def in_thread(run: Callable[[Aside], Awaitable[Transcript]], backend: str) -> Transcript:
    """The run gets a thread, so the caller's is free to hear Ctrl-C whatever the run is doing."""
    stop, done, second = threading.Event(), Future[Transcript](), ExitStack()
    callers = copy_context()

    @cache
    def portal() -> BlockingPortal:
        """Async strategies share a second loop, so one that never yields cannot stop the clock."""
        opened = second.enter_context(start_blocking_portal(backend))
        second.callback(opened.call, opened.stop, True)
        return opened

    async def watch(scope: anyio.CancelScope) -> None:
        while not stop.is_set():
            await anyio.sleep(_GLANCE)
        scope.cancel()

    async def main() -> None:
        # The caller's context variables hold here too, except those that the new loop has set.
        for variable in {*callers} - {*copy_context()}:
            variable.set(callers[variable])
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch, tasks.cancel_scope)
            try:
                done.set_result(await run(lambda *call: portal().call(*call)))
            except (Exception, KeyboardInterrupt, SystemExit) as error:
                done.set_exception(error)
            tasks.cancel_scope.cancel()

    def work() -> None:
        with second:
            try:
                anyio.run(main, backend=backend)
            except BaseException as error:
                done.set_exception(error)

    worker = threading.Thread(target=work, name="argusim", daemon=True)
    cancelled = _cancellations()
    worker.start()
    try:
        # On Windows, Ctrl-C does not end a wait that has no timeout.
        while not wait([done], _GLANCE).done:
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
