"""Running an experiment again: after a kill, with more settings, and after a change."""

import json
import linecache
import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from argusim.sim import BadInput, Experiment, batch, replay
from argusim.sim.experiments import batching

COMMAND = [sys.executable, "-c", "from argusim.sim.cli import main; main()", "batch"]
STALLING = """
import os, pathlib, time

def noted(transcript, scenario):
    with open("seeds", "a") as file:
        print(scenario.seed, file=file)
    if os.environ.get("STALL") and len(pathlib.Path("seeds").read_text().split()) > 30:
        pathlib.Path("stalled").touch()
        time.sleep(600)
    return 1
"""


def read(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_stopped_batch_is_finished_with_no_row_lost_or_doubled(how, cli, untimed):
    Path("stalling.py").write_text(STALLING)
    Path("e.toml").write_text(
        'scenario = "mammogram"\ndeal = {}\nrepetitions = 40\nmetrics.noted = "stalling.py:noted"'
    )
    args = ["e.toml", "--allow-code", "-o", "r.jsonl", "--logs", "logs"]
    with subprocess.Popen(
        [*COMMAND, *args, "--workers", "2"],
        env=os.environ | {"STALL": "1"},
        stderr=subprocess.PIPE,
        # A suite that runs in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            until(lambda: Path("stalled").exists() and len(list(Path("logs").iterdir())) > 5)
            assert "another batch" in cli("batch", *args)[2]
            workers = psutil.Process(process.pid).children()
            process.send_signal(how)
            error = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    until(lambda: all(map(has_ended, workers)))
    if how == signal.SIGINT:
        assert (process.returncode, error) == (
            130,
            b"argusim: interrupted; run it again to finish\n",
        )
        assert 0 < len(read("r.jsonl")) < 40

    Path("seeds").unlink()
    assert cli("batch", *args, "--workers", 1)[0] == 0
    assert 0 < len(Path("seeds").read_text().split()) < 40
    whole = batch(Experiment.load("e.toml", allow_code=True), workers=1)
    assert untimed(read("r.jsonl")) == untimed(whole)
    assert {log.stem for log in Path("logs").iterdir()} == {row["run"] for row in whole}


def test_added_repetitions_and_values_run_only_the_missing_rows(study, untimed):
    experiment = Experiment.load(study, allow_code=True)
    before = batch(experiment, "r.jsonl", workers=1)
    study.write_text(study.read_text().replace('["random",', '["frugal", "random",'))
    larger = Experiment.load(study, allow_code=True).replace(repetitions=4)
    after = batch(larger, "r.jsonl", workers=1)
    assert len(after) == 24
    # A row that was run again would have another time.
    assert [row for row in after if row in before] == before
    assert untimed(read("r.jsonl")) == untimed(batch(larger, workers=1))
    assert batch(larger, "r.jsonl", workers=1, logs="logs") == after
    assert len(list(Path("logs").iterdir())) == 24


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("ann.beliefs", "@2", "@3", "belief file"),
        ("other.beliefs", "a", "b", "belief file or code behind"),
        ("case.toml", '"p"', '"~p"', "the scenario"),
        ("mine.py", "-= 1", "-= 2", "code"),
        ("study.toml", "[grid]", "settings.as_published = true\n[grid]", "a setting"),
        ("study.toml", "repetitions = 3", "repetitions = 2", "would not make"),
        ("study.toml", "repetitions = 3", "repetitions = 3\nseed = 1", "would not make"),
        ("r.csv", "finished", "my note", "changed by something else"),
    ],
)
def test_it_refuses_to_resume_after_a_change(file, old, new, message, study, cli):
    args = ["batch", study, "--allow-code", "--workers", 1, "-o", "r.csv"]
    assert cli(*args)[0] == cli(*args)[0] == 0
    Path(file).write_text(Path(file).read_text().replace(old, new))
    kept = Path("r.csv").read_bytes()
    status, _, error = cli(*args)
    assert (status, Path("r.csv").read_bytes()) == (2, kept)
    assert message in error
    assert cli(*args, "--overwrite")[0] == cli(*args)[0] == 0


