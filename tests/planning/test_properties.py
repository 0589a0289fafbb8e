"""Guarantees, on generated problems and on small worlds in which everything interacts."""

from copy import deepcopy
from random import Random

import pytest

from argusim.agents.planning.generator import planning_problem
from argusim.protocols.planning.catalogue import CATALOGUE
from argusim.protocols.planning.questions import S1
from argusim.sim import BadInput, Scenario, replay, simulate
from argusim.sim.final_views import final_views

ATOMS, ACTIONS, VALUES = "gpqr", "abcd", "uvw"


def tangle(seed):
    """Two views that start alike, and then each change a few entries."""
    rng = Random(seed)

    def literals(most):
        return [rng.choice(["", "", "~"]) + a for a in rng.sample(ATOMS, rng.randint(0, most))]

    def entry(table):
        if table == "actions":
            keys = {"preconditions": literals(1), "effects": rng.choice([["g"], literals(2)])}
            extras = {"side_effects": literals(1), "termination": literals(1), "valid": False}
            return keys | {key: value for key, value in extras.items() if rng.random() < 0.15}
        if table == "norms":
            verb = rng.choice(["permits", "forbids", "obliges", "avoids", "valid"])
            return {verb: {"valid": False, "avoids": literals(1)}.get(verb, rng.choice(ACTIONS))}
        if table == "conditions":
            return {"harms": rng.sample(VALUES, rng.randint(0, 1)), "excludes": literals(1)}
        values = rng.sample(VALUES, 3)
        return {
            "actions": rng.choices(ACTIONS, k=rng.randint(1, 3)),
            "promotes": values[: rng.randint(0, 2)],
            "demotes": values[2:] * rng.randint(0, 1),
        }

    shared = {"actions": {a: entry("actions") for a in ACTIONS}, "norms": {}, "conditions": {}}
    agents = {}
    for name in ("x", "y"):
        view = deepcopy(shared) | {"plans": {f"{name}{n}": entry("plans") for n in range(6)}}
        for table, names in {"actions": ACTIONS, "norms": "mn", "conditions": ATOMS}.items():
            view[table] |= {key: entry(table) for key in names if rng.random() < 0.25}
        view["plans"] |= {key: entry("plans") for key in ("x0", "y0") if rng.random() < 0.2}
        for keys in (keys for table in view.values() for keys in table.values()):
            keys["level"] = rng.randint(1, 3) + (name == "y")
        view["beliefs"] = [f"{fact} @{rng.randint(1, 3)}" for fact in literals(4) if fact != "g"]
        view["goal"] = literals(1) if rng.random() < 0.1 else []
        agents[name] = view | {"values": rng.sample(VALUES, 3)}
    return {"protocol": "plan-critique", "topic": "g", "agents": agents, "counter_proposals": 4}


def playing(keys, **changes):
    agents = {name: view | changes for name, view in keys["agents"].items()}
    return Scenario(**keys | {"agents": agents})


def works(proposal, world):
    """Carry the plan out, one state after another, without the product's simulator."""
    said = {(belief.verb, belief.subject): belief.items for belief in world}
    state = {subject for verb, subject in said if not verb and subject[0] != "~"}

    def hold(literals):
        return all((x.lstrip("~") in state) != x.startswith("~") for x in literals)

    def every(verb):
        return {item for (v, _), items in said.items() if v == verb for item in items}

    def harmless(literal):
        return {*said.get(("harms", literal), ())} <= {*proposal.demotes}

    for action in proposal.actions:
        needs, effects, sides, ends = (
            said.get((verb, action), ())
            for verb in ("requires", "causes", "also-causes", "ends-when")
        )
        if ("is-valid", action) not in said or action in every("forbids") or not hold(needs):
            return False
        state |= {x for x in effects + sides if x[0] != "~"}
        state -= {x[1:] for x in effects + sides if x[0] == "~"}
        if not (hold(ends) and all(map(harmless, sides))) or every("avoids") & {*effects, *sides}:
            return False
    wishes = [subject for verb, subject in said if verb == "is-wanted"]
    return hold([*proposal.goal, *wishes]) and every("obliges") <= {*proposal.actions}


