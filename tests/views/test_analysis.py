import tracemalloc

import pandas
import polars
import pytest
from helpers import inquiry

from argusim.sim import BadInput, example, simulate
from argusim.sim.analysis import (
    attack_graph,
    diff,
    metric_rows,
    metrics,
    moment,
    move_rows,
    states,
    verdict_changes,
)
from argusim.sim.analysis.nesting import nests


def test_the_metrics_of_table_4(runs):
    found = metrics(runs("mammogram"))
    assert (found.moves, found.depth) == (17, 1)
    assert found.by_act == {"open": 3, "assert": 5, "close": 9, "offer": 0}
    assert found.by_agent == {"surgeon": 9, "patient": 8}
    assert found.by_agent_and_act["patient", "assert"] == 3
    assert found.disclosed == {
        "surgeon": ["nonCyc & pain -> mam @3", "preg -> ~mam @1"],
        "patient": ["pain @1", "nonCyc @1", "preg @2"],
    }
    assert [change[:4] for change in found.verdict_changes] == [
        (7, "surgeon", "no-argument", "warranted mam"),
        (13, "surgeon", "warranted mam", "defeated"),
    ]


def test_an_opened_rule_is_disclosed_though_the_verdict_does_not_rest_on_it():
    found = metrics(simulate(inquiry("g", "x -> g; y -> g @2; unrelated", "y")))
    assert found.disclosed == {"a1": ["x -> g", "y -> g @2"], "a2": ["y @1"]}
    assert [(d.belief, d.speaker) for d in found.rests_on] == [("y -> g @2", "a1"), ("y @1", "a2")]


def test_a_log_and_its_run_measure_alike(name, tmp_path):
    log = tmp_path / "run.jsonl"
    run = simulate(example(name), log=log)
    live, logged = metrics(run), metrics(log)
    unknown = {"lies": None}
    assert (live.row() | unknown, live.to_dict() | unknown) == (logged.row(), logged.to_dict())
    assert live.verdict_changes == logged.verdict_changes
    assert live.moves == sum(live.by_act.values()) == len(run.moves) == len(list(states(log)))
    assert {type(value) for value in (live.row() | {"lies": 0}).values()} == {bool, int, str}
    assert not diff(run, log)


def test_a_society_is_measured_as_the_sum_of_its_dialogues(society_scenario, tmp_path):
    run = simulate(society_scenario, log=tmp_path / "run.jsonl")
    found = metrics(tmp_path / "run.jsonl")
    assert found.row() | {"lies": 0} == metrics(run).row()
    assert found.turns == sum(metrics(part).turns for part in run.dialogues.values())
    assert found.disclosed == {"ann": ["a @1", "c @1"], "bob": ["a -> b @1"], "cy": ["~c @1"]}
    assert {change.dialogue for change in verdict_changes(run)} == set(run.dialogues)
    assert [row["dialogue"] for row in move_rows(run)] == [move.dialogue for move in run.moves]


def test_measuring_a_log_keeps_no_moves(tmp_path):
    def peak(moves):
        script = [
            {"speaker": f"a{n % 2 + 1}", "act": "say", "content": f"{n:1000}", "target": n or None}
            for n in range(moves)
        ]
        log = tmp_path / f"{moves}.jsonl"
        keys = {"protocol": "custom", "replies": {"say": ["say"]}, "script": script}
        simulate(inquiry("x", "", "", **keys), log=log)
        tracemalloc.start()
        assert metrics(log).moves == moves
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2000) - peak(200) < 1800 * 200


def test_a_moment_is_a_snapshot(runs):
    run = runs("mammogram")
    early, late = moment(run, 7), moment(run, 13)
    assert (early.outcome.verdict, late.outcome.verdict) == ("warranted", "defeated")
    assert early.commitments["patient"] == {"pain @1", "nonCyc @1"}
    assert moment(run, 0).move is None
    with pytest.raises(BadInput, match="there is no move 18"):
        moment(run, 18)


def test_diff(runs):
    scenario = example("mammogram")
    agents = scenario.agents | {"patient": {"beliefs": "pain; nonCyc"}}
    found = diff(runs("mammogram"), simulate(scenario.replace(agents=agents, seed=3)))
    assert found.header == {"seed": (0, 3)}
    assert (found.parts_at, found.verdicts) == (12, ("defeated", "warranted mam"))
    assert ([move.number for move in found.moves[0]], found.moves[1]) == ([12, 13], [])
    assert found.commitments["patient"] == (["preg @2"], [])
    assert "- 12 patient: assert <{preg @2}, preg>" in str(found)


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame])
def test_a_folder_of_logs_loads_as_a_table(frame, tmp_path):
    with pytest.raises(BadInput, match="holds no"):
        metric_rows(tmp_path)
    for name in ("mammogram", "negotiation"):
        simulate(example(name), log=tmp_path / f"{name}.jsonl")
    table = frame(metric_rows(tmp_path))
    assert list(table["moves"]) == [17, 6]
    assert list(table["acts.offer"]) == [0, 1]
    assert list(frame(move_rows(tmp_path))["number"]) == [*range(1, 18), *range(1, 7)]


@pytest.mark.parametrize("name", ["argument-inquiry", "warrant-inquiry", "cyclic-rules"])
def test_nests_are_the_inquiries_own_sub_dialogues(runs, name):
    _, *nested = runs(name).state.opened.values()
    assert nests(runs(name).moves) == {part.opened: part.closed for part in nested}


@pytest.mark.parametrize("name", ["alibi", "old-oak", "server-outage"])
def test_nests_are_the_atomic_protocols_own(runs, name):
    run = runs(name)
    _, *nested = run.state.nesting.dialogues
    found = nests(run.moves)
    assert list(found) == [part.first for part in nested]
    for part in nested:
        # The move that decides a claim lies at the claim's own depth.
        assert (part.last or len(run.moves)) - found[part.first] in (0, 1)


def test_attacks_without_a_dialectical_tree(runs):
    arguments, attacks = attack_graph(runs("alibi"))
    assert {(arguments[a].claim, arguments[b].claim) for a, b in attacks} == {
        ("~atScene", "guilty"),
        ("~credible", "~atScene"),
    }
    assert attack_graph(runs("negotiation")).attacks == [(0, 1), (1, 0)]


def test_speech_acts_attack_with_the_grounds_of_both_sides(runs):
    run = runs("care-team")
    arguments, attacks = attack_graph(run)
    found = {(arguments[a].claim, arguments[b].claim) for a, b in attacks}
    assert found == {(run.outcome.claim, run.header.topic)}


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("name", ["warrant-inquiry", "second-argument", "argument-inquiry"])
def test_an_inquirys_verdict_changes_are_those_of_asking_after_every_move(name, as_published):
    run = simulate(example(name).replace(as_published=as_published))
    verdicts = [moment(run, number).outcome.verdict for number in range(len(run.moves) + 1)]
    changed = [n for n in range(1, len(verdicts)) if verdicts[n] != verdicts[n - 1]]
    assert [change.number for change in verdict_changes(run)] == changed
