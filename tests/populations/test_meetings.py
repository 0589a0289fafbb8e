"""Who meets whom in a population."""

from collections import Counter
from random import Random

import networkx
import pytest
from crowds import crowd, met

from argusim.sim import (
    BadInput,
    Experiment,
    batch,
    replay,
    simulate,
)
from argusim.sim.populations.meetings import _drawn
from argusim.sim.views.terminal import show_transcript

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize(
    "network",
    [
        "ring",
        {"use": "small-world", "neighbours": 2, "rewiring": 0},
        networkx.cycle_graph(6),
        [[f"a{n + 1}", f"a{(n + 1) % 6 + 1}"] for n in range(6)],
    ],
)
def test_only_neighbours_meet(network):
    pairs = met(simulate(crowd(network=network)))
    assert len(pairs) == 18
    assert {(int(one[1]) - int(other[1])) % 6 for one, other in pairs} == {1, 5}


def test_other_networks_and_partners():
    assert set(met(simulate(crowd(network=networkx.DiGraph([("a2", "a1")]))))) == {("a2", "a1")}
    tree = met(simulate(crowd(network={"use": "scale-free", "links": 1}, rounds=9)))
    assert len(set(map(frozenset, tree))) == 5
    chosen = met(simulate(crowd(partner=lambda name, near, *_: "a1" if "a1" in near else None)))
    assert len(chosen) == 15 and {other for _, other in chosen} == {"a1"}
    with pytest.raises(BadInput, match=r"population\.partner: expected None or 1"):
        simulate(crowd(partner=lambda name, *_: name))


def test_similar_partners_are_drawn_in_proportion():
    camps, rng = {1.0: ["me", "twin"], 0.0: ["b", "c"], -1.0: ["foe"]}, Random(0)
    drawn = Counter(_drawn("me", 1.0, camps, 2, 1, rng)[0] for _ in range(3000))
    shares = {name: count / 3000 for name, count in drawn.items()}
    assert shares == pytest.approx({"twin": 4 / 6, "b": 1 / 6, "c": 1 / 6}, abs=0.03)


def test_a_population_in_which_nobody_meets(capsys, tmp_path):
    run = simulate(crowd(network=[]), log=tmp_path / "log")
    show_transcript(run, everything=True)
    assert "0 dialogues" in capsys.readouterr().out
    assert replay(tmp_path / "log") == run and run.to_dict()["moves"] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"network": "rign"}, "population.network: .*did you mean `?ring"),
        ({"network": {"use": "ring", "neighbours": 3}}, "population.network.neighbours"),
        ({"network": [["a1", "zed"]]}, "population.network: .*zed"),
        ({"network": ["a1"]}, "an edge is two agents"),
        ({"partner": {"use": "similar", "strenght": 2}}, "did you mean `?strength"),
        ({"learn": "mine.py:learn"}, "population.learn: .*allow-code"),
        ({"memory": 0}, "population.memory"),
        ({"size": 7}, "from 7 to"),
        ({"groups": {"g": {}}}, "either `count`"),
        ({"groups": {"g": {"members": 7}}}, "only 6 agents"),
        ({"groups": {"a": {"count": 1}}}, "already an agent named a1"),
        ({"groups": {"g": {"count": 1, "stuborness": 1}}}, "did you mean `?stubbornness"),
        ({"groups": {"g": {"count": 1, "lies": "->"}}}, "population.groups.g.lies"),
    ],
)
def test_bad_keys(keys, message):
    with pytest.raises(BadInput, match=message):
        crowd(**keys)


def test_a_generated_case_can_be_dealt_to_a_population():
    settings = {"population.rounds": 1, "population.network.use": "ring", "opener": None}
    experiment = Experiment(scenario="mammogram", deal={"agents": 5}, settings=settings)
    (row,) = batch(experiment, workers=1)
    assert (row["status"], row["dialogues"], row["pooled_verdict"]) == ("finished", 5, "defeated")
