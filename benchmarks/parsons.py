"""Parsons dialogues between two agents with random classical beliefs."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import Any

from argusim.agents.parsons.generator import persuasion
from argusim.sim import Scenario, simulate

PROTOCOLS = (
    "information-seeking",
    "inquiry",
    "persuasion",
    "extended-persuasion",
    "nested-persuasion",
)
UNRELATED = 10_000


def timed(protocol: str, keys: dict[str, Any]) -> tuple[float, float, int, bool]:
    """Seconds to read, seconds to run, moves, and whether the run was cut off."""
    start = perf_counter()
    # The generator's topic is one that a1 can derive, so a1 is the one to be asked.
    opener = "a1" if "persuasion" in protocol else "a2"
    scenario = Scenario(**keys | {"protocol": protocol, "opener": opener})
    read = perf_counter()
    transcript = simulate(scenario)
    return read - start, perf_counter() - read, len(transcript.moves), not transcript.finished


def summary(protocol: str, seeds: int, size: int, atoms: int) -> tuple[str, str]:
    runs = [timed(protocol, persuasion(seed, size, atoms)) for seed in range(seeds)]
    _, seconds, moves, cut_off = zip(*runs, strict=True)
    return (
        f"{protocol}, {size:,} formulas each over {atoms:,} atoms, {seeds} seeds",
        f"median {median(seconds) * 1e3:.0f} ms, worst {max(seconds) * 1e3:.0f} ms, "
        f"median {median(moves):.0f} moves, {sum(cut_off)} cut off",
    )


def measure() -> Iterator[tuple[str, str]]:
    timed("persuasion", persuasion(0))  # This pays for the imports.
    for protocol in PROTOCOLS:
        yield summary(protocol, 21, 200, 150)
    yield summary("nested-persuasion", 5, 2000, 1500)
    noise = [f"u{i} & u{i // 2} -> ~u{i + 1}" for i in range(UNRELATED)]
    reading, running = list[float](), list[float]()
    for seed in range(7):
        keys = persuasion(seed)
        plain = timed("nested-persuasion", keys)
        keys["agents"]["a1"]["beliefs"] += noise
        noisy = timed("nested-persuasion", keys)
        reading.append(noisy[0] - plain[0])
        running.append(noisy[1] - plain[1])
    yield (
        f"{UNRELATED:,} unrelated formulas",
        f"add {median(reading) * 1e3:.0f} ms to reading, {median(running) * 1e3:.0f} ms to the run",
    )


if __name__ == "__main__":
    for label, figure in measure():
        print(f"{label}: {figure}")
