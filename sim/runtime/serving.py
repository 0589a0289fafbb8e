"""The child's side of a link: one of our agents, on a pair of byte streams."""

from pathlib import Path
from typing import Any, BinaryIO, cast

import anyio
from anyio.abc import ObjectStream

from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.messages import Invited, Message, Opened, Ready, decode, encode
from ...agents.profile import Origin
from ...agents.seat import Role
from ...agents.validation import validated
from ...protocols import BadInput, Move, Protocol, Setup
from ...protocols.limits import DEFAULT_LIMITS
from ..logs.encoding import turns_of
from ..logs.records import Header
from ..logs.transcript import function_settings
from ..scenario.documents import document
from ..scenario.loading import choose, family_named
from ..scenario.spelling import composed


def serve(file: StrPath, source: BinaryIO, sink: BinaryIO, allow_code: bool = False) -> None:
    """Play the agent whose keys are in a file, until `source` ends."""
    origin, roles = Origin(Path(file).parent, allow_code), dict[str | None, Role]()
    with document(file, DEFAULT_LIMITS) as keys:
        if not isinstance(keys, dict):
            raise BadInput("expected a table of one agent's keys")
    anyio.run(Agent(roles).run, _Parent(file, origin, roles, source, sink))


def _role(invited: Invited, keys: dict[str, Any], origin: Origin) -> Role:
    """Beside an agent's keys, the file may have a `protocol` class and `settings` of its own."""
    header = validated(Header, invited.header)
    if header.turns is None or not (header.built_in or "protocol" in keys):
        raise BadInput("this protocol is not built in: name its class", key=("protocol",))
    if functions := function_settings(header):
        raise BadInput(f"`{functions[0]}` is a function, which another process cannot be sent")
    family = family_named(keys.pop("protocol", header.protocol), origin)
    origin, given = origin._replace(limits=header.limits), keys.pop("settings", {})
    fields = family.protocol.Settings.model_fields
    if not isinstance(given, dict) or not all(
        key in fields and fields[key].exclude for key in cast(dict[str, Any], given)
    ):
        raise BadInput("expected a table of the settings that are not public", key=("settings",))
    public = validated(
        family.protocol.Settings, header.settings | cast(dict[str, Any], given), origin
    )
    profile = validated(family.profile, keys, origin._replace(logic=family.logic))
    settings = family.settled(public, {invited.name: profile}, header.as_published)
    if settings.model_dump() != public.model_dump():
        raise BadInput("some of these beliefs are common ground, so give them in the scenario")
    setup = Setup(header.topic, header.participants, header.as_published, settings, header.limits)
    choice = choose(family.strategy_of(profile, header.as_published), family, origin)
    shared = family, setup, turns_of(header.turns), header.seed, invited.dialogue
    return Role(invited.name, profile, choice.fresh, choice.ours, *shared, invited.may_repeat)


class _Parent(ObjectStream[Message]):
    """Reading blocks the event loop, which has nothing else to do in this process."""

    def __init__(
        self,
        file: StrPath,
        origin: Origin,
        roles: dict[str | None, Role],
        source: BinaryIO,
        sink: BinaryIO,
    ) -> None:
        self._file, self._origin, self._roles = file, origin, roles
        self._source, self._sink = source, sink
        self._states: dict[str | None, Protocol] = {}
        """For reading and writing the content of each dialogue's moves."""
        self._dialogue: str | None = None

    async def receive(self) -> Message:
        if not (line := self._source.readline()):
            raise anyio.EndOfStream
        message = decode(line, lambda m: self._states[m.dialogue].read(m.act, m.content))
        self._dialogue = getattr(message, "dialogue", None)
        if not isinstance(message, Invited):
            return message
        with document(self._file, DEFAULT_LIMITS) as keys:
            role = self._roles[message.dialogue] = _role(message, composed(keys), self._origin)
        self._states[message.dialogue] = role.family.protocol(role.setup)
        await self.send(Ready())
        return Opened(message.dialogue)

    async def send(self, item: Message) -> None:
        self._sink.write(encode(item, self._write))
        self._sink.flush()

    async def send_eof(self) -> None:
        self._sink.close()

    async def aclose(self) -> None:
        self._sink.close()

    def _write(self, move: Move) -> Any:
        state = self._states[self._dialogue]
        return None if move.content is None else state.write(move.content)
