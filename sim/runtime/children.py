"""An agent in a child process, as the referee sees it."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from typing import Self, cast

import anyio
from anyio.abc import ObjectStream
from anyio.from_thread import BlockingPortal, start_blocking_portal
from pydantic import JsonValue

from ...agents.agent import Agent
from ...agents.messages import (
    Choices,
    Failed,
    Floor,
    Heard,
    Invited,
    Message,
    Opened,
    Pass,
    Question,
    Ready,
    Recall,
    Refused,
    Reply,
    Say,
    decode,
    encode,
)
from ...agents.player import Player
from ...protocols import BadInput, LimitReached, Limits, Move
from ...transport.process import LinkBroken, ProcessLink, process_link
from ..logs.encoding import header_data
from .session import Session


@asynccontextmanager
async def child_link(
    name: str, agent: Agent, sessions: Mapping[str | None, Session]
) -> AsyncGenerator[ObjectStream[Message]]:
    """Start an agent's process, which ends with the block."""
    role, *others = agent.roles.values()
    command, limits = role.profile.command, role.setup.limits
    if command is None or any(other.profile.command != command for other in others):
        reason = "an agent is one process, so it has the same command in each of its dialogues"
        raise BadInput(reason, key=("agents", name, "command"))
    async with AsyncExitStack() as stack:
        try:
            started = process_link(command.words, command.folder, limits.file_size)
            lines = await stack.enter_async_context(started)
        except OSError as error:
            reason = f"`{command.words[0]}` cannot be started: {error.strerror}"
            raise BadInput(reason, key=("agents", name, "command")) from None
        yield _Child(name, lines, agent, sessions, limits)


class ChildPlayer(Player, shared="_sessions process _line", shallow="_heard"):
    """A playthrough's end of a child, which starts when it is first asked something.

    A process cannot be forked. So a fork replaces it, and tells the new one all that was heard.
    """

    def __init__(self, name: str, player: Player, sessions: Mapping[str | None, Session]) -> None:
        super().__init__(player.roles, player.waiter)
        self._name, self._sessions = name, sessions
        self.process = ExitStack()
        """Close this to end the child."""
        self._line: tuple[BlockingPortal, ObjectStream[Message]] | None = None
        self._heard: list[Message] = []
        self._sent = 0

    def fork(self) -> Self:
        other = super().fork()
        other._line, other._sent = None, 0
        return other

    def tell(self, notice: Opened | Heard) -> None:
        self._heard.append(notice)

    def reply(self, asked: Question) -> Reply:
        portal, link = self._line = self._line or self._start()
        for message in (*self._heard[self._sent :], asked):
            portal.call(link.send, message)
        self._sent = len(self._heard)
        return cast(Reply, portal.call(link.receive))

    def _start(self) -> tuple[BlockingPortal, ObjectStream[Message]]:
        self.process.close()
        portal = self.process.enter_context(start_blocking_portal())
        child = child_link(self._name, Agent(self.roles), self._sessions)
        link = self.process.enter_context(portal.wrap_async_context_manager(child))
        self.process.callback(portal.call, link.send_eof)
        return portal, link


class _Child(ObjectStream[Message]):
    """Turns messages into lines and back. Whatever the child does, the referee gets a reply."""

    def __init__(
        self,
        name: str,
        lines: ProcessLink,
        stand_in: Agent,
        sessions: Mapping[str | None, Session],
        limits: Limits,
    ) -> None:
        """`stand_in` holds what the scenario gives the child, and lists its options if it asks."""
        self._name, self._lines, self._stand_in = name, lines, stand_in
        self._sessions, self._seconds = sessions, limits.thinking_time
        self._choosing: set[str | None] = set()
        """The dialogues in which it is sent its options."""
        self._dialogue: str | None = None
        self._failure: Failed | None = None
        """What stops it in every dialogue."""
        self._reply: Failed | None = None
        """What stops it from being asked the latest question."""

    async def send(self, item: Message) -> None:
        if self._failure:
            return
        about = item.move if isinstance(item, Heard | Recall) else item
        self._dialogue = dialogue = getattr(about, "dialogue", None)
        if isinstance(item, Opened):
            await self._invite(dialogue)
        elif dialogue not in self._choosing:
            await self._lines.send(encode(item, self._write))
        elif not isinstance(item, Floor | Refused):
            if isinstance(item, Heard):
                self._stand_in.take_in(dialogue, item.move)
            await self._lines.send(encode(item, self._write))
        elif isinstance(options := self._stand_in.options(item), Failed):
            self._reply = options
        else:
            await self._lines.send(encode(Choices(tuple(options)), self._write))
            await self._lines.send(encode(item, self._write))

    async def receive(self) -> Message:
        reply, self._reply = self._reply or await self._next(Say, Pass), None
        if isinstance(reply, Say) and self._dialogue in self._choosing:
            self._stand_in.seats[self._dialogue]._said = reply.move  # pyright: ignore
        return reply

    async def send_eof(self) -> None:
        await self._lines.send_eof()

    async def aclose(self) -> None:
        await self._lines.aclose()

    async def _invite(self, dialogue: str | None) -> None:
        session = self._sessions[dialogue]
        header = {"event": "header"} | header_data(session.header)
        invited = Invited(dialogue, self._name, header, session.seated[self._name])
        await self._lines.send(encode(invited, self._write))
        reply = await self._next(Ready)
        if isinstance(reply, Failed):
            self._failure = reply
        elif isinstance(reply, Ready) and reply.options:
            self._choosing.add(dialogue)
            self._stand_in.take_in(dialogue, None)

    async def _next(self, *expected: type[Message]) -> Message:
        if self._failure:
            return self._failure
        try:
            with anyio.move_on_after(self._seconds):
                reply = decode(await self._lines.receive(), lambda move: move.content)
                if isinstance(reply, Failed):
                    return self._vetted(reply)
                if isinstance(reply, expected):
                    return reply
                kinds = " or ".join(f"`{kind.__name__.lower()}`" for kind in expected)
                self._failure = Failed(f"its process did not reply with {kinds}")
            late = LimitReached("thinking_time", self._seconds, f" while {self._name} thought")
            self._failure = self._failure or Failed(str(late), limit=late.limit)
        except LinkBroken as error:
            self._failure = Failed(f"its process {error}")
        except BadInput as error:
            self._failure = Failed(f"its process wrote a line that is no reply: {error.reason}")
        return self._failure

    def _vetted(self, failed: Failed) -> Failed:
        """A rule and a limit's reason are logged, so they must not be in the child's own words."""
        if failed.limit in Limits.model_fields:
            reason = f"reached the limit `limits.{failed.limit}` in the process of {self._name}"
            return Failed(reason, limit=failed.limit)
        return Failed(failed.reason, failed.rule if failed.rule == "agent.insincere" else None)

    def _write(self, move: Move) -> JsonValue:
        return self._sessions[self._dialogue].dialogue.state.write(move.content)
