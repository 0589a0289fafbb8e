"""Rules with variables that have very many instances, judged under the default limits."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from argusim.sim import LimitReached, Scenario

from .workloads import dealt, timed


def team(size: int) -> Scenario:
    """One of each of three trades makes a team, and each trade has `size` members."""
    staff = [f"{trade}({trade}{n})" for n in range(size) for trade in ("cook", "pilot", "medic")]
    return dealt([*staff, "cook(C) & pilot(P) & medic(M) -> team"], "team")


def trust(size: int, joined: bool = True) -> Scenario:
    """Trust is transitive along a row of mutual friends. The last may be a stranger to them."""
    people = [f"p{n}" for n in Random(size).sample(range(size), size)]
    pairs = pairwise(people if joined else people[:-1])
    beliefs = [f"friend({a}, {b}); friend({b}, {a})" for a, b in pairs]
    beliefs += ["friend(A, B) -> trusts(A, B)", "trusts(A, B) & trusts(B, C) -> trusts(A, C)"]
    return dealt(beliefs, f"trusts({people[0]}, {people[-1]})")


def measure() -> Iterator[tuple[str, str]]:
    scenarios = {f"team, {size:,} in each trade": team(size) for size in (1_000, 10_000)}
    scenarios |= {"trust, 100 people": trust(100), "trust, one a stranger": trust(100, False)}
    for name, scenario in scenarios.items():
        try:
            took, outcome = timed(scenario.judge)
            yield name, f"{getattr(outcome, 'verdict', None)} in {took:,.0f} ms"
        except LimitReached:
            yield name, "refused"
