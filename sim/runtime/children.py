"""An agent in a child process, as a driver sees it."""

from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NoReturn

import anyio

from ...agents import Command
from ...agents.agent import Agent
from ...agents.thinking import overdue
from ...protocols import BadInput, Limits
from ...protocols.referee.messages import (
    Choices,
    Failed,
    Floor,
    Heard,
    Invited,
    Notice,
    Pass,
    Question,
    Ready,
    Refused,
    Reply,
    Say,
    decode,
    encode,
)
from ...transport.process import LinkBroken, ProcessLink, process_link

_OWN_RULES = ("agent.insincere", "turns.2.well-formed")
"""The rules that an agent holds its own move to."""


@asynccontextmanager
async def started(
    name: str, command: Command, stand_in: Agent, limits: Limits
) -> AsyncGenerator["Child"]:
    """Start an agent's process, which ends with the block."""
    async with AsyncExitStack() as stack:
        try:
            link = process_link(command.words, command.folder, limits.file_size)
            lines = await stack.enter_async_context(link)
        except (OSError, NotImplementedError) as error:
            loop = "this event loop cannot start processes, so run the scenario from a script"
            reason = f"`{command.words[0]}` cannot be started: {getattr(error, 'strerror', loop)}"
            raise BadInput(reason, key=("agents", name, "command")) from None
        yield Child(name, lines, stand_in, limits.thinking_time)


class Child:
    """Turns messages into lines and back. Whatever the process does, each question has a reply."""

    def __init__(self, name: str, lines: ProcessLink, stand_in: Agent, seconds: float) -> None:
        """`stand_in` holds what the scenario gives the child, and lists its options if it asks."""
        self._name, self._lines, self._stand_in, self._seconds = name, lines, stand_in, seconds
        self._choosing: set[str | None] = set()
        """The dialogues in which it is sent its options."""
        self.failure: Failed | None = None
        """What stops it in every dialogue, if anything does."""

    async def answer(self, message: Heard | Question) -> Reply | None:
        """The child's reply to a question, or None for a move that it hears."""
        is_choosing = message.dialogue in self._choosing
        if isinstance(message, Invited) or (is_choosing and isinstance(message, Heard)):
            if isinstance(failed := self._stand_in.handle(message), Failed):
                return failed
        elif is_choosing and isinstance(message, Floor | Refused):
            if isinstance(choices := self._choices(message), Failed):
                return choices
            self._send(choices)
        self._send(message)
        if isinstance(message, Heard):
            return None
        reply = self.failure or await self._receive(message)
        if isinstance(reply, Ready):
            (self._choosing.add if reply.options else self._choosing.discard)(message.dialogue)
        elif isinstance(reply, Say):
            self._stand_in.seats[message.dialogue].said = reply.move
        return reply

    def _choices(self, asked: Floor | Refused) -> Choices | Failed:
        try:
            seat = self._stand_in.seat(asked.dialogue)
            seat.take_floor(asked)
            return Choices(asked.dialogue, tuple(map(seat.readdressed, seat.options())))
        except Exception as error:
            return self._stand_in.failed(error)

    def _send(self, message: Notice | Question) -> None:
        if not self.failure:
            self._lines.send(encode(message, self._stand_in.seats[message.dialogue].dialogue.state))

    async def _receive(self, asked: Question) -> Reply:
        expected = (Ready,) if isinstance(asked, Invited) else (Say, Pass)
        failure = overdue(self._name, self._seconds)  # Unless a line comes in time.
        try:
            with anyio.move_on_after(self._seconds):
                reply = decode(await self._lines.receive(), _no_reply)
                if isinstance(reply, (*expected, Failed)):
                    return self._vetted(reply, asked) if isinstance(reply, Failed) else reply
                kinds = " or ".join(f"`{kind.__name__.lower()}`" for kind in expected)
                failure = Failed(f"its process did not reply with {kinds}")
        except LinkBroken as error:
            failure = Failed(f"its process {error}")
        except BadInput as error:
            failure = Failed(f"its process wrote a line that is no reply: {error.reason}")
        self.failure = failure
        return failure

    def _vetted(self, failed: Failed, asked: Question) -> Failed:
        """A rule and a limit's reason are logged, so they must not be in the child's own words."""
        if failed.limit in Limits.model_fields:
            reason = f"reached the limit `limits.{failed.limit}` in the process of {self._name}"
            return Failed(reason, limit=failed.limit)
        is_known = failed.rule in _OWN_RULES or failed.rule == getattr(asked, "rule", None)
        return Failed(failed.reason, failed.rule if is_known else None)


def _no_reply(_: str | None) -> NoReturn:
    raise BadInput("only a run sends the moves that are heard")
