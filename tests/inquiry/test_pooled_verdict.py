from itertools import product
from random import Random

import helpers
import oracle
import pytest
from helpers import deal, run_case

from argusim.agents import BeliefBase
from argusim.sim import example, simulate


def inquiry(topic, *hands, strategy="exhaustive", **keys):
    return helpers.inquiry(topic, *({"beliefs": h, "strategy": strategy} for h in hands), **keys)


@pytest.mark.parametrize("batch", range(6))
def test_a_dialogue_equals_the_pooled_beliefs(batch, tmp_path):
    rng = Random(batch)
    for number in range(20):
        beliefs = oracle.random_base(rng)
        topic = rng.choice(beliefs)[0]
        idle = [("z", (rng.choice(beliefs)[0],), 1), ("y", (), 1)]
        hands = deal(map(oracle.text, beliefs + idle), rng.randint(2, 4), rng)
        transcript = run_case(number, inquiry(topic, *hands), tmp_path)

        nodes = oracle.forest(beliefs, topic)
        assert transcript.outcome.verdict == oracle.verdict(nodes), hands
        assert oracle.lines_of(transcript.state.forest()) == nodes, hands
        bearing = set(map(oracle.text, oracle.bearing(beliefs, topic)))
        assert set().union(*transcript.commitments.values()) <= bearing
        assert set(list(transcript.state.opened)[1:]) <= {b.split(" @")[0] for b in bearing}


@pytest.mark.parametrize("batch", range(3))
def test_argument_inquiry_finds_every_argument(batch):
    rng = Random(batch)
    for _ in range(20):
        beliefs = oracle.random_base(rng)
        hands = deal(map(oracle.text, beliefs), rng.randint(2, 4), rng)
        outcome = simulate(inquiry("b -> a", *hands, protocol="argument-inquiry")).outcome
        expected = {
            frozenset(map(oracle.text, s)) for s, c in oracle.arguments(beliefs) if c == "a"
        }
        assert {argument.support for argument in outcome.arguments} == expected, hands
        assert outcome.verdict == ("found" if expected else "no-argument")


@pytest.mark.parametrize(
    ("name", "published", "pooled"),
    [("second-argument", "defeated", "warranted"), ("cyclic-rules", "warranted", "defeated")],
)
def test_the_two_faults_of_the_paper(name, published, pooled):
    scenario = example(name)
    assert simulate(scenario).outcome.verdict == scenario.judge().verdict == pooled
    assert simulate(scenario.replace(as_published=True)).outcome.verdict == published


def test_every_split_of_the_cycle_fault():
    beliefs = [b for agent in example("cyclic-rules").agents.values() for b in agent.beliefs]
    forest = BeliefBase(beliefs).forest("g")
    for owners in product((0, 1), repeat=len(beliefs)):
        hands = [[b for b, o in zip(beliefs, owners, strict=True) if o == i] for i in (0, 1)]
        transcript = simulate(inquiry("g", *hands))
        assert (transcript.outcome.verdict, transcript.state.forest()) == ("defeated", forest)


@pytest.mark.parametrize(
    "turns",
    [
        {"take_turns": False},
        {"moves_per_turn": 3},
        {"take_turns": False, "moves_per_turn": "unlimited"},
    ],
)
def test_other_classes_of_turns_reach_the_same_forest(turns):
    rng = Random(0)
    for seed in range(20):
        lines = list(map(oracle.text, oracle.random_base(rng)))
        scenario = inquiry("a", *deal(lines, rng.randint(2, 4), rng), turns=turns, seed=seed)
        assert simulate(scenario).state.forest() == BeliefBase.parse(lines).forest("a")


def test_long_chains():
    """They are longer than Python's stack is deep."""
    rules = [f"p{i} -> p{i + 1}" for i in range(1100)]
    assert simulate(inquiry("p1100", [*rules, "p0"], "")).outcome.verdict == "warranted"
    assert simulate(inquiry("p1100", rules[::2], rules[1::2])).outcome.verdict == "no-argument"
    assert simulate(inquiry("p150", rules, "p0")).outcome.verdict == "warranted"
