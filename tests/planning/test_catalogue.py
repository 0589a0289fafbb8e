"""For each question, a case in which it alone finds the fault."""

from pathlib import Path
from runpy import run_path

import pytest

from argusim.agents.planning.mind import PlanMind
from argusim.protocols.planning.catalogue import CATALOGUE
from argusim.protocols.planning.questions import S1, S2
from argusim.sim import Scenario, simulate


def trip(ann=None, bob=None):
    """Ann's sound plan, with entries of either view added or changed."""
    own = {
        "beliefs": ["home @2"],
        "actions": {
            "buy": {"effects": ["ticket"], "level": 2},
            "ride": {"preconditions": ["ticket", "home"], "effects": ["there"], "level": 2},
        },
        "plans": {"p": {"actions": ["buy", "ride"], "promotes": ["time"], "level": 2}},
    }
    for table, entries in (ann or {}).items():
        if table in ("beliefs", "goal"):
            own[table] = entries
            continue
        for name, keys in entries.items():
            own.setdefault(table, {}).setdefault(name, {}).update(keys)
    return Scenario(protocol="plan-critique", topic="there", agents={"ann": own, "bob": bob or {}})


def act(name, **keys):
    return {"actions": {name: keys}}


def plan(*actions, name="p", **keys):
    return {"plans": {name: {"actions": actions, **keys} if actions else keys}}


def condition(name, **keys):
    return {"conditions": {name: keys}}


def norm(**keys):
    return {"norms": {"n": keys}}


TIRING = act("ride", side_effects="tired")
FEEDING = {"goal": "fed"} | act("buy", effects=["ticket", "fed"])
PERMITTED = norm(permits="ride", level=2)
CASES = {
    "goal-new": ({"beliefs": ["home", "there"]} | act("ride", effects=["there", "far"]), {}),
    "goal-shared": ({}, {"goal": "fed"}),
    "demotions-admitted": ({}, plan(demotes="money")),
    "top-value-kept": (plan(demotes="money"), {"values": ["money", "time"]}),
    "outcome-harmless": ({}, condition("ticket", harms="money")),
    "side-effects-harmless": (TIRING, condition("tired", harms="comfort")),
    "action-needed": ({}, {"beliefs": "ticket"}),
    "action-lasts": (
        {"actions": {"sit": {"effects": "low"}, "rise": {"effects": "~low"}}}
        | plan("sit", "rise", "buy", "ride"),
        {},
    ),
    "action-permitted": ({}, norm(forbids="ride")),
    "results-permitted": ({}, norm(avoids="ticket")),
    "duties-met": ({}, norm(obliges="insure")),
    "steps-right": ({}, plan("ride", "buy", proposes=False)),
    "value-promoted": ({}, plan(promotes="money")),
    "norm-in-force": (PERMITTED, norm(valid=False)),
    "norm-right": (PERMITTED, norm(permits="walk")),
    "action-valid": ({}, act("ride", valid=False)),
    "preconditions-right": ({}, act("ride", preconditions="ticket")),
    "effects-right": ({}, act("ride", effects=["there", "~home"])),
    "termination-right": ({}, act("ride", termination="there")),
    "side-effects-right": ({}, TIRING),
    "fact-true": (FEEDING | {"beliefs": ["home", "~fed @2"]}, {"beliefs": "fed"}),
    "assumption-safe": (FEEDING, {"beliefs": "fed"}),
    "state-coherent": ({}, {"beliefs": "away"} | condition("away", excludes="home")),
    "preconditions-met": ({"beliefs": []}, {}),
    "preconditions-kept": (act("buy", effects=["ticket", "~home"]), {}),
    "action-in-order": (plan("ride", "buy"), {}),
    "action-terminates": (act("ride", termination="stopped"), {}),
    "results-compatible": (
        act("buy", effects=["ticket", "rich"]),
        condition("ticket", excludes="rich"),
    ),
    "goal-reached": (plan("buy"), {}),
    "goal-kept": (
        act("back", preconditions="there", effects="~there") | plan("buy", "ride", "back"),
        {},
    ),
    "outcome-possible": ({}, condition("there", excludes="home")),
    "safer-action": (
        TIRING | plan(demotes="comfort"),
        act("glide", effects="there") | condition("tired", harms="comfort"),
    ),
    "shorter-plan": (
        act("shop", effects="bags") | plan("shop", "buy", "ride"),
        plan("buy", "ride", name="q", promotes="time", proposes=False),
    ),
}


def finders(scenario):
    mind = PlanMind("bob", scenario.agents["bob"], simulate(scenario).state_after(1))
    return {query.question for query in mind.objections()}


def test_a_sound_plan_draws_no_question():
    assert not finders(trip())
    assert simulate(trip()).outcome.plan == "p"


@pytest.mark.parametrize("question", CATALOGUE)
def test_the_question_alone_finds_its_fault(question):
    scenario = trip(*CASES[question])
    assert finders(scenario) == {question}
    outcome = simulate(scenario).outcome
    assert outcome.verdict == "no-agreement"
    assert outcome.details["plans"][0]["defeated_by"] == question


def test_the_plan_is_simulated_in_the_respondents_view():
    assert finders(trip(bob={"beliefs": "~home"})) == {"fact-true", "preconditions-met"}
    assert finders(trip(bob=act("ride", effects="far"))) == {"effects-right", "goal-reached"}


def test_the_catalogue_covers_table_1_and_the_manual_lists_it():
    assert len(CATALOGUE) >= 28
    assert {question.category for question in CATALOGUE.values()} == {*S1} == {*S2}
    assert len(S1) == len(S2) == 10
    docs = Path(__file__).parents[2] / "docs"
    fill = run_path(str(docs / "catalogue_hook.py"))["on_page_markdown"]
    page = fill((docs / "plan-critique.md").read_text("utf-8"))
    assert all(f"| `{name}` |" in page for name in CATALOGUE)
    assert "| `action-needed` | action | Does *action* change anything? |" in page
