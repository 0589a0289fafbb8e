"""Agents in other processes."""

import json
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import anyio
import jsonschema
import psutil
import pytest
from helpers import inquiry
from schemas import message_schema

from argusim.agents import Command
from argusim.protocols import Protocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    IllegalMove,
    Scenario,
    asimulate,
    example,
    replay,
    simulate,
)
from argusim.sim.scenario.bundled import example_paths

OURS = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent"
PRELUDE = """
import json, os, subprocess, sys, time
open("pids", "w").write(str(os.getpid()))
def send(**message): print(json.dumps(message), flush=True)
def until_floor():
    for line in sys.stdin:
        if (kind := json.loads(line)["type"]) == "invited": send(type="ready")
        if kind == "floor": return
"""
FIRST_OPTION = """
with open("lines", "w") as lines:
    for line in sys.stdin:
        message = json.loads(line)
        reply = {"invited": dict(type="ready", options=True), "ended": dict(type="pass")}
        reply = reply.get(message["type"].replace("recall", "ended"))
        if message["type"] == "choices": options = message["options"]
        if message["type"] in ("floor", "refused"):
            reply = dict(type="say", move=options[0]) if options else dict(type="pass")
        lines.write(line + (json.dumps(reply) + "\\n" if reply else ""))
        if reply: send(**reply)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def child(code):
    return Command(sys.executable, "-S", "-c", PRELUDE + code)


def with_agent(scenario, name, **keys):
    return scenario.replace(agents=scenario.agents | {name: keys})


def none_left():
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(alive(int(pid)) for pid in Path("pids").read_text().split())


@pytest.mark.parametrize("name", ["mammogram", "alibi", "paris", "negotiation", "care-home"])
def test_our_agent_makes_the_same_moves_in_another_process(name):
    scenario = example(name)
    keys = tomllib.loads(example_paths()[name].read_text("utf-8"))["agents"]
    agent = "nurse" if scenario.dialogues else list(keys)[-1]
    own = keys[agent]
    if file := own.get("beliefs_file"):
        own["beliefs_file"] = str(example_paths()[name].parent / file)
    Path("own.json").write_text(json.dumps(own))
    apart = with_agent(scenario, agent, command=Command(*OURS, "own.json"))
    transcript = simulate(apart, log="log")
    assert transcript.moves == simulate(scenario).moves and replay("log") == transcript
    assert agent not in transcript.private


def test_a_foreign_child_picks_from_options_and_is_sent_nothing_private():
    scenario = inquiry("a", "b -> a; hidden", "")
    apart = with_agent(scenario, "a2", beliefs="b", command=child(FIRST_OPTION))
    near = with_agent(scenario, "a2", beliefs="b", strategy=lambda view: view.options()[0])
    transcript = simulate(apart)
    assert transcript.moves == simulate(near).moves and none_left()
    assert apart.judge() is None
    assert simulate(apart, after=transcript, at=4) == transcript
    schema = json.loads((Path(__file__).parents[2] / "docs/messages.schema.json").read_text())
    assert schema == message_schema()
    validator = jsonschema.Draft202012Validator(schema)
    lines = Path("lines").read_text()
    assert "hidden" not in lines and '"recall"' in lines
    assert all(validator.is_valid(json.loads(line)) for line in lines.splitlines())
    assert not validator.is_valid({"type": "say", "move": {"speaker": "a2"}})


def test_a_foreign_child_chooses_again_over_lossy_links():
    class Lots(Protocol):
        """No lot can be taken twice, and nobody hears which are taken."""

        replies = {"call": ["take"], "take": []}  # noqa: RUF012
        tolerates_loss, reliable_acts, taken = True, ("call",), ()

        def check(self, move):
            if move.act == "take" and move.content in self.taken:
                raise IllegalMove("lots.taken", "it is taken")

        def apply(self, move):
            self.taken += (move.content,)

        def contents(self, act, beliefs, target):
            return [1, 2] if act == "take" else [0]

    first = {"strategy": lambda view: next(iter(view.options()), None)}
    agents = {"a": first, "b": first, "c": {"command": child(FIRST_OPTION)}}
    moves = simulate(Scenario(protocol=Lots, topic="t", agents=agents, network={"loss": 1})).moves
    assert [str(move) for move in moves] == ["a: call 0", "b: take 1", "c: take 2"]
    assert '"refused"' in Path("lines").read_text()


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("code", "error", "why"),
    [
        ("sys.exit('secret')", AgentFailed, "exited with status 1: secret"),
        ("until_floor(); sys.stderr.write('x' * 10**6); os._exit(9)", AgentFailed, "status 9"),
        ("until_floor(); print('secret', flush=True); time.sleep(60)", AgentFailed, "no reply"),
        ("until_floor(); send(type='ready'); time.sleep(60)", AgentFailed, "`say` or `pass`"),
        ("until_floor()\nwhile True: print('x' * 999, end='')", AgentFailed, "more than 50,000"),
        ('until_floor()\nwhile True: print(\'{"type":"pass"}\\n\' * 9)', AgentFailed, "one line"),
        ("until_floor(); send(type='failed', reason='secret', rule='secret')", AgentFailed, "sec"),
        ("until_floor(); send(type='failed', reason='secret', limit='secret')", AgentFailed, "sec"),
        (
            "until_floor(); send(type='say', move=dict(speaker='a1', act='close'))",
            IllegalMove,
            "as",
        ),
        (
            "until_floor(); send(type='say', move=dict(speaker='a2', act='secret'))",
            IllegalMove,
            "act",
        ),
    ],
)
async def test_a_bad_child_fails_clearly_and_is_gone(code, error, why):
    scenario = inquiry("a", "a", {"command": child(code)}, limits={"file_size": 50_000})
    tasks = len(anyio.get_running_tasks())
    with pytest.raises(error, match=why):
        await asimulate(scenario, log="log")
    assert len(replay("log").moves) == ("until_floor()" in code)
    assert "secret" not in Path("log").read_text()
    assert none_left() and len(anyio.get_running_tasks()) == tasks


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("time.sleep(60)", "thinking_time"),
        ("send(type='failed', reason='secret', limit='steps')", "steps"),
    ],
)
def test_a_child_at_a_limit_is_cut_off(code, limit):
    limits = {"thinking_time": 0.5 if limit == "thinking_time" else 60}
    scenario = inquiry("a", "a", {"command": child("until_floor();" + code)}, limits=limits)
    assert simulate(scenario, log="log").outcome.limit == replay("log").outcome.limit == limit
    assert none_left() and "secret" not in Path("log").read_text()


@pytest.mark.anyio
async def test_cancelling_ends_the_child_and_its_own_children():
    code = """
