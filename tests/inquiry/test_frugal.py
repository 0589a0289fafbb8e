from random import Random

import oracle
import pytest
from helpers import deal, inquiry

from argusim.agents import BeliefBase
from argusim.sim import simulate


def played(topic, hands, strategies):
    agents = [{"beliefs": h, "strategy": s} for h, s in zip(hands, strategies, strict=False)]
    return simulate(inquiry(topic, *agents))


@pytest.mark.parametrize("batch", range(6))
def test_the_verdict_is_the_pooled_one(batch):
    rng = Random(batch)
    for _ in range(20):
        beliefs = oracle.random_base(rng)
        topic, hands = (
            rng.choice(beliefs)[0],
            deal(map(oracle.text, beliefs), rng.randint(2, 4), rng),
        )
        pooled = oracle.verdict(oracle.forest(beliefs, topic))
        for strategies in (["frugal"] * 4, rng.choices(["frugal", "exhaustive"], k=4)):
            assert played(topic, hands, strategies).outcome.verdict == pooled, (topic, hands)


@pytest.mark.parametrize("batch", range(3))
def test_the_verdict_is_the_pooled_one_on_larger_bases(batch):
    rng = Random(batch)
    for _ in range(25):
        lines = list(map(oracle.text, oracle.random_base(rng, size=rng.randint(16, 30))))
        transcript = played("a", deal(lines, rng.randint(2, 4), rng), ["frugal"] * 4)
        warranted = BeliefBase.parse(lines).query("a").answer == "yes"
        assert transcript.finished
        assert (transcript.outcome.verdict == "warranted") == warranted, lines


def test_a_dialogue_that_was_left_early_is_resumed():
    hands = ["b -> a; c -> b; d -> b; ~c", "c; d"]
    assert played("a", hands, ["frugal"] * 2).outcome.verdict == "warranted"


def test_what_cannot_change_the_verdict_stays_private():
    hands = ["b -> a @2; weak -> ~a @3; spare -> a @2", "b; weak"]
    said = {s: str(played("a", hands, [s] * 2).moves) for s in ("frugal", "exhaustive")}
    assert "weak" in said["exhaustive"] and "spare" in said["exhaustive"]
    assert "weak" not in said["frugal"] and "spare" not in said["frugal"]
