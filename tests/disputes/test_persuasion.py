from random import Random

import aspic_oracle as oracle
import pytest
from helpers import inquiry, spoken

from argusim.agents.disputes.generator import theory
from argusim.protocols import IllegalMove, Move
from argusim.protocols.logic.syntax.literals import complement
from argusim.sim import Playthrough, Scenario, example, explain, replay, simulate
from argusim.sim.analysis import metrics
from argusim.sim.conformance import check_protocol


def dispute(topic, *hands, **keys):
    return inquiry(topic, *hands, protocol="prakken-persuasion", **keys)


@pytest.mark.parametrize("loser", ["honest", "dogged", "random"])
@pytest.mark.parametrize("criterion", ["levels", "last-link"])
def test_the_proponent_wins_exactly_when_the_topic_is_justified(criterion, loser):
    rng, verdicts = Random(criterion + loser), set()
    for _ in range(25):
        beliefs = oracle.random_theory(rng, most=9)
        topic = rng.choice(beliefs)[0]
        labels = oracle.labels(beliefs, criterion == "last-link")
        justified = labels.get(topic) == "in" and labels.get(complement(topic)) != "in"
        held = [oracle.text(b) for b in beliefs if b[2]]
        hands = [{"beliefs": held}, {"beliefs": held}]
        hands[justified]["strategy"] = loser
        strict = [oracle.text(b) for b in beliefs if not b[2]]
        scenario = dispute(topic, *hands, criterion=criterion, strict=strict)
        verdicts.add(verdict := simulate(scenario, warn=False).outcome.verdict)
        assert verdict == scenario.judge().verdict == ("won" if justified else "lost"), scenario
    assert verdicts == {"won", "lost"}


@pytest.mark.parametrize("topic", ["p", "~p"])
@pytest.mark.parametrize("hands", [("a; b", "a; b"), ("a; b @2", "b @2; a")])
def test_neither_side_of_a_conflict_of_strict_rules_is_won(topic, hands):
    scenario = dispute(topic, *hands, strict="a -> p; b -> ~p")
    run = simulate(scenario)
    assert run.outcome.verdict == scenario.judge().verdict == "lost"
    assert f"It conflicts with {complement(topic)}, which a2 upheld." in run.outcome.reason
    assert "both can be justified. With `transpose`" in explain(run)
    check_protocol(scenario, walks=1, moves=20)


def test_a_conflict_that_comes_to_light_is_raised_by_going_back():
    run = simulate(dispute("p", "a", "b", strict="a -> p; b -> ~p"))
    assert run.outcome.verdict == "lost" and "It conflicts with ~p" in run.outcome.reason


def test_a_counter_claim_that_is_only_defensible_fails():
    hands = {"beliefs": "a; b; ~b"}, {"beliefs": "a; b; ~b", "strategy": "dogged"}
    run = simulate(dispute("p", *hands, strict="a -> p; b -> ~p"))
    assert any(move.act == "since" and move.target == 1 for move in run.moves)
    assert run.outcome.verdict == "won"


def test_the_verdict_rests_on_all_but_the_lines_that_failed():
    found = metrics(simulate(dispute("t", "a; a -> t; b; b -> t @2", "~a")))
    assert sorted(d.belief for d in found.rests_on) == ["b -> t @2", "b @1"]
    assert sorted(d.belief for d in found.surplus) == ["a -> t @1", "a @1", "~a @1"]


def test_a_lost_claim_rests_on_the_argument_and_its_defeater():
    found = metrics(simulate(dispute("t", "a; a -> t @2", "a; c; c -> ~t")))
    assert [d.belief for d in found.rests_on] == ["a -> t @2", "c -> ~t @1", "c @1"]
    assert found.surplus == []


def test_the_example(tmp_path):
    run = simulate(example("deposit"), log=tmp_path / "log")
    assert [move.act for move in run.moves[:4]] == ["claim", "why", "since", "since"]
    assert spoken(run)[-1] == "landlord: concede refund"
    assert (run.state.who_won(), replay(tmp_path / "log")) == ("tenant", run)
    assert "arguing that the stain cannot be put down to the tenant" in explain(run)


def test_backtracking_lets_the_proponent_try_a_second_argument():
    hands = "a; a -> t; b; b -> t @2", "~a"
    assert simulate(dispute("t", *hands)).outcome.verdict == "won"
    assert simulate(dispute("t", *hands, turns={"backtracking": False})).outcome.verdict == "lost"


def test_rules_with_variables_are_given_as_instances():
    run = simulate(dispute("old(ann)", "age(P, A) & A > 65 -> old(P); age(ann, 70)", "x"))
    assert run.outcome.verdict == "won"
    assert "a1: since <{age(ann, 70) & 70 > 65 -> old(ann) @1}, old(ann)>" in spoken(run)


OPENING = ["a1 claim t", "a2 why t", "a1 since a -> t @2"]


@pytest.mark.parametrize(
    ("rule", "moves"),
    [
        ("opening", ["a1 claim u"]),
        ("reply", [*OPENING, "a2 since ~t @3"]),
        ("reply", [*OPENING, "a2 why a", "a1 since a @3"]),
        ("strict", [*OPENING[:2], "a1 since a -> t @strict"]),
        ("circular", [*OPENING, "a2 why a", "a1 since t -> a", "a2 why t", "a1 since t"]),
        ("line", [*OPENING, "a2 since ~t @2", "a1 since a -> t @2"]),
        ("repeated", [*OPENING, "a2 why a", "a1 since a", "a2 why a"]),
        ("surrendered", [*OPENING, "a2 concede a", "a2 why a"]),
        (
            "retracted",
            [*OPENING, "a2 why a", "a1 retract a", "a1 since a & b -> t", "a2 why a", "a1 since a"],
        ),
        ("relevant", [*OPENING, "a2 why a", "a1 since b -> t", "a2 since ~t @2 3"]),
    ],
)
def test_each_rule_refuses(rule, moves):
    game = Playthrough(dispute("t", {"sincere": False}, {"sincere": False}))
    with pytest.raises(IllegalMove) as caught:
        for text in moves:
            speaker, act, content = text.removesuffix(" 3").split(" ", 2)
            game.play(Move(speaker, act, content, 3 if text.endswith(" 3") else None))
    assert (caught.value.rule, len(game.moves)) == (f"prakken-persuasion.{rule}", len(moves) - 1)


@pytest.mark.parametrize("relevant", [True, False])
def test_a_generated_dispute_conforms(relevant):
    check_protocol(Scenario(**theory(3, size=5), relevant=relevant), walks=1, moves=20)


def test_a_long_exchange_is_told_by_its_ends():
    chain = [*(f"p{n + 1} -> p{n}" for n in range(20)), "p20"]
    text = explain(simulate(dispute("p0", chain, "z")))
    assert text.count("In move") == 6 and "This leaves out 31 more moves." in text


def test_a_declared_contest_is_told_move_by_move():
    script = [{"speaker": "a1", "act": "say"}, {"speaker": "a2", "act": "doubt", "target": 1}]
    script = [move | {"content": "go"} for move in script]
    keys = {"replies": {"say": ["doubt"], "doubt": []}, "attacks": ["doubt"], "script": script}
    text = explain(simulate(inquiry("go", {}, {}, protocol="custom", **keys)))
    assert text.startswith("a1 lost the dispute over `go`")
    assert "In move 2, a2 attacked move 1 with `doubt`: `go`. That was not countered." in text
