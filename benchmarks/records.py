"""Rules with variables over many records: judged, and inquired into, under the default limits."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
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


def cleared(size: int) -> Scenario:
    """Each customer gives an argument from the records of two parties, and a third defeats it."""
    rules = ["billed(C) & flagged(C) -> audit @2", "cleared(C) -> ~flagged(C)"]
    kinds = "billed(p{})", "flagged(p{}) @2", "cleared(p{})"
    return inquiry("audit", rules, *([kind.format(n) for n in range(size)] for kind in kinds))


def clashes(size: int) -> Scenario:
    """A patient's drugs clash in pairs, but all except one have been stopped."""
    rng = Random(size)
    rules = ["safe @3", "on(A) & on(B) & clash(A, B) -> ~safe @2", "stopped(D) -> ~on(D)"]
    ward = [f"on(p{n}) @2" for n in range(size)] + [f"stopped(p{n})" for n in range(1, size)]
    pairs = ["clash(p{}, p{})".format(*rng.sample(range(size), 2)) for _ in range(2 * size)]
    return inquiry("safe", rules, ward, pairs)


def admissions(size: int) -> Scenario:
    """Any three admissions give an objection, and one stronger argument defeats them all."""
    doctor = ["treat @3", "stroke", "frequent -> ~treat @2", "stroke & frequent -> treat"]
    rule = "came(_P, A) & came(_Q, B) & came(_R, C) & A < B & B < C -> frequent"
    return inquiry("treat", doctor, [rule, *(f"came(p{n}, {n})" for n in range(size))])


def latest(size: int) -> Scenario:
    """Only the latest reading counts, and it is the only normal one."""
    doctor = ["reading(D, V) & V > 9 & not outdated(D) -> alarm"]
    lab = ["reading(D, _V) & reading(E, _W) & D < E -> outdated(D)", f"reading({size}, 1)"]
    return inquiry("alarm", doctor, [*lab, *(f"reading({day}, 10)" for day in range(size))])


def witnesses(size: int) -> Scenario:
    """Each witness is contradicted by an equal argument, so no record can be left out."""
    sides = ([f"{sign}saw(p{n})" for n in range(size)] for sign in ("", "~"))
    return inquiry("guilty", ["saw(W) -> guilty"], *sides)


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
    for family, size in (
        (cleared, 100),
        (clashes, 100),
        (admissions, 100),
        (latest, 20),
        (witnesses, 20),
    ):
        for protocol, records in product(("warrant-inquiry", "speech-acts"), (size, 10 * size)):
            scenario = family(records).replace(protocol=protocol)
            yield f"{protocol}, {family.__name__} {records:,}", _dialogue(scenario)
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