helper = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
open("pids", "a").write(f" {helper.pid}")
until_floor(); open("stalled", "w"); time.sleep(60)"""
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(asimulate, inquiry("a", "a", {"command": child(code)}))
        while not Path("stalled").exists():
            await anyio.sleep(0.01)
        tasks.cancel_scope.cancel()
    with anyio.fail_after(5):
        while not none_left():
            await anyio.sleep(0.01)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_terminating_the_command_ends_a_stalled_child():
    words = child("until_floor(); open('stalled', 'w'); time.sleep(60)").words
    agents = {"a": {}, "b": {"command": words}}
    case = {"protocol": "warrant-inquiry", "topic": "a", "agents": agents}
    Path("case.json").write_text(json.dumps(case))
    with subprocess.Popen([*OURS[:-1], "run", "case.json", "--allow-code"]) as run:
        while run.poll() is None and not Path("stalled").exists():
            time.sleep(0.01)
        run.terminate()
    assert run.returncode == 130 and none_left()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_our_agent_does_not_outlive_a_run_that_is_killed():
    code = "import os, time\ndef stall(view):\n"
    code += "    open('own', 'w').write(str(os.getpid())); os.rename('own', 'pids'); time.sleep(60)"
    Path("mine.py").write_text(code)
    Path("own.toml").write_text('strategy = "mine.py:stall"')
    agents = {"a": {"command": [*OURS, "own.toml", "--allow-code"]}, "b": {}}
    case = {"protocol": "warrant-inquiry", "topic": "a", "agents": agents}
    Path("case.json").write_text(json.dumps(case))
    with subprocess.Popen([*OURS[:-1], "run", "case.json", "--allow-code"]) as run:
        while run.poll() is None and not Path("pids").exists():
            time.sleep(0.01)
        run.kill()
    deadline = time.monotonic() + 10
    while not none_left():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_command_is_code(cli):
    command = json.dumps([sys.executable, "-c", "open('ran', 'w')"])
    text = (
        f'protocol = "warrant-inquiry"\ntopic = "a"\nagents.a = {{}}\nagents.b.command = {command}'
    )
    Path("case.toml").write_text(text)
    Path("study.toml").write_text(
        'scenario = "mammogram"\nsettings."agents.*.command" = ' + command
    )
    for words in (["run", "case.toml"], ["batch", "study.toml", "-o", "rows.csv"]):
        status, _, error = cli(*words)
        assert status == 2 and "--allow-code" in error and not Path("ran").exists()
    assert cli("run", "case.toml", "--allow-code")[0] == 1 and Path("ran").exists()
    with pytest.raises(BadInput, match=r"agents\.a2\.command: `no-such` cannot be started"):
        simulate(inquiry("a", "", {"command": Command("no-such")}))
    acts = 'protocol = "custom", topic = "t", replies.command = [], agents = { a = {}, b = {} }'
    Path("study.toml").write_text(f"scenario = {{ {acts} }}")
    assert cli("batch", "study.toml", "-o", "acts.csv", "--workers", 1)[0] == 0
    with pytest.raises(BadInput, match="a list of words"):
        Scenario(protocol="warrant-inquiry", topic="a", agents={"a": {}, "b": {"command": "ls"}})
