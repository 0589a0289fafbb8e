"""A run is the same in memory, through JSON, stepped by hand, and resumed from any move."""

import asyncio
import copy
import json
import logging
import pickle
import shutil
import sys
from pathlib import Path
from random import Random

import anyio
import pytest
from helpers import brief, deal, inquiry

from argusim.agents import Command, random_move
from argusim.agents.inquiry import exhaustive, frugal
from argusim.protocols import Protocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    Playthrough,
    Scenario,
    example,
    explain,
    replay,
    simulate,
)
from argusim.sim.runtime.isolation import run_through_json
from argusim.sim.scenario.bundled import example_paths
from argusim.sim.views.report import report

AGENT = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent"
FACTS = ["b(x)", "b(y) @2", "c(y)", "c(x) @3", "d(x) @2", "e @2", "~e @3", "p @4", "~p @2"]
RULES = ["b(X) & c(X) -> p", "d(X) -> ~c(X) @2", "e -> ~p @3", "c(X) & not d(X) -> e", "e -> p @2"]


class Lines(list):
    """A logger that keeps each record, but for the header, which counts the kept moves."""

    def info(self, event, **data):
        self += [] if event == "header" else [json.loads(json.dumps([event, data]))]


def lines_of(scenario, **keys):
    simulate(scenario, logger=(lines := Lines()), warn=False, **keys)
    return lines


def through_json(scenario):
    lines = Lines()
    run_through_json(scenario, lambda event, data: lines.info(event, **data))
    return lines


def drawn(seed, strategies=(None, None, "random")):
    """A lone dialogue, a society or a population, perhaps with marks and lossy links."""
    rng = Random(seed)
    beliefs = rng.sample(FACTS, 6) + rng.sample(RULES, 3)
    keys = {"protocol": rng.choice(["warrant-inquiry", "speech-acts"]), "seed": seed}
    agents = {
        name: {
            "beliefs": hand,
            "strategy": rng.choice(strategies),
            "say_last": [rng.choice(["~p", "p", "e"])] * (rng.random() < 0.4),
        }
        for name, hand in zip("fgh", deal(beliefs, 3, rng), strict=True)
    }
    if keys["protocol"] == "speech-acts" and seed % 2:
        keys["network"] = {"loss": 0.2, "delay": seed % 3}
    if seed % 5 == 0:
        pairs = {"one": ["f", "g"], "two": ["g", "h"], "three": ["h", "f"]}
        each = {"topic": "p", "may_repeat": True}
        keys["dialogues"] = {name: each | {"participants": pair} for name, pair in pairs.items()}
    else:
        keys |= {"topic": "p"} | ({"population": {"rounds": 1}} if seed % 7 == 0 else {})
    return Scenario(agents=agents, limits={"moves": 60}, **keys)


@pytest.mark.parametrize("name", example_paths())
def test_each_example_gives_the_same_log_through_json(name):
    assert through_json(brief(name)) == lines_of(brief(name))


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_random_scenarios_give_the_same_log_through_json(first):
    for seed in range(first, first + 50):
        scenario = drawn(seed)
        assert through_json(scenario) == lines_of(scenario), seed


@pytest.mark.parametrize("first", range(0, 30, 10))
def test_random_scenarios_resume_to_the_same_log(first, tmp_path):
    """The lambda is a plain function, which is not asked for its kept moves again."""
    for seed in range(first, first + 10):
        scenario = drawn(seed, [None, "random", lambda view: random_move(view)])
        whole = lines_of(scenario, log=tmp_path / "log", overwrite=True)
        earlier = replay(tmp_path / "log")
        for at in Random(seed).sample(range(len(earlier.moves) + 1), 3):
            assert lines_of(scenario, after=earlier, at=at) == whole, (seed, at)


def test_a_function_that_chooses_among_its_options_resumes_from_any_move():
    """Its options must not depend on whether it asked for them before."""
    hands = "c(w); c(z); c(X) -> ~p @2", "c(X) -> b(X); c(z)"
    agents = [{"beliefs": hand, "strategy": lambda view: random_move(view)} for hand in hands]
    scenario = inquiry("p", *agents, protocol="speech-acts", seed=11)
    whole = simulate(scenario, warn=False)
    for at in range(len(whole.moves)):
        assert simulate(scenario, after=whole, at=at, warn=False) == whole


@pytest.mark.parametrize("ours", [frugal, exhaustive])
@pytest.mark.parametrize("seed", range(2))
def test_a_function_that_wraps_a_built_in_strategy_resumes_from_any_move(ours, seed):
    hands = deal(FACTS + RULES, 2, Random(seed))
    scenario = inquiry("p", *({"beliefs": h, "strategy": lambda view: ours(view)} for h in hands))
    whole = simulate(scenario, warn=False)
    for at in range(0, len(whole.moves), 7):
        assert simulate(scenario, after=whole, at=at, warn=False) == whole


def test_a_wrapped_planner_meets_equal_arguments_in_the_same_order_when_it_resumes():
    hands = "b(x); c(w); c(X) -> b(X)", "~b(z); b(X) & c(X) -> p @2; c(z) @2; c(w)"
    agents = [{"beliefs": hand, "strategy": lambda view: frugal(view)} for hand in hands]
    whole = simulate(scenario := inquiry("p", *agents), warn=False)
    for at in range(len(whole.moves)):
        assert simulate(scenario, after=whole, at=at, warn=False) == whole


