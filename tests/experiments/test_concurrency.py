"""Runs that wait at the same time, and what their strategies report."""

import json
import threading
import time
from pathlib import Path

import pytest
from helpers import brief

from argusim.agents import Notes, random_move
from argusim.sim import BadInput, Experiment, batch, replay


class Noting:
    def __init__(self):
        self.notes = Notes()

    def __call__(self, view):
        time.sleep(0.001)
        self.notes.counts.update(tokens=10, refusals=0)
        self.notes.entries.append({"thought": f"secret of {view.name}"})
        return random_move(view)


@pytest.mark.parametrize("workers", [1, 2])
def test_concurrency_changes_no_row_log_or_note(tmp_path, untimed, workers):
    settings = {"agents.*.strategy": Noting}
    experiment = Experiment(scenario="mammogram", repetitions=6, settings=settings)
    alone = batch(experiment, workers=1, logs=tmp_path / "a")
    together = batch(experiment, workers=workers, concurrency=3, logs=tmp_path / "b")
    assert untimed(alone) == untimed(together)
    files = [{f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in "ab"]
    assert files[0] == files[1] and len(files[0]) == 12


def test_exactly_that_many_runs_wait_at_once():
    everyone, waiting, counts = threading.Barrier(4, timeout=20), set(), []

    def meet(view):
        waiting.add(view)
        counts.append(len(waiting))
        everyone.wait()
        waiting.remove(view)
        return None if view.state.moves else view.move("say", "x")

    keys = {"protocol": "custom", "topic": "x", "replies": {"say": []}}
    keys["agents"] = {"a": {"strategy": meet}, "b": {}}
    rows = batch(Experiment(scenario=keys, repetitions=12), workers=1, concurrency=4)
    assert {row["status"] for row in rows} == {"finished"} and max(counts) == 4


@pytest.mark.parametrize("name", ["mammogram", "care-team", "village-well"])
def test_notes_reach_the_row_and_a_file_but_not_the_log(tmp_path, name):
    scenario, settings = brief(name), {"agents.*.strategy": Noting}
    rows = batch(Experiment(scenario=scenario, settings=settings), workers=1, logs=tmp_path)
    (row,), (log,) = rows, tmp_path.glob("*.jsonl")
    entries = list(map(json.loads, log.with_suffix(".notes.ndjson").read_text().splitlines()))
    moves = sum(move.speaker in scenario.agents for move in replay(log).moves)
    assert row["tokens"] == 10 * len(entries) >= 10 * moves > 0
    assert row["refusals"] == 0 and "fallbacks" not in row
    assert all(entry["thought"] == f"secret of {entry['agent']}" for entry in entries)
    assert "secret" not in log.read_text() and "tokens" in rows.summary().measures


def test_a_bad_concurrency_is_refused(cli):
    status, _, error = cli("batch", "attitudes", "--concurrency", 0, "-o", "rows.csv")
    assert status == 2 and "concurrency" in error and not Path("rows.csv").exists()
    with pytest.raises(BadInput, match="1 to 1,000"):
        batch(Experiment(scenario="mammogram"), concurrency=10**6)
