"""Every view says which moves were lost, and which were kept from an earlier run."""

import json
import re
from csv import DictReader
from pathlib import Path

import pytest
from helpers import FIXED, inquiry
from readers import page_data

from argusim.agents import BeliefBase, Command
from argusim.sim import BadInput, Playthrough, example, explain, replay, simulate
from argusim.sim.analysis import move_rows
from argusim.sim.analysis.review import Review
from argusim.sim.exports import export
from argusim.sim.statuses import statuses
from argusim.sim.views.private import Secrets
from argusim.sim.views.report import report


def pages(transcript):
    return page_data(report(transcript))["dialogues"]


def test_a_lost_move_is_not_shown_as_heard(cli):
    run = simulate(example("care-team").replace(network={"loss": 0.3, "delay": 2}), log="a")
    number, (missed, *_) = next(each for each in run.losses.items() if each[1].missed)
    note = f"never reached {', '.join(missed)}"
    assert note in cli("replay", "a", "--all")[1] and note in run._repr_html_()
    assert note in cli("replay", "a", "--move", number)[1]
    assert note in export(run, "mermaid") and note in export(run, "latex")
    assert note in json.loads(export(run, "xaif"))["text"]
    fates = [(row["missed"], row["late"]) for row in move_rows(run)]
    assert fates[number - 1][0] == "; ".join(missed) and any(late for _, late in fates)
    assert [(r["missed"], r["late"]) for r in DictReader(export(run, "csv").splitlines())] == fates
    assert pages(run)[0]["moves"][number - 1]["mishap"].startswith(note)
    assert "never reached some hearer" in explain("a")
    assert "never reached" not in simulate(example("care-team"))._repr_html_()


def test_kept_moves_are_marked(cli):
    scenario = example("care-home")
    run = simulate(scenario, after=simulate(scenario), at=5, log="a")
    assert "began with 5 moves kept" in explain("a") and "5 moves kept" in cli("replay", "a")[1]
    kept = {name: sum(move.dialogue == name for move in run.moves[:5]) for name in run.dialogues}
    assert {page["name"]: page["kept"] for page in pages(run)} == kept


def test_a_notebook_shows_a_trees_arguments_as_their_steps():
    beliefs = "a; a -> b; b -> c"
    steps = ["c", "from a @1", "by a -&gt; b @1", "by b -&gt; c @1"]
    for result in BeliefBase.parse(beliefs).query("c"), simulate(inquiry("c", beliefs, "")):
        node = result._repr_html_().rpartition("<b>undefeated")[2]
        assert re.findall("<code>(.*?)</code>", node) == steps


def test_a_games_explanation_uses_the_glossary_throughout():
    for name in "footbridge", "two-witnesses":
        run = simulate(example(name))
        unquoted = re.sub("“.*?”", "", explain(run))
        assert run.glossary and not {*run.glossary} & {*re.findall(r"\w+", unquoted)}


def test_no_pooled_verdict_is_made_up_without_a_childs_beliefs():
    run = simulate(inquiry("t", "c -> t", "c"))
    apart = inquiry("t", "c -> t", {"command": Command("unused")})
    shown = Secrets(apart, run).data(None, Review(run))
    assert shown["pooled"] is None and shown["agents"][1]["alone"] is None
    assert shown["agents"][0]["alone"][0] == "no-argument"


def test_an_unchecked_log_is_judged_by_the_rules_of_its_scenario(tmp_path):
    scenario = inquiry("p", "p", "~p", criterion=lambda one, other: False)
    simulate(scenario, log=tmp_path / "log")
    with pytest.warns(UserWarning, match="unconfirmed"):
        [page] = page_data(report(replay(tmp_path / "log"), scenario))["dialogues"]
    assert page["private"]["pooled"][1] == scenario.judge().reason
    assert "unconfirmed" not in report(tmp_path / "log", scenario)


def test_statuses_ask_for_the_class_that_a_log_was_read_without(tmp_path):
    alibi = example("alibi")
    scenario = alibi.replace(protocol=type("Mine", (alibi.family.protocol,), {}))
    simulate(scenario, log=tmp_path / "log")
    with pytest.raises(BadInput, match="need the protocol's class"):
        statuses(scenario, replay(tmp_path / "log"))


def test_check_does_not_vouch_for_what_it_cannot_see(cli):
    agents = {"a": {"beliefs": "c -> t"}, "b": {"command": ["unused"]}}
    keys = {"protocol": "warrant-inquiry", "topic": "t", "agents": agents}
    Path("s.json").write_text(json.dumps(keys))
    assert "child process were not checked" in cli("check", "s.json", "--allow-code")[1]


@pytest.mark.parametrize(
    "call", [explain, report, Playthrough, lambda odd: simulate(example("alibi"), after=odd)]
)
def test_the_wrong_kind_of_thing_is_named(call):
    with pytest.raises(BadInput, match="expected a"):
        call(3)


@pytest.mark.parametrize("name", FIXED)
def test_no_example_says_what_its_scenario_does_not_give(runs, name):
    run, scenario = runs(name), example(name)
    assert "does not give it" not in report(run, scenario)