def marks(outcome):
    return outcome.plan, [(row["plan"], row["status"]) for row in outcome.details["plans"]]


def check(keys, orders):
    """Every order gives the same marks and plan, and that plan works in both final views."""
    rng, results = Random(0), []
    for strategy in orders:
        order = rng.sample([*CATALOGUE, *S1], 12) if strategy == "s3" else []
        scenario = playing(keys, strategy=strategy, order=order)
        transcript = simulate(scenario, warn=False)
        results.append(marks(transcript.outcome))
        rows = zip(transcript.state.critiques, transcript.outcome.details["plans"], strict=True)
        for proposal in [critique.proposal for critique, row in rows if row["selected"]]:
            for view in final_views(scenario, transcript).values():
                assert works(proposal, view.world) and not view.faults
    assert results == results[:1] * len(orders)
    return transcript


def test_tangled_views():
    selected = yielded = 0
    for seed in [*range(25), 278, 763]:
        everything = ["ask-everything"] * (seed % 20 == 0)
        transcript = check(tangle(seed), [*everything, "s1", "s3", "adaptive"])
        selected += transcript.outcome.verdict == "selected"
        yielded += any(move.act == "concede" for move in transcript.moves)
    assert selected > 8 and yielded > 6


@pytest.mark.parametrize("kind", ["clustered", "spread"])
def test_generated_problems(kind):
    for seed in range(2):
        check(planning_problem(seed, kind), ["ask-everything", "s1", "s2", "s3", "adaptive"])


def test_random_agents_finish_and_replay_and_their_faults_are_reported(tmp_path):
    unsound = 0
    for seed in range(25):
        scenario = playing(tangle(seed) | {"seed": seed}, strategy="random")
        transcript = simulate(scenario, log=tmp_path / str(seed))
        assert transcript.finished and replay(tmp_path / str(seed)) == transcript
        rows = zip(transcript.state.critiques, transcript.outcome.details["plans"], strict=True)
        for proposal in [critique.proposal for critique, row in rows if row["selected"]]:
            for view in final_views(scenario, transcript).values():
                assert works(proposal, view.world) or view.faults
                unsound += bool(view.faults)
    assert unsound


@pytest.mark.parametrize("category", S1)
def test_the_generator_plants_faults_where_it_is_told(category):
    keys = planning_problem(5, category, plans=4, faulty=1, doubts=0.6, strategy="ask-everything")
    rows = simulate(Scenario(**keys)).outcome.details["plans"]
    assert [CATALOGUE[row["defeated_by"]].category for row in rows] == [category] * 5


def test_doubts_are_raised_and_never_fatal():
    outcome = simulate(Scenario(**planning_problem(2, faulty=0, doubts=1))).outcome
    rows = outcome.details["plans"]
    assert [row["status"] for row in rows] == ["accepted"] * 2
    assert [row["questions"] for row in rows] == [10, 10]


def test_the_generator_is_seeded_and_checks_its_settings():
    assert planning_problem(3) == planning_problem(3) != planning_problem(4) | {"seed": 3}
    for bad in ({"faults": "sprad"}, {"plans": 0}, {"doubts": 2}):
        with pytest.raises(BadInput, match=next(iter(bad))):
            planning_problem(**bad)


def test_the_adaptive_order_learns_where_plans_fall():
    keys = planning_problem(5, "alternative-plans", faulty=1, doubts=1)
    counts = {
        order: [
            row["questions"]
            for row in simulate(playing(keys, strategy=order)).outcome.details["plans"]
        ]
        for order in ("s1", "adaptive")
    }
    assert counts["s1"] == [10] * 9
    assert counts["adaptive"][1:] == [1] * 8
