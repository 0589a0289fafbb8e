"""The scenario's `population` key: who is in it, who may meet, and what they keep."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, NamedTuple, cast

from pydantic import ConfigDict, Field, StrictInt

from ...agents import BeliefBase, Profile
from ...agents.beliefs.marks import overlaid
from ...agents.dealing import Share
from ...agents.learning.learner import Learning
from ...agents.learning.ways import LEARNING
from ...agents.profile import Origin, beliefs_from
from ...agents.validation import given_keys, validated
from ...protocols import BadInput, Model
from ...protocols.errors import check_known, known_name, under
from .edges import Neighbours, neighbours_in
from .loading import loaded, use_and_options

MOST_AGENTS = 100_000
_Count = Annotated[int, Field(ge=0, le=MOST_AGENTS, strict=True)]


class _Learner(Model):
    """The keys that say how an agent learns, for a whole population or one group."""

    learn: Any = "uttered"
    """`uttered`, `heard`, `accepted`, `nothing`, or a function."""
    memory: StrictInt | None = Field(default=None, gt=0)
    stubbornness: Share = 0.0


class Group(_Learner):
    """Some of a population's agents. Any key not listed here is one of an agent's own."""

    model_config = ConfigDict(extra="allow")

    count: _Count | None = None
    """How many agents to add. They are named after the group."""
    members: _Count | tuple[str, ...] | None = None
    """Which of the scenario's agents to take, or how many of them at random."""
    lies: Any = ""


class Population(_Learner):
    """The keys of a population, whose dialogues are arranged as it runs."""

    rounds: StrictInt = Field(gt=0, le=1_000_000)
    network: Any = "complete"
    """A shape's name, a table with `use` or `file` and its options, a list of edges or a graph."""
    partner: Any = "random"
    """`random`, `similar`, a table with `use` and `strength`, or a function."""
    size: StrictInt = Field(default=2, ge=2)
    """How many take part in each dialogue."""
    common: Any = ""
    groups: dict[Annotated[str, Field(min_length=1)], Group] = Field(default_factory=dict[str, Any])


class Plain(Model):
    """A choice that has no options."""


class Ring(Model):
    """The options of a network in which each agent knows its nearest neighbours."""

    neighbours: int = Field(default=2, ge=2, multiple_of=2, le=1000, strict=True)


class SmallWorld(Ring):
    """The options of Watts and Strogatz's network."""

    neighbours: int = Field(default=4, ge=2, multiple_of=2, le=1000, strict=True)
    rewiring: Share = 0.1


class ScaleFree(Model):
    """The options of Barabási and Albert's network."""

    links: int = Field(default=2, ge=1, le=1000, strict=True)


class Similar(Model):
    """The options of the choice of partners that favours the like-minded."""

    strength: float = Field(default=4, ge=0, allow_inf_nan=False, strict=True)


_SHAPES = {"complete": Plain, "ring": Ring, "small-world": SmallWorld, "scale-free": ScaleFree}
_PARTNERS = {"random": Plain, "similar": Similar}


class Crowd(NamedTuple):
    """A population's keys once they are read."""

    profiles: dict[str, Profile]
    learning: dict[str, Learning]
    network: Model | Neighbours
    partner: Model | Callable[..., Any]

    def liars(self) -> dict[str, Profile]:
        """The agents that have `lies`, with those among their beliefs."""
        lies = {name: learning.lies for name, learning in self.learning.items() if learning.lies}
        return {name: _with(self.profiles[name], told) for name, told in lies.items()}


def crowd_of(
    population: Population,
    agents: Mapping[str, Profile],
    kind: type[Profile],
    origin: Origin,
    seed: int,
) -> Crowd:
    """Read a population's keys. `kind` is the family's class of profile."""
    with under("population"):
        common = _beliefs(population.common, "common", origin)
        usual = _learning(population, common, "", origin)
        profiles = {name: _with(profile, common) for name, profile in agents.items()}
        learning = dict.fromkeys(agents, usual)
        free = dict.fromkeys(agents)
        for title, group in population.groups.items():
            with under("groups", title):
                learner = _Learner.model_construct(**dict(population) | given_keys(group))
                own = _learning(learner, common, group.lies, origin)
                keys = {"sincere": False} if own.lies else {}
                keys |= group.model_extra or {}
                if own.lies and keys["sincere"] is True:
                    raise BadInput("an agent with `lies` is not sincere", key=("sincere",))
                added = _with(validated(kind, keys, origin, Group.model_fields), common)
                for name in _members(title, group, free, profiles, seed):
                    profiles[name], learning[name] = added, own
                    if name in agents:
                        joined = validated(kind, overlaid(agents[name].given(), keys), origin)
                        profiles[name] = _with(joined, common)
        if not population.size <= len(profiles) <= MOST_AGENTS:
            reason = f"expected from {population.size} to {MOST_AGENTS:,} agents"
            raise BadInput(f"{reason}, and there are {len(profiles):,}")
        with under("network"):
            network = _network(population.network, list(profiles), origin)
        with under("partner"):
            if not callable(partner := loaded(population.partner, origin)):
                partner = _chosen(population.partner, _PARTNERS, "way to choose a partner")
    for name, profile in profiles.items():
        if profile.command:
            reason = "an agent of a population learns in this process, so it takes no `command`"
            raise BadInput(reason, key=("agents", name, "command"))
    return Crowd(profiles, learning, network, partner)


def _members(
    title: str, group: Group, free: dict[str, None], taken: Mapping[str, object], seed: int
) -> Sequence[str]:
    """The names of a group's agents. Any that it takes from the scenario leave `free`."""
    if (group.count is None) == (group.members is None):
        raise BadInput("give either `count`, to add agents, or `members`, to choose among them")
    if group.members is None:
        names = [f"{title}{place}" for place in range(1, (group.count or 0) + 1)]
        if clash := next((name for name in names if name in taken), None):
            raise BadInput(f"there is already an agent named {clash}", key=("count",))
        return names
    with under("members"):
        if isinstance(names := group.members, int):
            if names > len(free):
                raise BadInput(f"only {len(free):,} agents are in no earlier group")
            # A larger group holds all of a smaller one, so that the two can be compared.
            names = Random(f"{seed} group {title}").sample(list(free), len(free))[:names]
        for name in names:
            if check_known(name, taken, "agent") not in free:
                raise BadInput(f"{name} is already in a group")
            del free[name]
    return names


def _learning(learner: _Learner, common: BeliefBase, lies: object, origin: Origin) -> Learning:
    with under("learn"):
        if not callable(learn := loaded(learner.learn, origin)):
            learn = LEARNING[known_name(str(learner.learn), LEARNING, "way to learn")]
    lies = _beliefs(lies, "lies", origin)
    return Learning(learn, learner.memory, learner.stubbornness, common, lies)


def _beliefs(given: object, key: str, origin: Origin) -> BeliefBase:
    with under(key):
        return beliefs_from(given, origin.logic or Profile.logic, origin.limits)


def _with(profile: Profile, more: BeliefBase) -> Profile:
    return profile.changed(beliefs=profile.beliefs | more) if more else profile


def _chosen(spec: object, known: Mapping[str, type[Model]], kind: str) -> Model:
    use, options = use_and_options(spec, f"{kind}: {', '.join(known)}")
    return validated(known[known_name(str(use), known, kind)], options)


def _network(spec: Any, names: Sequence[str], origin: Origin) -> Model | Neighbours:
    if isinstance(spec, str) or (isinstance(spec, Mapping) and "file" not in spec):
        return _chosen(cast(object, spec), _SHAPES, "shape")
    return neighbours_in(spec, names, origin)
