from random import Random

import aspic_oracle as oracle
import pytest
from helpers import deal, inquiry

from argusim.protocols import BadInput
from argusim.sim import explain, replay, simulate


def cases(seed, count, protocol):
    rng = Random(seed)
    for _ in range(count):
        beliefs = oracle.random_theory(rng)
        topic, criterion = rng.choice(beliefs)[0], rng.choice(["levels", "last-link"])
        hands = deal([oracle.text(b) for b in beliefs if b[2]], rng.randint(2, 3), rng)
        strict = [oracle.text(b) for b in beliefs if not b[2]]
        keys = {"semantics": "grounded", "criterion": criterion, "strict": strict}
        scenario = inquiry(topic, *hands, protocol=protocol, **keys)
        yield scenario, topic, oracle.labels(beliefs, criterion == "last-link")


@pytest.mark.parametrize("seed", range(2))
def test_a_warrant_inquiry_reaches_the_pooled_verdict(seed, tmp_path):
    for scenario, topic, labels in cases(seed, 15, "warrant-inquiry"):
        transcript = simulate(scenario, log=tmp_path / "log", overwrite=True)
        assert transcript.outcome.verdict == oracle.verdict(labels, topic), scenario
        assert scenario.judge().verdict == transcript.outcome.verdict
        assert replay(tmp_path / "log") == transcript


@pytest.mark.parametrize("seed", range(2))
def test_speech_acts_agree_on_what_the_pooled_beliefs_justify(seed):
    for scenario, topic, labels in cases(seed, 15, "speech-acts"):
        sides = [s for s in (topic, oracle.neg(topic)) if oracle.verdict(labels, s) == "warranted"]
        assert simulate(scenario).outcome.claim == next(iter(sides), None), scenario


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"semantics": "grouded"}, "grounded"),
        ({"semantics": "grounded", "criterion": "specificity"}, "levels"),
        ({"semantics": "grounded", "as_published": True}, "as published"),
        ({"transpose": True}, "grounded semantics"),
    ],
)
def test_keys_that_do_not_suit_are_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        simulate(inquiry("a", "a", "b", **keys))


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts", "prakken-persuasion"])
def test_an_explanation_tells_of_a_conflict_behind_strict_rules(protocol):
    keys = {"protocol": protocol, "semantics": "grounded", "strict": "a -> x; a -> ~x"}
    assert "both x and ~x are justified" in explain(simulate(inquiry("a", "a", "b", **keys)))


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
@pytest.mark.parametrize(
    ("hands", "strict"),
    [
        # The complement is justified too, by a weaker argument that neither agent has alone.
        (["t(a); p(a, b) @2", "p(X, Y) -> q(X) @2"], "q(X) -> ~t(X)"),
        # It is justified once the attack on its premise is undercut.
        (["p; r @2; not u -> ~r", "u"], "p -> t(a); r -> ~t(a)"),
    ],
)
def test_a_complement_that_strict_rules_could_justify_is_sought(protocol, hands, strict):
    scenario = inquiry("t(a)", *hands, protocol=protocol, semantics="grounded", strict=strict)
    assert simulate(scenario).outcome.claim is scenario.judge().claim is None
