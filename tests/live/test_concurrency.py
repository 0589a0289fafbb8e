"""Dialogues think at the same time, and the log does not show it."""

import threading
from random import Random

import anyio
import pytest

from argusim.agents.inquiry import exhaustive
from argusim.agents.speech_acts import BasicProtocol
from argusim.sim import AgentFailed, Scenario, asimulate, replay, simulate


def pairs(count, strategy):
    hands = {"a": "b -> a", "b": "b"}
    return Scenario(
        protocol="warrant-inquiry",
        agents={
            f"{side}{n}": {"beliefs": hands[side], "strategy": strategy}
            for n in range(count)
            for side in hands
        },
        dialogues={
            f"d{n}": {"topic": "a", "participants": [f"a{n}", f"b{n}"]} for n in range(count)
        },
    )


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_every_dialogue_is_thinking_at_once(backend):
    everyone = threading.Barrier(8, timeout=20)

    def meeting(view):
        everyone.wait()
        return exhaustive(view)

    assert simulate(pairs(8, meeting), backend=backend).moves == simulate(pairs(8, None)).moves


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_a_failure_leaves_no_thread(kind):
    def plain(view):
        return 1 / 0 if view.dialogue == "d2" and view.state.moves else exhaustive(view)

    async def awaiting(view):
        await anyio.sleep(60 if view.dialogue == "d3" and view.state.moves else 0)
        return plain(view)

    before = set(threading.enumerate())
    with pytest.raises(AgentFailed, match="ZeroDivisionError"):
        simulate(pairs(4, plain if kind == "plain" else awaiting))
    for thread in set(threading.enumerate()) - before:
        if thread.name != "argusim strategies":  # That loop lasts as long as the process.
            thread.join(5)
            assert not thread.is_alive()


def tangle(seed, strategy):
    """Agents that are in several dialogues, and repeat in one what they hear in another."""
    rng, names = Random(seed), "abcdefg"
    beliefs = ["p", "p -> q", "q -> r", "s -> ~q @2", "s @2", "r -> ~s", "~p"]
    dialogues = {
        f"d{n}": {
            "topic": rng.choice("qr"),
            "participants": rng.sample(names, 2),
            "may_repeat": True,
            "after": [f"d{rng.randrange(n)}"] if n > 3 else [],
        }
        for n in range(6)
    }
    agents = {n: {"beliefs": rng.sample(beliefs, 2), "strategy": strategy} for n in names}
    network = {"loss": 0.1, "delay": 2} if seed % 2 else None
    return Scenario(protocol="speech-acts", agents=agents, dialogues=dialogues, network=network)


@pytest.mark.anyio
@pytest.mark.parametrize("seed", range(2))
async def test_the_log_does_not_depend_on_how_long_anyone_takes(seed, tmp_path):
    delays = Random(seed)

    class Slow(BasicProtocol):
        async def __call__(self, view):
            await anyio.sleep(delays.choice([0, 0, 0.002]))
            return super().__call__(view)

    for log in "12":
        transcript = await asimulate(tangle(seed, Slow), log=tmp_path / log)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    # Our own strategies never think ahead.
    assert transcript.moves == (await asimulate(tangle(seed, "basic"))).moves


@pytest.mark.anyio
async def test_the_first_failure_in_the_rotation_counts_and_no_task_is_left(tmp_path):
    async def failing(view):
        await anyio.sleep({"d0": 0, "d1": 0.02, "d2": 0, "d3": 60}[view.dialogue])
        return exhaustive(view) if view.dialogue == "d0" else 1 / 0

    before = len(anyio.get_running_tasks())
    with pytest.raises(AgentFailed, match="agent a1 failed at move 1"):
        await asimulate(pairs(4, failing), log=tmp_path / "log")
    assert len(anyio.get_running_tasks()) == before and len(replay(tmp_path / "log").moves) == 1
