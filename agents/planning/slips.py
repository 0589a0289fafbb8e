"""Literals in a planning problem that seem to be misspelt."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ...protocols import Protocol
from ...protocols.errors import Key
from ...protocols.logic.hints.slips import Slip
from ...protocols.logic.hints.spellings import Spellings
from ...protocols.logic.syntax.literals import atom_of
from .profile import PlanningProfile

_SUPPLYING = ("beliefs", "effects", "side_effects")


def misspelt_literals(state: Protocol, planners: Mapping[str, PlanningProfile]) -> Iterator[Slip]:
    """The atoms that are needed but never supplied, or the reverse, and nearly match one."""
    uses = [
        (("agents", name, *key), atom_of(literal), key[-1] in _SUPPLYING)
        for name, planner in planners.items()
        for key, literal in _literals(planner)
    ]
    sides = {(atom, supplies) for _, atom, supplies in uses} | {(atom_of(str(state.topic)), False)}
    counts = Counter(atom for _, atom, _ in uses)
    spellings = Spellings(dict.fromkeys([*counts, atom_of(str(state.topic))]))
    for key, atom, supplies in uses:
        if (atom, not supplies) in sides:
            continue
        for other in spellings.near(atom):
            # Of two lone spellings, the rarer is blamed, or else the one that is needed.
            commoner = counts[other] > counts[atom] if supplies else counts[other] >= counts[atom]
            sound = (other, supplies) in sides or commoner
            if (other, not supplies) in sides and (sound or not counts[other]):
                lack = "nothing needs" if supplies else "no belief or effect mentions"
                yield Slip(f"{lack} `{atom}`; did you mean `{other}`?", atom, key=key)
                break


def _literals(planner: PlanningProfile) -> Iterator[tuple[Key, str]]:
    yield from ((("beliefs",), fact.subject) for fact in planner.facts())
    yield from ((("goal",), literal) for literal in planner.goal)
    yield from ((("conditions",), literal) for literal in planner.conditions)
    for table, keys in (
        ("actions", ("preconditions", "effects", "side_effects", "termination")),
        ("norms", ("avoids",)),
        ("conditions", ("excludes",)),
    ):
        for name, entry in getattr(planner, table).items():
            for key in keys:
                yield from (((table, name, key), each) for each in getattr(entry, key) or ())
