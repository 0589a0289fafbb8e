"""Agreement, as the commitment stores show it."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import JsonValue

from ..outcomes import Outcome
from .reasoner import Reasoner

Sides = Mapping[str, Collection[str]]
"""The topic and its complement, each with the agents who are committed to it."""


def outcome_of(
    sides: Sides, participants: Sequence[str], members: Collection[str] | None, public: Reasoner
) -> Outcome:
    """`members` is None before the opening. The trees explain the verdict, and do not decide it."""
    taken = {claim: names for claim, names in sides.items() if names}
    opened, members = members is not None, participants if members is None else members
    rows: list[JsonValue] = [
        {"agent": name, "position": _position(name, members, taken)} for name in participants
    ]
    details: dict[str, JsonValue] = {"positions": rows}
    for claim, names in taken.items():
        if len(taken) == 1 and len(names) == len(members):
            reason = f"All {len(names)} agents who took part are committed to {claim}."
            return agreement(claim, reason, public, details)
    if not opened:
        reason = "The dialogue was not opened."
    elif len(members) < 2:
        reason = "Every invitee refused to take part."
    elif not taken:
        reason = f"Nobody is committed to {' or to '.join(sides)}."
    else:
        counts = " and ".join(f"{len(names)} to {claim}" for claim, names in taken.items())
        reason = f"Not all {len(members)} agents are committed to one side: {counts}."
    trees = tuple(tree for claim in sides for tree in public.trees(claim))
    return Outcome("no-agreement", reason, trees=trees, details=details)


def agreement(
    claim: str, reason: str, reasoner: Reasoner, details: dict[str, JsonValue]
) -> Outcome:
    arguments = (warrant,) if (warrant := reasoner.warrant(claim)) else ()
    return Outcome(
        "agreement", reason, claim, None, arguments, reasoner.trees(claim), None, details
    )


def _position(name: str, members: Collection[str], taken: Sides) -> str:
    if name not in members:
        return "refused to take part"
    return " and ".join(claim for claim, names in taken.items() if name in names) or "uncommitted"
