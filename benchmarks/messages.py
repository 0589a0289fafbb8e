"""What message passing costs. It uses only names that 0.1.0 has, so `--before` can run it."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import anyio

from argusim.protocols import Limits
from argusim.sim import Scenario, simulate

from .workloads import dealt, timed, typical, wide, workloads


def bare_delivery(count: int = 10_000) -> float:
    """Microseconds for one message, in a ping-pong over two anyio memory streams."""

    async def play() -> None:
        (ping, pinged), (pong, ponged) = (anyio.create_memory_object_stream[int](16) for _ in "ab")

        async def answer() -> None:
            async for message in pinged:
                await pong.send(message)

        with pinged, pong, ponged:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(answer)
                with ping:
                    for message in range(count):
                        await ping.send(message)
                        await ponged.receive()

    return typical(anyio.run, play, runs=3) / (2 * count) * 1e3


def _audience(agents: int) -> Scenario:
    """One agent argues, and each of the others takes its side in front of all the rest."""
    hands = {f"a{n}": {"beliefs": "x; x -> p"} for n in range(agents)}
    limits = {"deliveries": 2 * agents**2} if "deliveries" in Limits.model_fields else {}
    return Scenario(protocol="speech-acts", topic="p", agents=hands, limits=limits)


def measure() -> Iterator[tuple[str, str]]:
    yield "one bare delivery", f"{(bare := bare_delivery()):.1f} µs"
    with TemporaryDirectory() as folder:
        scenario = dealt(wide(10_000), "goal")
        took, transcript = timed(simulate, scenario, log=Path(folder, "log"))
        move = took / len(transcript.moves) * 1e3
        yield "one logged move on wide", f"{move:.0f} µs, {move / bare:.1f} deliveries"
    for family in ("contested", "deep"):
        times = [
            timed(simulate, dealt(beliefs, topic, "frugal"))[0]
            for beliefs, topics in workloads(family, 1_000)
            for topic in topics
        ]
        yield f"30 frugal dialogues, {family}", f"median {median(times):.0f} ms"
    simulate(_audience(5))  # The first run of a family loads it.
    for agents in (25, 250, 1_000):
        took, transcript = timed(simulate, _audience(agents))
        each = took / sum(len(move.hearers) for move in transcript.moves) * 1e3
        yield f"one delivery among {agents:,} agents", f"{each:.0f} µs"
    for name in ("care-team", "alibi"):
        command = [sys.executable, "-c", "from argusim.sim.cli import main; main()"]
        took, _ = timed(subprocess.run, [*command, "explore", name], capture_output=True)
        yield f"argusim explore {name}", f"{took / 1e3:.1f} s"
