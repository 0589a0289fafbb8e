"""Def. 1 and Prop. 1, against the brute-force reading of the logic."""

from random import Random

import oracle
import pytest
from helpers import deal, inquiry, spoken

from argusim.sim import example, replay, simulate
from argusim.sim.explorer import explore


def dialogue(topic, *hands, **keys):
    return inquiry(topic, *hands, protocol="speech-acts", **keys)


def pooled_claim(beliefs):
    everything = oracle.arguments(beliefs)
    for claim in ("a", "~a"):
        if oracle.verdict(oracle.forest(beliefs, claim, everything)) == "warranted":
            return claim
    return None


def cases(agents, count):
    for seed in range(count):
        rng = Random(f"{agents} {seed}")
        beliefs = oracle.random_base(rng, size=9)
        yield seed, beliefs, deal(map(oracle.text, beliefs), agents, rng)


@pytest.mark.parametrize("agents", range(2, 7))
def test_agents_agree_on_exactly_what_the_pooled_beliefs_warrant(agents):
    seen = set()
    for seed, beliefs, hands in cases(agents, 16):
        turns = {"moves_per_turn": 1} if seed % 4 == 0 else None
        scenario = dialogue("a", *hands, seed=seed, turns=turns)
        transcript, claim = simulate(scenario), pooled_claim(beliefs)
        assert transcript.moves[-1].act == "closedialogue"
        assert transcript.outcome.claim == scenario.judge().claim == claim
        assert transcript.outcome.verdict == ("agreement" if claim else "no-agreement")
        disclosed = {item for move in transcript.moves for item in move.gained if "@" in item}
        assert disclosed <= set(map(oracle.text, oracle.bearing(beliefs, "a")))
        seen.add(claim)
    assert seen == {"a", "~a", None}


@pytest.mark.parametrize("agents", range(2, 7))
@pytest.mark.parametrize("mode", ["as published", "random", "mixed"])
def test_every_dialogue_ends_and_replays(agents, mode, tmp_path):
    for seed, _, hands in cases(agents, 4):
        for place in {"random": range(agents), "mixed": range(0, agents, 2)}.get(mode, ()):
            hands[place] = {"beliefs": hands[place], "strategy": "random"}
        keys = {"seed": seed, "as_published": mode == "as published", "limits": {"moves": 2000}}
        transcript = simulate(dialogue("a", *hands, **keys), log=tmp_path / "log", overwrite=True)
        assert transcript.finished
        assert replay(tmp_path / "log") == transcript


@pytest.mark.parametrize("seed", range(4))
def test_an_argument_split_between_two_agents(seed):
    scenario = dialogue("p", "p @3; c", "~p @2; c -> p", seed=seed)
    assert scenario.judge().claim == simulate(scenario).outcome.claim == "p"
    published = simulate(scenario.replace(as_published=True))
    assert published.outcome.claim == "~p"
    assert not {"c @1", "c -> p @1"} & set().union(*published.commitments.values())


def test_as_published_a_step_of_a_justification_is_attacked():
    transcript = simulate(dialogue("p", "c @2; c -> p @2", "~c", as_published=True))
    assert {"a2: challenge c", "a2: justify {~c @1}", "a1: retract p"} <= set(spoken(transcript))
    assert transcript.outcome.verdict == "no-agreement"


def test_the_care_team():
    transcript = simulate(example("care-team"))
    assert {"refusedialogue", "challenge", "retract"} <= {move.act for move in transcript.moves}
    assert transcript.outcome.claim == "~reassign(visit, ana)"
    assert "job_interview" not in str(transcript.to_dict())


def test_the_explorer_finds_that_order_does_not_matter():
    found = explore(dialogue("p", "p @2", "~p"))
    assert found.complete and found.dialogues > 1
    assert [reached.outcome.claim for reached in found.outcomes] == ["~p"]


def test_a_limit_is_not_a_verdict():
    chain = [f"x{n + 1} -> x{n}" for n in range(50)]
    outcome = simulate(dialogue("x0", chain, "x50", limits={"steps": 20})).outcome
    assert (outcome.verdict, outcome.limit) == ("cut-off", "steps")
