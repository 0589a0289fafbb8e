"""The same rows from one process, from two, and from a Dask cluster."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from helpers import brief

from argusim.agents.inquiry import exhaustive
from argusim.sim import BadInput, Experiment, batch, simulate
from argusim.sim.experiments.user_code import packed
from argusim.sim.experiments.work import RunId
from argusim.sim.experiments.workers import run_chunk
from argusim.sim.logs.records import RELEASE
from argusim.sim.scenario.bundled import example_paths

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and the processes. They work in a folder of their own."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(role, *args):
            command = [sys.executable, "-m", "dask", role, *args, *LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        processes = [start("scheduler", "--port", "0", "--scheduler-file", file)]
        while not (file.exists() and file.read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", folder]
        processes += [start("worker", address, *options) for _ in range(2)]
        yield address, processes


def test_rows_and_logs_do_not_depend_on_where_they_are_run(study, cluster, untimed):
    address, processes = cluster
    experiment = Experiment.load(study, allow_code=True).replace(repetitions=4)
    shutil.rmtree("__pycache__", ignore_errors=True)
    for file in list(Path().iterdir()):
        file.unlink()
    ways = {"one": {"workers": 1}, "two": {"workers": 2}, "dask": {"scheduler": address}}
    rows = [untimed(batch(experiment, logs=name, **way)) for name, way in ways.items()]
    assert rows[0] == rows[1] == rows[2]
    assert [row["status"] for row in rows[0]] == ["finished"] * 16
    logs = [{log.name: log.read_bytes() for log in Path(name).iterdir()} for name in ways]
    assert logs[0] == logs[1] == logs[2]
    sockets = [s for p in processes for s in psutil.Process(p.pid).net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_generated_rows_are_the_same_on_dask_even_if_it_loses_a_worker(cluster, untimed, tmp_path):
    client, mark = os.getpid(), tmp_path / "died"

    def fatal_once(transcript, scenario):
        if os.getpid() != client and not mark.exists() and scenario.seed == doomed:
            mark.touch()
            os._exit(1)

    variants = {
        "defeasible": {"generator": {"use": "defeasible", "size": 12}},
        "classical": {"generator": {"use": "classical", "size": 10, "atoms": 8}},
        "planning": {"generator": {"use": "planning", "plans": 2}},
        "custom": {"generator": "custom"},
    }
    experiment = Experiment(variants=variants, repetitions=4, metrics={"fatal": fatal_once})
    rows = batch(experiment, workers=1)
    doomed = rows[9]["seed"]
    assert untimed(batch(experiment, scheduler=cluster[0])) == untimed(rows)
    assert mark.exists()


def test_a_dead_worker_fails_only_the_run_that_kills_it(tmp_path, untimed):
    experiment = Experiment(scenario="mammogram", repetitions=12)
    rows = batch(experiment, workers=1)
    doomed, mended = rows[5]["seed"], tmp_path / "mended"

    def fatal(transcript, scenario):
        if scenario.seed == doomed and not mended.exists():
            os._exit(1)

    experiment = experiment.replace(metrics={"fatal": fatal})
    found = batch(experiment, tmp_path / "r.csv", workers=2)
    assert [row["error"] for row in found] == [""] * 5 + ["its worker process died"] + [""] * 6
    mended.touch()
    found = batch(experiment, tmp_path / "r.csv", workers=1)
    assert untimed(found) == untimed(row | {"fatal": None} for row in rows)


def test_a_script_needs_no_guard_and_resumes_under_any_hash_seed(tmp_path):
    (tmp_path / "script.py").write_text("""
from argusim.agents.inquiry import exhaustive
from argusim.sim import Experiment, batch, example, simulate
import dataclasses, enum, typing

class Mood(enum.Enum):
    CALM = 1

class Pair(typing.NamedTuple):
    mood: Mood = Mood.CALM

@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Mine:
    pair: Pair = Pair()
    seen: list = dataclasses.field(default_factory=list)

    def __call__(self, view):
        return exhaustive(view) if "open" in {"open", "close", "assert"} else None

grid = {"agents.*.strategy": [Mine, Mine(), lambda view: Mine()(view)]}
rows = batch(Experiment(scenario=example("mammogram"), grid=grid), "r.csv", workers=2)
print(*(row["verdict"] for row in rows))
""")
    for seed in "12":
        env = os.environ | {"PYTHONHASHSEED": seed}
        out = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=env)
        assert out.split() == [b"defeated"] * 3


def test_scenarios_that_have_been_run_can_still_be_sent():
    for name in example_paths():
        scenario = brief(name).replace(seed=1)
        moves = len(simulate(scenario).moves)
        job = Experiment(scenario=scenario, settings={"seed": 1}).job
        [result], _ = run_chunk(packed(job), RELEASE, False, 1, [RunId(*job.cells, 1)])
        assert result.row["moves"] == moves, name
    with pytest.raises(BadInput, match="a worker has argusim"):
        run_chunk(packed(job), "0", False, 1, [])


def test_a_strategy_that_cannot_be_sent_is_refused_at_once():
    lock = threading.Lock()

    def locked(view):
        with lock:
            return exhaustive(view)

    experiment = Experiment(scenario="mammogram", settings={"agents.*.strategy": locked})
    with pytest.raises(BadInput, match=r"cannot be sent .*lock.*--workers 1"):
        batch(experiment, workers=2)
    assert batch(experiment, workers=1)[0]["verdict"] == "defeated"
