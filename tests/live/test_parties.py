"""Parties that stay up, and decide many cases."""

import gc
import json
import sys
from pathlib import Path

import anyio
import psutil
import pytest

from argusim.agents import Command
from argusim.agents.seat import Seat
from argusim.sim import AgentFailed, BadInput, Parties, Scenario, asimulate, replay

pytestmark = pytest.mark.anyio
OURS = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent"
RULES = "takes(P) -> renew(P) @3; egfr(P, N) & N < 30 -> ~renew(P) @2"
RECORDS = "takes(ann); egfr(ann, 25); takes(bo); egfr(bo, 80); egfr(cy, 90)"
TOPICS = ["renew(ann)", "renew(bo)", "renew(cy)"] * 2
# It answers as the topic tells it to, and notes each process and each dialogue's name.
MOODY = """
import json, os, sys, time
print(os.getpid(), file=open("pids", "a"), flush=True)
topics = {}
for line in sys.stdin:
    message = json.loads(line)
    kind, name, reply = message["type"], message.get("dialogue"), dict(type="pass")
    if kind == "invited":
        topics[name], reply = message["header"]["topic"], dict(type="ready")
        print(name, file=open("names", "a"), flush=True)
    elif kind == "floor":
        open("asked", "w").close()
        if topics[name] == "die": sys.exit(9)
        time.sleep({"stall": 60, "slow": 0.2}.get(topics[name], 0))
        reply = dict(type="say", move=dict(speaker="lab", act="close", dialogue=name))
    if kind != "heard": print(json.dumps(reply), flush=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def clinic(lab=None, doctor=None, **keys):
    agents = {"doctor": doctor or {"beliefs": RULES}, "lab": lab or {"beliefs": RECORDS}}
    return Scenario(**{"protocol": "warrant-inquiry", **keys}, topic="renew(ann)", agents=agents)


def moody(**keys):
    lab = {"command": Command(sys.executable, "-S", "-c", MOODY)}
    return clinic(lab, {"beliefs": "fine"}, **keys)


def pids():
    return list(map(int, Path("pids").read_text().split()))


async def all_at_once(parties, topics):
    results = [None] * len(topics)

    async def decide(place):
        try:
            results[place] = await parties.decide(topics[place])
        except AgentFailed as error:
            results[place] = error

    async with anyio.create_task_group() as tasks:
        for place in range(len(topics)):
            tasks.start_soon(decide, place)
    return results


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
async def test_overlapping_cases_give_the_transcripts_and_logs_of_lone_runs(protocol):
    scenario = clinic(protocol=protocol)
    alone = [await asimulate(scenario.replace(topic=topic)) for topic in TOPICS]
    async with Parties(scenario) as parties:
        assert await all_at_once(parties, TOPICS) == alone
        assert await parties.decide("renew( bo )", log="bo.jsonl") == alone[1] == replay("bo.jsonl")


@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
async def test_our_child_reads_its_file_once_and_plays_as_in_memory(protocol):
    Path("lab.json").write_text(json.dumps({"beliefs": RECORDS}))
    scenario = clinic(protocol=protocol)
    alone = [await asimulate(scenario.replace(topic=topic)) for topic in TOPICS]
    apart = clinic({"command": Command(*OURS, "lab.json")}, protocol=protocol)
    async with Parties(apart) as parties:
        await parties.decide("renew(ann)")
        Path("lab.json").unlink()
        found = await all_at_once(parties, TOPICS)
    assert [(t.moves, t.outcome) for t in found] == [(t.moves, t.outcome) for t in alone]


async def test_no_case_learns_from_another_or_is_kept():
    def forgetful(view):
        assert "seen" not in view.beliefs or view.state.moves
        view.learn("seen")
        return view.options()[-1]

    def seats():
        gc.collect()
        return sum(type(thing) is Seat for thing in gc.get_objects())

    async with Parties(clinic(doctor={"strategy": forgetful}), warn=False) as parties:
        before = seats()
        for topic in TOPICS:
            assert "seen @1" in (await parties.decide(topic)).private["doctor"].beliefs
        assert seats() <= before


async def test_a_bad_topic_fails_alone():
    async with Parties(clinic()) as parties:
        for topic in ("renew(", "", None):
            with pytest.raises(BadInput, match="topic"):
                await parties.decide(topic)
        assert (await parties.decide("renew(bo)")).outcome.verdict == "warranted"
    with pytest.raises(BadInput, match="async with"):
        await parties.decide("renew(bo)")


async def test_cancelling_a_case_while_the_child_thinks_leaves_the_others_going():
    async with Parties(moody(), warn=False) as parties:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(parties.decide, "slow")
            while not Path("asked").exists():
                await anyio.sleep(0.005)
            tasks.cancel_scope.cancel()
        for _ in range(3):
            found = await all_at_once(parties, ["fine", "other"])
            assert [one.outcome.verdict for one in found] == ["warranted", "no-argument"]
    assert len(pids()) == 1 and not psutil.pid_exists(pids()[0])
    assert len(set(Path("names").read_text().splitlines())) == 2


async def test_a_child_that_dies_fails_the_cases_that_it_was_in_and_is_started_again():
    async with Parties(moody(), warn=False) as parties:
        died, _ = await all_at_once(parties, ["die", "fine"])
        assert "exited with status 9" in str(died)
        assert (await parties.decide("fine")).outcome.verdict == "warranted"
        psutil.Process(pids()[-1]).kill()  # It is in no case now, so none fails.
        assert (await parties.decide("fine")).outcome.verdict == "warranted"
    assert len(pids()) == 3 and not any(map(psutil.pid_exists, pids()))


@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_a_child_that_stalls_is_cut_off_and_started_again():
    async with Parties(moody(limits={"thinking_time": 0.5}), warn=False) as parties:
        assert (await parties.decide("stall")).outcome.limit == "thinking_time"
        assert (await parties.decide("fine")).outcome.verdict == "warranted"
    assert not any(map(psutil.pid_exists, pids()))


async def test_errors_come_out_of_the_block_as_they_are():
    with pytest.raises(BadInput, match="cannot be started"):
        async with Parties(clinic({"command": Command("./no-such-program")})):
            pass
    with pytest.raises(KeyError):
        async with Parties(moody(), warn=False) as parties:
            await parties.decide("fine")
            raise KeyError
    assert not psutil.pid_exists(pids()[0])
