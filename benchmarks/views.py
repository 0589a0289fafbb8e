"""Replay, analysis, the report and the exports, on long dialogues.

    python -m benchmarks.views [MOVES]

MOVES is the length of the log that is summarised as a stream; try 1000000. Its memory is read
from Linux's /proc.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from argusim.sim import Limits, Scenario, explain, replay, simulate
from argusim.sim.analysis import diff, metrics, verdict_changes
from argusim.sim.exports import FORMATS, export
from argusim.sim.views.report import report
from argusim.sim.views.terminal import show_transcript

# In a process of its own, so that the peak is that of the stream alone.
_STREAM = """
import re, sys, time
from argusim.sim.analysis import metrics
moves = metrics(sys.argv[1]).moves
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(f"{time.process_time():.1f} s, {peak >> 10} MB at the peak")
"""


def _inquiry(moves: int) -> Scenario:
    """Many rules for one topic, each opened and closed. A hundredth of them apply."""
    rules = range(moves // 4)
    agents = {
        "rules": {"beliefs": [f"x{n} -> goal" for n in rules], "strategy": "exhaustive"},
        "facts": {"beliefs": [f"x{n}" for n in rules[::100]], "strategy": "exhaustive"},
    }
    return Scenario(protocol="warrant-inquiry", topic="goal", agents=agents)


def _chatter(moves: int) -> Scenario:
    def answer(view):
        heard = len(view.state.moves)
        return view.move("say", f"word {heard}", heard or None) if heard < moves else None

    return Scenario(
        protocol="custom",
        topic="x",
        replies={"say": ["say"]},
        agents={name: {"strategy": answer} for name in ("a", "b")},
        limits=Limits(moves=moves + 1),
    )


def _growing() -> Iterator[tuple[str, Scenario]]:
    """Runs whose outcome grows with each move, or whose page holds very many dialogues."""
    rules = [belief for n in range(3000) for belief in (f"y{n}", f"y{n} -> goal")]
    chain = ["p0", *(f"p{n} -> p{n + 1}" for n in range(300))]
    talks = {f"talk {n}": {"topic": "ab"[n % 2]} for n in range(2000)}

    def pair(protocol, beliefs, other, **keys):
        agents = {"a": {"beliefs": beliefs}, "b": other}
        return Scenario(protocol=protocol, agents=agents, limits=Limits(moves=100_000), **keys)

    yield "3,000 independent arguments", pair("argument-inquiry", rules, {}, topic="y0 -> goal")
    sceptic = {"acceptance": "skeptical"}
    yield "a persuasion chain of 300 links", pair("persuasion", chain, sceptic, topic="p300")
    yield "a society of 2,000 dialogues", pair("warrant-inquiry", ["a"], {}, dialogues=talks)
    yield "a warrant inquiry of 2,175 moves", _inquiry(2160)


def _page_against_log(log: Path) -> str:
    start, run = process_time(), replay(log)
    replayed, page = process_time(), report(run)
    times = f"{process_time() - replayed:.2f} s after a replay of {replayed - start:.2f} s"
    return f"{times}, {len(page.encode()) >> 10:,} KB from a log of {log.stat().st_size >> 10:,} KB"


def _timed(work: Callable[[], object]) -> str:
    start = process_time()
    with redirect_stdout(StringIO()):
        work()
    return f"{process_time() - start:.2f} s"


def measure(streamed: int = 50_000) -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as folder:
        for size in (3000, 30_000):
            log = Path(folder, f"{size}.jsonl")
            yield f"run and log, {size:,} moves", _timed(partial(simulate, _inquiry(size), log=log))
            run = replay(log)
            jobs = {
                "replay": partial(replay, log),
                "metrics of a transcript": lambda run=run: metrics(run).row(),
                "provisional verdicts": partial(verdict_changes, run),
                "diff": partial(diff, run, run),
                "replay and explain": partial(explain, log),
                "terminal": partial(show_transcript, run),
                "terminal with --all": partial(show_transcript, run, everything=True),
                "report": partial(report, run),
                **{f"export to {kind}": partial(export, run, kind) for kind in FORMATS},
            }
            for label, job in jobs.items():
                yield f"{label}, {size:,} moves", _timed(job)
        for label, scenario in _growing():
            simulate(scenario, log=(log := Path(folder, "page.jsonl")), overwrite=True)
            yield f"report, {label}", _page_against_log(log)
        for size in (streamed // 10, streamed):
            log = Path(folder, f"stream-{size}.jsonl")
            simulate(_chatter(size), log=log)
            figure = subprocess.check_output([sys.executable, "-c", _STREAM, log], text=True)
            yield f"check and summarise a stream, {size:,} moves", figure.strip()


if __name__ == "__main__":
    for label, figure in measure(*map(int, sys.argv[1:])):
        print(f"{label}: {figure}", flush=True)
