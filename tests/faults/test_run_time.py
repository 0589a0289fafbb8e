"""Ctrl-C, a kill, a full disk, a closed pipe, and the user's own code going wrong."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio
import pytest
from helpers import inquiry

from argusim.agents import BeliefBase
from argusim.protocols import Limits, Protocol
from argusim.sim import AgentFailed, BadInput, Scenario, asimulate, replay, simulate

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
COMMAND = [sys.executable, "-c", "from argusim.sim.cli import main; main()"]
STUCK = """
import time, anyio

def ready():
    print("ready", flush=True)

def spinning(view):
    ready()
    while True:
        pass

def blocked(view):
    ready()
    time.sleep(600)

async def waiting(view):
    ready()
    await anyio.sleep_forever()
"""


@contextmanager
def stuck(folder, strategy, command):
    """A process whose second agent is in the middle of choosing move 2."""
    (folder / "mine.py").write_text(STUCK)
    (folder / "case.toml").write_text(
        f'protocol = "warrant-inquiry"\ntopic = "a"\n'
        f'agents = {{ ann = {{}}, bob.strategy = "mine.py:{strategy}" }}'
    )
    with subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test that runs in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()
    transcript = replay(folder / "run.jsonl")
    assert (len(transcript.moves), transcript.outcome.limit) == (1, "unfinished")


RUN = [*COMMAND, "run", "case.toml", "--allow-code", "--log", "run.jsonl"]


@posix
@pytest.mark.parametrize(
    ("strategy", "backend"),
    [("spinning", "asyncio"), ("blocked", "asyncio"), ("waiting", "asyncio"), ("spinning", "trio")],
)
def test_one_ctrl_c_ends_the_command(strategy, backend, tmp_path):
    with stuck(tmp_path, strategy, [*RUN, "--backend", backend]) as process:
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=30)
    assert said == "argusim: interrupted; the moves so far are in run.jsonl\n"
    assert process.returncode == 130


@posix
@pytest.mark.parametrize("strategy", ["spinning", "waiting", "blocked"])
def test_ctrl_c_inside_a_running_loop(strategy, tmp_path):
    program = """if True:
        import asyncio, threading
        from argusim.sim import Scenario, simulate
        async def cell():
            simulate(Scenario.load("case.toml", allow_code=True), log="run.jsonl")

        try:
            asyncio.run(cell())
        except KeyboardInterrupt:
            print([thread.name for thread in threading.enumerate()].count("argusim"))
    """
    with stuck(tmp_path, strategy, [sys.executable, "-c", program]) as process:
        process.send_signal(signal.SIGINT)
        left, said = process.communicate(timeout=30)
    assert (left, said) == ("0\n", "")


@posix
def test_ctrl_c_while_the_sat_solver_works():
    holes, pigeons = range(14), range(15)
    beliefs = [" | ".join(f"in({p}, {h})" for h in holes) for p in pigeons]
    beliefs += [
        f"in({p}, {h}) & in({q}, {h}) -> full" for h in holes for p in pigeons for q in range(p)
    ]
    base = BeliefBase.parse(beliefs, "classical", Limits(steps=10**9))
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            base.query("full")
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@posix
def test_a_kill_leaves_a_readable_log(tmp_path):
    with stuck(tmp_path, "spinning", RUN) as process:
        process.kill()


def against(strategy):
    return inquiry("a", "", {"strategy": strategy}, limits={"thinking_time": 0.1})


@pytest.fixture(params=["spins", "blocks", "swallows", "async spins", "async blocks"])
def endless(request):
    """A strategy that goes on until the test is over, and then offers a move."""
    over = threading.Event()

    def plain(view):
        while not over.is_set():
            if "blocks" in request.param:
                over.wait()
            elif request.param == "swallows":
                with suppress(BaseException):
                    time.sleep(0.01)
        return view.move("close")

    async def never_yields(view):
        return plain(view)

    yield never_yields if request.param.startswith("async") else plain
    over.set()


def test_a_strategy_that_never_returns_is_cut_off(endless, tmp_path):
    transcript = simulate(against(endless), log=tmp_path / "log")
    assert transcript.outcome.limit == "thinking_time"
    assert "while a2 thought" in transcript.outcome.reason
    assert replay(tmp_path / "log") == transcript


@pytest.mark.parametrize("endless", ["spins"], indirect=True)
def test_it_is_cut_off_off_the_main_thread(endless):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(simulate, against(endless)).result().outcome.limit == "thinking_time"


@pytest.mark.anyio
@pytest.mark.parametrize("endless", ["spins", "blocks"], indirect=True)
async def test_it_is_cut_off_inside_a_running_loop(endless):
    assert simulate(against(endless)).outcome.limit == "thinking_time"
    assert (await asimulate(against(endless))).outcome.limit == "thinking_time"


@pytest.mark.anyio
async def test_a_late_move_does_not_count_even_if_it_held_up_the_callers_loop():
    async def slow(view):
        time.sleep(0.15)
        return view.move("close")

    assert (await asimulate(against(slow))).outcome.limit == "thinking_time"


@pytest.mark.anyio
async def test_a_plain_strategy_leaves_the_callers_loop_free():
    ticked = threading.Event()

    def patient(view):
        return view.move("close") if ticked.wait(30) else None

    async def tick():
        await anyio.sleep(0.05)
        ticked.set()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(tick)
        assert (await asimulate(inquiry("a", "", {"strategy": patient}))).finished


@pytest.mark.anyio
async def test_an_error_comes_out_of_a_running_loop_as_it_is():
    with pytest.raises(AgentFailed, match="ZeroDivisionError"):
        simulate(against(lambda view: 1 / 0))


@full_disk
def test_a_log_on_a_full_disk(cli):
    said = "argusim: /dev/full: No space left on device\n"
    assert cli("run", "mammogram", "--log", "/dev/full", "--overwrite") == (2, "", said)


@posix
def test_a_disk_that_fills_during_the_run(tmp_path):
    import resource

    done = subprocess.run(
        [*COMMAND, "run", "mammogram", "--log", "run.jsonl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert (done.returncode, done.stderr) == (2, "argusim: run.jsonl: File too large\n")
    transcript = replay(tmp_path / "run.jsonl")
    assert transcript.moves and transcript.outcome.limit == "unfinished"


@full_disk
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_to_a_full_disk_or_a_closed_pipe(options, tmp_path):
    command = [*COMMAND, "run", "mammogram", "--log", tmp_path / "log", "--overwrite", *options]
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "w") as full, open(writer, "w") as pipe:
        for output, said in [(full, b"argusim: No space left on device\n"), (pipe, b"")]:
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE)
            assert (done.returncode, done.stderr) == (1, said)
            assert replay(tmp_path / "log").finished


def test_output_in_an_encoding_that_lacks_a_name(tmp_path):
    (tmp_path / "b").write_text("猫", "utf-8")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "query", tmp_path / "b", "猫"], env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"yes: An argument for \u732b" in done.stdout


FAULTY = """\
from argusim.protocols import Protocol

