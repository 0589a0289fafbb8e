"""What an experiment runs, and what its rows say."""

import json
import subprocess
import sys
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy
import pandas
import polars
import pytest
from helpers import inquiry

from argusim.agents import BeliefBase
from argusim.agents.inquiry import exhaustive
from argusim.agents.inquiry.generator import layered_beliefs
from argusim.agents.registry import FAMILIES
from argusim.sim import BadInput, Experiment, batch, example, replay, simulate
from argusim.sim.analysis import metrics
from argusim.sim.experiments import bundled_experiment

SMALL = {"use": "defeasible", "size": 12, "depth": 2}
LOG_FLAGS = {"finished", "rules_checked"}


def rows_of(**keys):
    return batch(Experiment(**keys), workers=1)


def test_strategies_meet_the_same_instances_and_repetitions_do_not():
    grid = {"generator.size": [12, 16], "agents.*.strategy": ["exhaustive", "frugal"]}
    rows = rows_of(generator=SMALL, grid=grid, repetitions=3)
    settings = [(r["repetition"], r["generator.size"], r["agents.*.strategy"]) for r in rows]
    assert settings == sorted(settings)
    assert len({row["run"] for row in rows}) == 12
    assert len({row["seed"] for row in rows}) == len({row["instance"] for row in rows}) == 6
    for one, other in zip(rows[::2], rows[1::2], strict=True):
        assert (one["instance"], one["seed"]) == (other["instance"], other["seed"])
        beliefs = [rows.experiment.scenario_of(r["run"]).agents["a1"].beliefs for r in (one, other)]
        assert beliefs[0] == beliefs[1]
    alone = rows_of(generator=SMALL | {"cycles": 0}, settings={"as_published": True})
    assert alone[0]["instance"] == rows[0]["instance"]
    assert rows_of(generator=SMALL, seed=1)[0]["seed"] != rows[0]["seed"]


def test_a_row_runs_again_alone_and_matches_its_log(study, cli):
    experiment = Experiment.load(study, allow_code=True)
    rows = batch(experiment, workers=1, logs="logs")
    assert len(list(Path("logs").iterdir())) == len(rows) == 12
    for row in rows:
        scenario = experiment.scenario_of(row["run"])
        transcript = simulate(scenario)
        assert transcript == replay(f"logs/{row['run']}.jsonl")
        assert dict(metrics(transcript).row().items() - row.items()).keys() == LOG_FLAGS
        assert (row["seed"], row["pooled_verdict"]) == (scenario.seed, scenario.judge().verdict)
        assert row["last"] == transcript.moves[-1].speaker
    status, out, _ = cli("batch", study, "--allow-code", "--run", row["run"], "--json")
    assert (status, len(json.loads(out)["moves"])) == (0, row["moves"])
    assert cli("batch", study, "--allow-code", "--run", "nothing-1")[0] == 2
    assert "--allow-code" in cli("batch", study)[2]


GENERATED = {
    **dict.fromkeys(FAMILIES, {"use": "classical", "size": 10, "atoms": 8}),  # noqa: RUF024
    "warrant-inquiry": SMALL | {"agents": 3, "overlap": 0.3, "cycles": 0.2},
    "argument-inquiry": SMALL | {"topic": "rule"},
    "speech-acts": SMALL,
    "plan-critique": {"use": "planning", "plans": 2},
    "custom": "custom",
    "grounded-game": "framework",
    "preferred-game": "framework",
    "prakken-persuasion": "theory",
    "hidden-profile": {"use": "hidden-profile", "agents": 3},
}


@pytest.mark.parametrize("protocol", FAMILIES)
def test_every_protocol_has_a_generator(protocol):
    rows = rows_of(generator=GENERATED[protocol], settings={"protocol": protocol}, repetitions=4)
    assert {(row["protocol"], row["status"]) for row in rows} == {(protocol, "finished")}
    assert len({(row["topic"], row["moves"]) for row in rows}) > 1
    if protocol in ("warrant-inquiry", "argument-inquiry", "speech-acts"):
        assert all(row["agrees"] for row in rows)


