"""A family, a logic and a generator that another installed package registers."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

SCENARIO = """
protocol = "ballot"
topic = "pool"
agents.ann.beliefs = ["yes:pool/health", "yes:pool/fun", "no:library/secret"]
agents.bob.beliefs = ["no:pool/cost"]
"""
PROGRAM = """
import contextlib, sys
from argusim.sim import Scenario, check_protocol
from argusim.sim.cli import main

for line in sys.argv[1:]:
    with open(line.split()[0], "w") as output, contextlib.redirect_stdout(output):
        try:
            main(line.split())
        except SystemExit as stop:
            assert not stop.code, line
check_protocol(Scenario.load("case.toml"))
"""


def test_it_runs_replays_reports_and_batches(tmp_path):
    """The guide's package tests installing with pip, so here the entry points are just written."""
    toy = Path(__file__).with_name("toy")
    groups = tomllib.loads((toy / "pyproject.toml").read_text())["project"]["entry-points"]
    (info := tmp_path / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, entries in groups.items():
            print(f"[{group}]", *map(" = ".join, entries.items()), sep="\n", file=file)
    (tmp_path / "case.toml").write_text(SCENARIO)
    (tmp_path / "study.toml").write_text('generator = "voters"\nrepetitions = 6')
    commands = [
        "run case.toml --log run.jsonl --json",
        "replay run.jsonl --json",
        "report run.jsonl --scenario case.toml",
        "export run.jsonl --to latex",
        "batch study.toml -o rows.jsonl --workers 2",
    ]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(toy)])}
    subprocess.run([sys.executable, "-c", PROGRAM, *commands], cwd=tmp_path, env=env, check=True)

    def read(name):
        return (tmp_path / name).read_text()

    ran = json.loads(read("run"))
    assert (ran["outcome"]["verdict"], ran["header"]["logic"]) == ("carried", "tallies")
    assert json.loads(read("replay")) == ran and ran["rules_checked"]
    assert "secret" not in read("run.jsonl")
    assert "The lead is 1." in read("run.html")
    assert "yes:pool/fun" in read("export")
    rows = map(json.loads, read("rows.jsonl").splitlines())
    assert [(row["protocol"], row["agrees"]) for row in rows] == [("ballot", True)] * 6


def test_a_zipped_install_finds_its_own_files(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    for package in ("agents", "protocols", "sim", "transport"):
        source = Path(__file__).parents[1] / package
        shutil.copytree(source, tmp_path / "site" / "argusim" / package, ignore=ignored)
    archive = shutil.make_archive(tmp_path / "argusim", "zip", tmp_path / "site")
    program = """
import argusim.sim as sim
from argusim.sim.paris import paris_cases
from argusim.sim.views.report import report
from argusim.sim.experiments.experiment import bundled_experiment

assert ".zip" in sim.__file__
assert "<script" in report(sim.simulate(sim.example("mammogram")))
assert paris_cases() and bundled_experiment("attitudes").title
assert sim.Experiment(scenario="mammogram").job.cells
"""
    environment = os.environ | {"PYTHONPATH": archive}
    subprocess.run([sys.executable, "-c", program], env=environment, cwd=tmp_path, check=True)