class Faulty(Protocol):
    replies = {{"say": []}}

    def {method}(self, *args):
        raise ValueError("oops")
"""


@pytest.mark.parametrize("command", ["run", "explore"])
@pytest.mark.parametrize("method", ["__init__", "options", "check", "apply", "outcome"])
def test_a_protocol_that_raises_is_named_with_its_line(cli, command, method):
    Path("mine.py").write_text(FAULTY.format(method=method))
    Path("case.toml").write_text('protocol="mine.py:Faulty"\ntopic="t"\nagents={a={}, b={}}')
    status, _, said = cli(command, "case.toml", "--allow-code")
    assert status in (1, 2) and said.count("\n") == 1
    assert all(words in said for words in ("mine.py:7", f"Faulty.{method}", "ValueError: oops"))


class Chat(Protocol):
    replies = {"say": ["reply"], "reply": []}  # noqa: RUF012


def test_a_protocol_whose_content_no_log_can_hold(tmp_path):
    class Opaque(Chat):
        def write(self, content):
            return object()

    scenario = Scenario(protocol=Opaque, topic="t", agents={"a": {}, "b": {}})
    with pytest.raises(BadInput, match="log: this move cannot be logged: content"):
        simulate(scenario, log=tmp_path / "log")
    assert replay(tmp_path / "log").outcome.limit == "unfinished"


@pytest.mark.parametrize(
    "turns",
    [
        {"take_turns": lambda turn: {1: "a"}[turn]},
        {"moves_per_turn": lambda turn, speaker: {1: 1}[turn]},
    ],
)
def test_a_turn_function_that_raises(turns, tmp_path):
    scenario = Scenario(protocol=Chat, topic="t", agents={"a": {}, "b": {}}, turns=turns)
    with pytest.raises(BadInput, match="raised KeyError: 2") as caught:
        simulate(scenario, log=tmp_path / "log")
    assert caught.value.file == __file__ and type(caught.value.__cause__) is KeyError
    assert len(replay(tmp_path / "log").moves) == 1


def test_a_criterion_that_raises(tmp_path):
    def broken(one, other):
        return one.weight

    with pytest.raises((BadInput, AgentFailed), match=r"criterion raised Attr.*broken, test_run"):
        simulate(inquiry("a", "a", "~a", criterion=broken), log=tmp_path / "log")
    assert replay(tmp_path / "log").outcome.limit == "unfinished"


def test_a_fault_of_our_own_is_not_blamed_on_the_user(monkeypatch):
    monkeypatch.setattr("argusim.protocols.Dialogue.conclude", None)
    with pytest.raises(TypeError):
        simulate(inquiry("a", "a", ""))
