"""A family, a logic and a generator that another installed package registers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

SCENARIO = """
protocol = "ballot"
topic = "pool"
agents.ann.beliefs = ["yes:pool/health", "yes:pool/fun", "no:library/secret"]
agents.bob.beliefs = ["no:pool/cost"]
"""


def test_it_runs_replays_reports_and_batches(tmp_path):
    shutil.copytree(Path(__file__).with_name("toy"), tmp_path / "toy")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", "site", "./toy"], cwd=tmp_path, check=True)

    def python(code, *words):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, "-c", code, *words]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    def argusim(line):
        return python("from argusim.sim.cli import main; main()", *line.split())

    (tmp_path / "case.toml").write_text(SCENARIO)
    (tmp_path / "study.toml").write_text('generator = "voters"\nrepetitions = 6')
    ran = json.loads(argusim("run case.toml --log run.jsonl --json"))
    assert (ran["outcome"]["verdict"], ran["header"]["logic"]) == ("carried", "tallies")
    assert json.loads(argusim("replay run.jsonl --json")) == ran and ran["rules_checked"]
    assert "secret" not in (tmp_path / "run.jsonl").read_text()

    argusim("report run.jsonl --scenario case.toml")
    assert "The lead is 1." in (tmp_path / "run.html").read_text()
    assert "yes:pool/fun" in argusim("export run.jsonl --to latex")

    argusim("batch study.toml -o rows.jsonl --workers 2")
    rows = list(map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines()))
    assert [(row["protocol"], row["agrees"]) for row in rows] == [("ballot", True)] * 6
    python("from argusim.sim import *; check_protocol(Scenario.load('case.toml'))")
