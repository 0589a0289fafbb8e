"""What only a scenario can tell, since it takes the agents' private beliefs."""

from collections.abc import Iterable, Sequence

from ...agents import Family, Profile
from ...protocols import Outcome, Protocol
from ...protocols.logic import logic_named


def judged(family: Family, state: Protocol, profiles: Sequence[Profile]) -> Outcome | None:
    """What these agents' beliefs conclude when pooled, if the family has such a notion."""
    return family.judge(state, profiles) if family.judge else None


def slips(state: Protocol, profiles: Iterable[Profile]) -> list[str]:
    """What may be misspelt in the topic."""
    beliefs = [*state.given(), *(belief for profile in profiles for belief in profile.held)]
    hint = logic_named(state.logic).near_miss(str(state.topic), beliefs)
    return [f"topic: {hint}"] if hint else []
