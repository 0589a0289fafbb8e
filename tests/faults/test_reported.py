"""Faults that users of similar tools have reported, tried on whole dialogues."""

import json
from pathlib import Path
from random import Random

import pytest
from helpers import brief, inquiry

from argusim.agents import BeliefBase
from argusim.agents.inquiry import exhaustive
from argusim.sim import AgentFailed, Experiment, IllegalMove, Scenario, batch, simulate
from argusim.sim.scenario.bundled import example_paths

DEFEASIBLE = ["warrant-inquiry", "speech-acts"]
SINGLE = [name for name in example_paths() if name != "care-home"]


def stands(topic, beliefs, protocol):
    outcome = simulate(inquiry(topic, beliefs, "", protocol=protocol)).outcome
    assert outcome.verdict != "cut-off"
    won = outcome.verdict in ("warranted", "agreement", "accepted", "proved")
    return won and outcome.claim == topic


@pytest.mark.parametrize("protocol", [*DEFEASIBLE, "persuasion", "nested-persuasion", "inquiry"])
@pytest.mark.parametrize(
    ("beliefs", "expected"),
    [
        pytest.param("a; a -> b; b -> c; b & c -> t", True, id="derived premises"),
        pytest.param("a @2; a -> b; b -> t; x; x -> ~b", False, id="a defeated premise"),
        pytest.param("a -> t; t -> a", False, id="a cycle"),
        pytest.param("t -> t; a -> t; t -> a; a", True, id="a cycle with a way in"),
        pytest.param("a; a -> b; b -> ~a; ~a -> t", False, id="a self-attack"),
        pytest.param("a; a -> t; x; x -> y; y -> ~x; z; ~z", True, id="unrelated conflicts"),
    ],
)
def test_what_stands(protocol, beliefs, expected):
    assert stands("t", beliefs, protocol) is expected


@pytest.mark.parametrize("protocol", DEFEASIBLE)
def test_a_transitive_rule_over_a_ring(protocol):
    ring = "to(a, b); to(b, c); to(c, a); to(d, a); to(X, Y) & to(Y, Z) -> to(X, Z)"
    assert stands("to(a, a)", ring, protocol) and not stands("to(a, d)", ring, protocol)


@pytest.mark.parametrize("name", SINGLE)
def test_order_unrelated_beliefs_and_format_change_no_verdict(name, tmp_path):
    keys, whole = brief(name).model_dump(mode="json"), simulate(brief(name))
    for place, agent in enumerate(keys["agents"].values()):
        Random(0).shuffle(agent["beliefs"])
        (tmp_path / str(place)).write_text("\n".join(agent.pop("beliefs")), "utf-8")
        agent["beliefs_file"] = str(place)
    link = "attacks" if whole.header.logic == "abstract" else "->"
    only_facts = name in ("paris", "shortlist")
    for more in ([], ["aardvark"] if only_facts else ["aardvark", f"aardvark {link} zebra"]):
        for agent in keys["agents"].values():
            agent["beliefs"] = more
        (tmp_path / "case.json").write_text(json.dumps(keys))
        outcome = simulate(Scenario.load(tmp_path / "case.json")).outcome
        assert str(outcome) == str(whole.outcome)


def test_a_delp_file_printed_and_read_back(tmp_path):
    (tmp_path / "a.delp").write_text("b(X) <- p(X). f(X) -< b(X). ~f(X) -< p(X). p(t).")
    beliefs = BeliefBase.load(tmp_path / "a.delp")
    again = BeliefBase.parse(str(beliefs))
    assert beliefs.query("f(t)").answer == again.query("f(t)").answer == "no"


@pytest.mark.parametrize("protocol", DEFEASIBLE)
def test_two_arguments_never_become_one(protocol, cli):
    keys = inquiry("t", 'p(a, b); q("a, b")', 'p(X, Y) & q("a, b") -> t', protocol=protocol)
    Path("case.json").write_text(keys.model_dump_json())
    assert cli("run", "case.json", "--log", "log")[0] == 0
    data = json.loads(cli("replay", "log", "--json")[1])
    assert {"p(a, b) @1", 'q("a, b") @1'} <= {*data["commitments"]["a1"]}
    assert not stands("t", 'p("a, b"); p(X, Y) -> t', protocol)


def test_a_message_to_an_unknown_agent_and_an_agents_exception_end_the_run():
    def run(strategy):
        simulate(inquiry("a", "", {"strategy": strategy}))

    with pytest.raises(IllegalMove, match="`nobody` takes no part"):
        run(lambda view: view.move("close", hearers=["nobody"]))
    with pytest.raises(AgentFailed, match=r"ZeroDivisionError.*test_reported\.py:\d+"):
        run(lambda view: 1 / 0)


def test_a_snapshot_of_a_store_stays_as_it_was():
    seen = []

    def watching(view):
        store = view.state.commitments[view.name]
        seen.append((store, sorted(store)))
        return exhaustive(view)

    simulate(inquiry("b", {"beliefs": "a; a -> b", "strategy": watching}, ""))
    assert not seen[0][0] and seen[-1][0]
    assert all(sorted(store) == then for store, then in seen)


@pytest.mark.parametrize("source", [{"scenario": "care-team"}, {"generator": "defeasible"}])
def test_each_repetition_has_a_seed_of_its_own(source):
    study = Experiment(**source, repetitions=5)
    assert len({study.scenario_of(row["run"]).seed for row in batch(study, workers=1)}) == 5
