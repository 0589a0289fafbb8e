"""The scenario's `agents` key: each agent's profile, read in the logic of its dialogues."""

from collections.abc import Iterable, Mapping

from pydantic import ConfigDict

from ...agents import Profile
from ...agents.profile import Origin
from ...agents.validation import validated
from ...protocols.errors import under
from ...protocols.logic import DEFAULT_LOGIC
from .loading import family_named
from .society import DialogueKeys


class SocietyMember(Profile):
    """An agent in a society. Each dialogue takes those of its keys that its protocol knows."""

    model_config = ConfigDict(extra="allow")


def profiles_of(
    agents: Mapping[str, object],
    protocol: object,
    dialogues: Mapping[str, DialogueKeys],
    origin: Origin,
) -> dict[str, Profile]:
    """Each agent's profile, read for a society's `dialogues`, or else for the one `protocol`."""
    if dialogues:
        kind, logics = SocietyMember, _logics(dialogues, agents, origin)
    else:
        family = family_named(protocol, origin)
        kind, logics = family.profile, dict.fromkeys(agents, family.logic)
    profiles: dict[str, Profile] = {}
    for name, keys in agents.items():
        logic = logics.get(name)
        if isinstance(keys, Profile) and (type(keys) is not kind or keys.beliefs.logic != logic):
            keys = keys.given()
        with under("agents", name):
            profiles[name] = validated(kind, keys, origin._replace(logic=logic))
    return profiles


def _logics(
    dialogues: Mapping[str, DialogueKeys], names: Iterable[str], origin: Origin
) -> dict[str, str]:
    """The logic to read each agent's beliefs in: the default one if any dialogue needs that."""
    found: dict[str, str] = {}
    for title, dialogue in dialogues.items():
        with under("dialogues", title):
            logic = family_named(dialogue.protocol, origin).logic
        for name in dialogue.participants or names:
            shares = not dialogue.agents.get(name, {}).keys() & {"beliefs", "beliefs_file"}
            if shares and (name not in found or logic == DEFAULT_LOGIC):
                found[name] = logic
    return found
