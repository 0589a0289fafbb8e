"""The scenario's `dialogues` key, and the scenario of its own that each dialogue stands for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Any, cast

from pydantic import ConfigDict, Field, StrictBool, field_validator

from ...agents import Family, Profile
from ...agents.beliefs.marks import overlaid
from ...agents.profile import Origin
from ...protocols import BadInput, Model
from ...protocols.errors import check_known, suggestion, under
from ...protocols.logic import DEFAULT_LOGIC
from .loading import family_named

_INHERITED = ("limits", "glossary", "as_published", "network")
"""The keys of a society that each of its dialogues takes as they are."""
_SHARED = ("agents", "dialogues", "title", "seed", "protocol", *_INHERITED)


class DialogueKeys(Model):
    """One dialogue of a society. Any key not listed here is as in a scenario."""

    model_config = ConfigDict(extra="allow")

    protocol: Any
    participants: tuple[str, ...] | None = None
    agents: dict[str, dict[str, Any]] = Field(default_factory=dict[str, dict[str, Any]])
    """Keys that replace an agent's own in this dialogue alone. Marks add to its own."""
    after: tuple[str, ...] = ()
    """The dialogues that must end before this one starts."""
    on_demand: StrictBool = False
    """Whether it waits until its opener sends `opendialogue` for it from another dialogue."""
    may_repeat: StrictBool | tuple[str, ...] = False
    """Who may repeat elsewhere the beliefs that they hear in this dialogue."""

    @field_validator("agents")
    @classmethod
    def _keep_iterators(cls, agents: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """Turn an iterator of beliefs into a list, since each copy of the scenario reads it."""
        for keys in agents.values():
            if isinstance(keys.get("beliefs"), Iterator):
                keys["beliefs"] = list(keys["beliefs"])
        return agents

    def repeaters(self, participants: Iterable[str]) -> frozenset[str]:
        return frozenset(participants if self.may_repeat is True else self.may_repeat or ())


class SocietyMember(Profile):
    """An agent in a society. Each dialogue takes those of its keys that its protocol knows."""

    model_config = ConfigDict(extra="allow")


def logics_of(
    names: Iterable[str], dialogues: Mapping[str, DialogueKeys], origin: Origin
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


def filled_in(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A society's keys as `Scenario` takes them. A `protocol` at the top is every dialogue's."""
    for key, value in keys.items():
        if key not in _SHARED and value not in (None, ""):
            reason = f"a society has no such key at its top{suggestion(str(key), _SHARED)}"
            raise BadInput(reason, key=(key,))
    dialogues: object = keys["dialogues"]
    if (protocol := keys.get("protocol")) and isinstance(dialogues, dict):
        dialogues = {  # pyright: ignore[reportUnknownVariableType]
            name: {"protocol": protocol, **given} if isinstance(given, dict) else given
            for name, given in cast(dict[str, Any], dialogues).items()
        }
    return {**keys, "protocol": None, "topic": "", "dialogues": dialogues}


def keys_for(
    name: str, dialogue: DialogueKeys, family: Family, society: Mapping[str, Any]
) -> dict[str, Any]:
    """The keys of one dialogue's scenario. `society` holds those of the whole."""
    members: Mapping[str, Profile] = society["agents"]
    settings = family.protocol.Settings.model_fields
    names = dialogue.participants or tuple(members)
    for key in dialogue.model_extra or ():
        if key in ("limits", "dialogues"):
            raise BadInput("this key belongs at the top of the scenario", key=(key,))
        hint = suggestion(key, DialogueKeys.model_fields)
        if "did you mean" in hint and key not in settings:
            raise BadInput(f"unknown key{hint}", key=(key,))
    _check_names("participants", names, members, "agent")
    _check_names("agents", dialogue.agents, names, "participant")
    _check_names("may_repeat", sorted(dialogue.repeaters(())), names, "participant")
    _check_names("after", dialogue.after, society["dialogues"], "dialogue")
    agents = {
        agent: _profile_keys(members[agent], family.profile, dialogue.agents.get(agent, {}))
        for agent in names
    }
    return {
        # With one seed for all, like dialogues would all make the same draws.
        "seed": Random(f"{society['seed']} dialogue {name}").getrandbits(31),
        **{key: society[key] for key in _INHERITED},
        "protocol": dialogue.protocol,
        "participants": names,
        "agents": agents,
        **(dialogue.model_extra or {}),
    }


def check_order(dialogues: Mapping[str, DialogueKeys]) -> None:
    """Refuse dialogues that wait for each other."""
    try:
        TopologicalSorter({name: dialogue.after for name, dialogue in dialogues.items()}).prepare()
    except CycleError as error:
        ring: list[str] = error.args[1]
        reason = f"these dialogues wait for each other: {', '.join(ring[1:])}"
        raise BadInput(reason, key=("dialogues", ring[0], "after")) from None


def check_keys_are_used(
    members: Mapping[str, Profile], seats: Iterable[tuple[str, Profile]]
) -> None:
    """Refuse a key that none of an agent's dialogues knows. `seats` has its profile in each."""
    known = {name: dict.fromkeys(Profile.model_fields) for name in members}
    for name, profile in seats:
        known[name] |= dict.fromkeys(type(profile).model_fields)
    for name, member in members.items():
        for key in member.model_extra or ():
            if key not in known[name]:
                hint = suggestion(key, known[name])
                reason = f"unknown key in each dialogue that {name} is in{hint}"
                raise BadInput(reason, key=("agents", name, key))


def _profile_keys(member: Profile, profile: type[Profile], own: dict[str, Any]) -> dict[str, Any]:
    """An agent's keys in one dialogue: those that its `profile` knows, under the dialogue's own."""
    keys = {key: value for key, value in member.given().items() if key in profile.model_fields}
    if not member.beliefs:
        keys.pop("beliefs", None)
    return overlaid(keys, own)


def _check_names(key: str, names: Iterable[str], known: Collection[str], kind: str) -> None:
    with under(key):
        for name in names:
            check_known(name, known, kind)