@pytest.mark.parametrize("seed", range(3))
def test_layered_beliefs_have_the_shape_asked_for(seed):
    def shape(**options):
        beliefs, topics = layered_beliefs(300, seed, **options)
        assert 290 <= len(BeliefBase.parse(beliefs)) == len(beliefs) <= 300
        needs = {}
        for belief in beliefs:
            body, _, head = belief.partition(" @")[0].rpartition(" -> ")
            needs.setdefault(head, set()).update(body.split(" & ") if body else ())
        assert set(topics) <= needs.keys()
        heights = {}
        for literal in TopologicalSorter(needs).static_order():
            heights[literal] = max((heights[premise] + 1 for premise in needs[literal]), default=0)
        return max(heights.values()), sum(f"~{literal}" in needs for literal in needs)

    assert shape(depth=5, conflict=0) == (5, 0)
    assert shape(conflict=0.9)[1] > shape(conflict=0.2)[1] > 0
    with pytest.raises(CycleError):
        shape(cycles=0.9)


def test_a_deal_loses_no_belief():
    scenario = example("running-example")
    pooled = {belief for agent in scenario.agents.values() for belief in agent.beliefs}
    grid = {"deal.overlap": [0, 1], "deal.agents": [2, 4]}
    rows = rows_of(scenario=scenario, grid=grid, repetitions=2)
    splits = set()
    for row in rows:
        hands = [a.beliefs for a in rows.experiment.scenario_of(row["run"]).agents.values()]
        assert (len(hands), set().union(*hands)) == (row["deal.agents"], pooled)
        assert sum(map(len, hands)) == len(pooled) * (len(hands) if row["deal.overlap"] else 1)
        splits.add(tuple(hands))
    assert len(splits) == 6


def test_variants_classes_of_turns_and_societies():
    variants = {
        "all": {"agents": {"*": {"strategy": "frugal"}}},
        "one": {"agents.a2.strategy": "random", "agents.*.strategy": "frugal"},
    }
    turns = [{"moves_per_turn": 1}, {"moves_per_turn": 2}]
    rows = rows_of(generator=SMALL, variants=variants, grid={"turns": turns})
    last = rows.experiment.scenario_of(rows[-1]["run"])
    assert [agent.strategy for agent in last.agents.values()] == ["frugal", "random"]
    assert last.turns.moves_per_turn == 2
    assert (rows[0]["variant"], rows[0]["scenario.turns"]) == ("all", '{"moves_per_turn": 1}')
    assert rows[0]["turns"] == rows[0]["moves"]
    (row,) = rows = rows_of(scenario="care-home")
    alone = simulate(rows.experiment.scenario_of(row["run"]))
    assert (row["moves"], row["agrees"]) == (len(alone.moves), None)


def test_one_scenario_runs_under_protocols_of_either_logic():
    protocols = ["warrant-inquiry", "speech-acts", "persuasion"]
    rows = rows_of(scenario="mammogram", deal={}, grid={"protocol": protocols})
    assert [(r["protocol"], r["status"]) for r in rows] == [(p, "finished") for p in protocols]
    with pytest.raises(BadInput, match="strict: unknown key"):
        Experiment(scenario=inquiry("p", "", "", strict=["p"]), grid={"protocol": protocols})


def test_faults_become_rows_and_set_the_exit_status(study, cli):
    head = 'scenario = "case.toml"\n[grid]\n"limits.moves" = [100, 3]\n'
    study.write_text(head)
    assert cli("batch", study, "--allow-code", "--workers", 1)[0] == 3
    study.write_text(head + '"agents.ann.strategy.patience" = [0, 99]')
    status, out, _ = cli("batch", study, "--allow-code", "--workers", 1, "-o", "r.csv")
    table = pandas.read_csv("r.csv")
    assert list(table.status) == ["failed", "finished", "failed", "cut-off"]
    assert "out of patience" in table.error[0]
    assert table.limit[3] == "moves"
    assert status == 1
    assert "4 runs: 1 finished, 2 failed, 1 cut off" in out
    assert f"--run {table.run[0]}" in out