@pytest.fixture
def released(cli):
    """A finished batch that version 0.1.0 saved, with two failed rows. Gives the command for it."""
    shutil.copytree(Path(__file__).with_name("saved-by-0.1.0"), ".", dirs_exist_ok=True)
    return ["batch", "study.toml", "--allow-code", "-o", "r.csv", "--workers", 1]


def saved_files():
    return {path: path.read_bytes() for path in (Path("r.csv"), *Path("logs").iterdir())}


def test_a_batch_of_the_first_release_opens_whole_and_nothing_runs(released, cli, monkeypatch):
    before = saved_files()
    monkeypatch.setattr("argusim.sim.experiments.runs.Job.opened", None)
    for _ in range(2):
        status, out, error = cli(*released, "--logs", "logs")
        assert (status, saved_files()) == (1, before)
        assert "8 runs: 6 finished, 2 failed" in out
        assert "another release of argusim (0.1.0)" in error
    with pytest.warns(UserWarning, match="another release"):
        rows = batch(Experiment.load("study.toml", allow_code=True), "r.csv")
    assert [row["verdict"] for row in rows] == [
        replay(f"logs/{row['run']}.jsonl").outcome.verdict for row in rows
    ]


@pytest.mark.parametrize("more", [["--repetitions", 3], ["--logs", "elsewhere"]])
def test_another_releases_rows_are_written_out_but_never_added_to(more, released, cli):
    before = saved_files()
    Path("r.csv").unlink()
    status, shown, error = cli(*released, *more)
    assert (status, saved_files()) == (1, before)
    assert "cannot add the" in error and "8 runs: 6 finished" in shown
    assert ("This is partial: it lacks 4 more" in shown) == ("--repetitions" in more)
    assert cli(*released, *more, "--overwrite")[::2] == cli(*released, *more)[::2] == (1, "")


def test_the_generators_make_the_instances_of_the_first_release(released):
    experiment = Experiment.load("study.toml", allow_code=True)
    with pytest.warns(UserWarning, match="another release"):
        old = batch(experiment, "r.csv")
    for then, now in zip(old, batch(experiment, workers=1), strict=True):
        assert then.keys() <= now.keys()
        for column in ("run", "instance", "seed", "protocol", "topic", "pooled_verdict", "agrees"):
            assert now[column] == then[column]


def test_failed_rows_are_run_again_and_their_logs_replaced(study, cli):
    Path("mine.py").write_text(
        "import os\nfrom argusim.agents.inquiry import exhaustive\n"
        "def ask(view):\n    os.stat('server')\n    return exhaustive(view)\n"
    )
    study.write_text('scenario = "mammogram"\ngrid."agents.*.strategy" = ["frugal", "mine.py:ask"]')
    args = ["batch", study, "--allow-code", "--workers", 1, "-o", "r.jsonl", "--logs", "logs"]
    assert cli(*args)[0] == cli(*args)[0] == 1
    kept, failed = read("r.jsonl")
    Path("server").touch()
    assert cli(*args)[0] == 0
    first, second = read("r.jsonl")
    assert (first, second["run"], second["error"]) == (kept, failed["run"], "")
    assert replay(f"logs/{second['run']}.jsonl").outcome.verdict == second["verdict"] == "defeated"


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o400])
@pytest.mark.parametrize("overwrite", [False, True])
def test_results_keep_their_mode_and_their_link(mode, overwrite, tmp_path):
    link, file = tmp_path / "r.jsonl", tmp_path / "real.jsonl"
    link.symlink_to(file)
    batch(Experiment(scenario="mammogram"), link, workers=1)
    file.chmod(mode)
    batch(Experiment(scenario="mammogram", repetitions=2), link, workers=1, overwrite=overwrite)
    assert (file.stat().st_mode & 0o777, len(read(file)), link.is_symlink()) == (mode, 2, True)
    assert not Path(f"{link}.journal").stat().st_mode & 0o007


@pytest.fixture
def hurried(monkeypatch):
    """The results are due to be rewritten after every run."""
    monkeypatch.setattr(batching, "monotonic", iter(10.0**n for n in count(1, 3)).__next__)


