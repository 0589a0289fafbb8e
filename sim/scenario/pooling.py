"""What only a scenario can tell, since it takes the agents' private beliefs."""

from collections.abc import Sequence

from ...agents import Family, Profile
from ...protocols import Outcome, Protocol


def merged(profiles: Sequence[Profile]) -> Profile:
    """One profile with all the sayable beliefs. Thousands of small ones are slow to reason over."""
    bases = {base.token: base for base in (profile.sayable().beliefs for profile in profiles)}
    statements = dict.fromkeys(each for base in bases.values() for each in base.statements())
    first = profiles[0].sayable()
    return first.changed(beliefs=first.beliefs.rebuilt(statements), never_say=())


def judged(family: Family, state: Protocol, profiles: Sequence[Profile]) -> Outcome | None:
    """What these agents' sayable beliefs conclude when pooled, if the family has such a notion."""
    return family.judge(state, [each.sayable() for each in profiles]) if family.judge else None
