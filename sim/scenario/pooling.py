"""Pooling the agents' private beliefs, to judge a topic without a dialogue."""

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
    """What these agents' sayable beliefs conclude when pooled.

    It is None if the family has no such notion, or if a child process keeps some of the beliefs.
    """
    if family.judge is None or any(profile.command for profile in profiles):
        return None
    return family.judge(state, [profile.sayable() for profile in profiles])
