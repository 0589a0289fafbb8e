"""A protocol together with what its agents need."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from ..protocols import Dialogue, Outcome, Protocol
from ..protocols.forking import Frozen
from ..protocols.logic.slips import Slip
from .mind import Mind
from .profile import Profile

Offer = tuple[str, int, bool]
"""Who is offered the floor, in which turn, and whether everyone has passed before."""


def _in_turn(dialogue: Dialogue, rng: Random) -> Iterator[Offer]:
    for speaker, turn in dialogue.offers(rng):
        yield speaker, turn, False


@dataclass(frozen=True)
class Family(Frozen):
    """What a package registers under `argusim.families`, by the name of its protocol."""

    protocol: type[Protocol]
    strategies: Mapping[str, object] = field(default_factory=dict[str, object])
    """Functions or classes by name, beside the generic ones. The first is the default."""
    profile: type[Profile] = Profile
    """The keys that a scenario gives each agent."""
    mind: Callable[[str, Any, Any], Mind] = Mind
    """From an agent's name, its profile and its own copy of the state, to its mind."""
    judge: Callable[[Any, Sequence[Any]], Outcome] | None = None
    """From the state before any move and some profiles, to what their pooled beliefs conclude."""
    settle: Callable[[Any, Mapping[str, Any]], Any] | None = None
    """Checks the participants' profiles against the settings, and returns the settings to use."""
    offers: Callable[[Dialogue, Random], Iterable[Offer]] = _in_turn
    """The order in which the referee asks for the next move."""
    follows_hearsay: bool = False
    """Whether its minds read `elsewhere` as it grows. Others get it as beliefs at the start."""
    advise: Callable[[Any, Collection[str], str], str | None] | None = None
    """From the public state, the strategies' names and a limit that was reached, to a way round."""
    slips: Callable[[Any, Mapping[str, Any]], Iterable[Slip]] | None = None
    """From the state before any move and the participants' profiles, to its keys' slips."""

    @property
    def logic(self) -> str:
        """The name of the logic that its agents' beliefs are read in."""
        return self.protocol.logic or self.profile.logic