def test_a_generator_or_metric_that_raises_fails_its_own_rows():
    def flaky(seed):
        return inquiry(["p"][seed % 2], "p", "")

    rows = rows_of(generator=flaky, repetitions=12)
    assert {(row["seed"] % 2, row["status"]) for row in rows} == {(0, "finished"), (1, "failed")}
    (row,) = rows_of(scenario="mammogram", metrics={"odd": lambda transcript, scenario: []})
    assert (row["status"], row["verdict"]) == ("failed", "defeated")


def test_the_three_formats_hold_the_same_rows(tmp_path):
    scenario = inquiry("p", "p", "", title="t")
    grid = {"title": ["=1+1", 'Δ "x",\\'], "deal.agents": [2, 3], "deal.overlap": [0, 0.5]}
    for suffix in ("csv", "jsonl", "parquet"):
        path = tmp_path / f"rows.{suffix}"
        rows = batch(Experiment(scenario=scenario, grid=grid), path, workers=1)
        if suffix == "csv":
            table = polars.read_csv(path)
            assert set(table["title"]) == {"'=1+1", 'Δ "x",\\'}
            assert list(table["moves.a3"]) == [row["moves.a3"] for row in rows]
        else:
            read = polars.read_ndjson if suffix == "jsonl" else polars.read_parquet
            assert read(path).to_dicts() == rows == polars.DataFrame(rows).to_dicts()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"generator": None}, "needs a `scenario` or a `generator`"),
        ({"scenario": "mammogram"}, "a scenario or a generator"),
        ({"generator": "defeasable"}, "did you mean `defeasible`"),
        ({"repetition": 3}, "did you mean `repetitions`"),
        ({"repetitions": 0}, "repetitions: .*greater than 0"),
        ({"grid": {"generator.sise": [5]}}, "generator.sise: .*did you mean `size`"),
        ({"grid": {"generator.conflict": [0.5, 2]}}, "generator.conflict = 2"),
        ({"grid": {"agents.a9.strategy": ["frugal"]}}, "no agent `a9`"),
        ({"grid": {"agents.*.strategy": ["frugal", "frugl"]}}, "did you mean `frugal`"),
        ({"grid": {"agents.*.strategy": "frugal"}}, "expected a list"),
        ({"grid": {"topic.x": [1]}}, "not a table"),
        ({"grid": {"as_published": [True, True]}}, "listed twice"),
        ({"grid": {"seed": range(999), "title": range(999)}}, "combinations"),
        ({"grid": {"seed": [1]}, "variants": {"v": {"seed": 2}}}, "the grid sets this too"),
        ({"grid": {"generator": [lambda s: example("alibi"), lambda s: 0]}}, "one name"),
        ({"generator": lambda seed: 0}, "returns a scenario"),
        ({"settings": {"a." * 5000: 1}}, "nested too deeply"),
        ({"deal": {"agents": 1}}, "deal.agents"),
        ({"generator": None, "scenario": "negotiation", "deal": {}}, "script"),
        ({"metrics": {"moves": lambda t, s: 0}}, "column of our own"),
        ({"metrics": {"mine": lambda t: 0}}, "a transcript and a scenario"),
        ({"measures": ["move"]}, "did you mean `moves`"),
        ({"measures": ["verdict"]}, "holds text"),
        ({"measures": ["verdict=defeeted"]}, "never `defeeted`; did you mean `defeated`"),
        ({"measures": ["verdict=accepted"]}, "never `accepted`"),
        ({"measures": ["pooled_verdict=yes"]}, "never `yes`"),
        ({"measures": ["agrees=yes"]}, "expected one of true, false"),
        ({"measures": ["moves=2.5"]}, "whole number"),
        ({"measures": ["acts.open=many"]}, "whole number"),
        ({"measures": ["status=failed"]}, "over finished runs"),
        ({"measures": ["generator.size=13"], "grid": {"generator.size": [12]}}, "never `13`"),
    ],
)
def test_bad_input_is_refused_before_any_run(keys, message):
    with pytest.raises(BadInput, match=message):
        Experiment(**{"generator": SMALL} | keys)


