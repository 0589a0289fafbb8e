"""Running, logging, replaying and resuming a population."""

import gc
import json
import subprocess
import sys
from random import Random
from threading import Barrier

import anyio
import pytest
from crowds import LONE, crowd, held, pair

from argusim.agents.inquiry import exhaustive
from argusim.agents.seat import Seat
from argusim.protocols.referee.referee import Referee
from argusim.sim import (
    AgentFailed,
    BadInput,
    IllegalMove,
    Playthrough,
    Replay,
    Scenario,
    example,
    replay,
    simulate,
)
from argusim.sim.logs.lines import LogWriter
from argusim.sim.populations.generator import arguments

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize("name", LONE)
@pytest.mark.parametrize("learn", ["heard", "accepted"])
def test_every_protocol_runs_and_replays(name, learn, tmp_path):
    lone = example(name)
    keys = {"rounds": 1, "learn": learn, "size": min(3, len(lone.agents))}
    scenario = lone.replace(population=keys, opener=None, participants=None, script=None)
    run = simulate(scenario)
    assert run.finished and run.dialogues
    simulate(scenario, log=tmp_path / "log")
    assert replay(tmp_path / "log") == run


def test_the_same_seed_gives_the_same_log_in_any_process(tmp_path):
    keys = arguments(1, 8, pro=3, con=3, each=2, talk="inquire")
    keys["population"] |= {"rounds": 2, "network": "small-world", "partner": "similar"}
    simulate(Scenario(**keys), log=tmp_path / "here", backend="trio")
    code = f"from argusim.sim import *; simulate(Scenario(**{keys}), log='there')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()


def waiting(strategy, **keys):
    """Eight agents who inquire under a user's strategy, and so in several dialogues at once."""
    groups = {"all": {"members": 8, "strategy": strategy}}
    return crowd(8, "inquire", rounds=2, groups=groups, **keys)


def test_dialogues_with_no_agent_in_common_think_at_once():
    both = Barrier(2, timeout=10)

    def in_step(view):
        if not view.state.moves:
            both.wait()
        return exhaustive(view)

    assert simulate(waiting(in_step, network=[[0, 1], [2, 3]])).finished


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_the_log_is_that_of_one_dialogue_at_a_time(backend, tmp_path):
    async def dawdling(view):
        await anyio.sleep(Random().choice([0, 0, 0, 0.002]))
        return exhaustive(view)

    keys, moves = {"partner": "similar"}, []
    plain = simulate(waiting("exhaustive", **keys))
    scenario = waiting(dawdling, **keys)
    run = simulate(scenario, log=tmp_path / "log", on_move=moves.append, backend=backend)
    assert tuple(moves) == replay(tmp_path / "log").moves == plain.moves
    assert list(run.opinions) == list(plain.opinions)
    assert simulate(scenario, after=plain.moves, at=40).moves == plain.moves


def test_a_dialogue_that_fails_ahead_of_its_turn_is_logged_in_it(tmp_path):
    def failing(view):
        return 1 / 0 if view.dialogue == last and view.state.moves else exhaustive(view)

    *before, last = list(simulate(waiting("exhaustive")).dialogues)[:6]
    with pytest.raises(AgentFailed, match=f"ZeroDivisionError.*in the dialogue {last}"):
        simulate(waiting(failing), log=tmp_path / "log")
    parts = replay(tmp_path / "log").dialogues
    assert [name for name in parts if parts[name].finished] == before
    assert len(parts[last].moves) == 1


