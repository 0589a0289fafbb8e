"""What the agents of a population keep from one dialogue to the next."""

from collections import defaultdict

import pytest
from crowds import crowd, held, pair

from argusim.agents.inquiry import exhaustive
from argusim.agents.planning import RandomOrder
from argusim.agents.speech_acts import AgentProgram, BasicProtocol
from argusim.sim import (
    Scenario,
    example,
    simulate,
)
from argusim.sim.analysis import metrics
from argusim.sim.populations.generator import arguments

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


def test_with_no_learning_each_dialogue_is_what_it_would_be_alone():
    scenario = crowd(4, "inquire", learn="nothing", rounds=1, size=3)
    for part in simulate(scenario).dialogues.values():
        agents = {name: scenario.members[name] for name in part.header.participants}
        agents = {name: agent.replace(strategy="exhaustive") for name, agent in agents.items()}
        alone = Scenario(
            protocol="warrant-inquiry",
            topic="p",
            agents=agents,
            both_sides=True,
            seed=part.header.seed,
        )
        assert simulate(alone) == part


@pytest.mark.parametrize(
    ("learn", "gained"),
    [
        ("heard", {"a @1", "a -> p @1", "b @2", "b -> ~p @2"}),
        ("accepted", {"a @1", "a -> p @1"}),
        ("nothing", set()),
        (lambda view, heard: [b for b in heard if "->" not in b], {"a @1", "b @2"}),
    ],
)
def test_learning(learn, gained):
    scenario = pair("a; a -> p; b @2; b -> ~p @2; idle", "", learn=learn)
    scenario = scenario.replace(topic="~p")
    assert held(simulate(scenario), "bob") == gained


def test_a_stubborn_liar_misleads_others_and_not_itself():
    liar = {"members": ["ann"], "lies": "x; x -> ~p", "stubbornness": 1.0}
    scenario = pair("", "p @2", groups={"liar": liar}, rounds=2)
    run = simulate(scenario)
    assert held(run, "ann") == set() and "x @1" in held(run, "bob")
    assert scenario.judge().verdict == "warranted"
    assert [row["agreeing"] for row in run.opinions.measures()] == [1, 0, 0]


def test_the_alphabet_does_not_decide_what_is_forgotten():
    group = {"count": 40, "beliefs": "con; pro"}
    keys = {"rounds": 1, "memory": 1, "network": [], "groups": {"a": group}}
    run = simulate(Scenario(protocol="warrant-inquiry", topic="pro", population=keys))
    assert 10 < sum("pro @1" in held(run, name) for name in run.private) < 30


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_lies_are_counted_and_honest_repeats_are_not(protocol, tmp_path):
    liar = {"members": ["ann"], "lies": "x"}
    scenario = pair("x -> p", "", protocol, groups={"liar": liar}, rounds=2)
    run = simulate(scenario, log=tmp_path / "log")
    lies = run.private["ann"].lies
    assert {lie for _, lie in lies} == {"x @1"} and not run.private["bob"].lies
    assert "x @1" in held(run, "bob")
    moves = [run.moves[place - 1] for place, _ in lies]
    assert all(move.speaker == "ann" and "x @1" in str(move.content) for move in moves)
    assert len({move.dialogue for move in moves}) == len(moves) > 1
    assert metrics(run).lies == [(lie, "ann", place) for place, lie in lies]
    assert metrics(tmp_path / "log").lies is None


@pytest.mark.parametrize(("name", "kind"), [("care-team", BasicProtocol), ("paris", RandomOrder)])
def test_a_subclass_of_a_bundled_strategy_lasts_and_starts_each_dialogue_anew(name, kind):
    class Counting(kind):
        moves = 0

        def __call__(self, view):
            move = super().__call__(view)
            self.moves += move is not None
            return move

    class Afresh:
        def __init__(self):
            self.made = defaultdict(kind)

        def __call__(self, view):
            return self.made[view.dialogue](view)

    def played(strategy):
        lone = example(name)
        agents = {n: agent.replace(strategy=strategy) for n, agent in lone.agents.items()}
        keys = {"rounds": 2, "learn": "nothing"}
        return simulate(lone.replace(agents=agents, population=keys, opener=None))

    run = played(Counting)
    assert run.moves == played(Afresh).moves
    assert {n: own.strategy.moves for n, own in run.private.items()} == metrics(run).by_agent


def test_a_program_closes_each_of_its_dialogues_once():
    program = AgentProgram()
    program.closed = []
    program.on_close(lambda agent, event: agent.closed.append(agent.view.dialogue))
    run = simulate(pair({"strategy": program}, "p", "speech-acts", rounds=2))
    assert run.private["ann"].strategy.closed == list(run.dialogues)


def test_a_strategy_lasts_and_so_does_what_it_learns():
    class Counting:
        def __init__(self):
            self.seen = set()

        def __call__(self, view):
            self.seen.add(view.dialogue)
            if len(self.seen) == 1:
                view.learn("hunch")
            return exhaustive(view)

    run = simulate(pair({"strategy": Counting}, "p", rounds=2, learn="nothing"))
    assert run.private["ann"].strategy.seen == {"1.ann", "1.bob", "2.ann", "2.bob"}
    assert held(run, "ann") == {"hunch @1"}


def test_what_is_never_said_has_no_effect_on_the_log(tmp_path):
    for secret in ("", "secret"):
        made = arguments(1, 6, pro=3, con=3, each=2)
        made["agents"]["a1"]["beliefs"].append(secret)
        made["agents"]["a1"]["never_say"] = ["secret"]
        made["population"]["common"].append("secret -> p")
        made["population"]["partner"] = {"use": "similar", "strength": 9}
        run = simulate(Scenario(**made), log=tmp_path / f"log{len(secret)}")
    assert len({path.read_text() for path in tmp_path.iterdir()}) == 1
    assert [name for name in run.private if "secret @1" in held(run, name)] == ["a1"]
