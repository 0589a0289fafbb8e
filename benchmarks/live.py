"""Dialogues that think at the same time, an agent in a child process, and resuming."""

import subprocess
import sys
import time
from collections.abc import Iterator
from json import dumps, loads
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from argusim.agents import Command, View
from argusim.agents.inquiry import exhaustive
from argusim.protocols import Move
from argusim.sim import Scenario, simulate

from .workloads import dealt, timed, typical, wide

_CHILD = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "invited":
        name, reply = message["name"], {"type": "ready"}
    elif message["type"] == "floor":
        move = {"speaker": name, "act": "tell", "target": message["number"] - 1 or None}
        reply = {"type": "say", "move": move}
    else:
        continue
    sys.stdout.write(json.dumps(reply) + "\\n")
    sys.stdout.flush()
"""
_WORDS = sys.executable, "-c", _CHILD
_INVITED = b'{"type": "invited", "name": "a"}\n'


def _floor(number: int) -> bytes:
    return dumps({"type": "floor", "number": number}).encode() + b"\n"


def _blocking_lines(count: int) -> None:
    with subprocess.Popen(_WORDS, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        for number in range(count):
            child.stdin.write(_floor(number) if number else _INVITED)
            child.stdin.flush()
            loads(child.stdout.readline())


async def _awaited_lines(count: int) -> None:
    async with await anyio.open_process(_WORDS) as child:
        assert child.stdin and child.stdout
        for number in range(count):
            await child.stdin.send(_floor(number) if number else _INVITED)
            loads(await child.stdout.receive())


def _children(count: int) -> None:
    agents = {name: {"command": Command(*_WORDS)} for name in "ab"}
    keys = {"replies": {"tell": ["tell"]}, "limits": {"moves": count}}
    assert (
        len(simulate(Scenario(protocol="custom", topic="t", agents=agents, **keys)).moves) == count
    )


def _sleeping(view: View) -> Move | None:
    time.sleep(0.02)
    return exhaustive(view)


async def _awaiting(view: View) -> Move | None:
    await anyio.sleep(0.02)
    return exhaustive(view)


def _pairs(count: int, strategy: object) -> Scenario:
    hands = {"a": "b -> a; c", "b": "b; c -> ~a"}
    return Scenario(
        protocol="warrant-inquiry",
        agents={
            f"{side}{n}": {"beliefs": hands[side], "strategy": strategy}
            for n in range(count)
            for side in hands
        },
        dialogues={
            f"{n}": {"topic": "a", "participants": [f"a{n}", f"b{n}"]} for n in range(count)
        },
    )


def measure() -> Iterator[tuple[str, str]]:
    for kind, strategy in (("plain", _sleeping), ("async", _awaiting)):
        one = typical(simulate, _pairs(1, strategy), runs=3)
        for count in (20, 200):
            many = typical(simulate, _pairs(count, strategy), runs=3)
            yield f"{count} dialogues, 20 ms a move, {kind}", f"{many / one:.2f} times one"
    ways = {
        "a bare JSON line there and back, blocking": _blocking_lines,
        "a bare JSON line there and back, awaited": lambda n: anyio.run(_awaited_lines, n),
        "a move by a child process": _children,
    }
    for name, way in ways.items():
        few, many = (typical(way, count, runs=3) for count in (100, 5_100))
        yield name, f"{(many - few) / 5:.0f} µs"
    with TemporaryDirectory() as folder:
        scenario, log = dealt(wide(10_000), "goal"), Path(folder, "log")
        took, transcript = timed(simulate, scenario, log=log)
        again, _ = timed(simulate, scenario, after=log)
        yield f"keeping {len(transcript.moves):,} moves", f"{again / took:.1f} times the run"
    for size in (2_000, 20_000):
        crowd = {f"a{n}": {"beliefs": "x; x -> p"} for n in range(size)}
        took, stopped = timed(simulate, Scenario(protocol="speech-acts", topic="p", agents=crowd))
        yield f"stopping {size:,} agents by `{stopped.outcome.limit}`", f"{took / 1e3:.1f} s"
