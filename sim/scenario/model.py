"""A scenario: who argues, about what, and under which rules."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self, Unpack, cast, overload

from pydantic import (
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    SerializeAsAny,
    StrictBool,
    StrictInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ...agents import Family, Profile
from ...agents.files import Fetched, StrPath, read_text
from ...agents.playthrough import Start
from ...agents.profile import Origin
from ...agents.registry import FAMILIES
from ...agents.seat import Role
from ...agents.validation import bad_input, misspelt, validated
from ...protocols import (
    BadInput,
    Dialogue,
    Limits,
    Model,
    Move,
    Outcome,
    Setup,
    Turns,
)
from ...protocols.errors import check_known, under
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.logic import logic_named
from .blame import blaming_users_code
from .documents import document
from .glossary import by_atom
from .hints import scenario_hints
from .keys import Agents, Rules, ScenarioKeys
from .loading import APART, Choice, choose, family_named
from .network import Network
from .pooling import judged, merged
from .population import Crowd, Population, crowd_of
from .society import (
    Meeting,
    Member,
    check_keys_are_used,
    check_order,
    keys_for,
    member_logics,
    society_keys,
)
from .spelling import composed

Name = Annotated[str, Field(min_length=1)]


class ScriptedMove(Model):
    speaker: str
    act: str
    content: Any = None
    target: StrictInt | None = None
    hearers: tuple[str, ...] = ()
    turn: StrictInt | None = None

    def move(self) -> Move:
        return Move(self.speaker, self.act, self.content, self.target, self.hearers, self.turn)


class Scenario(Model):
    """Who argues, about what, and under which protocol. It takes the keys of a scenario file.

    A key that is not one of its fields is one of the protocol's own `Settings`.
    """

    model_config = ConfigDict(extra="allow")

    protocol: Any
    """A registered protocol's name, a `Protocol` subclass or a `Family`. A society has none."""
    topic: str
    """What the dialogue is about."""
    limits: Limits = DEFAULT_LIMITS
    """The bounds on the size of the input and on the work of a run."""
    dialogues: dict[Name, Meeting] = Field(default_factory=dict[str, Meeting])
    """These make the scenario a society. `parts` gives each as a scenario of its own."""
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
    """Makes the agents meet in pairs, round after round."""
    script: tuple[ScriptedMove, ...] | None = None
    """Moves to make and check, in place of the agents' strategies."""

    @overload
    def __init__(self, /, **keys: Unpack[ScenarioKeys]) -> None: ...
    @overload
    def __init__(self, /, *, protocol: Rules, topic: str, agents: Agents, **keys: Any) -> None: ...
    def __init__(self, /, **keys: Any) -> None:
        super().__init__(**keys)

    # This only widens the signature. Unmarked, it would make pydantic drop the `Origin`.
    __init__.__pydantic_base_init__ = True  # pyright: ignore[reportFunctionMemberAccess]

    @classmethod
    def load(
        cls, path: StrPath, *, allow_code: bool = False, limits: Limits = DEFAULT_LIMITS
    ) -> Self:
        """Read a TOML or JSON file. Any limit that `limits` sets replaces the file's."""
        file = Fetched(str(path), read_text(path, limits))
        with document(file, limits) as data:
            chosen = limits.model_dump(exclude_unset=True) if limits.model_fields_set else None
            match data:
                case {"limits": dict()} if chosen:
                    data["limits"] |= chosen
                case dict() if chosen:
                    cast(dict[str, object], data).setdefault("limits", chosen)
                case _:
                    pass
            return cls.model_validate(
                data, context=Origin(Path(path).parent, allow_code, file=file)
            )

    @overload
    def replace(self, **keys: Unpack[ScenarioKeys]) -> Self: ...
    @overload
    def replace(self, *, protocol: Rules, **keys: Any) -> Self: ...
    def replace(self, **keys: Any) -> Self:
        """A checked copy with some keys changed."""
        given = {key: value for key, value in self if key in self.model_fields_set}
        return self.model_validate(given | keys, context=self.origin)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        # pydantic's copy skips validation, and would keep what was derived from the old keys.
        return self.replace(**dict[str, Any](update or {}))

    # `Any` stands for None, as in typeshed: a caller knows from the protocol which it will be.
    def judge(self, *agents: str) -> Outcome | Any:
        """What these agents' beliefs conclude when pooled (by default, all the participants').

        This reads private beliefs, so it is no part of a transcript. None if the protocol has
        no such notion, or if one of these agents keeps its beliefs in another process.
        """
        with under("agents"):
            profiles = [
                self.members[self._agent(name)] for name in composed(agents) or self.taking_part
            ]
        profiles = [merged(profiles)] if self.population else profiles
        if any(profile.command for profile in profiles):
            return None
        return judged(self.family, self.dialogue().state, profiles)

    def hints(self) -> list[str]:
        """Likely slips in the topic, the beliefs and the glossary. This reads private beliefs."""
        return scenario_hints(self)

    def role(
        self, agent: str, turns: Turns, dialogue: str | None = None, may_repeat: bool = False
    ) -> Role:
        """All that one agent is given: its own profile, and what is public."""
        _, fresh, ours, _ = self.strategies[agent]
        public = self.family, self.setup, turns, self.seed, dialogue
        return Role(agent, self.members[agent], fresh, ours, *public, may_repeat)

    def start(self) -> Start:
        """What a `Playthrough` starts from."""
        if self.population:
            raise BadInput("only `simulate` can run a population", key=("population",))
        from ..runtime.referee import start_of  # The runtime is built on this module.

        return start_of(self)

    def repeaters(self, dialogue: str | None) -> frozenset[str]:
        """Who may repeat elsewhere what they hear in one of a society's dialogues."""
        if dialogue is None:
            return frozenset()
        return self.dialogues[dialogue].repeaters(self.parts[dialogue].setup.participants)

    def dialogue(self, participants: tuple[str, ...] = ()) -> Dialogue:
        """The dialogue before its first move. In a population, `participants` hold it."""
        setup = replace(self.setup, participants=participants) if participants else self.setup
        return Dialogue(self.family.protocol, setup, self.turns)

    @property
    def members(self) -> Mapping[str, Profile]:
        """The agents, with what a population's `groups` and `common` add to them."""
        return self.crowd.profiles if self.population else self.agents

    @property
    def taking_part(self) -> Collection[str]:
        """The participants, or all the members of a population."""
        return self.members if self.population else self.setup.participants

    @cached_property
    def crowd(self) -> Crowd:
        """The keys of its `population` once they are read: its agents, network and partners."""
        assert self.population
        for key in ("participants", "opener", "script"):
            if getattr(self, key) is not None:
                raise BadInput("a population arranges its own dialogues", key=(key,))
        origin = self.origin._replace(limits=self.limits, logic=self.family.logic)
        return crowd_of(self.population, self.agents, self.family.profile, origin, self.seed)

    @cached_property
    def origin(self) -> Origin:
        """The folder that its files are found in, and whether it may load code."""
        return Origin()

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
        for name, meeting in self.dialogues.items():
            with under("dialogues", name):
                keys = keys_for(name, meeting, family_named(meeting.protocol, self.origin), shared)
                origin = self.origin._replace(is_part=True)
                parts[name] = part = Scenario.model_validate(keys, context=origin)
                if meeting.on_demand and not part.family.protocol.opens_on_demand:
                    raise BadInput(
                        "no agent can open a dialogue of this protocol", key=("on_demand",)
                    )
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
        settings = validated(
            self.family.protocol.Settings, self.model_extra, origin, also=Scenario.model_fields
        )
        seated = {name: members[name] for name in names}
        settings = self.family.settled(settings, seated, self.as_published)
        order = (*names[first:], *names[:first])
        if self.population:
            order = order[: self.population.size]
            habits = self.crowd.habits
            lying = {
                n: p.changed(beliefs=p.beliefs | habits[n].lies)
                for n, p in seated.items()
                if habits[n].lies
            }
            self.family.settled(settings, lying, self.as_published)
        return Setup(self.topic, order, self.as_published, settings, self.limits)

    @cached_property
    def strategies(self) -> dict[str, Choice]:
        """The strategy that is chosen for each agent."""
        choices: dict[str, Choice] = {}
        made: dict[int, Choice] = {}  # The agents of a group share one, and its file is run once.
        for name, profile in self.members.items():
            given = self.family.strategy_of(profile, self.as_published)
            if self.population and id(given) in made:
                choices[name] = made[id(given)]
                continue
            with under("agents", name, "strategy"):
                spec = given, self.family, self.origin
                choices[name] = choice = APART if profile.command else choose(*spec)
                made[id(given)] = choice
                if choice.ours and (check := getattr(choice.fresh(), "check", None)):
                    check(self.family, self.setup)
        return choices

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
        if not {"protocol", "dialogues"} <= info.data.keys():
            return {}
        if not isinstance(agents, Mapping):
            return agents
        given = cast(Mapping[str, object], agents)
        origin: Origin = info.context or Origin()
        origin = origin._replace(limits=info.data.get("limits", DEFAULT_LIMITS))
        meetings: dict[str, Meeting] = info.data["dialogues"]
        family = None if meetings else family_named(info.data["protocol"], origin)
        profile = family.profile if family else Member
        logics = member_logics(_logics(meetings, origin), given)
        read: dict[str, Profile] = {}
        for name, keys in given.items():
            context = origin._replace(logic=family.logic if family else logics.get(name))
            if isinstance(keys, Profile) and (
                type(keys) is not profile or keys.beliefs.logic != context.logic
            ):
                keys = keys.given()
            with under("agents", name):
                read[name] = validated(profile, keys, context)
        return read

    @field_validator("glossary")
    @classmethod
    def _spell_atoms(cls, glossary: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        if not (glossary and (protocol := info.data.get("protocol"))):
            return glossary  # Each dialogue of a society spells it in its own logic.
        logic = logic_named(family_named(protocol, info.context or Origin()).protocol.logic)
        with under("glossary"):
            return by_atom(glossary, logic)

    @model_validator(mode="wrap")
    @classmethod
    def _check(
        cls, data: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        data = composed(data)
        keys = cast(Mapping[str, Any], data if isinstance(data, Mapping) else {})
        data = society_keys(keys) if keys.get("dialogues") else cast(object, data)
        if keys.get("population") and not keys.get("dialogues"):
            data = {"agents": {}, **keys}  # Its groups may be all its agents.
        try:
            scenario = handler(data)
        except ValidationError as error:
            raise misspelt(data, error, cls) or bad_input(error, cls) from None
        if info.context:
            cast(dict[str, Any], scenario.__dict__).setdefault("origin", info.context)
        # Whatever would stop the run before its first move is an error now.
        if scenario.dialogues:
            seats = [seat for part in scenario.parts.values() for seat in part.agents.items()]
            check_keys_are_used(scenario.agents, seats)
            check_order(scenario.dialogues)
        elif not scenario.topic:
            raise BadInput("the topic is blank", key=("topic",))
        else:
            with blaming_users_code():
                state = scenario.dialogue().state
            marked = (p.never_say or p.say_last for p in scenario.agents.values())
            if scenario.script is not None and any(marked):
                raise BadInput("a script fixes what is said, so no mark can hold", key=("script",))
            if scenario.network:
                scenario.network.check(state)
            _ = scenario.strategies
        return scenario


def _logics(meetings: Mapping[str, Meeting], origin: Origin) -> Iterator[tuple[Meeting, str]]:
    for name, meeting in meetings.items():
        with under("dialogues", name):
            logic = family_named(meeting.protocol, origin).logic
        yield meeting, logic