def apart(folder, **keys):
    (folder / "own.json").write_text(json.dumps(keys))
    return {"command": Command(*AGENT, folder / "own.json")}


def test_a_run_with_a_child_resumes(tmp_path):
    agents = {
        "auditor": {"beliefs": "billed(X) & flagged(X) -> audit"},
        "bank": {"beliefs": "billed(a); billed(b)"},
        "police": apart(tmp_path, beliefs="flagged(b)"),
    }
    scenario = Scenario(protocol="speech-acts", topic="audit", agents=agents)
    whole = lines_of(scenario, log=tmp_path / "log")
    assert whole[-1][1]["claim"] == "audit"
    assert lines_of(scenario, after=tmp_path / "log") == whole
    assert lines_of(scenario, after=tmp_path / "log", at=len(whole) // 2) == whole


def test_a_child_that_says_something_last_reaches_the_verdict_of_one_in_memory(tmp_path):
    lab = {"beliefs": "~give", "say_last": ["~give"]}
    runs = [
        simulate(inquiry("give", "give @2", keys, protocol="speech-acts"))
        for keys in (lab, apart(tmp_path, **lab))
    ]
    assert runs[0].moves == runs[1].moves and runs[1].outcome.claim == "~give"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_crashed_node_child_is_reported_by_its_error():
    child = {"command": Command("node", "-e", "null.field")}
    with pytest.raises(AgentFailed, match="status 1: TypeError: Cannot read"):
        simulate(inquiry("a", "a", child))


def test_a_loop_that_cannot_start_processes_says_so(monkeypatch):
    async def unable(*words, **keys):
        raise NotImplementedError

    monkeypatch.setattr(anyio, "open_process", unable)
    with pytest.raises(BadInput, match="this event loop cannot start processes"):
        simulate(inquiry("a", "a", {"command": Command("any")}))


def test_a_standard_logger_is_refused_before_the_run():
    with pytest.raises(BadInput, match=r"structlog\.wrap_logger"):
        simulate(example("mammogram"), logger=logging.getLogger())


def test_an_error_in_a_topic_names_only_its_key():
    with pytest.raises(BadInput) as caught:
        inquiry("a ->", "", "")
    assert caught.value.key == ("topic",) and "turns." not in str(caught.value)


def finish(game):
    while not game.finished:
        game.step()
    return game


def test_a_protocols_error_is_the_same_under_both_drivers():
    class Faulty(Protocol):
        replies = {"say": ["say"]}  # noqa: RUF012

        def apply(self, move):
            return 1 / 0

    scenario, errors = inquiry("t", "", "", protocol=Faulty), []
    for run in (simulate, lambda scenario: finish(Playthrough(scenario))):
        with pytest.raises(BadInput, match="ZeroDivisionError") as caught:
            run(scenario)
        errors.append(str(caught.value))
    assert errors[0] == errors[1] and Path(__file__).name in errors[0]


def test_a_trio_strategy_works_under_both_drivers():
    trio = pytest.importorskip("trio")

    async def waiting(view):
        await trio.sleep(0)
        return exhaustive(view)

    scenario = inquiry("a", "b -> a", {"beliefs": "b", "strategy": waiting})
    game = finish(Playthrough(scenario, backend="trio"))
    assert game.transcript() == simulate(scenario, backend="trio")


def test_async_strategies_share_one_loop_from_run_to_run():
    one_at_a_time = asyncio.Semaphore(1)

    async def limited(view):
        async def call():
            async with one_at_a_time:
                await asyncio.sleep(0)

        await asyncio.gather(call(), call())  # Only a semaphore that is waited for has a loop.
        return exhaustive(view)

    scenario = inquiry("a", {"beliefs": "a", "strategy": limited}, "")
    assert simulate(scenario) == simulate(scenario) == finish(Playthrough(scenario)).transcript()


@pytest.mark.parametrize("name", ["mammogram", "care-home"])
def test_a_playthrough_is_explained_and_reported_as_its_run(name):
    game, run = finish(Playthrough(example(name))), simulate(example(name))
    assert str(explain(game)) == str(explain(run)) and report(game) == report(run)
    assert not Playthrough(example(name)).transcript().finished


def test_a_copy_of_a_playthrough_is_a_fork():
    game = Playthrough(example("mammogram"))
    other = finish(copy.copy(game))
    assert not game.moves and finish(game).moves == other.moves
    with pytest.raises(TypeError, match="`fork`"):
        pickle.dumps(game)


def test_a_child_gives_only_the_place_of_a_bad_value(tmp_path):
    (tmp_path / "ward.csv").write_text("id,egfr\nzoe,>90\n")
    tables = [{"file": "ward.csv", "facts": ["egfr({id}, {egfr})"]}]
    ward = apart(tmp_path, beliefs="egfr(P, N) & N < 20 -> review", tables=tables)
    with pytest.raises(AgentFailed, match=r"ward\.csv:2: a rule cannot use") as caught:
        simulate(inquiry("review", "", ward), warn=False)
    assert "zoe" not in str(caught.value) and ">90" not in str(caught.value)
