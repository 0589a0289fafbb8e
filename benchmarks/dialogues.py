"""Whole warrant inquiries between two agents. Loading is counted only where it says so."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from argusim.agents.inquiry.generator import layered_beliefs
from argusim.sim import Transcript, simulate

from .messages import bare_delivery
from .workloads import DISPUTE, FAMILIES, dealt, spread, timed, typical, wide, workloads

_LOAD = """
import re, sys, time
from argusim.sim import Scenario
start = time.perf_counter()
Scenario.load(sys.argv[1])
took = time.perf_counter() - start
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(f"{took:.2f} s, {int(peak) / 1024:.0f} MB at the peak")
"""


def disclosed(transcript: Transcript) -> int:
    """Facts and rules, opened ones included, whatever their levels."""
    state = transcript.state
    return len({belief.rule for belief in state.public} | set(list(state.opened)[1:]))


def _series(family: str, strategy: str, size: int) -> tuple[str, str]:
    times, moves, told, cut = [], 0, 0, 0
    for beliefs, topics in workloads(family, size):
        scenario = dealt(beliefs, topics[0], strategy)
        for topic in topics:
            took, transcript = timed(simulate, scenario.replace(topic=topic))
            times.append(took)
            moves, told = moves + len(transcript.moves), told + disclosed(transcript)
            cut += not transcript.finished
    counts = f"{moves:,} moves, {told:,} beliefs disclosed, {cut} cut off"
    return f"30 dialogues, {strategy}, {family}, {size:,} beliefs", f"{spread(times)}; {counts}"


def measure() -> Iterator[tuple[str, str]]:
    for family in ("sparse", "contested"):
        yield _series(family, "exhaustive", 1_000)
    for size in (1_000, 10_000):
        for family in FAMILIES:
            yield _series(family, "frugal", size)
    with TemporaryDirectory() as folder:
        bare = bare_delivery()
        yield "one bare anyio delivery", f"{bare:.1f} µs"
        for size in (1_000, 10_000, 100_000):
            scenario = dealt(wide(size), "goal")
            took, transcript = timed(simulate, scenario, log=Path(folder, f"{size}.jsonl"))
            move = took / len(transcript.moves) * 1e3
            yield (
                f"one logged move, wide, {size:,} rules",
                f"{move:.0f} µs, {move / bare:.1f} deliveries",
            )

        haystack = dealt(DISPUTE + layered_beliefs(100_000, 1).beliefs, "goal")
        lines = ['protocol = "warrant-inquiry"', 'topic = "goal"']
        for name, agent in haystack.agents.items():
            lines += [f"[agents.{name}]", f"beliefs = {json.dumps(list(agent.beliefs), indent=2)}"]
        (path := Path(folder, "haystack.toml")).write_text("\n".join(lines))
        loading = subprocess.check_output([sys.executable, "-c", _LOAD, path], text=True)
        yield "loading a scenario of 100,000 beliefs", loading.strip()
    alone, among = (typical(simulate, s, runs=101) for s in (dealt(DISPUTE, "goal"), haystack))
    yield "a dispute alone, and among 100,000 beliefs", f"{alone:.2f} ms, {among:.2f} ms"
