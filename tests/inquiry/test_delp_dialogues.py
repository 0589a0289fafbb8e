from random import Random

import delp_oracle as delp
import oracle
import pytest
from helpers import deal, inquiry, run_case

from argusim.sim import BadInput, Scenario, replay, simulate


def fewer_premises(one, other):
    return len(one.support) < len(other.support)


def scenario_of(clauses, topic, rng, **keys):
    """Strict rules are common ground. A fact is too, or else is some agent's own."""
    common = [c for c in clauses if c[3] == 0 and (c[1] or rng.random() < 0.3)]
    hands = deal([delp.text(c) for c in clauses if c not in common], rng.randint(2, 3), rng)
    agents = [{"beliefs": hand, "strategy": rng.choice(["exhaustive", "frugal"])} for hand in hands]
    return inquiry(topic, *agents, strict=list(map(delp.rule_text, common)), **keys)


@pytest.mark.parametrize("criterion", ["levels", "specificity", "priorities", fewer_premises])
def test_the_verdict_is_the_pooled_one(criterion, tmp_path):
    rng = Random(0)
    for number in range(30):
        clauses = delp.random_program(rng, size=11)
        ranks = delp.random_priorities(rng, clauses) if criterion == "priorities" else ()
        topic = rng.choice(clauses)[0]
        scenario = scenario_of(clauses, topic, rng, criterion=criterion, priorities=ranks)
        transcript = run_case(number, scenario, tmp_path, criterion=fewer_premises)
        assert transcript.outcome.verdict == scenario.judge().verdict, scenario.model_dump()


def test_the_pooled_verdict_is_that_of_the_definitions():
    rng = Random(1)
    for _ in range(50):
        clauses = delp.random_program(rng)
        strict = [delp.rule_text(clause) for clause in clauses if clause[3] == 0]
        hands = deal([delp.text(clause) for clause in clauses if clause[3]], 2, rng)
        agents = [{"beliefs": hand, "strategy": "exhaustive"} for hand in hands]
        scenario = inquiry("a", *agents, strict=strict, criterion="specificity")
        nodes = delp.Delp(clauses, "specificity").forest("a")
        assert oracle.lines_of(simulate(scenario).state.forest()) == nodes, scenario.model_dump()


@pytest.mark.parametrize("criterion", ["levels", "specificity"])
def test_the_verdict_is_the_pooled_one_with_variables(criterion, tmp_path):
    rng = Random(0)
    for number in range(50):
        clauses = delp.random_general_program(rng, ["k", "m"])
        topic = rng.choice(sorted(delp.derive(delp.ground(clauses, ["k", "m"]))))
        scenario = scenario_of(clauses, topic, rng, criterion=criterion)
        transcript = run_case(number, scenario, tmp_path)
        assert transcript.outcome.verdict == scenario.judge().verdict, scenario.model_dump()


@pytest.mark.parametrize("strategy", ["exhaustive", "frugal"])
@pytest.mark.parametrize("strictly", [False, True])
def test_only_linked_individuals_are_disclosed(strategy, strictly, tmp_path):
    family = "diagnosis(Y, cancer) & sister(X, Y) -> risk(X)"
    rules = ["risk(X) -> scan(X) @2", "pregnant(X) -> ~scan(X)", *([] if strictly else [family])]
    records = """sister(ann, bea); diagnosis(bea, cancer)
        sister(zoe, yan); diagnosis(yan, cancer); diagnosis(xia, cancer); pregnant(zoe)"""
    agents = [{"beliefs": hand, "strategy": strategy} for hand in (rules, records)]
    scenario = inquiry("scan(ann)", *agents, strict=[family] * strictly)
    assert simulate(scenario, log=tmp_path / "log").outcome.verdict == "warranted"
    text = (tmp_path / "log").read_text()
    assert "bea" in text and not any(name in text for name in ("zoe", "yan", "xia"))


@pytest.mark.parametrize(
    ("one", "other", "strict"),
    [
        ("not s -> a; t -> s", "t", ""),
        ("a @2; b", "c", "b & c -> ~a"),
        ("a @2; d -> b", "d", "a -> x; b -> ~x"),
    ],
)
def test_the_protocol_widens_to_find_a_defeater(one, other, strict):
    assert simulate(inquiry("a", one, "", strict=strict)).outcome.verdict == "warranted"
    assert simulate(inquiry("a", one, other, strict=strict)).outcome.verdict == "defeated"


def test_a_strict_rule_that_nothing_could_contradict_raises_no_question():
    transcript = simulate(inquiry("a", "a", "secret", strict="a & secret -> b"))
    assert transcript.commitments["a2"] == set()


def test_a_log_without_its_criterion_function_is_checked_as_far_as_it_can_be(tmp_path):
    transcript = simulate(
        inquiry("a", "a", "b; b -> ~a", criterion=fewer_premises), log=tmp_path / "log"
    )
    assert transcript.header.settings["criterion"] == "function fewer_premises"
    assert transcript.state_after(3).outcome().verdict == transcript.outcome.verdict == "warranted"
    assert replay(tmp_path / "log").rules.__name__ == "Recorded"


def with_files(tmp_path, one, other, **keys):
    (tmp_path / "one.delp").write_text(one)
    return inquiry("fly(t)", {"beliefs_file": tmp_path / "one.delp"}, other, **keys)


def test_an_agents_delp_file_brings_its_criterion(tmp_path):
    rules = "fly(X) -< hen(X), scared(X). ~fly(X) -< hen(X)."
    scenario = with_files(tmp_path, rules, "hen(t) @strict; scared(t) @strict")
    transcript = simulate(scenario)
    assert transcript.header.settings["criterion"] == "specificity"
    assert transcript.outcome.verdict == "warranted"
    assert simulate(Scenario.model_validate(scenario.model_dump())) == transcript
    assert simulate(scenario.replace(criterion="levels")).outcome.verdict == "defeated"


@pytest.mark.parametrize(
    ("one", "other", "keys", "words"),
    [
        ("bird(X) <- hen(X).", "", {}, "move it to the scenario's `strict` key"),
        ("has_priority((a -< b), (~a -< c)).", "", {}, "scenario's `priorities` key"),
        ("a -< b.", "b @2", {}, "choose with the scenario's `criterion` key"),
        ("", "", {"strict": "a; a -> ~a"}, "strict: the strict knowledge is contradictory"),
        ("", "", {"strict": "a -> b @2"}, "not a strict rule"),
    ],
)
def test_common_ground_in_the_wrong_place(one, other, keys, words, tmp_path):
    with pytest.raises(BadInput, match=words):
        with_files(tmp_path, one, other, **keys)


@pytest.mark.parametrize("criterion", ["levels", "specificity"])
@pytest.mark.parametrize("general", [False, True])
def test_speech_acts_agree_on_what_the_pooled_beliefs_warrant(criterion, general, tmp_path):
    rng = Random(0)
    for number in range(15):
        clauses = delp.random_general_program(rng, "km") if general else delp.random_program(rng)
        topic = rng.choice(sorted(delp.derive(delp.ground(clauses, "km"))) or ["a"])
        keys = scenario_of(clauses, topic, rng, criterion=criterion).model_dump()
        agents = {name: {"beliefs": agent["beliefs"]} for name, agent in keys["agents"].items()}
        scenario = Scenario.model_validate(keys | {"protocol": "speech-acts", "agents": agents})
        transcript = run_case(number, scenario, tmp_path)
        assert transcript.outcome.claim == scenario.judge().claim, keys
        assert transcript.finished
