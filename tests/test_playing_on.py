"""Every built-in strategy plays on from any legal position, and the manual's own keeps its word."""

import re
from pathlib import Path
from random import Random

import pytest
from helpers import inquiry, spoken

from argusim.agents import random_move
from argusim.agents.custom.generator import negotiation
from argusim.agents.disputes.generator import framework, theory
from argusim.agents.hidden_profile.generator import hidden_profile
from argusim.agents.inquiry.generator import defeasible
from argusim.agents.parsons import by_attitude
from argusim.agents.parsons.generator import persuasion
from argusim.agents.planning.generator import planning_problem
from argusim.agents.registry import FAMILIES
from argusim.agents.strategies.generic import GENERIC
from argusim.sim import Scenario, simulate

CASES = [(name, s) for name in FAMILIES for s in FAMILIES[name].strategies or ["random"]]


def keys_for(protocol, seed):
    if FAMILIES[protocol].profile.logic == "classical":
        keys = persuasion(seed, size=7, atoms=4, conflict=0.8)
        rng = Random(seed)
        for agent in keys["agents"].values():
            agent["assertion"] = rng.choice(["confident", "careful", "thoughtful"])
            agent["acceptance"] = rng.choice(["credulous", "cautious", "skeptical"])
        return keys
    if FAMILIES[protocol].logic == "abstract":
        return framework(seed, size=10, overlap=0.8)
    if protocol == "plan-critique":
        return planning_problem(seed, plans=2, steps=2)
    if protocol == "prakken-persuasion":
        return theory(seed, size=6)
    if protocol == "hidden-profile":
        return hidden_profile(seed, agents=3, distractors=1)
    if protocol == "custom":
        return negotiation(seed, size=8)
    topic = "rule" if protocol == "argument-inquiry" else "literal"
    agents = 2 if protocol == "prakken-persuasion" else 2 + seed % 2
    return defeasible(seed, size=14, depth=2, conflict=0.7, agents=agents, topic=topic)


class Late:
    """Moves mostly at random, and then hands over to a built-in strategy."""

    def __init__(self, strategy, prefix):
        self.strategy = strategy() if isinstance(strategy, type) else strategy
        self.prefix = prefix

    async def __call__(self, view):
        early = len(view.state.moves) < self.prefix
        return (random_move if early and view.rng.random() < 0.8 else self.strategy)(view)


@pytest.mark.parametrize(("protocol", "strategy"), CASES)
def test_after_a_random_prefix(protocol, strategy):
    built_in = {**GENERIC, **FAMILIES[protocol].strategies}[strategy]
    # The strategies of each of these two families share most of their code.
    for seed in range({"plan-critique": 4, "hidden-profile": 3}.get(protocol, 6)):
        keys = keys_for(protocol, seed) | {"protocol": protocol, "seed": seed}
        for agent in keys["agents"].values():
            agent["strategy"] = Late(built_in, Random(seed).randint(1, 12))
        assert simulate(Scenario(**keys, as_published=seed % 3 == 0)).finished, seed


@pytest.mark.parametrize("beliefs", ["p @2; ~p", "q @2; q -> p; ~q"])
def test_by_attitude_asserts_what_it_has_said_that_it_knows(beliefs):
    def bold(view):
        return by_attitude(view) if view.state.moves else view.move("know", "p")

    run = simulate(inquiry("p", {"beliefs": beliefs, "strategy": bold}, "", protocol="persuasion"))
    assert run.finished and spoken(run)[:2] == ["a1: know p", "a1: assert p"]


def test_the_cautious_strategy_withholds_only_its_weak_beliefs():
    manual, names = (Path(__file__).parents[1] / "docs/strategies.md").read_text("utf-8"), {}
    exec(re.search(r'title="mine.py"\n(.*?)```', manual, re.S)[1], names)
    cautious = {"beliefs": "preg; give @2; old -> ~give @2", "strategy": names["Cautious"](1)}
    run = simulate(inquiry("give", "ill; ill -> give @3; preg -> ~give", cautious))
    assert run.outcome.verdict == "defeated"
    assert "@2" not in str(spoken(run)) and "old" not in str(spoken(run))


@pytest.mark.parametrize("protocol", ["persuasion", "grounded-game", "preferred-game"])
def test_lookahead_after_a_random_prefix(protocol):
    for seed in range(4):
        keys = keys_for(protocol, seed) | {"protocol": protocol, "seed": seed}
        for agent in keys["agents"].values():
            agent["strategy"] = Late(GENERIC["lookahead"](rollouts=4), seed + 1)
        assert simulate(Scenario(**keys)).finished, seed
