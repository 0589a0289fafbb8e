"""Starting a run, from plain code or from async code."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack, ExitStack, contextmanager, nullcontext, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.lasting import LastingAgent
from ...agents.thinking import Aside
from ...protocols import AgentFailed, BadInput
from ...transport import memory_link
from ..logs.lines import LogWriter
from ..logs.transcript import Private, Transcript
from ..populations.meetings import meetings
from ..populations.polling import Poll
from ..scenario import Scenario
from ..scenario.blame import blaming_users_code
from ..scenario.hints import warn_of_slips
from .carrier import Carrier
from .referee import Referee
from .resuming import After, Resuming, kept_for
from .rounds import Rounds
from .watching import OnMove, recorder

_GLANCE, _GRACE = 0.05, 1.0
"""Seconds between looks for Ctrl-C, and seconds to wait for a run that has been told to stop."""


async def asimulate(
    scenario: Scenario,
    *,
    log: StrPath | None = None,
    overwrite: bool = False,
    warn: bool = True,
    on_move: OnMove | None = None,
    logger: Any = None,
    after: After | None = None,
    at: int | None = None,
) -> Transcript:
    """Run a scenario on the caller's event loop. The parameters are those of `simulate`."""
    if warn:
        warn_of_slips(scenario)
    with _refereed(scenario, log, overwrite, on_move, logger, after, at) as run:
        return await run(None)


def simulate(
    scenario: Scenario,
    *,
    log: StrPath | None = None,
    overwrite: bool = False,
    backend: str = "asyncio",
    warn: bool = True,
    on_move: OnMove | None = None,
    logger: Any = None,
    after: After | None = None,
    at: int | None = None,
) -> Transcript:
    """Run a scenario to its end. This also works under a running event loop, as in Jupyter.

    `on_move` is given each move, and the structlog `logger` each of the log's events. With `after`,
    a log, transcript or list of moves, the run begins with its first `at` moves, or with all.
    Each of the scenario's `hints` is first given as a `SlipWarning`, unless `warn` is false.
    """
    if backend not in anyio.get_all_backends() or not find_spec(backend):
        raise BadInput(f"no backend `{backend}`: use asyncio, or trio once it is installed")
    if warn:
        warn_of_slips(scenario)
    with _refereed(scenario, log, overwrite, on_move, logger, after, at) as run:
        return in_thread(run, backend)


@contextmanager
def _refereed(
    scenario: Scenario,
    log: StrPath | None,
    overwrite: bool,
    on_move: OnMove | None,
    logger: Any,
    after: After | None,
    at: int | None,
) -> Generator[Callable[[Aside | None], Awaitable[Transcript]]]:
    if not (on_move is None or callable(on_move)):
        raise BadInput("expected a function that takes a move", key=("on_move",))
    if not (logger is None or hasattr(logger, "info")):
        raise BadInput("expected a structlog logger", key=("logger",))
    with blaming_users_code():
        kept = kept_for(scenario, log, after, at)
    with nullcontext() if log is None else LogWriter(log, overwrite) as writer:
        record, poll, rounds = recorder(writer, logger), None, None
        with blaming_users_code():
            if scenario.population:
                # A pipe or a device cannot be read back.
                file = Path(log).resolve() if log and Path(log).is_file() else None
                poll = Poll(scenario)
                rounds = Rounds(scenario, meetings(scenario, poll), record, on_move, file)
            given = record, rounds
            referee = Resuming(scenario, kept, *given) if kept else Referee(scenario, *given)
        if poll and rounds:
            yield partial(_run_population, scenario, poll, rounds, referee)
        else:
            yield partial(_run, referee, on_move)


def cast_for(referee: Referee, aside: Aside | None = None) -> dict[str, Agent]:
    """An agent for each name that has a role in any of the run's dialogues."""
    return {name: Agent(own, aside) for name, own in referee.roles().items()}


async def conduct(
    referee: Referee,
    agents: dict[str, Agent],
    link: Callable[[], Any] = memory_link,
    children: bool = True,
    on_move: OnMove | None = None,
) -> Transcript:
    """Join each agent to the referee by a new link, and run them all to the end.

    An agent that has a command runs as a child process, unless `children` is false.
    """
    try:
        async with AsyncExitStack() as ends:
            links: dict[str, Any] = {}
            fars: dict[str, Any] = {}
            for name, agent in agents.items():
                if children and any(role.profile.command for role in agent.roles.values()):
                    from .children import child_link  # Most runs need not import subprocesses.

                    child = child_link(name, agent, referee.sessions)
                    links[name] = await ends.enter_async_context(child)
                else:
                    links[name], fars[name] = map(ends.push_async_exit, link())
            async with anyio.create_task_group() as tasks:
                for name, far in fars.items():
                    tasks.start_soon(agents[name].run, far, name=name)
                await Carrier(referee, links, on_move).run()
                transcript = referee.transcript()
                for near in links.values():
                    await near.send_eof()
    except BaseExceptionGroup as group:
        error = _first_failure(group)
        # The referee was sent only a description, and a programmer needs the traceback.
        cause = agents[error.agent].failure if isinstance(error, AgentFailed) else error.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise error from cause
    return _with_private(transcript, {name: agents[name] for name in fars})  # pyright: ignore


def _first_failure(error: BaseException) -> BaseException:
    """The first failure cancels every other task, so it is the only one in its groups."""
    if isinstance(error, BaseExceptionGroup):
        return _first_failure(cast(BaseExceptionGroup[BaseException], error).exceptions[0])
    return error


def _with_private(transcript: Transcript, agents: dict[str, Agent]) -> Transcript:
    """In a society, the whole has each agent as it was in the last dialogue that it joined."""
    if transcript.header.population:
        return transcript
    private: dict[str | None, dict[str, Private]] = {None: {}}
    for name, agent in agents.items():
        for dialogue, seat in agent.seats.items():
            own = Private(seat.beliefs, vars(seat).get("strategy"), tuple(seat.lies))
            private.setdefault(dialogue, {})[name] = private[None][name] = own
    parts = {n: replace(p, private=private.get(n, {})) for n, p in transcript.dialogues.items()}
    return replace(transcript, private=private[None], dialogues=parts)


async def _run(referee: Referee, on_move: OnMove | None, aside: Aside | None) -> Transcript:
    with blaming_users_code():
        return await conduct(referee, cast_for(referee, aside), on_move=on_move)


async def _run_population(
    scenario: Scenario, poll: Poll, rounds: Rounds, referee: Referee, aside: Aside | None
) -> Transcript:
    with blaming_users_code():
        turns = scenario.dialogue().turn_manager.turns.without_functions()
        agents = {
            name: LastingAgent(scenario.role(name, turns), habits, poll.note, aside)
            for name, habits in scenario.crowd.habits.items()
        }
        transcript = await conduct(referee, {**agents})
    private: dict[str, Private] = {}
    for name, agent in agents.items():
        lies = ((rounds.moves_before[where] + number, lie) for where, number, lie in agent.lies)
        private[name] = Private(agent.profile.beliefs, agent.strategy, tuple(lies))
    return replace(transcript, private=private, opinions=poll.opinions)


def in_thread(run: Callable[[Aside], Awaitable[Transcript]], backend: str) -> Transcript:
    """The run gets a thread, so the caller's is free to hear Ctrl-C whatever the run is doing."""
    stop, done, second = threading.Event(), Future[Transcript](), ExitStack()
    callers = copy_context()

    opening = threading.Lock()

    def aside(*call: Any) -> Any:
        with opening:  # Several strategies may be the first at once.
            opened = portal()
        return opened.call(*call)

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
                done.set_result(await run(aside))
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
