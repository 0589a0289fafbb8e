"""A topic or a question that no belief mentions."""

import json
from pathlib import Path

import pytest
from helpers import inquiry

from argusim.agents import BeliefBase
from argusim.sim import Scenario, example, replay, simulate
from argusim.sim.scenario.bundled import example_paths


@pytest.mark.parametrize(
    ("name", "topic", "wrong", "right"),
    [
        ("mammogram", "~MAM", "MAM", "mam"),
        ("care-team", "reassign(visit, anna)", "anna", "ana"),
        ("alibi", "paid & guilt", "guilt", "guilty"),
        ("train-delay", "later", "later", "late"),
        ("server-outage", "outages", "outages", "outage"),
        ("paris", "at(pariss)", "pariss", "paris"),
    ],
)
def test_a_misspelt_topic_is_an_ordinary_result_with_a_hint(name, topic, wrong, right):
    scenario = example(name).replace(topic=topic)
    assert simulate(scenario).finished
    assert scenario.hints() == [f"topic: no belief mentions `{wrong}`; did you mean `{right}`?"]


def test_no_hint_without_a_near_miss():
    assert not [name for name in example_paths() if example(name).hints()]
    assert not example("mammogram").replace(topic="weather").hints()
    assert not inquiry("birds", "bird", "", strict="bird -> birds").hints()


def test_a_society_names_the_dialogue():
    keys = {"protocol": "speech-acts", "topic": "fevers"}
    scenario = Scenario(agents={"a": {"beliefs": "fever"}, "b": {}}, dialogues={"ward": keys})
    assert scenario.hints()[0].startswith("dialogues.ward.topic: no belief mentions `fevers`")


def test_the_hint_is_printed_but_never_recorded(cli):
    keys = inquiry("pregnent", "", "pregnant").model_dump(mode="json")
    Path("case.json").write_text(json.dumps(keys))
    status, shown, said = cli("run", "case.json", "--log", "log")
    assert (status, said) == (0, "") and shown.endswith("did you mean `pregnant`?\n")
    _, shown, said = cli("run", "case.json", "--json")
    assert "pregnant" in said and "pregnant" not in shown + Path("log").read_text()
    assert replay("log") == simulate(inquiry("pregnent", "", ""))


@pytest.mark.parametrize("logic", ["defeasible", "classical"])
def test_an_unknown_answer(cli, logic):
    Path("b").write_text('takes(ann, "St John\'s wort"); late')
    beliefs = BeliefBase.load("b", logic)
    assert beliefs.query('takes(ann, "st johns wort")').hint.endswith('`"St John\'s wort"`?')
    assert beliefs.query("late").hint is beliefs.query("weather").hint is None
    hint = "no belief mentions `lat`; did you mean `late`?"
    assert str(beliefs.query("lat")).endswith(hint)
    assert cli("query", "b", "lat", "--logic", logic)[1].endswith(f"hint: {hint}\n")
    assert json.loads(cli("query", "b", "lat", "--logic", logic, "--json")[1])["hint"] == hint


def test_a_variable_is_not_a_misspelling():
    beliefs = BeliefBase.parse("likes(ann, tea)")
    assert beliefs.query("likes(Ann, teas)").hint.endswith("`teas`; did you mean `tea`?")
