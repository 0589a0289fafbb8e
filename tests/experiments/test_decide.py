"""Deciding a table of cases."""

import csv
import json
import sys
from pathlib import Path

import pandas
import pytest

from argusim.sim import BadInput, Scenario, decide, example, replay, simulate

RULES = """
takes(P) & fit(P) -> renew(P) @3
tested(P) -> fit(P) @3
frail(P) -> ~fit(P) @2
egfr(P, N) & N < 30 -> ~renew(P) @2
renew(eve)
"""
RECORDS = "; ".join(f"takes({p}); tested({p})" for p in ("ann", "bo", "di"))
RECORDS += "; egfr(ann, 25); frail(di)"
VERDICTS = ["defeated", "warranted", "no-argument", "defeated", "warranted"]
COMMAND = "decide", "case.json", "renew({id})", "--workers", 1


def write(rules=RULES, lab=None):
    agents = {"doctor": {"beliefs": rules}, "lab": lab or {"beliefs": RECORDS}}
    keys = {"protocol": "warrant-inquiry", "topic": "renew(ann)", "agents": agents}
    Path("case.json").write_text(json.dumps(keys))
    return Scenario.load("case.json", allow_code=True)


def read(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


@pytest.fixture(autouse=True)
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ids.csv").write_text("id,status\nann,failed\nbo,b\n\ncy,c\ndi,d\neve,e\n")
    return write()


def test_each_row_has_its_columns_a_verdict_a_reason_and_a_log(cli, scenario):
    status, out, _ = cli(*COMMAND, "--cases", "ids.csv", "-o", "v.csv", "--logs", "logs")
    assert (status, out) == (0, "5 cases: 2 defeated, 2 warranted, 1 no-argument.\n")
    rows = read("v.csv")
    assert list(rows[0]) == ["id", "status", "verdict", "reason", "error"]
    assert [row["verdict"] for row in rows] == VERDICTS
    ann, bo, cy, di, eve = (row["reason"] for row in rows)
    assert ann.startswith("By doctor's rule `egfr(ann, 25) & 25 < 30 -> ~renew(ann)`, ")
    assert "-> renew(bo)`" in bo and "takes(cy)" in cy and eve.startswith("According to doctor, ")
    assert "`frail(di) -> ~fit(di)`" in di and "defeats the argument that `renew(di)`" in di
    assert replay("logs/case-2.jsonl") == simulate(scenario.replace(topic="renew(bo)"))


def test_a_bad_case_fails_alone_and_no_cell_changes_the_question(scenario):
    cases = [{"id": cell} for cell in ("bo", None, "NA", "P", "bo), x(y", "ann")]
    rows = decide(scenario, "renew({id})", cases, workers=1)
    verdicts = ["warranted", "", "", "no-argument", "no-argument", "defeated"]
    assert [row["verdict"] for row in rows] == verdicts
    assert "blank" in rows[1]["error"] and rows[2]["error"].startswith("in the column `id`")


def test_a_topic_with_variables_lists_the_warranted_answers(cli):
    rules = "takes(P, D) -> renew(P, D) @2; toxic(D) & takes(P, D) -> ~renew(P, D)"
    records = "takes(ann, tea); takes(ann, gin); takes(ann, soup); takes(bo, gin); toxic(gin)"
    scenario = write(rules, {"beliefs": records})
    rows = decide(scenario, "renew({id}, D)", [{"id": "ann"}, {"id": "bo"}, {"id": "D"}], workers=1)
    assert list(rows[0]) == ["id", "verdict", "answers", "reason", "error"]
    assert [(row["verdict"], row["answers"]) for row in rows] == [
        ("warranted", "renew(ann, soup); renew(ann, tea)"),
        ("defeated", ""),
        ("no-argument", ""),
    ]
    shown = cli("decide", "case.json", "renew({id}, D)", "--cases", "ids.csv", "--workers", 1)[1]
    assert shown.startswith("renew(ann, D): warranted for renew(ann, soup); renew(ann, tea). ")


def test_workers_and_frames_give_the_same_rows(scenario):
    frame = pandas.read_csv("ids.csv")
    rows = decide(scenario, "renew({id})", frame, "v.parquet", workers=2, concurrency=2)
    assert rows == decide(scenario, "renew({id})", "ids.csv", workers=1)
    assert list(pandas.read_parquet("v.parquet")["verdict"]) == VERDICTS


def test_expect_shows_what_a_changed_rule_flips(cli):
    cli(*COMMAND, "--cases", "ids.csv", "-o", "v.csv")
    assert cli(*COMMAND, "--cases", "v.csv", "--expect", "verdict")[0] == 0
    Path("own.csv").write_text("ID,Expected Verdict\nann,defeated\n")
    assert cli(*COMMAND, "--cases", "own.csv", "--expect", "expected_verdict")[0] == 0
    write(RULES.replace("30", "20"))
    status, out, _ = cli(*COMMAND, "--cases", "v.csv", "--expect", "verdict", "-o", "new.csv")
    flipped, _, summary = out.splitlines()
    assert status == 1 and summary.endswith("in 1 case.")
    assert flipped.startswith("renew(ann): warranted, and not defeated. By doctor's rule")
    assert [read("new.csv")[0][c] for c in ("old_verdict", "verdict")] == ["defeated", "warranted"]


def test_it_resumes_only_from_the_same_scenario_rows_and_release(cli, monkeypatch):
    run = *COMMAND, "--cases", "ids.csv", "-o", "v.csv"
    cli(*run)
    with open("ids.csv", "a") as file:
        file.write("flo,f\n")
    assert cli(*run)[0] == 0 and len(read("v.csv")) == 6
    write(RULES.replace("30", "20"))
    assert "the scenario, a belief file or its code has changed" in cli(*run)[2]
    write()
    Path("ids.csv").write_text(Path("ids.csv").read_text().replace("bo,", "bob,"))
    assert "case 2 has changed" in cli(*run)[2]
    assert cli(*run, "--overwrite")[0] == 0
    monkeypatch.setattr("argusim.sim.experiments.journal._RELEASE", "9.0")
    assert cli(*run)[0] == 2


def test_a_child_starts_once_and_its_old_verdicts_do_not_pass_for_new(cli):
    Path("lab.json").write_text(json.dumps({"beliefs": RECORDS}))
    code = "print(file=open('starts', 'a')); from argusim.sim.cli import main; main()"
    write(lab={"command": [sys.executable, "-c", code, "agent", "lab.json"]})
    run = *COMMAND, "--cases", "ids.csv", "-o", "v.csv", "--allow-code", "--concurrency", 3
    assert cli(*run)[0] == 0 and [row["verdict"] for row in read("v.csv")] == VERDICTS
    status, _, error = cli(*run)
    assert status == 2 and "a child's beliefs may have changed" in error
    assert Path("starts").read_text() == "\n"


def test_what_is_wrong_with_the_whole_is_refused_at_once(cli, scenario):
    for topic, cases, why in [
        ("renew(ann)", "ids.csv", "names no column"),
        ("renew({who})", "ids.csv", "ids.csv.*no column `who`"),
        ("renew({who})", [{"id": 1}], "no column `who`"),
        ("renew({id})", [], "no case"),
        ("renew({id})", ["ann"], "mappings"),
    ]:
        with pytest.raises(BadInput, match=why):
            decide(scenario, topic, cases)
    with pytest.raises(BadInput, match="one dialogue"):
        decide(example("village-well"), "p({id})", "ids.csv")
    assert "`status`" in cli(*COMMAND, "--cases", "ids.csv", "--expect", "statsu")[2]
    assert "own input" in cli(*COMMAND, "--cases", "ids.csv", "-o", "ids.csv", "--overwrite")[2]
