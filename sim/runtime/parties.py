"""A scenario's agents, kept up to decide one case after another."""

from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import anyio
from anyio.abc import TaskGroup, TaskStatus

from ...agents.files import StrPath
from ...protocols import BadInput
from ...protocols.referee.messages import Failed, Heard, Invited, Question, Reply, Say
from ..logs.transcript import Transcript
from ..scenario import Scenario
from ..scenario.hints import warn_of_slips
from .children import Child, started
from .driver import first_failure
from .running import prepared
from .staging import stage

_STOPPED = Failed("its process was stopped, as the block of its `Parties` has ended")


class Parties:
    """A scenario's agents, which stay up for an `async with` block and decide many cases.

    Their beliefs and code are loaded once, and each child is started once.
    """

    def __init__(self, scenario: Scenario, *, warn: bool = True) -> None:
        """Each of the scenario's `hints` is given as a `SlipWarning`, unless `warn` is false."""
        for key in ("dialogues", "population", "script"):
            if getattr(scenario, key):
                raise BadInput("a case is one dialogue, which its agents play", key=(key,))
        if warn:
            warn_of_slips(scenario.hints())
        self._scenario = scenario
        self._children: dict[str, _Party] | None = None
        self._names: list[str | None] = [None]
        """For the children, which tell open cases apart by them. Reuse bounds what they keep."""
        self._open = 0

    async def __aenter__(self) -> Self:
        if self._children is not None:
            raise BadInput("these parties are up already")
        self._block = self._staying_up()
        await self._block.__aenter__()
        return self

    async def __aexit__(self, *error: Any) -> bool | None:
        return await self._block.__aexit__(*error)

    async def decide(
        self, topic: str, *, log: StrPath | None = None, overwrite: bool = False
    ) -> Transcript:
        """Hold one dialogue, as `asimulate` would with this topic. Calls may overlap."""
        if self._children is None:
            raise BadInput("a case is decided inside `async with Parties(scenario) as parties`")
        name = self._names.pop() if self._names else f"case {self._open + 1}"
        self._open += 1
        try:
            children = {agent: _Case(one, name).answer for agent, one in self._children.items()}
            with prepared(self._scenario.with_topic(topic), log, overwrite) as run:
                return await run(None, children)
        finally:
            self._open -= 1
            self._names.append(name)

    @asynccontextmanager
    async def _staying_up(self) -> AsyncGenerator[None]:
        scenario, parties = self._scenario, dict[str, _Party]()
        stand_ins = stage(scenario).agents
        try:
            async with anyio.create_task_group() as tasks:
                for name, command in scenario.commands.items():
                    start = partial(started, name, command, stand_ins[name], scenario.limits)
                    parties[name] = _Party(tasks, start)
                    await parties[name].process()
                self._children = parties
                try:
                    yield
                finally:
                    self._children = None
                    for party in parties.values():
                        party.stop()
        except BaseExceptionGroup as group:
            error = first_failure(group)
            raise error from error.__cause__


_Start = Callable[[], AbstractAsyncContextManager[Child]]


@dataclass
class _Exchange:
    """A question, and in time its reply."""

    question: Question
    reply: Reply | None = _STOPPED
    done: anyio.Event = field(default_factory=anyio.Event)


class _Process:
    """A child that cases share. A task of its own puts their questions to it, one at a time.

    So a case that is cancelled leaves no reply in the pipe for another to take.
    """

    child: Child

    def __init__(self) -> None:
        self.queue, self._queued = anyio.create_memory_object_stream[_Exchange]()

    async def serve(self, start: _Start, task_status: TaskStatus) -> None:
        """Last until the queue is closed or the child fails."""
        with self.queue, self._queued:
            async with start() as self.child:
                task_status.started()
                async for exchange in self._queued:
                    try:
                        exchange.reply = await self.child.answer(exchange.question)
                    finally:
                        exchange.done.set()
                    if self.child.failure:
                        break

    async def answer(self, message: Heard | Question) -> Reply | None:
        if isinstance(message, Heard):
            return await self.child.answer(message)  # It is sent with the next question.
        try:
            await self.queue.send(exchange := _Exchange(message))
        except (anyio.BrokenResourceError, anyio.ClosedResourceError):
            return self.child.failure or _STOPPED
        await exchange.done.wait()
        return exchange.reply


class _Party:
    """An agent that has a `command`. It has one process at a time."""

    def __init__(self, tasks: TaskGroup, start: _Start) -> None:
        self._tasks, self._start = tasks, start
        self._process: _Process | None = None
        self._starting = anyio.Lock(fast_acquire=True)
        self._is_stopped = False

    async def process(self) -> _Process:
        """Its process, which is started anew if the last one has failed."""
        async with self._starting:
            if not self._process or (self._process.child.failure and not self._is_stopped):
                await self._tasks.start((process := _Process()).serve, self._start)
                self._process = process
                if self._is_stopped:
                    self.stop()
            return self._process

    def stop(self) -> None:
        self._is_stopped = True
        if self._process:
            self._process.queue.close()


class _Case:
    """One case's way to a child, which knows the dialogue by `name`. The referee knows no name."""

    _process: _Process

    def __init__(self, party: _Party, name: str | None) -> None:
        self._party, self._name = party, name

    async def answer(self, message: Heard | Question) -> Reply | None:
        if isinstance(message, Heard):
            return await self._process.answer(Heard(message.move._replace(dialogue=self._name)))
        message = replace(message, dialogue=self._name)
        if isinstance(message, Invited):
            return await self._invite(message)
        reply = await self._process.answer(message)
        if isinstance(reply, Say) and reply.move.dialogue == self._name:
            return Say(reply.move._replace(dialogue=None))
        return reply

    async def _invite(self, invited: Invited) -> Reply | None:
        """Invite the child, with two tries, since only a question shows that it died while idle."""
        reply = None
        for _ in range(2):
            self._process = await self._party.process()
            if not isinstance(reply := await self._process.answer(invited), Failed):
                break
        return reply
