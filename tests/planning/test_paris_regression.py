"""A regression test of the Paris cases.

Their domain was fitted to the paper's Tables 5 to 7. So a match with those tables shows that
nothing has changed, and is no independent evidence that we reproduce the paper.
"""

import json

import pytest

from argusim.sim import example, replay, simulate
from argusim.sim.analysis.disclosures import Disclosures
from argusim.sim.final_views import final_views
from argusim.sim.paris import paris_cases

# The plans' numbers in order of proposal, with + for those accepted; then the one selected.
CONSISTENT = {
    "B1": ("1 2 3 6+ 4", "PL6"),
    "B2": ("2 6+ 4", "PL6"),
    "B3": ("3 6+ 5", "PL6"),
    "B4": ("2 6+ 4", "PL6"),
    "B5": ("1 2 3 6+ 5", "PL6"),
    "C1": ("1+ 4", "PL1"),
    "C2": ("2 6+ 4", "PL6"),
    "C4": ("2 6+ 4", "PL6"),
    "D1": ("1 2 3 6 4+", "PL4"),
    "D2": ("2 6 1 3 4+", "PL4"),
    "D4": ("2 6 1 3 4+", "PL4"),
}


@pytest.mark.parametrize("strategy", ["s1", "s2", "s3", "adaptive", "ask-everything"])
def test_the_consistent_rows(strategy):
    cases = paris_cases(strategy)
    for name, row in CONSISTENT.items():
        outcome = simulate(cases[name]).outcome
        plans = outcome.details["plans"]
        marks = " ".join(p["plan"][2:] + "+" * (p["status"] == "accepted") for p in plans)
        assert (marks, outcome.plan) == row, name


def test_all_15_cases_replay_and_select_a_plan_valid_for_both(tmp_path):
    cases = paris_cases()
    assert len(cases) == 15
    for name, case in cases.items():
        transcript = simulate(case, log=tmp_path / name)
        assert replay(tmp_path / name) == transcript
        assert transcript.outcome.verdict == "selected"
        assert [view.faults for view in final_views(case, transcript).values()] == [(), ()]


def test_corrections_show_in_the_final_views():
    scenario = example("paris")
    views = final_views(scenario, simulate(scenario))
    assert {"~fog @1", "flight-ban has-expired @1"} <= {*views["paul"].learned}
    assert "fog @3" in views["paul"].dropped
    assert "eurostar is-invalid @1" in views["john"].learned
    assert "fog @3" in scenario.agents["paul"].world


def test_the_comparison_is_right_after_every_move():
    transcript = simulate(paris_cases()["C3"])
    accepted, asked = [], 0
    assert transcript.state_after(0).outcome().verdict == "no-agreement"
    for move in transcript.moves:
        accepted += [move.content] * (move.act == "accept")
        asked += move.act == "question"
        outcome = transcript.state_after(move.number).outcome()
        rows = outcome.details["plans"]
        assert [row["plan"] for row in rows if row["status"] == "accepted"] == accepted
        assert [row["plan"] for row in rows if row["selected"]] == accepted[:1]
        assert sum(row["questions"] for row in rows) == outcome.details["questions"] == asked
        assert outcome.plan == ("PL6" if accepted else None)
    assert accepted == ["PL6", "PL5"]


def test_the_corrections_command(cli):
    status, out, _ = cli("corrections", "paris", "--json")
    paul = json.loads(out)["views"]["paul"]
    assert status == 0 and "fog @3" in paul["dropped"] and paul["faults"] == []
    assert "eurostar is-invalid @1" in cli("corrections", "paris")[1]
    status, _, error = cli("corrections", "mammogram")
    assert status == 2 and "plan-critique" in error


def test_evidence_is_credited_to_the_move_that_gave_it():
    transcript = simulate(example("paris"))
    (move,) = [move for move in transcript.moves if "~fog @1" in move.gained]
    assert ("~fog @1", "john", move.number) in Disclosures(transcript.state, transcript.moves)
