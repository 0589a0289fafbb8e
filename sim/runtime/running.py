"""Running a scenario to its end, from plain code or from async code."""

import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from pathlib import Path
from typing import Any

from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.stepping import raise_with_cause
from ...agents.thinking import check_backend
from ...protocols import BadInput, Move
from ...protocols.blame import blaming_users_code
from ...protocols.referee.events import Made, Record
from ..logs.lines import LogWriter
from ..logs.transcript import Private, Transcript
from ..logs.unread import LazyTranscriber
from ..scenario import Scenario
from ..scenario.hints import warn_of_slips
from .driver import Answer, drive, first_failure
from .recording import Recorder, Write
from .resuming import After, replay_under, resumption
from .staging import Stage, stage
from .threads import in_thread

OnMove = Callable[[Move], object]
"""A plain or async function that is given each move."""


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
        warn_of_slips(scenario.hints())
    with prepared(scenario, log, overwrite, on_move, logger, after, at) as run:
        return await run(None, {})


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
    check_backend(backend)
    if warn:
        warn_of_slips(scenario.hints())
    with prepared(scenario, log, overwrite, on_move, logger, after, at) as run:
        return in_thread(partial(run, backend, {}), backend)


@contextmanager
def prepared(
    scenario: Scenario,
    log: StrPath | None,
    overwrite: bool,
    on_move: OnMove | None = None,
    logger: Any = None,
    after: After | None = None,
    at: int | None = None,
) -> Generator[Callable[[str | None, Mapping[str, Answer]], Awaitable[Transcript]]]:
    """Check the arguments and open the log. The caller does this, so that it alone closes it.

    The run that it gives takes the `backend` and the `running` children, as `answering` does.
    """
    if not (on_move is None or callable(on_move)):
        raise BadInput("expected a function that takes a move", key=("on_move",))
    writers: list[Write] = [] if logger is None else [_writer_for(logger)]
    with blaming_users_code():
        resumed = resumption(scenario, after, at, log)
        staged = stage(scenario, resumed)

    async def run(backend: str | None, running: Mapping[str, Answer]) -> Transcript:
        with blaming_users_code():
            async with answering(scenario, staged.agents, backend, running) as answers:
                await drive(staged.run, answers, partial(_keep, recorder, on_move))
        if (transcript := recorder.transcript()).finished:
            resumed.check_spent()
        return _with_private(transcript, staged, recorder)

    with nullcontext() if log is None else LogWriter(log, overwrite) as file:
        transcriber = None
        # A run that lists no dialogues may be too long for memory. A pipe cannot be read back.
        if log and not staged.header.listed and Path(log).is_file():
            read = partial(replay_under, scenario, scenario.limits)
            transcriber = LazyTranscriber(Path(log).resolve(), read)
        writers[:0] = [file.write] if file else []
        with blaming_users_code():
            recorder = Recorder(scenario, staged.header, writers, transcriber)
        yield run


def _writer_for(logger: Any) -> Write:
    if isinstance(logger, logging.Logger | logging.LoggerAdapter) or not hasattr(logger, "info"):
        how = "wrap a standard one in `structlog.wrap_logger`"
        raise BadInput(f"expected a structlog logger; {how}", key=("logger",))
    return lambda event, data: logger.info(event, **data)


@asynccontextmanager
async def answering(
    scenario: Scenario,
    agents: Mapping[str, Agent],
    backend: str | None,
    running: Mapping[str, Answer] = {},
) -> AsyncGenerator[dict[str, Answer]]:
    """How each agent answers, with any child started that is not `running` already.

    Async strategies run on `backend`.
    """
    try:
        async with AsyncExitStack() as children:
            answers: dict[str, Answer] = {}
            for name, agent in agents.items():
                answers[name] = running.get(name) or partial(agent.answer, backend=backend)
                if name not in running and (command := scenario.commands.get(name)):
                    from .children import started  # Most runs need not import subprocesses.

                    child = started(name, command, agent, scenario.limits)
                    answers[name] = (await children.enter_async_context(child)).answer
            yield answers
    except (Exception, BaseExceptionGroup) as error:
        raise_with_cause(first_failure(error), agents)


async def _keep(recorder: Recorder, on_move: OnMove | None, record: Record) -> None:
    recorder.add(record)
    if on_move and isinstance(record, Made):
        try:
            if isawaitable(result := on_move(record.move)):
                await result
        except Exception as error:  # It must not pass for an agent's, or for a limit of the run.
            where = f"at move {record.move.number}"
            raise BadInput(f"`on_move` raised {type(error).__name__} {where}: {error}") from error


def _with_private(transcript: Transcript, staged: Stage, recorder: Recorder) -> Transcript:
    """The whole has each agent as it was in the last dialogue that it joined."""
    private: dict[str | None, dict[str, Private]] = {None: {}}
    for name, agent in staged.agents.items():
        for dialogue, own in _private(agent, recorder).items():
            private.setdefault(dialogue, {})[name] = private[None][name] = own
    names, parts = transcript.header.dialogues, transcript.dialogues
    parts = {name: replace(parts[name], private=private.get(name, {})) for name in names} or parts
    return replace(transcript, private=private[None], dialogues=parts, opinions=staged.opinions)


def _private(agent: Agent, recorder: Recorder) -> dict[str | None, Private]:
    """An agent as it is now, in each of its dialogues. A child's side of them is not ours."""
    if learner := agent.learner:
        lies = (
            (recorder.moves_before[lie.dialogue] + lie.number, lie.belief) for lie in agent.lies
        )
        return {None: Private(learner.profile.beliefs, learner.strategy(), tuple(lies))}
    return {
        dialogue: Private(
            seat.profile.beliefs,
            vars(seat).get("strategy"),
            tuple((lie.number, lie.belief) for lie in agent.lies if lie.dialogue == dialogue),
        )
        for dialogue, seat in agent.seats.items()
        if not seat.profile.command
    }
