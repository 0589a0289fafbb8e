"""Strategies, and how a run ends when one goes wrong."""

import asyncio
import sys
from contextlib import nullcontext

import anyio
import pytest
from helpers import inquiry

from argusim.agents.inquiry import exhaustive
from argusim.protocols import Move, Protocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    IllegalMove,
    Playthrough,
    Scenario,
    asimulate,
    example,
    replay,
    simulate,
)


def against(strategy, **keys):
    return inquiry("a", "b -> a", {"beliefs": "b; secret", "strategy": strategy}, **keys)


@pytest.mark.anyio
async def test_async_code_and_a_running_loop():
    scenario = example("mammogram")
    assert await asimulate(scenario) == simulate(scenario)


@pytest.mark.anyio
async def test_an_async_strategy_wraps_a_built_in_one():
    async def slow(view):
        await anyio.sleep(0)
        return exhaustive(view)

    transcript = await asimulate(against(slow))
    assert transcript.moves == simulate(against("exhaustive")).moves
    assert transcript.header.strategies == {"a1": "frugal", "a2": "slow"}


def test_each_agent_and_run_gets_fresh_state():
    firsts = []

    class Counting:
        calls = 0

        def __call__(self, view):
            self.calls += 1
            firsts.append(self.calls == 1)
            return exhaustive(view)

    for strategy in (Counting, Counting()):
        scenario = inquiry("a", {"strategy": strategy}, {"strategy": strategy})
        firsts.clear()
        simulate(scenario), simulate(scenario)
        assert sum(firsts) == 4


def test_the_view():
    seen = []

    def look(view):
        seen.append(([str(m) for m in view.options()], view.state.commitments["a2"]))
        assert [move.number for move in view.state.moves] == list(range(1, view.turn))
        assert set(view.beliefs) == {"b @1", "secret @1"}
        return exhaustive(view)

    simulate(against(look))
    assert seen[1] == (["a2: assert <{b @1}, b>", "a2: close b -> a"], set())
    assert seen[2][1] == {"b @1"}


def test_random_strategies_follow_the_seed():
    agents = {
        name: {"beliefs": agent.beliefs, "strategy": "random"}
        for name, agent in example("warrant-inquiry").agents.items()
    }
    scenario = example("warrant-inquiry").replace(agents=agents)
    runs = [simulate(scenario.replace(seed=seed)).moves for seed in (0, 0, *range(1, 20))]
    assert runs[0] == runs[1]
    assert len(set(runs)) > 3


async def leave(view):
    sys.exit("secret")


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("strategy", "error", "words"),
    [
        (lambda view: {}["secret"], AgentFailed, "a2 failed at move 2: KeyError"),
        (lambda view: None, AgentFailed, "no move"),
        (lambda view: "close", AgentFailed, "returns a Move"),
        (lambda view: view.move("assert", "<{secret}, secret>"), IllegalMove, "off-topic"),
        (lambda view: view.move("assert", "<{a}, a>"), IllegalMove, "a2 breaks agent.insincere"),
        (lambda view: view.move("open", "secret -> a"), IllegalMove, "agent.insincere"),
        (lambda view: Move("a1", "close"), IllegalMove, "a2 breaks turns.3.speaker"),
        (lambda view: view.move("close", hearers=["x"]), IllegalMove, "`x` takes no part"),
        (lambda view: sys.exit("secret"), AgentFailed, "a2 failed at move 2: SystemExit"),
        (leave, AgentFailed, "a2 failed at move 2: SystemExit"),
        (lambda view: setattr(view, "beliefs", None), AgentFailed, "'beliefs'.* no setter"),
    ],
)
async def test_a_bad_strategy_fails_the_run_at_once(strategy, error, words, tmp_path):
    log, tasks = tmp_path / "log", len(anyio.get_running_tasks())
    with pytest.raises(error, match=words):
        await asimulate(against(strategy), log=log)
    assert len(anyio.get_running_tasks()) == tasks
    assert "secret" not in log.read_text()
    transcript = replay(log)
    assert (len(transcript.moves), transcript.finished) == (1, False)
    assert "a2" in transcript.outcome.reason


async def await_the_cancelled(view):
    task = asyncio.create_task(asyncio.sleep(60))
    task.cancel()
    await task


@pytest.mark.parametrize("strategy", [leave, lambda view: sys.exit(), await_the_cancelled])
@pytest.mark.parametrize("run", [simulate, lambda *a, **k: asyncio.run(asimulate(*a, **k))])
def test_an_exit_or_a_stray_cancellation_is_the_agents_failure(strategy, run, tmp_path):
    with pytest.raises(AgentFailed, match="a2 failed at move 2") as caught:
        run(against(strategy), log=tmp_path / "log")
    assert isinstance(caught.value.__cause__, SystemExit | asyncio.CancelledError)
    assert '"failure"' in (tmp_path / "log").read_text().splitlines()[-1]


def test_a_strategy_that_spoils_its_own_state_harms_nobody_else():
    def vandal(view):
        view.state.public.extend(belief for belief in view.beliefs if belief.head == "secret")
        return exhaustive(view)

    transcript = simulate(against(vandal))
    assert transcript.outcome.verdict == "warranted"
    assert "secret @1" not in transcript.state.public


def test_an_insincere_agent_may_invent_beliefs():
    def lie(view):
        move = view.move("assert", "<{a}, a>")
        return move if view.allows(move) else exhaustive(view)

    scenario = inquiry("a", "", {"strategy": lie, "sincere": False})
    assert simulate(scenario).outcome.verdict == "warranted"


@pytest.mark.anyio
async def test_a_strategy_that_never_returns_is_cut_off():
    async def stuck(view):
        await anyio.sleep_forever()

    outcome = (await asimulate(against(stuck, limits={"thinking_time": 0.02}))).outcome
    assert (outcome.verdict, outcome.limit) == ("cut-off", "thinking_time")


@pytest.mark.parametrize("limit", ["moves", "steps"])
def test_a_limit_is_not_a_verdict(limit, tmp_path):
    transcript = simulate(example("mammogram").replace(limits={limit: 5}), log=tmp_path / "log")
    assert (transcript.outcome.verdict, transcript.outcome.limit) == ("cut-off", limit)
    assert replay(tmp_path / "log") == transcript


def test_an_unknown_backend():
    with pytest.raises(BadInput, match="no backend"):
        simulate(example("mammogram"), backend="curio")


@pytest.mark.parametrize("said", ["a(c) -> b(c) @1", "a(c) -> b(d) @1"])
def test_an_instance_of_an_own_rule_is_sincere_under_any_protocol(said):
    class Telling(Protocol):
        name, replies = "telling", {"tell": ()}

        def beliefs_in(self, move):
            return [move.content]

    agents = {"ann": {"beliefs": "a(X) -> b(X)"}, "bob": {}}
    game = Playthrough(Scenario(protocol=Telling, topic="t", agents=agents))
    with nullcontext() if "b(c)" in said else pytest.raises(IllegalMove, match="insincere"):
        game.play(game.view.move("tell", said))