def test_numpys_values_are_as_good_as_pythons(untimed):
    def rows(sizes, flags, whole, truth):
        grid = {"generator.size": sizes, "as_published": flags}
        metrics = {"truth": lambda t, s: truth(1), "whole": lambda t, s: whole(3)}
        keys = {"generator": SMALL | {"agents": whole(3)}, "settings": {"limits.moves": whole(99)}}
        return json.dumps(untimed(rows_of(**keys, grid=grid, metrics=metrics, seed=whole(1))))

    found = rows(numpy.arange(8, 10), list(numpy.array([False, True])), numpy.int32, numpy.bool_)
    assert found == rows([8, 9], [False, True], int, bool)


def test_parquet_keeps_every_digit_of_a_huge_integer(tmp_path):
    metrics = {
        "huge": lambda t, s: 2**64 + s.seed,
        "mixed": lambda t, s: 2**53 + 1 if s.seed else 0.5,
        "fits": lambda t, s: 2**63 - 1,
    }
    experiment = Experiment(scenario="mammogram", grid={"seed": [0, 1]}, metrics=metrics)
    batch(experiment, tmp_path / "r.parquet", workers=1)
    assert polars.read_parquet(tmp_path / "r.parquet", columns=[*metrics]).rows() == [
        (str(2**64), "0.5", 2**63 - 1),
        (str(2**64 + 1), str(2**53 + 1), 2**63 - 1),
    ]


def test_an_error_gives_its_place_in_the_file(study, cli):
    study.write_text('generator = "defeasible"\n\n[grid]\n"generator.depth" = [0]\n')
    status, _, error = cli("batch", study)
    assert status == 2
    assert "study.toml:4:" in error


def test_lambdas_that_share_a_name_get_rows_of_their_own():
    strategies = [lambda view: exhaustive(view), lambda view: 1 / 0]
    rows = rows_of(generator=SMALL, grid={"agents.*.strategy": strategies})
    found = [(row["agents.*.strategy"], row["status"]) for row in rows]
    assert found == [("<lambda>", "finished"), ("<lambda> #2", "failed")]


def test_only_the_published_inquiry_disagrees_with_the_pooled_beliefs():
    rows = batch(bundled_experiment("published-inquiry").replace(repetitions=15), workers=1)
    assert {row["as_published"] for row in rows if not row["agrees"]} == {True}


def test_attitudes_change_what_is_accepted():
    rows = batch(bundled_experiment("attitudes").replace(repetitions=6), workers=1)
    strictest, *_, laxest = rows.summary("verdict=accepted").rows
    assert laxest["difference"] == pytest.approx(laxest["mean"] - strictest["mean"])
    assert laxest["difference"] > 0


def test_importing_is_lazy_and_leaves_multiprocessing_alone():
    code = """
import multiprocessing, sys, argusim.sim
assert "argusim.sim.experiments" not in sys.modules
from argusim.sim import Experiment, batch, explore
assert not {"loky", "distributed", "pyarrow", "matplotlib"} & sys.modules.keys()
assert multiprocessing.get_start_method(allow_none=True) is None
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_family_adds_its_own_columns_to_rows_and_summaries():
    def score(state, profiles):
        return {"unsaid": sum(len(p.beliefs) for p in profiles.values()) - len(state.opened)}

    family = replace(FAMILIES["warrant-inquiry"], columns=("unsaid",), score=score)
    scenario = example("mammogram").replace(protocol=family)
    experiment = Experiment(scenario=scenario, grid={"limits.moves": [1, 100]})
    cut, whole = rows = batch(experiment, workers=1)
    assert (cut["unsaid"], whole["unsaid"]) == (None, 5 - len(simulate(scenario).state.opened))
    assert "unsaid" in rows.summary().measures
    assert experiment.replace(measures=["unsaid"])
    with pytest.raises(BadInput, match="unsaid"):
        Experiment(scenario="mammogram", measures=["unsaid"])
