"""Priorities that have no effect."""

from collections.abc import Iterator, Sequence

from ..hints.slips import Slip
from .language.beliefs import Rule
from .language.index import Index, instances_as
from .language.unification import signature
from .public.common_ground import CommonGround


def idle_priorities(ground: CommonGround, indexes: Sequence[Index]) -> Iterator[Slip]:
    """Those that the criterion does not use, and those that name a rule which nobody holds."""
    for priority in ground.priorities:
        if ground.criterion != "priorities":
            name = ground.criterion if isinstance(ground.criterion, str) else "a function"
            reason = f"arguments are compared by {name}; set the criterion to `priorities`"
            yield Slip(f"`{priority}` is not used, as {reason}", "has_priority")
        for rule in priority:
            if not any(_has(index, rule) for index in (*indexes, ground.strict)):
                yield Slip(f"a priority names `{rule}`, and there is no such rule", str(rule))


def _has(index: Index, rule: Rule) -> bool:
    """Whether some belief has an instance that the priority would rank."""
    kind = signature(rule.head)
    held = [belief for belief, _ in index.fitting(rule.head) if signature(belief.head) == kind]
    return any(
        True
        for belief in held
        for pair in ((rule, belief), (belief, rule))
        for _ in instances_as(*pair, {})
    )
