"""A population's opinions, and how they are measured and shown."""

import pickle
from collections import Counter
from itertools import product
from random import Random
from statistics import pvariance

import pytest
from crowds import crowd
from helpers import brief

from argusim.sim import (
    Experiment,
    Scenario,
    batch,
    explain,
    simulate,
)
from argusim.sim.analysis import metrics
from argusim.sim.views.report import report
from argusim.sim.views.terminal import show_transcript

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize("seed", range(3))
def test_opinions_and_measures_follow_from_the_log_by_the_definitions(seed):
    scenario = crowd(talk="ask", rounds=6, partner="similar").replace(seed=seed)
    run = simulate(scenario)
    minds = {name: list(profile.beliefs) for name, profile in scenario.agents.items()}
    for name, mind in minds.items():
        Random(f"{seed} memory {name}").shuffle(mind)
    for number, measured in enumerate(run.opinions.measures()):
        for move in (m for m in run.moves if m.dialogue.startswith(f"{number}.")):
            if move.act == "ask":
                continue
            (fact,) = (belief for belief in move.content.support if "->" not in belief)
            assert fact in minds[move.speaker]
            (hearer,) = move.hearers
            assert move.dialogue == f"{number}.{hearer}"
            minds[hearer] = [*(old for old in minds[hearer] if old != fact), fact][-2:]
        opinions = [sum(fact.startswith("pro") for fact in mind) - 1 for mind in minds.values()]
        assert [row.opinion for row in run.opinions if row.round == number] == opinions
        distances = [abs(one - other) for one, other in product(opinions, repeat=2)]
        assert measured["polarisation"] == pytest.approx(pvariance(distances))
        assert measured["consensus"] == max(Counter(opinions).values()) / 6
        assert measured["agreeing"] == opinions.count(0) / 6


def test_whoever_concludes_the_pooled_claim_agrees():
    opinions = simulate(brief("village-well")).opinions
    assert (opinions[0].verdict, opinions[0].claim) == ("no-argument", "~safe")
    assert opinions.pooled == "defeated" and opinions.measures()[0]["agreeing"] == 2 / 16


@pytest.mark.parametrize(
    ("protocol", "topic", "beliefs"),
    [("argument-inquiry", "a -> p", "a; a -> p"), ("grounded-game", "p", "p")],
)
def test_knowing_nothing_is_no_opinion_against(protocol, topic, beliefs):
    agents, keys = {"ann": {"beliefs": beliefs}, "bob": {}}, {"rounds": 1, "network": []}
    run = simulate(Scenario(protocol=protocol, topic=topic, agents=agents, population=keys))
    assert [row.opinion for row in run.opinions[:2]] == [1, 0]


def test_opinions_are_private():
    run = simulate(crowd())
    assert (copy := pickle.loads(pickle.dumps(run))) == run
    assert copy.opinions is None and not copy.private
    assert len(run.opinions) == 24 and run.opinions[-1][:2] == (3, "a6")


def test_views(capsys, tmp_path):
    run = simulate(crowd(), log=tmp_path / "log")
    show_transcript(run)
    shown = capsys.readouterr().out
    assert "polarisation" in shown and "tell" not in shown
    assert explain(tmp_path / "log") == explain(run) and "18 dialogues" in explain(run)
    assert '"3.a6"' in report(run)
    assert metrics(tmp_path / "log").moves == 18
    assert len(run.opinions.plot().axes[0].lines) == 6


def test_a_batch_has_the_measures_as_columns_and_trajectories():
    grid = {"population.network": ["ring", "complete"]}
    generator = {"use": "arguments", "agents": 4, "pro": 3, "con": 3, "each": 2}
    experiment = Experiment(generator=generator, grid=grid, repetitions=2)
    rows = batch(experiment, workers=1)
    measures = simulate(experiment.scenario_of(rows[0]["run"])).opinions.measures()
    assert rows[0]["consensus"] == measures[-1]["consensus"]
    assert rows[0]["polarisation.4"] == measures[4]["polarisation"]
    course = rows.summary("polarisation").plot().subfigs[1].axes[0].lines[0]
    assert course.get_ydata()[4] == pytest.approx(sum(r["polarisation.4"] for r in rows[::2]) / 2)
