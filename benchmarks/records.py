"""Rules with variables over many records: judged, and inquired into, under the default limits."""

import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from argusim.sim import LimitReached, Scenario, simulate

from .dialogues import disclosed
from .workloads import clinic, timed, typical


def inquiry(topic: str, *hands: list[str], strategy: str | None = None) -> Scenario:
    """Under the default strategy, unless one is given."""
    agents = {f"a{n}": {"beliefs": hand, "strategy": strategy} for n, hand in enumerate(hands)}
    return Scenario(protocol="warrant-inquiry", topic=topic, agents=agents)


def ledger(size: int, flagged: int = 1, strategy: str | None = None) -> Scenario:
    """A bank bills `size` customers, of whom few are flagged."""
    marked = [f"flagged(p{n})" for n in Random(size).sample(range(size), flagged)]
    bank = [*(f"billed(p{n})" for n in range(size)), *marked]
    return inquiry("audit", ["billed(C) & flagged(C) -> audit"], bank, strategy=strategy)


def team(size: int) -> Scenario:
    """One of each of three trades makes a team, and each trade has `size` members."""
    staff = [f"{('cook', 'pilot', 'medic')[n % 3]}(p{n})" for n in range(3 * size)]
    return inquiry("team", ["cook(C) & pilot(P) & medic(M) -> team"], staff)


def trust(size: int, joined: bool = True, quarrel: bool = False) -> Scenario:
    """Trust is transitive along a row of mutual friends. The last may be a stranger to them."""
    rng = Random(size)
    people = [f"p{n}" for n in rng.sample(range(size), size)]
    hands = ["friend(A, B) -> trusts(A, B)", "trusts(A, B) & trusts(B, C) -> trusts(A, C)"], []
    for a, b in pairwise(people if joined else people[:-1]):
        rng.choice(hands).append(f"friend({a}, {b}); friend({b}, {a})")
    if quarrel:
        hands[1].append(f"~trusts({people[size // 2]}, {people[size // 2 + 1]})")
    return inquiry(f"trusts({people[0]}, {people[-1]})", *hands)


def chain(size: int) -> Scenario:
    """Each rule needs the one before, which the other agent holds."""
    rules = [f"s{n} -> s{n + 1}" for n in range(size)]
    return inquiry(f"s{size}", ["s0", *rules[::2]], rules[1::2])


def _dialogue(scenario: Scenario) -> str:
    took, transcript = timed(simulate, scenario, warn=False)
    named = len(set(re.findall(r"\bp\d+", str(transcript.moves))))
    counts = f"{len(transcript.moves):,} moves, {named:,} named"
    return f"{transcript.outcome.verdict} in {took:,.0f} ms; {counts}"


def measure() -> Iterator[tuple[str, str]]:
    scenarios = {f"team, {size:,} in each trade": team(size) for size in (1_000, 10_000)}
    scenarios |= {"trust, 100 people": trust(100), "trust, one a stranger": trust(100, False)}
    scenarios["trust, one link denied"] = trust(100, quarrel=True)
    for name, scenario in scenarios.items():
        try:
            took, outcome = timed(scenario.judge)
            yield f"judging {name}", f"{getattr(outcome, 'verdict', None)} in {took:,.0f} ms"
        except LimitReached:
            yield f"judging {name}", "refused"
    yield "a dialogue, ledger of 100,000", _dialogue(ledger(100_000))
    yield "a dialogue, team, 1,000 in each trade", _dialogue(team(1_000))
    yield "a dialogue, trust, 30 people", _dialogue(trust(30))
    yield "a dialogue, trust, 30 people, one link denied", _dialogue(trust(30, quarrel=True))
    yield "a dialogue, a chain of 10,000 rules", _dialogue(chain(10_000))
    for size in (100, 900):
        yield (
            f"exhaustive, ledger of {size}, all flagged",
            _dialogue(ledger(size, size, "exhaustive")),
        )
    for patients in (40, 100_000):
        scenario = inquiry("treat(p0)", *clinic(patients))
        told = disclosed(simulate(scenario, warn=False))
        took = typical(simulate, scenario, runs=9, warn=False)
        yield f"50 general rules, one patient of {patients:,}", f"{took:.0f} ms; {told} beliefs"
