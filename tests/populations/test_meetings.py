"""Who meets whom in a population."""

from collections import Counter
from random import Random

import networkx
import numpy
import pytest
from crowds import crowd, met

from argusim.sim import (
    BadInput,
    Experiment,
    Scenario,
    batch,
    replay,
    simulate,
)
from argusim.sim.populations.pairing import _drawn, _neighbours
from argusim.sim.scenario.population import ScaleFree
from argusim.sim.views.terminal import show_transcript

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize(
    "network",
    [
        "ring",
        {"use": "small-world", "neighbours": 2, "rewiring": 0},
        networkx.cycle_graph(6),
        [[f"a{n + 1}", f"a{(n + 1) % 6 + 1}"] for n in range(6)],
        numpy.array([[n, (n + 1) % 6] for n in range(6)]),
        [(n, (n + 1) % 6) for n in numpy.arange(6)],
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
    camps = {(1.0, 1): ["me", "twin"], (0.0, 1): ["b", "c"], (0.0, 6): ["d"], (-1.0, 9): ["foe"]}
    rng = Random(0)
    drawn = Counter(_drawn("me", 1.0, camps, 2, 1, rng)[0] for _ in range(3000))
    shares = {name: count / 3000 for name, count in drawn.items()}
    assert shares == pytest.approx(
        {"twin": 4 / 12, "b": 1 / 12, "c": 1 / 12, "d": 6 / 12}, abs=0.03
    )


def test_numbers_that_name_agents_are_names():
    def numbered(network):
        keys = {"rounds": 9, "network": network}
        agents = {name: {} for name in "123"}
        return Scenario(protocol="warrant-inquiry", topic="p", agents=agents, population=keys)

    pairs = met(simulate(numbered([[1, 2], [2, 3]])))
    assert {"".join(sorted(pair)) for pair in pairs} == {"12", "23"}
    with pytest.raises(BadInput, match=r"no agent `0`.*all names or all places"):
        numbered(networkx.Graph({0: [], 1: [2]}))


def test_weights_are_the_chances_of_meeting():
    graph = networkx.DiGraph([("a1", "a2")])
    graph.add_weighted_edges_from([("a1", "a3", 4), ("a1", "a4", 0)])
    partners = Counter(other for _, other in met(simulate(crowd(network=graph, rounds=150))))
    assert partners == pytest.approx({"a2": 30, "a3": 120}, abs=12)


def test_a_repeated_edge_adds_its_weight_if_it_has_one():
    edges = [["a1", "a2"], ["a2", "a1"], ["a1", "a3", 2], ["a3", "a1", 0.5]]
    assert crowd(network=edges).crowd.network["a1"] == {"a2": 1, "a3": 2.5}


def test_any_agent_is_as_likely_to_be_a_hub():
    names, degrees = list("abcdefgh"), Counter()
    for seed in range(300):
        near = _neighbours(ScaleFree(links=1), names, Random(seed))
        degrees.update({name: len(near[name]) / 300 for name in names})
    assert degrees == pytest.approx(dict.fromkeys(names, 14 / 8), abs=0.25)


@pytest.mark.parametrize(
    ("text", "keys", "linked"),
    [
        ("source,target\na1,a2\n\n", {}, {"a1": {"a2": 1}, "a2": {"a1": 1}}),
        ("Ties\nTarget,Source,Weight\n1,0,2.5\n", {"directed": True}, {"a1": {"a2": 2.5}}),
        (
            "source;to;calls\na1;a2;0,5\n",
            {"target": "to", "weight": "calls", "decimal": ",", "directed": True},
            {"a1": {"a2": 0.5}},
        ),
    ],
)
def test_edges_in_a_file(text, keys, linked, tmp_path):
    (file := tmp_path / "edges.csv").write_text(text)
    network = crowd(network={"file": file, **keys}).crowd.network
    assert {name: near for name, near in network.items() if near} == linked


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("a1,a2\n", {}, "no column `source`"),
        ("source,target\na1,a2\n", {"weight": "weight"}, "no column `weight`"),
        ("source,target\na1,a2\na1,zed\n", {}, "edges.csv:3.*no agent `zed`"),
        ("source,target,weight\na1,a2,\n", {}, "edges.csv:2.*blank"),
        ("source;target;weight\na1;a2;1.500\n", {}, "edges.csv:2.*two ways"),
    ],
)
def test_a_bad_file_of_edges(text, keys, message, tmp_path):
    (file := tmp_path / "edges.csv").write_text(text)
    with pytest.raises(BadInput, match=message):
        crowd(network={"file": file, **keys})


def test_a_batch_finds_a_file_of_edges_beside_the_experiment(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\na1,a2\n")
    keys = 'generator = "arguments"\n[settings]\n"population.network.file" = "edges.csv"'
    (tmp_path / "study.toml").write_text(keys)
    (row,) = batch(Experiment.load(tmp_path / "study.toml"), workers=1)
    assert row["dialogues"] == 20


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
        ({"network": [["a1", 2]]}, "all names or all places"),
        ({"network": [[0, 6]]}, "places run from 0 to 5"),
        ({"network": [[True, False]]}, "no agent `True`"),
        ({"network": [["a1", "a2", -1]]}, "weight from a1 to a2 is `-1`"),
        ({"network": [["a1", "a2", float("nan")]]}, "weight from a1 to a2 is `nan`"),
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
