"""A protocol together with what its agents need."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ..protocols import BadInput, Outcome, Protocol
from ..protocols.explain.narration import Narrator
from ..protocols.forking import Frozen
from ..protocols.logic.hints.slips import Slip
from .mind import Mind
from .profile import Profile
from .wording.situation import Situation

_CANNOT = {
    "say_last": "cannot wait until the others have nothing more to say, "
    "so it cannot hold a belief back",
    "attest": "cannot attest a conclusion in place of the beliefs behind it",
}


@dataclass(frozen=True)
class Family(Frozen):
    """A protocol with its agents' strategies, keys and minds.

    A package registers one under `argusim.families`, by the name of the protocol.
    """

    protocol: type[Protocol]
    """The class that holds the rules."""
    strategies: Mapping[str, object] = field(default_factory=dict[str, object])
    """Functions or classes by name, beside the generic ones. The first is the default."""
    profile: type[Profile] = Profile
    """The keys that a scenario gives each agent."""
    mind: Callable[[str, Any, Any], Mind] = Mind
    """The class of its minds, called with an agent's name, profile and own copy of the state."""
    judge: Callable[[Any, Sequence[Any]], Outcome] | None = None
    """A function of the initial state and some profiles, giving their pooled beliefs' outcome."""
    settle: Callable[[Any, Mapping[str, Any]], Any] | None = None
    """A function that checks the settings against the profiles, and gives the settings to use."""
    follows_hearsay: bool = False
    """Whether its minds `overhear` other dialogues. If not, they start with hearsay as beliefs."""
    advise: Callable[[Any, Collection[str], str], str | None] | None = None
    """A function of the state, the strategies' names and a limit, giving a way round the limit."""
    slips: Callable[[Any, Mapping[str, Any]], Iterable[Slip]] | None = None
    """A function of the initial state and the profiles, giving the slips in its own keys."""
    describe: Callable[[Situation, Any, Narrator], Situation] | None = None
    """A function that rewords `View.describe`, given the usual one, the mind and a narrator."""
    holds_back: bool = False
    """Whether its strategies honour `say_last` and `attest`. If not, those keys are refused."""
    published_strategy: str | None = None
    """The name of the default strategy under `as_published`, if that is not the first."""
    population_strategy: str | None = None
    """The name of the default strategy in a population, if the first favours one side."""
    population_settings: Mapping[str, object] = field(default_factory=dict[str, object])
    """The defaults in a population that treat both sides alike. `as_published` ignores them."""
    columns: tuple[str, ...] = ()
    """The names of its own columns in an experiment's row."""
    score: Callable[[Any, Mapping[str, Any]], Mapping[str, object]] | None = None
    """A function of the final state and the profiles, giving the values of its `columns`."""

    def strategy_of(self, profile: Profile, as_published: bool) -> Any:
        """The strategy that an agent names, or else the default. None stands for the first."""
        if profile.strategy is None and as_published:
            return self.published_strategy
        return profile.strategy

    def settled(
        self, settings: Any, profiles: Mapping[str, Profile], as_published: bool = False
    ) -> Any:
        """The settings to use with these participants. Raises `BadInput` if they do not suit."""
        where = "as published" if self.holds_back else f"in {self.protocol.name}"
        refused = _CANNOT if as_published or not self.holds_back else {}
        for name, key in product(profiles, refused):
            if getattr(profiles[name], key):
                reason = f"{where}, an agent {refused[key]}; `never_say` keeps one out altogether"
                raise BadInput(reason, key=("agents", name, key))
        sayable = {name: profile.sayable() for name, profile in profiles.items()}
        return self.settle(settings, sayable) if self.settle else settings

    @property
    def logic(self) -> str:
        """The name of the logic that its agents' beliefs are read in."""
        return self.protocol.logic or self.profile.logic
