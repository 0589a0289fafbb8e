"""A scenario: who argues, about what, and under which rules."""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Self, Unpack, cast, overload

from pydantic import (
    ConfigDict,
    Field,
    SerializeAsAny,
    StrictBool,
    StrictInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ...agents import Command, Family, Profile
from ...agents.files import Readable, fetch
from ...agents.profile import Origin
from ...agents.registry import FAMILIES
from ...agents.seat import StrategyMaker
from ...agents.validation import validated
from ...agents.wording.glossary import by_atom
from ...protocols import BadInput, Dialogue, Limits, Model, Move, Outcome, Setup, Turns
from ...protocols.blame import blaming_users_code
from ...protocols.errors import check_known, under
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.logic import logic_named
from ...protocols.referee.network import Network
from . import society
from .documents import Document, document
from .hints import UnplayedDialogue, scenario_hints
from .keys import Agents, Rules, ScenarioKeys
from .loading import family_named, strategies_of
from .pooling import judged, merged
from .population import Crowd, Population, crowd_of
from .society import DialogueKeys, SocietyMember
from .spelling import composed

Name = Annotated[str, Field(min_length=1)]


class ScriptedMove(Model):
    """One entry of a scenario's `script`."""

    speaker: str
    act: str
    content: Any = None
    target: StrictInt | None = None
    hearers: tuple[str, ...] = ()
    turn: StrictInt | None = None

    def move(self) -> Move:
        return Move(self.speaker, self.act, self.content, self.target, self.hearers, self.turn)


class Scenario(Document):
    """A case to argue: who takes part, about what, and under which protocol.

    It takes the keys of a scenario file. Those that are not fields are the protocol's `Settings`.
    """

    model_config = ConfigDict(extra="allow")

    protocol: Any
    """A registered protocol's name, a `Protocol` subclass or a `Family`. A society has none."""
    topic: str
    """What the dialogue is about."""
    limits: Limits = DEFAULT_LIMITS
    """The bounds on the size of the input and on the work of a run."""
    dialogues: dict[Name, DialogueKeys] = Field(default_factory=dict[str, DialogueKeys])
    """The dialogues of a society, by name. `parts` gives each as a scenario of its own."""
    agents: dict[Name, SerializeAsAny[Profile]]
    """Each agent's profile, by its name."""
    opener: str | None = None
    """Who moves first. None stands for the first participant."""
    participants: tuple[str, ...] | None = None
    """Who takes part. None stands for all the agents."""
    seed: StrictInt = 0
    """The number that fixes every random choice."""
    as_published: StrictBool = False
    """Whether to follow the paper even where that gives wrong results."""
    title: str = ""
    """A heading for the views. It is logged."""
    glossary: dict[str, str] = Field(default_factory=dict[str, str])
    """Plain words for atoms. An entry is logged only once its atom is uttered."""
    turns: Turns | None = None
    """The parts of the protocol's class of turns to replace."""
    network: Network | None = None
    """How the links lose and delay moves. With None, they do neither."""
    population: Population | None = None
    """The keys that make the agents meet in small dialogues, round after round."""
    script: tuple[ScriptedMove, ...] | None = None
    """Moves to make and check, in place of the agents' strategies."""

    @overload
    def __init__(self, /, **keys: Unpack[ScenarioKeys]) -> None: ...
    @overload
    def __init__(self, /, *, protocol: Rules, topic: str, agents: Agents, **keys: Any) -> None: ...
    def __init__(self, /, **keys: Any) -> None:
        super().__init__(**keys)

    # That `__init__` is only for type checkers. Without this mark, pydantic drops the `Origin`.
    __init__.__pydantic_base_init__ = True  # pyright: ignore[reportFunctionMemberAccess]

    @classmethod
    def load(
        cls, path: Readable, *, allow_code: bool = False, limits: Limits = DEFAULT_LIMITS
    ) -> Self:
        """Read a TOML or JSON file. Any limit that `limits` sets replaces the file's."""
        file = fetch(path, limits)
        with document(file, limits) as data:
            if limits.model_fields_set and isinstance(data, dict):
                own = cast(dict[str, Any], data).setdefault("limits", {})
                if isinstance(own, dict):  # Anything else is left for validation to report.
                    cast(dict[str, Any], own).update(limits.model_dump(exclude_unset=True))
            return cls.model_validate(data, context=Origin.of(file, allow_code))

    @overload
    def replace(self, **keys: Unpack[ScenarioKeys]) -> Self: ...
    @overload
    def replace(self, *, protocol: Rules, **keys: Any) -> Self: ...
    def replace(self, **keys: Any) -> Self:
        """A checked copy with some keys changed."""
        return super().replace(**keys)

    def with_topic(self, topic: str) -> Self:
        """A copy about something else. Unlike `replace`, it reads no file or code again."""
        if not (isinstance(topic, str) and topic):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise BadInput("expected some text", key=("topic",))
        other, topic = copy(self), composed(topic)
        vars(other).update(topic=topic, setup=replace(self.setup, topic=topic))
        return other

    # Typed `Any` rather than `None`, so that a caller who knows the protocol need not test for it.
    def judge(self, *agents: str) -> Outcome | Any:
        """What these agents' beliefs conclude when pooled (by default, all the participants').

        This reads private beliefs, so it is no part of a transcript. None if the protocol has
        no such notion, or if one of these agents keeps its beliefs in another process.
        """
        with under("agents"):
            names = composed(agents) or self.taking_part
            profiles = [self.members[self._agent(name)] for name in names]
        profiles = [merged(profiles)] if self.population else profiles
        return judged(self.family, self.dialogue().state, profiles)

    def hints(self) -> list[str]:
        """Likely slips in the topic, the beliefs and the glossary. This reads private beliefs."""
        parts = self.by_dialogue
        passes_on = len(parts) > 1 or any(part.population for part in parts.values())
        with blaming_users_code():
            dialogues = [part._unplayed(name) for name, part in parts.items()]
            return scenario_hints(dialogues, self.glossary, self.origin, passes_on)

    def _unplayed(self, name: str | None) -> UnplayedDialogue:
        key, state = ("dialogues", name) if name else (), self.dialogue().state
        data = self.model_extra, self.model_dump(include={"script"}).get("script")
        return UnplayedDialogue(key, self.family, state, self.members, self.taking_part, *data)

    def repeaters(self, dialogue: str | None) -> frozenset[str]:
        """The agents that may repeat elsewhere what they hear in one of a society's dialogues."""
        if dialogue is None:
            return frozenset()
        return self.dialogues[dialogue].repeaters(self.parts[dialogue].setup.participants)

    def dialogue(self) -> Dialogue:
        """The dialogue before its first move."""
        return Dialogue(self.family.protocol, self.setup, self.turns)

    @property
    def by_dialogue(self) -> Mapping[str | None, "Scenario"]:
        """A society's `parts`, or else this scenario under the name None."""
        return cast(Mapping[str | None, Any], self.parts) or {None: self}

    @property
    def members(self) -> Mapping[str, Profile]:
        """The agents, with what a population's `groups` and `common` add to them."""
        return self.crowd.profiles if self.population else self.agents

    @property
    def taking_part(self) -> Collection[str]:
        """The participants, or all the members of a population."""
        return self.members if self.population else self.setup.participants

    @cached_property
    def commands(self) -> dict[str, Command]:
        """The command of each agent that runs as a child process."""
        found: dict[str, Command | None] = {}
        for part in self.by_dialogue.values():
            for name in part.taking_part:
                if found.setdefault(name, own := part.members[name].command) != own:
                    reason = "an agent is one process, so it has the same command in each dialogue"
                    raise BadInput(reason, key=("agents", name, "command"))
        return {name: command for name, command in found.items() if command}

    @cached_property
    def crowd(self) -> Crowd:
        """The agents of its `population`, their network, and how they pair up."""
        assert self.population
        for key in ("participants", "opener", "script"):
            if getattr(self, key) is not None:
                raise BadInput("a population arranges its own dialogues", key=(key,))
        origin = self.origin._replace(limits=self.limits, logic=self.family.logic)
        return crowd_of(self.population, self.agents, self.family.profile, origin, self.seed)

    @cached_property
    def family(self) -> Family:
        """The protocol, together with what its agents need."""
        if self.dialogues:
            raise BadInput("this needs one dialogue, and a society has several: see its `parts`")
        return family_named(self.protocol, self.origin)

    @cached_property
    def parts(self) -> dict[str, "Scenario"]:
        """Each dialogue of a society, as it would run alone."""
        parts: dict[str, Scenario] = {}
        shared = dict(self)
        for name, dialogue in self.dialogues.items():
            with under("dialogues", name):
                family = family_named(dialogue.protocol, self.origin)
                keys = society.keys_for(name, dialogue, family, shared)
                origin = self.origin._replace(is_part=True)
                parts[name] = Scenario.model_validate(keys, context=origin)
                if dialogue.on_demand and not family.protocol.opens_on_demand:
                    reason = "no agent can open a dialogue of this protocol"
                    raise BadInput(reason, key=("on_demand",))
        return parts

    @cached_property
    def setup(self) -> Setup:
        """What is public before the first move."""
        members = self.members
        with under("participants"):
            names = [self._agent(name) for name in self.participants or members]
            if len(set(names)) < len(names):
                raise BadInput("each participant is named once")
        if len(names) < 2:
            key = "participants" if self.participants else "agents"
            raise BadInput("a dialogue needs at least two agents", key=(key,))
        with under("opener"):
            if self.opener is not None and self._agent(self.opener) not in names:
                raise BadInput(f"`{self.opener}` is not one of the participants")
        first = names.index(self.opener) if self.opener else 0
        origin = self.origin._replace(limits=self.limits)
        keys = self.model_extra or {}
        if self.population and not self.as_published:
            keys = {**self.family.population_settings, **keys}
        settings = validated(self.family.protocol.Settings, keys, origin, Scenario.model_fields)
        seated = {name: members[name] for name in names}
        settings = self.family.settled(settings, seated, self.as_published)
        order = (*names[first:], *names[:first])
        if self.population:
            order = order[: self.population.size]
            self.family.settled(settings, self.crowd.liars(), self.as_published)  # Only to check.
        return Setup(self.topic, order, self.as_published, settings, self.limits)

    @cached_property
    def strategies(self) -> dict[str, StrategyMaker]:
        """What makes each agent's strategy, afresh for each run."""
        population = self.population is not None
        return strategies_of(self.members, self.family, self.setup, self.origin, population)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        kept = {*Scenario.model_fields, "origin"}
        return state | {"__dict__": {k: v for k, v in state["__dict__"].items() if k in kept}}

    def _agent(self, name: str) -> str:
        return check_known(name, self.members, "agent")

    @field_validator("protocol")
    @classmethod
    def _known_protocol(cls, protocol: object) -> object:
        with under("protocol"):
            if isinstance(protocol, str) and ":" not in protocol:
                return FAMILIES.spelling(protocol)
        return protocol

    @field_validator("agents", mode="before")
    @classmethod
    def _read_agents(cls, agents: object, info: ValidationInfo) -> object:
        """Read each agent's profile, in the logic of its dialogues."""
        if not {"protocol", "dialogues"} <= info.data.keys():
            return {}  # One of those is at fault, and its error is reported.
        if not isinstance(agents, Mapping):
            return agents
        origin: Origin = info.context or Origin()
        origin = origin._replace(limits=info.data.get("limits", DEFAULT_LIMITS))
        given, profiles = cast(Mapping[str, object], agents), dict[str, Profile]()
        if dialogues := info.data["dialogues"]:
            kind, logics = SocietyMember, society.logics_of(given, dialogues, origin)
        else:
            family = family_named(info.data["protocol"], origin)
            kind, logics = family.profile, dict.fromkeys(given, family.logic)
        for name, keys in given.items():
            logic = logics.get(name)
            if isinstance(keys, Profile) and (type(keys), keys.beliefs.logic) != (kind, logic):
                keys = keys.given()
            with under("agents", name):
                profiles[name] = validated(kind, keys, origin._replace(logic=logic))
        return profiles

    @field_validator("glossary")
    @classmethod
    def _spell_atoms(cls, glossary: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        if not (glossary and (protocol := info.data.get("protocol"))):
            return glossary  # Each dialogue of a society spells it in its own logic.
        logic = logic_named(family_named(protocol, info.context or Origin()).protocol.logic)
        with under("glossary"):
            return by_atom(glossary, logic)

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, data: object) -> object:
        """Supply the required keys that a society, or a population, may leave out."""
        keys = cast(Mapping[str, Any], data if isinstance(data, Mapping) else {})
        if keys.get("dialogues"):
            return society.filled_in(keys)
        return {"agents": {}, **keys} if keys.get("population") else cast(object, data)

    def _check_can_start(self) -> None:
        """Refuse now whatever would stop the run before its first move."""
        if self.dialogues:
            seats = [seat for part in self.parts.values() for seat in part.agents.items()]
            society.check_keys_are_used(self.agents, seats)
            society.check_order(self.dialogues)
            return
        if not self.topic:
            raise BadInput("the topic is blank", key=("topic",))
        with blaming_users_code():
            state = self.dialogue().state
        if self.script is not None and any(p.unsaid or p.say_last for p in self.agents.values()):
            raise BadInput("a script fixes what is said, so no mark can hold", key=("script",))
        if self.population and any(profile.attest for profile in self.members.values()):
            reason = "a population pools its agents' rules for each stance, so none can `attest`"
            raise BadInput(reason, key=("population",))
        if self.network:
            self.network.check(state)
        _ = self.strategies
