"""A warrant inquiry whose topic has variables."""

import re
from random import Random

import delp_oracle as delp
import pytest
from helpers import deal, inquiry

from argusim.sim import BadInput, explain, replay, simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
PEOPLE = ["k", "m"]
DOCTOR = "treats(D, I) & has(P, I) -> give(P, D) @2; allergic(P, D) -> ~give(P, D); has(ann, pain)"
PHARMACY = "treats(aspirin, pain); treats(ibuprofen, pain); treats(zinc, cold); has(bob, cold)"


def prescribing(lab="allergic(ann, aspirin)", **keys):
    return inquiry("give(ann, D)", DOCTOR, PHARMACY, lab, **keys)


def test_each_answer_has_its_own_verdict(tmp_path):
    transcript = simulate(prescribing(), log=tmp_path / "log")
    expected = {"give(ann, aspirin)": "defeated", "give(ann, ibuprofen)": "warranted"}
    assert transcript.outcome.answers == prescribing().judge().answers == expected
    assert transcript.outcome.verdict == "warranted"
    assert replay(tmp_path / "log").outcome.answers == expected
    assert not re.search("bob|zinc", str(transcript.moves))


@pytest.mark.parametrize(
    ("topic", "verdict"), [("give(ann, D)", "defeated"), ("give(cy, D)", "no-argument")]
)
def test_the_verdict_if_no_answer_is_warranted(topic, verdict):
    scenario = prescribing("allergic(ann, aspirin); allergic(ann, ibuprofen)").replace(topic=topic)
    assert simulate(scenario).outcome.verdict == verdict


def test_the_explanation_says_why_each_answer_stands_or_fell():
    text = " ".join(str(explain(simulate(prescribing()))).split())
    stands, fell = text.split("It is not established that `give(ann, aspirin)`")
    assert "It is established that `give(ann, ibuprofen)`" in stands
    assert "`allergic(ann, aspirin)` holds (from a3)" in fell and "Another" not in text


@pytest.mark.parametrize("key", ["as_published", "both_sides"])
def test_what_needs_a_closed_topic_is_refused(key):
    with pytest.raises(BadInput, match=f"variables cannot go with `{key}`"):
        prescribing(**{key: True})


@pytest.mark.parametrize("strategy", ["frugal", "exhaustive"])
def test_the_warranted_answers_are_those_of_the_pooled_beliefs(strategy):
    rng, warranted = Random(strategy), 0
    for _ in range(15):
        clauses = {clause for clause in delp.random_general_program(rng, PEOPLE) if clause[3]}
        agents = [
            {"beliefs": hand, "strategy": strategy, "say_last": ["q(_)"] * (rng.random() < 0.3)}
            for hand in deal(list(map(delp.text, sorted(clauses))), rng.randint(2, 3), rng)
        ]
        name = rng.choice(["p", "q", "~p"])
        answers = simulate(inquiry(f"{name}(X)", *agents)).outcome.answers
        pooled = delp.Delp(delp.ground(clauses, PEOPLE), "levels")
        nodes = [node for x in PEOPLE for node in pooled.forest(f"{name}({x})").items()]
        expected = {line[0][1] for line, (mark, _) in nodes if len(line) == 1 and mark == "U"}
        assert {one for one, verdict in answers.items() if verdict == "warranted"} == expected
        warranted += len(expected)
    assert warranted > 3


def test_an_answer_may_be_about_someone_whom_only_another_agent_knows():
    outcome = simulate(inquiry("may(P)", "likes(bob, ann)", "open; open -> may(_Anyone)")).outcome
    assert outcome.answers == {"may(ann)": "warranted", "may(bob)": "warranted"}


def test_a_rule_may_need_an_answer_to_the_question_itself():
    hands = "fit(bo); old(P) -> tired(P)", "fit(al) & near(bo) -> ~fit(bo)"
    scenario = inquiry("fit(P)", *hands, limits={"moves": 50})
    assert simulate(scenario).outcome.answers == {"fit(bo)": "warranted"}