def test_an_edit_during_the_run_is_kept_and_so_are_the_rows(cli, hurried):
    Path("mine.py").write_text(
        "def edit(transcript, scenario):\n"
        "    with open('r.jsonl', 'a') as file:\n        file.write('note ')\n"
    )
    Path("e.toml").write_text('scenario = "mammogram"\nrepetitions = 3\nmetrics.e = "mine.py:edit"')
    args = ["batch", "e.toml", "--allow-code", "--workers", 1, "-o", "r.jsonl"]
    status, _, error = cli(*args)
    assert (status, Path("r.jsonl").read_text()) == (2, "note " * 3)
    assert "changed by something else" in error
    Path("r.jsonl").unlink()
    assert (cli(*args)[0], len(read("r.jsonl"))) == (0, 3)


@pytest.mark.parametrize("refusals", [1, 99])
def test_a_file_that_cannot_be_replaced_does_not_end_the_runs(refusals, cli, hurried, monkeypatch):
    replace, attempts = Path.replace, []

    def locked(draft, target):
        attempts.append(len(read(draft)))
        if len(attempts) <= refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    Path("e.toml").write_text('scenario = "mammogram"\nrepetitions = 3')
    status, _, error = cli("batch", "e.toml", "--workers", 1, "-o", "r.jsonl")
    assert (attempts[0], attempts[-1]) == (1, 3)
    assert (status, "keeps every row" in error) == ((0, False) if refusals == 1 else (2, True))


CELL = """
from dataclasses import dataclass
from argusim.agents.inquiry import exhaustive
ACTS = {"open", "close"}

def helper(view):
    return exhaustive(view) if "open" in ACTS else None

@dataclass
class Mine:
    weight: int = 1

    def __call__(self, view):
        return helper(view)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [('"close"', '"assert"'), ("else None", "else 0"), ("= 1", "= 2"), (" in ", " not in ")],
)
def test_a_notebook_cell_may_be_run_again_but_not_changed(old, new, tmp_path, monkeypatch):
    def run(cell):
        # As IPython does, which gives each cell a name of its own.
        name, names = f"<cell {uuid4()}>", {"__name__": "__main__"}
        monkeypatch.setitem(linecache.cache, name, (0, None, cell.splitlines(True), name))
        exec(compile(cell, name, "exec"), names)
        settings = {"agents.*.strategy": names["Mine"]()}
        return batch(Experiment(scenario="mammogram", settings=settings), path, workers=1)

    path = tmp_path / "r.csv"
    assert run(CELL) == run("\n# A comment.\n" + CELL)
    with pytest.raises(BadInput, match="has changed"):
        run(CELL.replace(old, new))


SCRIPT = """
from argusim.sim import Experiment, batch
both = [lambda t, s: len(t.moves) + 1, lambda t, s: len(t.moves) - 1]; n = 1
batch(Experiment(scenario="mammogram", metrics={"m": both[0]}, repetitions=n), "r.csv", workers=1)
"""


def test_a_lambda_is_compared_apart_from_the_rest_of_its_line(tmp_path):
    def error_of(*args):
        command = [sys.executable, *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr

    def run(script):
        (tmp_path / "script.py").write_text(script)
        return error_of("script.py")

    larger = SCRIPT.replace("n = 1", "n = 2")
    assert run(SCRIPT) == run(larger.replace("- 1", "* 1")) == ""
    assert "has changed" in run(larger.replace("both[0]", "both[1]"))
    assert "kept no source" in error_of("-c", f"exec({larger!r})")


def test_no_file_is_replaced_unasked(cli):
    Path("r.csv").write_text("mine")
    args = ["batch", "attitudes", "--repetitions", 1, "--workers", 1]
    assert cli(*args, "-o", "r.csv")[0] == 2
    assert cli(*args, "-o", "r.xlsx")[0] == cli(*args, "-o", "nowhere/r.csv")[0] == 2
    assert cli(*args, "-o", "new.csv", "--plot", "nowhere/p.png")[0] == 2
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("r.csv", "mine")]
    assert cli(*args, "--logs", "logs")[0] == 0
    log = next(Path("logs").iterdir())
    log.write_text("mine")
    assert (cli(*args, "--logs", "logs")[0], log.read_text()) == (2, "mine")


def test_a_terminal_gets_a_progress_bar(cli, monkeypatch):
    args = ["batch", "attitudes", "--repetitions", 1, "--workers", 1]
    assert cli(*args)[2] == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda self: True)
    error = cli(*args)[2]
    assert "9/9" in error
    assert "left" in error