@pytest.mark.parametrize("keys", [{}, {"limits": {"moves": 12}}])
def test_a_killed_run_resumes(keys, tmp_path):
    scenario = crowd(3, "inquire", rounds=2, partner="similar", stubbornness=0.3).replace(**keys)
    whole = simulate(scenario, log=tmp_path / "log")
    text = (tmp_path / "log").read_bytes()
    for size in [*range(text.index(b"\n") + 1, len(text), len(text) // 9), len(text)]:
        (tmp_path / "cut").write_bytes(text[:size])
        again = simulate(scenario, after=tmp_path / "cut")
        assert again == whole and list(again.opinions) == list(whole.opinions)


def test_it_resumes_under_another_seed(tmp_path):
    scenario = crowd(6, "inquire", rounds=3, partner="similar", stubbornness=0.3)
    whole = simulate(scenario)
    at = len(whole.moves) // 2
    others = [simulate(scenario.replace(seed=n), after=whole, at=at) for n in (5, 6)]
    assert all(other.moves[:at] == whole.moves[:at] for other in others)
    assert len({other.moves for other in (whole, *others)}) == 3
    again = simulate(scenario.replace(seed=5), after=whole, at=at, log=tmp_path / "log")
    assert replay(tmp_path / "log") == again == others[0]


def test_a_finished_run_can_be_given_more_rounds():
    assert simulate(crowd(rounds=4), after=simulate(crowd())) == simulate(crowd(rounds=4))


def test_the_limit_on_moves_is_for_each_dialogue(tmp_path):
    scenario = crowd().replace(limits={"moves": 2})
    assert simulate(scenario, log=tmp_path / "log").finished
    assert replay(tmp_path / "log", limits=scenario.limits).finished
    outcome = simulate(crowd(3, "inquire").replace(limits={"moves": 2})).outcome
    assert outcome.limit == "moves" and "9 of 9 dialogues" in outcome.reason


def test_ended_dialogues_are_let_go(tmp_path):
    def alive():
        gc.collect()
        return sum(type(thing) in (Seat, Referee) for thing in gc.get_objects())

    counts = [alive()]

    def count(move):
        if move.dialogue == "9.a1":
            counts.append(alive())

    run = simulate(crowd(rounds=9), log=tmp_path / "log", on_move=count)
    assert counts[1] - counts[0] <= 4
    stream = Replay(tmp_path / "log")
    assert {len(stream.dialogues) for _ in stream} == {1} and stream.finished
    simulate(crowd(), log=tmp_path / "log", overwrite=True)
    assert len(run.moves) == 54
    with pytest.raises(BadInput, match="moved or changed"):
        run.moves[0]


@pytest.mark.parametrize(
    "forged", [{"round": 9}, {"participants": ["a1", "nobody"]}, {"dialogue": "1.x"}]
)
def test_a_forged_meeting_is_refused(forged, tmp_path):
    simulate(crowd(), log=tmp_path / "log")
    with LogWriter(tmp_path / "forged") as log:
        for record in map(json.loads, (tmp_path / "log").read_text().splitlines()):
            del record["check"]
            event = record.pop("event")
            log.write(event, record | forged if event == "meeting" else record)
    with pytest.raises(IllegalMove, match="could not have held"):
        replay(tmp_path / "forged")


def test_a_failure_names_its_dialogue_and_leaves_a_log(tmp_path):
    with pytest.raises(AgentFailed, match=r"ZeroDivisionError.*in the dialogue 1\."):
        simulate(crowd(learn=lambda view, heard: 1 / 0), log=tmp_path / "log")
    assert not replay(tmp_path / "log").finished


def test_a_population_cannot_be_stepped_by_hand():
    with pytest.raises(BadInput, match="only `simulate`"):
        Playthrough(crowd())


def test_lossy_links_replay_and_resume(tmp_path):
    keys = {"population": {"rounds": 2, "size": 3}, "network": {"loss": 0.3, "delay": 1}}
    scenario = example("care-team").replace(**keys, opener=None, participants=None)
    run = simulate(scenario, log=tmp_path / "log")
    assert any(part.losses for part in run.dialogues.values())
    assert simulate(scenario, after=tmp_path / "log", at=len(run.moves) // 2) == run


def test_a_list_of_moves_resumes_past_a_dialogue_that_was_cut_off():
    scenario = pair("a; b; c; a & b & c -> p", "d; d -> ~p", rounds=2).replace(limits={"moves": 7})
    run = simulate(scenario)
    assert not run.dialogues["1.ann"].finished
    again = simulate(scenario, after=list(run.moves))
    assert again.dialogues["1.ann"].outcome == run.dialogues["1.ann"].outcome
    assert held(again, "bob") == held(run, "bob")
