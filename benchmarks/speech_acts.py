"""Speech acts at scale. The cost of a delivered message should not grow with the society."""

import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from argusim.sim import Scenario, simulate


def _hand(number: int) -> dict[str, str]:
    """One argument each, for and against in turn, and the first agent's is the strongest."""
    level = 2 + number % 3 if number else 1
    return {"beliefs": f"x{number}; x{number} -> {'~' * (number % 2)}p @{level}"}


def crowd(agents: int) -> Scenario:
    hands = {f"a{number}": _hand(number) for number in range(agents)}
    return Scenario(protocol="speech-acts", topic="p", agents=hands)


def society(agents: int) -> Scenario:
    """Half as many dialogues as agents. Each has four agents, and each agent is in two."""
    names = [f"a{number}" for number in range(agents)]
    dialogues = {
        f"d{first}": {"topic": "p", "participants": [names[(first + k) % agents] for k in range(4)]}
        for first in range(0, agents, 2)
    }
    hands = {name: _hand(number) for number, name in enumerate(names)}
    return Scenario(protocol="speech-acts", agents=hands, dialogues=dialogues)


def audit(customers: int, split: bool) -> Scenario:
    """One customer matters. If the records are `split`, a third agent knows which."""
    bank, flag = [f"billed(c{n})" for n in range(customers)], [f"flagged(c{customers // 2})"]
    hands = {"auditor": ["billed(X) & flagged(X) -> audit"], "bank": bank + flag * (not split)}
    hands |= {"police": flag} if split else {}
    agents = {name: {"beliefs": hand} for name, hand in hands.items()}
    return Scenario(protocol="speech-acts", topic="audit", agents=agents)


def _figure(scenario: Scenario) -> str:
    with TemporaryDirectory() as folder:
        start = process_time()
        transcript = simulate(scenario, log=Path(folder, "log"))
        seconds = process_time() - start
    tracemalloc.start()
    simulate(scenario)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    delivered = sum(len(move.hearers) for move in transcript.moves)
    return (
        f"{delivered:,} messages in {seconds:.2f} s and {peak / 1e6:.1f} MB: "
        f"{seconds / delivered * 1e6:.0f} µs and {peak / delivered:.0f} bytes each"
    )


def measure() -> Iterator[tuple[str, str]]:
    simulate(crowd(2))  # Imports and validators are not part of the figures.
    for agents in (25, 100):
        yield f"speech acts, {agents} agents in one dialogue", _figure(crowd(agents))
    for agents in (250, 1000):
        label = f"speech acts, {agents:,} agents in {agents // 2:,} dialogues"
        yield label, _figure(society(agents))
    for split in (False, True):
        scenario, start = audit(10_000, split), process_time()
        moves = simulate(scenario).moves
        seconds = process_time() - start
        facts = {item for move in moves for item in move.gained if item.startswith("billed(c")}
        named = sum("->" not in fact for fact in facts)
        label = f"speech acts, 10,000 customers, records {'split' if split else 'with one agent'}"
        yield label, f"{named:,} named in {seconds:.2f} s"


if __name__ == "__main__":
    for label, figure in measure():
        print(f"{label}: {figure}")
