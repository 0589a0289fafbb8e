"""`view.learn` and `view.forget`."""

from random import Random

import anyio
import oracle
import pytest
from helpers import deal, inquiry, spoken

from argusim.agents import BeliefBase
from argusim.agents.inquiry import exhaustive, frugal
from argusim.agents.parsons import by_attitude
from argusim.agents.planning import Critic
from argusim.agents.speech_acts import BasicProtocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    IllegalMove,
    Playthrough,
    Scenario,
    example,
    replay,
    simulate,
)


def changing(base, learn=(), forget=(), when=lambda view: True, held=None):
    def strategy(view):
        if when(view):
            view.learn(learn)
            view.forget(forget)
        if held is not None:
            held[view.name] = view.beliefs
        return base(view)

    return strategy


@pytest.mark.parametrize("base", [exhaustive, frugal])
def test_an_inquiry_reaches_the_verdict_of_the_final_beliefs(base):
    rng, overturned = Random(1), 0
    for _ in range(35):
        beliefs = {oracle.text(belief): belief for belief in oracle.random_base(rng)}
        topic, held, agents = rng.choice([*beliefs.values()])[0], {}, []
        for hand in deal(beliefs, rng.randint(2, 3), rng):
            late = [belief for belief in hand if rng.random() < 0.4]
            early = [belief for belief in hand if belief not in late]
            lost, start = [belief for belief in early if rng.random() < 0.1], rng.randrange(12)
            when = lambda view, start=start: len(view.state.moves) >= start  # noqa: E731
            agents.append({"beliefs": early, "strategy": changing(base, late, lost, when, held)})
        scenario = inquiry(topic, *agents)
        transcript = simulate(scenario)
        final = set().union(*held.values(), *transcript.commitments.values())
        pooled = [beliefs[text] for text in beliefs if {*BeliefBase.parse(text)} <= final]
        assert transcript.outcome.verdict == oracle.verdict(oracle.forest(pooled, topic))
        overturned += transcript.outcome.verdict != scenario.judge().verdict
    assert overturned > 4


def test_an_inquiry_returns_to_a_closed_question(tmp_path):
    async def lab(view):
        if view.state.query_stores.is_settled("low"):
            await anyio.sleep(0)
            view.learn("low; unrelated")
        return exhaustive(view)

    log = tmp_path / "log"
    transcript = simulate(inquiry("treat", "low -> treat", {"strategy": lab}), log=log)
    acts = [move.act for move in transcript.moves]
    assert transcript.outcome.verdict == "warranted" and acts.index("close") < acts.index("assert")
    assert replay(log) == transcript and "unrelated" not in log.read_text()


def test_what_is_forgotten_cannot_be_said_sincerely():
    def liar(view):
        view.forget("a")
        return view.move("assert", "<{a}, a>")

    with pytest.raises(IllegalMove, match="insincere"):
        simulate(inquiry("a", "", {"beliefs": "a", "strategy": liar}))


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"forget": "pain"}, "does not hold `pain @1`.*pain @2"),
        ({"learn": "a ->"}, "BadInput"),
        ({"learn": "a <- b."}, "common ground"),
    ],
)
def test_a_bad_change_is_refused(keys, why):
    with pytest.raises(AgentFailed, match=why):
        simulate(inquiry("a", "", {"beliefs": "pain @2", "strategy": changing(exhaustive, **keys)}))


def test_a_planner_cannot_learn_the_opposite_of_a_fact_that_it_never_says():
    agents = {"ann": {"beliefs": "dry", "never_say": "dry"}, "bob": {}}
    agents["ann"] |= {"actions": {"go": {"effects": "there"}}, "plans": {"p": {"actions": "go"}}}
    game = Playthrough(Scenario(protocol="plan-critique", topic="there", agents=agents))
    with pytest.raises(BadInput, match="complement"):
        game.view.learn("~dry")


def test_a_persuaded_agent_uses_what_it_learns():
    def verdict(learn):
        hearer = {"strategy": changing(by_attitude, learn, when=lambda v: len(v.state.moves) > 2)}
        scenario = inquiry("p", "q @2; q -> p @2", hearer, protocol="persuasion")
        return simulate(scenario).outcome.verdict

    assert (verdict("q; q -> p"), verdict("~q")) == ("accepted", "rejected")


def test_speech_acts_retract_what_is_forgotten_and_raise_no_event_twice():
    events, program = [], BasicProtocol()
    program.on_addition(lambda _, event: events.append(event.belief))
    has_spoken = lambda view: any(m.act == "justify" for m in view.state.moves)  # noqa: E731
    first = {"beliefs": "q; q -> p", "strategy": changing(BasicProtocol(), (), "q", has_spoken)}
    second = {"strategy": changing(program, "z", when=has_spoken)}
    transcript = simulate(inquiry("p", first, second, protocol="speech-acts"))
    assert "a1: retract q @1" in spoken(transcript) and transcript.outcome.claim is None
    assert events and len(events) == len(set(events))

    late = {"strategy": changing(BasicProtocol(), "r; r -> ~p", when=has_spoken)}
    scenario = inquiry("p", "q @2; q -> p @2", late, protocol="speech-acts")
    assert simulate(scenario).outcome.claim == "~p"


def test_a_critic_asks_about_what_it_learns_in_mid_critique():
    scenario = example("paris")
    critic = scenario.setup.participants[1]
    profile = scenario.agents[critic]
    asked = lambda view: any(m.act == "question" for m in view.state.moves)  # noqa: E731

    def questions(**keys):
        changed = {k: v for k, v in profile if k in profile.model_fields_set} | keys
        moves = simulate(scenario.replace(agents=scenario.agents | {critic: changed})).moves
        return [str(m) for m in moves if m.act == "question" and m.speaker == critic]

    class Late(Critic):
        def __call__(self, view):
            if asked(view):
                view.learn(profile.beliefs)
            return super().__call__(view)

    assert questions(beliefs="", strategy=Late) != questions(beliefs="", strategy=Critic)


def test_hearsay_outlasts_learning():
    meetings = {
        "first": {"topic": "a", "participants": ["x", "y"], "may_repeat": True},
        "second": {"topic": "b", "participants": ["y", "z"], "after": ["first"]},
    }
    meetings["second"]["agents"] = {"y": {"strategy": changing(exhaustive, "a -> b")}}
    agents = {"x": {"beliefs": "a"}, "y": {}, "z": {}}
    scenario = Scenario(protocol="warrant-inquiry", agents=agents, dialogues=meetings)
    assert simulate(scenario).dialogues["second"].outcome.verdict == "warranted"


def test_a_fork_keeps_what_was_learnt_to_itself():
    game = Playthrough(inquiry("t", "c -> t", ""))
    game.step()
    learner = game.fork()
    learner.view.learn("c")
    forgetter = learner.fork()
    forgetter.view.forget("c")
    for each in game, learner, forgetter:
        while not each.finished:
            each.step()
    verdicts = [each.outcome.verdict for each in (game, learner, forgetter)]
    assert verdicts == ["no-argument", "warranted", "no-argument"]
