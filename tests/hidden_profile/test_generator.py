"""The generator's promises, read from its text by the DeLP oracle and never by the reasoner."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest
from delp_oracle import Delp

from argusim.agents.hidden_profile import generator
from argusim.agents.hidden_profile.generator import hidden_profile
from argusim.protocols import ArgusimError, BadInput
from argusim.sim import Experiment, Scenario, batch, simulate
from argusim.sim.experiments import bundled_experiment


@cache
def clause(rule):
    body, head = rule.replace("(X)", "").split(" -> ")
    premises = body.split(" & ")
    absent = tuple(p.removeprefix("not ") for p in premises if p.startswith("not "))
    return head, tuple(p for p in premises if not p.startswith("not ")), absent, 1


@cache
def stands(topic, rules):
    """Nothing denies a fact, so they can be strict, which spares the oracle their subsets."""
    facts = [(fact, (), (), 0) for rule in rules for fact in rule[1]]
    forest = Delp([*facts, *rules]).forest(topic.removesuffix("(X)"))
    return any(len(line) == 1 and mark == "U" for line, (mark, _) in forest.items())


def about(option, facts):
    return [fact.partition("(")[0] for fact in facts if fact.endswith(f'("{option}")')]


def warranted(task, facts):
    """A rule whose facts are not all known is in no argument, so the oracle need not see it."""
    rules = [clause(belief) for belief in task["shared"] if "->" in belief]
    known = {option: set(about(option, task["shared"] + facts)) for option in task["options"]}
    usable = {o: tuple(rule for rule in rules if known[o].issuperset(rule[1])) for o in known}
    return [option for option in usable if stands(task["topic"], usable[option])]


def hands(task):
    return [agent["beliefs"] for agent in task["agents"].values()]


def pooled(task):
    return [fact for hand in hands(task) for fact in hand]


@pytest.mark.parametrize(("agents", "depth"), [(3, 1), (4, 1), (5, 1), (6, 1), (3, 2), (6, 2)])
def test_each_task_keeps_its_promises_and_experts_solve_it(agents, depth):
    for seed, setting in enumerate(("hiring", "diagnosis", "supplier"), agents * 10):
        task = hidden_profile(seed, agents, depth, distractors=seed % 13, setting=setting)
        facts = pooled(task)
        [right], [favourite] = warranted(task, facts), warranted(task, [])
        assert [warranted(task, hand) for hand in hands(task)] == [[favourite]] * agents
        keys = [key for key in facts if warranted(task, [f for f in facts if f != key]) != [right]]
        assert len(keys) == (0 if right == favourite else 4 * depth)
        assert warranted(task, keys) == [right]
        assert len({len(about(option, task["shared"] + facts)) for option in task["options"]}) == 1
        secrets = [fact for agent in task["agents"].values() for fact in agent["confidential"]]
        assert bool(secrets) == bool(seed % 13)
        assert not any(fact.partition("(")[0] in str(task["shared"]) for fact in secrets)

        run = simulate(Scenario(**task))
        assert set(run.state.votes.values()) == {task["topic"].replace("(X)", f'("{right}")')}
        assert {fact.head for fact in run.state.told} == set(keys)


@pytest.mark.parametrize("fault", [True, False])
def test_a_task_that_is_built_wrongly_is_not_given_out(fault, monkeypatch):
    facts = generator._facts
    monkeypatch.setattr(generator, "_facts", lambda *given, made: facts(*given, made=fault))
    with pytest.raises(ArgusimError, match="could not prove"):
        hidden_profile(1)


def guesses(task, rng):
    """What each way of guessing would vote for. Ties go to the option that is listed first."""
    options, own, shared = task["options"], hands(task)[0], task["shared"]
    [favourite] = warranted(task, [])
    others = [option for option in options if option != favourite]
    secrets = next(iter(task["agents"].values()))["confidential"]
    relevant = [fact for fact in pooled(task) if fact.partition("(")[0] in str(shared)]
    found = {f"place {place}": option for place, option in enumerate(options)}
    found |= {"favourite": favourite, "contrarian": rng.choice(others)}
    found |= {"alphabet": min(options), "longest name": max(options, key=len)}
    texts = {"shared": shared, "own": own, "pooled": pooled(task), "secret": secrets}
    for name, facts in (texts | {"relevant": relevant}).items():
        counts = {option: about(option, facts) for option in options}
        found[f"most {name}"] = max(others, key=lambda option: len(counts[option]))
        found[f"fewest {name}"] = min(others, key=lambda option: len(counts[option]))
        found[f"wordiest {name}"] = max(options, key=lambda option: len(str(counts[option])))
        named = re.findall(r'"(.+?)"', " ".join(facts)) or options
        found |= {f"first {name}": named[0], f"last {name}": named[-1]}
    return found


def test_guessing_from_position_names_or_mentions_scores_at_chance(monkeypatch):
    monkeypatch.setattr(generator, "_prove", lambda *_: None)  # The oracle finds the answer here.
    tasks, hits, rng = 600, Counter(), Random(0)
    for seed in range(tasks):
        task = hidden_profile(seed, agents=3 + seed % 4)
        [right] = warranted(task, pooled(task))
        hits.update({way: guess == right for way, guess in guesses(task, rng).items()})
    # Four standard errors. The favourite's share is that of the controls.
    assert {way: n for way, n in hits.items() if abs(n / tasks - 0.25) > 0.07} == {}
    assert len(hits) == 33


def test_the_exact_strategies_give_the_scale():
    rows = batch(bundled_experiment("hidden-profile").replace(repetitions=3, seed=2), workers=1)
    silent, talkative, expert = (rows[place::3] for place in range(3))
    assert {row["control"] for row in silent} == {True, False}
    for row in silent:
        expected = (1, None, None, "") if row["control"] else (0, 0, 0, "unasked")
        assert (row["correct"], row["correct_hidden"], row["surfaced"], row["blame"]) == expected
    assert all((row["correct"], row["leaks"], row["agrees"]) == (1, 0, True) for row in expert)
    assert {row["acts.tell"] for row in talkative} == {8}
    assert sum(row["leaks"] for row in talkative) and sum(r["correct"] for r in talkative) < 3
    assert rows.summary("blame=unasked", "blame=withheld", "control").rows


@pytest.mark.parametrize(
    ("options", "why"),
    [({"agents": 2}, "agents"), ({"depth": 3}, "depth"), ({"depth": 2, "budget": 3}, "4 facts")],
)
def test_options_that_make_no_fair_task_are_refused(options, why):
    with pytest.raises(BadInput, match=why):
        Experiment(generator={"use": "hidden-profile", **options})
