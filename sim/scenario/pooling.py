"""What only a scenario can tell, since it takes the agents' private beliefs."""

from collections.abc import Sequence

from ...agents import Family, Profile
from ...protocols import Outcome, Protocol


def judged(family: Family, state: Protocol, profiles: Sequence[Profile]) -> Outcome | None:
    """What these agents' sayable beliefs conclude when pooled, if the family has such a notion."""
    return family.judge(state, [each.sayable() for each in profiles]) if family.judge else None
