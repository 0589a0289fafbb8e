"""The `batch` command's throughput on one core and on two, and its memory as runs are added."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from argusim.agents.llm import LLM
from argusim.sim import Experiment, batch

INQUIRIES = {"generator": "defeasible", "grid": {"agents.*.strategy": ["exhaustive", "frugal"]}}
# One move a run, so that nearly all the time is the cost of a run as such.
TRIVIAL = {
    "scenario": {
        "protocol": "custom",
        "topic": "x",
        "replies": {"offer": []},
        "agents": {"a1": {}, "a2": {}},
        "script": [{"speaker": "a1", "act": "offer", "content": "x"}],
    }
}


def _batch(keys: dict, repetitions: int, workers: int) -> tuple[float, float]:
    """Seconds from start to exit, and the megabytes of the largest process at its peak."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "experiment.json")
        file.write_text(json.dumps(keys | {"repetitions": repetitions}))
        command = [sys.executable, "-c", "from argusim.sim.cli import main; main()", "batch"]
        command += [str(file), "-o", f"{folder}/results.csv", "--workers", str(workers)]
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        start = perf_counter()
        process = os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(process, 0)
    if status:
        raise RuntimeError("the batch did not finish")
    return perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def _waiting(concurrency: int) -> tuple[float, list[dict]]:
    """The seconds and the rows of 256 runs in one process, in which each call takes 0.1 s."""

    def complete(messages: object) -> str:
        sleep(0.1)
        return "1"

    settings = {"agents.*.strategy": LLM(complete)}
    experiment = Experiment(scenario="mammogram", repetitions=256, settings=settings)
    start = perf_counter()
    rows = batch(experiment, workers=1, concurrency=concurrency)
    return perf_counter() - start, [row | {"seconds": None} for row in rows]


def measure() -> Iterator[tuple[str, str]]:
    (alone, rows), (together, same) = _waiting(1), _waiting(32)
    assert rows == same
    yield "batch of 256 runs that wait, 1 and 32 at once", f"{alone:.1f} s, {together:.1f} s"
    runs = 2_000
    one, two = (_batch(INQUIRIES, runs // 2, workers)[0] for workers in (1, 2))
    yield f"batch of {runs:,} inquiries, one process", f"{runs / one:.0f} runs/s"
    yield (
        f"batch of {runs:,} inquiries, two processes",
        f"{runs / two:.0f} runs/s, ×{one / two:.2f}",
    )
    for runs in (10_000, 100_000):
        seconds, megabytes = _batch(TRIVIAL, runs, 2)
        figure = f"{runs / seconds:,.0f} runs/s, peak {megabytes:.0f} MB"
        yield f"batch of {runs:,} one-move runs, two processes", figure


if __name__ == "__main__":
    for label, figure in measure():
        print(f"{label}: {figure}")
