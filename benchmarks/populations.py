"""A population beside a loop over `simulate`, and its cost as it grows. Times are CPU time."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from argusim.agents import BeliefBase
from argusim.sim import Scenario, replay, simulate

_PEAK = """
import sys
from argusim.sim import simulate
from benchmarks.populations import crowd
simulate(crowd(100, int(sys.argv[1]), "tell"), log=sys.argv[2], overwrite=True)
# `getrusage` would give the peak of the process that started this one, if that is higher.
print(int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) // 1024)
"""


def crowd(agents: int, rounds: int, talk: Any, **keys: Any) -> Scenario:
    """Agents on a ring, each with two of eight arguments."""
    from argusim.sim.populations.generator import arguments

    made = arguments(0, agents, pro=4, con=4, each=2, talk=talk)
    made["population"] |= {"rounds": rounds, "network": "ring", **keys}
    if talk == "inquire":  # The defaults of the lone dialogues that it is compared with.
        made["both_sides"] = False
        for agent in made["agents"].values():
            agent["strategy"] = "frugal"
    return Scenario(**made)


def _timed(work: Callable[..., Any], *given: Any, **keys: Any) -> tuple[float, Any]:
    start = process_time()
    result = work(*given, **keys)
    return process_time() - start, result


def _stamp(times: list[float], _: object) -> None:
    times.append(process_time())


def _loop(scenario: Scenario, headers: list[Any]) -> int:
    """The same meetings, with no learning, no opinions and no beliefs to parse."""
    keys = {"protocol": scenario.protocol, "topic": scenario.topic, **scenario.model_extra}
    moves = 0
    for header in headers:
        agents = {name: scenario.members[name] for name in header.participants}
        moves += len(simulate(Scenario(**keys, agents=agents, seed=header.seed)).moves)
    return moves


def _study(scenario: Scenario, headers: list[Any]) -> int:
    """The same meetings, with the learning and each round's opinions done by hand."""
    keys = {"protocol": scenario.protocol, "topic": scenario.topic}
    held = {name: profile.beliefs for name, profile in scenario.members.items()}
    opinions: dict[Any, Any] = {}
    moves = 0
    for count, header in enumerate(headers, 1):
        agents = {name: {"beliefs": held[name]} for name in header.participants}
        run = simulate(Scenario(**keys, agents=agents, seed=header.seed))
        moves += len(run.moves)
        said = BeliefBase(b for m in run.moves if m.act == "assert" for b in m.content.support)
        held |= {name: held[name] | said for name in agents}
        for base in {*held.values()} - opinions.keys() if count % len(held) == 0 else ():
            opinions[base] = base.query("p"), base.arguments("p"), base.arguments("~p")
    return moves


def measure() -> Iterator[tuple[str, str]]:
    if "population" not in Scenario.model_fields:
        return
    from argusim.sim.views.report import report

    simulate(crowd(4, 1, "inquire"))  # Imports are no part of the figures.
    for scenario, loop, what in (
        (crowd(100, 5, "tell", learn="nothing"), _loop, "a loop over simulate"),
        (crowd(100, 5, "inquire", learn="nothing"), _loop, "a loop over simulate"),
        (crowd(100, 5, "inquire", memory=None), _study, "a loop that also learns and measures"),
    ):
        ours, run = _timed(simulate, scenario)
        theirs, moves = _timed(loop, scenario, [part.header for part in run.dialogues.values()])
        assert moves == len(run.moves)
        figure = f"{500 / ours:,.0f} a second, against {500 / theirs:,.0f} ({theirs / ours:.1f}x)"
        yield f"500 dialogues of {moves / 500:.0f} moves, beside {what}", figure
    with TemporaryDirectory() as folder:
        log = Path(folder, "run.jsonl")
        for agents in (100, 1_000, 10_000):
            built, scenario = _timed(crowd, agents, 10_000 // agents, "tell")
            times: list[float] = []
            keys = {"log": log, "overwrite": True, "on_move": partial(_stamp, times)}
            took, _ = _timed(simulate, scenario, **keys)
            figure = (
                f"{took / 10:.2f} ms each in all, {(times[-1] - times[0]) / 10:.2f} ms from the"
            )
            figure += f" first move to the last, after {built:.1f} s to read the scenario"
            yield f"10,000 dialogues among {agents:,} agents who learn, with a log", figure
        took, run = _timed(replay, log)
        yield "replay of those", f"{took:.1f} s"
        yield "report of those", f"{_timed(report, run)[0]:.1f} s"
        for rounds in (10, 1_000) if sys.platform == "linux" else ():
            command = [sys.executable, "-c", _PEAK, str(rounds), log]
            peak = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            yield f"peak memory for {100 * rounds:,} dialogues, with a log", f"{peak.strip()} MB"
