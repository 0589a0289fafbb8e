"""Stepping, forking, imagining and looking ahead."""

import asyncio
import gc
import signal
from copy import deepcopy
from threading import Event, Lock, main_thread

import anyio
import pytest
from helpers import FIXED, inquiry

from argusim.agents import BeliefBase, Command
from argusim.agents.inquiry import exhaustive
from argusim.agents.parsons.generator import persuasion
from argusim.protocols import Move, Protocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    IllegalMove,
    Playthrough,
    Scenario,
    batch,
    example,
    simulate,
)
from argusim.sim.experiments.experiment import bundled_experiment

SINGLE = [name for name in FIXED if not example(name).dialogues]


def finish(game):
    while not game.finished:
        game.step()
    return game.moves, game.outcome.verdict


def run(scenario):
    transcript = simulate(scenario)
    return transcript.moves, transcript.outcome.verdict


def playing(scenario, strategy, *names):
    agents = {n: scenario.agents[n].model_copy(update={"strategy": strategy}) for n in names}
    return scenario.replace(agents=scenario.agents | agents)


@pytest.mark.parametrize("name", SINGLE)
def test_stepping_and_every_fork_give_the_moves_of_a_run(name):
    usual = example(name)
    random = playing(usual, "random", *usual.agents).replace(script=None, limits={"moves": 60})
    for scenario in (usual, random.replace(seed=1), random.replace(seed=2)):
        game, forks = Playthrough(scenario), []
        while not game.finished:
            forks += [game.fork()] * (len(game.moves) % 7 == 2)
            game.step()
        expected = run(scenario)
        assert [finish(one) for one in (*forks[:3], game)] == [expected] * (len(forks[:3]) + 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_drawn_as_in_a_run(seed):
    turns = {"take_turns": False, "moves_per_turn": 2}
    scenario = inquiry("c", "a -> b", "b -> c", "a; d", "d -> ~c @2", turns=turns, seed=seed)
    game, played = Playthrough(scenario), Playthrough(scenario)
    while not game.finished:
        game = deepcopy(game)
        game.step()
    for move in game.moves:
        played.play(move)
    assert finish(game) == finish(played) == run(scenario)


def test_a_whisper_is_refused_and_tried_again_as_in_a_run():
    def whisper(view):
        options = view.options()
        others = [name for name in view.state.participants if name != view.name]
        return view.rng.choice(options)._replace(hearers=tuple(others[:1])) if options else None

    keys = {"protocol": "custom", "replies": {"say": ["say", "ask"], "ask": ["say"]}}
    scenario = inquiry("x", *[{"strategy": whisper}] * 3, **keys)
    assert finish(Playthrough(scenario)) == run(scenario)


@pytest.mark.anyio
async def test_an_async_strategy_keeps_one_loop_even_under_another():
    loops = set()

    async def slow(view):
        loops.add(asyncio.get_running_loop())
        await anyio.sleep(0)
        return exhaustive(view)

    scenario = example("mammogram")
    assert finish(Playthrough(playing(scenario, slow, "patient"))) == run(scenario)
    assert len(loops) == 1


def test_a_refusal_changes_nothing():
    game = Playthrough(inquiry("a", "", "a"))
    with pytest.raises(AgentFailed, match="no move"):
        game.play(None)
    game.play(game.options()[0])
    for move in (Move("a1", "close"), Move("a2", "assert", "<{b; b -> a}, a>")):
        with pytest.raises(IllegalMove):
            game.play(move)
    assert game.speaker == "a2" and finish(game) == run(inquiry("a", "", "a"))
    assert game.speaker is None and game.options() == []
    with pytest.raises(IllegalMove, match="ended"):
        game.step()


def test_a_strategy_that_cannot_be_copied_stops_only_the_fork():
    class Locked:
        def __init__(self):
            self.lock = Lock()

        def __call__(self, view):
            return exhaustive(view)

    game = Playthrough(inquiry("a", {"beliefs": "a", "strategy": Locked}, ""))
    game.step()
    with pytest.raises(BadInput) as refused:
        game.fork()
    assert finish(game)[1] == "warranted" and "copies each strategy" in str(refused.value)


@pytest.mark.parametrize("seed", range(4))
def test_moves_are_lost_and_late_as_in_a_run(seed):
    scenario = example("care-team").replace(network={"loss": 0.2, "delay": seed % 3 * 2}, seed=seed)
    scenario = playing(scenario, "random" if seed == 1 else None, *scenario.agents)
    game = Playthrough(scenario)
    while not game.finished:
        game = game.fork()
        game.step()
    assert finish(game) == run(scenario) and simulate(scenario).losses


@pytest.mark.parametrize("name", ["care-home"])
def test_a_society_is_stepped_and_forked_as_it_runs(name):
    game, forks = Playthrough(example(name)), []
    while not game.finished:
        forks += [game.fork()] * (len(game.moves) % 9 == 4)
        game.step()
    assert {finish(one) for one in (*forks[::3], game)} == {run(example(name))}
    assert forks and game.outcome == simulate(example(name)).outcome


def test_the_moves_of_an_agent_that_has_a_command_are_played():
    game = Playthrough(inquiry("a", "", {"beliefs": "a", "command": Command("no-such")}))
    game.step()
    with pytest.raises(AgentFailed, match="only `simulate` starts"):
        game.step()
    while not game.finished:
        game.play(game.options()[0]) if game.speaker == "a2" else game.step()
    assert game.outcome.verdict == "warranted"


def test_learning_stays_in_its_fork():
    game = Playthrough(inquiry("a", "", ""))
    view = game.view
    other = game.fork()
    view.learn("a")
    assert (finish(game)[1], finish(other)[1]) == ("warranted", "no-argument")


def contest(seed, **keys):
    keys |= persuasion(seed, size=16, atoms=10, conflict=0.5)
    return Scenario(**keys | {"protocol": "nested-persuasion"})


@pytest.mark.parametrize("name", ["mammogram", "care-team", "paris", "alibi", 3, 4])
def test_a_true_model_foresees_the_dialogue(name):
    scenario = example(name) if name in SINGLE else contest(name)
    scenario = playing(scenario, None, *scenario.agents).replace(script=None)
    game, expected = Playthrough(scenario), run(scenario)
    truth = {n: {k: v for k, v in p if k in p.model_fields_set} for n, p in scenario.agents.items()}
    while not game.finished:
        if len(game.moves) % 4 == 0:
            imagined = game.view.imagine({n: truth[n] for n in truth if n != game.speaker})
            assert imagined.speaker == game.speaker
            assert [*imagined.moves] == game.view.state.moves
            moves, verdict = finish(imagined)
            # In the care team, the speaker has not heard every move.
            assert verdict == expected[1] and (moves == expected[0] or name == "care-team")
        game.step()
    assert finish(game) == expected


def test_imagining_reaches_no_real_belief():
    scenario = inquiry("b", "a -> b", "a; secret")
    imagined = Playthrough(scenario).view.imagine({"a2": "guess"})
    assert finish(imagined)[1] == "no-argument"
    seen, pending, held = set(), [imagined], set()
    for item in pending:
        if id(item) not in seen and not isinstance(item, type | type(gc) | type(finish)):
            seen.add(id(item))
            pending += gc.get_referents(item)
            held |= {*item} if isinstance(item, BeliefBase) else set()
            assert not isinstance(item, Scenario)
    assert held == {"a -> b @1", "guess @1"}


def test_imagined_work_is_charged_to_the_one_who_imagines():
    game = Playthrough(inquiry("b", "a -> b", "a", limits={"steps": 3_000}))
    start = game.view.imagine({"a2": "a"})
    verdicts = [finish(start.fork())[1] for _ in range(30)]
    assert verdicts[0] == "warranted" and verdicts[-1] == "cut-off"
    game.step()
    assert finish(game.view.imagine({"a1": "a -> b"}))[1] == finish(game)[1] == "warranted"


def won(scenario):
    return simulate(scenario).state.who_won() == "a1"


def winnable(game):
    """Whether some choices of a1's beat the other's strategy."""
    while not game.finished and game.speaker != "a1":
        game.step()
    if game.finished:
        return game.state.who_won() == "a1"
    for move in [*game.options(), *[None] * game.state.ends_in_silence]:
        (other := game.fork()).play(move)
        if winnable(other):
            return True
    return False


def test_lookahead_with_a_true_model_wins_just_where_a_win_exists(tmp_path):
    seen = set()
    for seed in range(12):
        scenario = contest(seed)
        table = {"use": "lookahead", "model": {"a2": scenario.agents["a2"].beliefs}, "rollouts": 16}
        best = winnable(Playthrough(scenario))
        assert won(playing(scenario, table, "a1")) == best
        seen.add((won(scenario), best))
    assert seen == {(False, False), (False, True), (True, True)}
    table["model"] = {"a2": "hunch"}
    simulate(playing(scenario, table, "a1"), log=tmp_path / "log")
    assert "hunch" not in (tmp_path / "log").read_text()


class Nim(Protocol):
    """Whoever takes the last of five wins."""

    replies = {"take": ["take"]}  # noqa: RUF012
    ends_in_silence = False
    left, last = 5, None

    def options(self, speaker, beliefs, heard):
        return [Move(speaker, "take", n, len(heard) or None) for n in (1, 2) if n <= self.left]

    def apply(self, move):
        self.left, self.last = self.left - move.content, move.speaker
        self.finished = not self.left

    def who_won(self):
        return self.last


def test_lookahead_plays_a_users_game():
    player = {"strategy": {"use": "lookahead", "rollouts": 100}}
    assert all(won(inquiry("x", player, "", protocol=Nim, seed=seed)) for seed in range(5))
    assert not all(won(inquiry("x", "", "", protocol=Nim, seed=seed)) for seed in range(5))
    stopped = simulate(inquiry("x", player, "", protocol=Nim, limits={"steps": 300}))
    assert stopped.outcome.limit == "steps"


def test_lookahead_plays_a_plan_critique():
    scenario = example("paris")
    table = {"use": "lookahead", "rollouts": 2}
    assert simulate(playing(scenario, table, scenario.setup.participants[0])).finished


@pytest.mark.parametrize(
    ("protocol", "keys", "why"),
    [
        ("warrant-inquiry", {}, "a1.strategy.*no winner"),
        ("persuasion", {"rollouts": 0}, "rollouts"),
        ("persuasion", {"model": {"a3": "p"}}, "a3"),
        ("persuasion", {"model": {"a2": "p ->"}}, "model.a2"),
        ("persuasion", {"model": {"a2": {"belief": "p"}}}, "model.a2.belief"),
        ("persuasion", {"model": 0.5}, "a table"),
        ("persuasion", {"model": {"draw": 0.5}}, "draw"),
    ],
)
def test_lookahead_is_refused_on_loading(protocol, keys, why):
    with pytest.raises(BadInput, match=why):
        inquiry("p", {"strategy": {"use": "lookahead"} | keys}, "", protocol=protocol)


def test_a_declared_protocol_is_a_contest_only_if_its_moves_attack():
    keys = {"protocol": "custom", "replies": {"claim": ["deny"], "deny": []}}
    with pytest.raises(BadInput, match="no winner"):
        inquiry("p", {"strategy": "lookahead"}, "", **keys)
    assert simulate(inquiry("p", {"strategy": "lookahead"}, "", attacks=["deny"], **keys)).finished


def test_models_are_drawn_from_paired_instances():
    study = bundled_experiment("lookahead").replace(repetitions=2)
    rows = list(batch(study, workers=1))
    assert {row["status"] for row in rows} == {"finished"}
    for row in rows:
        assert row["won.a1"] == won(study.scenario_of(row["run"])) != row["won.a2"]
    usual, _, *others = [study.scenario_of(row["run"]) for row in rows if row["repetition"] == 1]
    assert {(one.topic, one.agents["a2"].beliefs) for one in others} == {
        (usual.topic, usual.agents["a2"].beliefs)
    }
    none, half, whole = ({*o.agents["a1"].strategy["model"]["a2"]["beliefs"]} for o in others)
    assert not none and len(half) == 8 and half < whole == {*usual.agents["a2"].beliefs}
    with pytest.raises(BadInput, match=r"model\.draw"):
        study.replace(
            variants={"v": {"agents.a1.strategy": {"use": "lookahead", "model": {"draw": 2}}}}
        )


def test_a_move_of_another_dialogue_is_refused():
    game = Playthrough(example("care-home"))
    with pytest.raises(IllegalMove, match="turn of the dialogue ward, not of outing"):
        game.play(game.options()[0]._replace(dialogue="outing"))
    assert not game.moves


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_does_not_wait_for_an_async_strategy_that_blocks():
    released, returned = Event(), Event()

    async def blocking(view):
        released.wait(0.05)  # By then the caller is waiting.
        signal.pthread_kill(main_thread().ident, signal.SIGINT)
        released.wait(10)
        returned.set()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Playthrough(inquiry("a", {"strategy": blocking}, "a")).step()
        assert not returned.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGINT, before)
