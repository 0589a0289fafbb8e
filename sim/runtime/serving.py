"""The child's side of a link: one of our agents, on a pair of byte streams."""

from pathlib import Path
from typing import Any, BinaryIO, cast

from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.imagining import imagine
from ...agents.profile import Origin
from ...agents.seat import Role
from ...agents.thinking import settled
from ...agents.validation import validated
from ...protocols import BadInput, Setup
from ...protocols.errors import BadValue
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.referee.messages import Failed, Heard, Invited, Question, decode, encode
from ..logs.encoding import turns_of
from ..logs.proceedings import function_settings
from ..logs.records import Header
from ..scenario.documents import document
from ..scenario.loading import choose, family_named
from ..scenario.spelling import composed
from .staging import role_for


def serve(file: StrPath, source: BinaryIO, sink: BinaryIO, allow_code: bool = False) -> None:
    """Play the agent whose keys are in a file, until `source` ends."""
    origin = Origin(Path(file).parent, allow_code, allow_models=allow_code)
    roles: dict[str, Role] = {}
    with document(file, DEFAULT_LIMITS) as keys:
        if not isinstance(keys, dict):
            raise BadInput("expected a table of one agent's keys")
    agent = Agent(lambda invited: _seated(roles[_kind(invited)], invited))
    for line in source:
        message = decode(line, lambda dialogue: agent.seats[dialogue].dialogue.state)
        if not isinstance(message, Heard | Question):
            raise BadInput("expected a message that a run sends")
        if isinstance(message, Invited) and _kind(message) not in roles:
            # An error in the file ends the process here, since a reply could quote a belief.
            with document(file, DEFAULT_LIMITS) as keys:
                roles[_kind(message)] = _role(message, composed(keys), origin)
        reply = settled(agent.handle(message))
        if isinstance(reply, Failed) and isinstance(error := agent.failure, BadValue):
            # The reason would quote a private record to the parent.
            reason = "a rule cannot use one of its values; run `argusim check` on its file"
            reply = Failed(str(BadInput(reason, error.file, error.line)))
        if reply:
            seat = agent.seats.get(message.dialogue)
            sink.write(encode(reply, seat and seat.dialogue.state))
            sink.flush()
            agent.lies.clear()  # Nobody reads them here, and a child may serve many cases.


def _kind(invited: Invited) -> str:
    """A key that is equal for the invitations that one reading of the file serves."""
    varies = ("topic", "participants", "strategies", "seed")
    return str([invited.name, *(item for item in invited.header.items() if item[0] not in varies)])


def _seated(role: Role, invited: Invited) -> Role:
    """The log must show what is attested, but no parent may choose that for its child."""
    declared = cast(dict[str, Any], invited.header).get("attests", {}).get(role.name, ())
    if set(role.profile.attest) != set(declared):
        raise BadInput("give this agent the same `attest` in the scenario as in its own file")
    return role_for({None: role}, invited)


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
    public = family, setup, turns_of(header.turns), header.seed, imagine
    return Role(invited.name, profile, choice, *public, title=header.title)
