"""`on_move`, `logger`, `transcript.private`, and the limit on deliveries."""

import json
import pickle
import sys
import threading
from itertools import count

import anyio
import pytest
import structlog
from helpers import inquiry

from argusim.agents.inquiry import exhaustive
from argusim.protocols import LimitReached
from argusim.sim import BadInput, Scenario, asimulate, example, replay, simulate


@pytest.mark.parametrize("name", ["mammogram", "care-home"])
@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_each_move_is_seen_as_soon_as_it_is_logged(name, backend, tmp_path):
    log, seen, logged = tmp_path / "log", [], []

    async def watch(move):
        await anyio.sleep(0)
        seen.append(move)
        logged.append(log.read_text().count('"event":"move"'))

    transcript = simulate(example(name), log=log, on_move=watch, backend=backend)
    assert tuple(seen) == transcript.moves and logged == list(range(1, len(seen) + 1))


@pytest.mark.anyio
@pytest.mark.parametrize("error", [KeyError("oops"), LimitReached("steps", 1)])
async def test_an_error_in_on_move_is_not_an_agents_or_a_limit(error, tmp_path):
    def watch(move):
        if move.number == 3:
            raise error

    with pytest.raises(BadInput, match=r"`on_move` raised \w+ at move 3.*test_watching") as caught:
        await asimulate(example("mammogram"), log=tmp_path / "log", on_move=watch)
    assert caught.value.__cause__ is error and len(replay(tmp_path / "log").moves) == 3


def test_a_failed_watcher_leaves_no_thread():
    before = set(threading.enumerate())
    with pytest.raises(BadInput, match="ZeroDivisionError"):
        simulate(example("care-home"), on_move=lambda _: 1 / 0)
    assert set(threading.enumerate()) <= before


def test_the_logger_gets_the_logs_events_and_otherwise_nothing(tmp_path, request):
    request.addfinalizer(structlog.reset_defaults)  # Capturing leaves structlog configured.
    with structlog.testing.capture_logs() as events:
        simulate(example("care-home"), log=tmp_path / "log")
        assert events == []
        simulate(example("care-home"), logger=structlog.get_logger())
    lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
    for event, line in zip(events, lines, strict=True):
        del event["log_level"], line["check"]
        assert json.loads(json.dumps(event)) == line


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_on_a_terminal_alone(terminal, cli, monkeypatch):
    monkeypatch.setattr("argusim.sim.cli.commands.run.monotonic", count().__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    status, _, error = cli("run", "mammogram")
    assert status == 0 and ("\r5 moves in 5 s" in error if terminal else error == "")


def test_private_holds_beliefs_and_strategies_of_a_live_run_alone(tmp_path):
    class Counting:
        asked = 0

        def __call__(self, view):
            self.asked += 1
            return exhaustive(view)

    scenario = inquiry("a", "b -> a", {"beliefs": "b; secret", "strategy": Counting})
    transcript = simulate(scenario, log=tmp_path / "log")
    beliefs, strategy = transcript.private["a2"].beliefs, transcript.private["a2"].strategy
    assert "secret @1" in beliefs
    assert strategy.asked == sum(move.speaker == "a2" for move in transcript.moves)
    assert replay(tmp_path / "log") == transcript and not replay(tmp_path / "log").private
    assert b"secret" not in pickle.dumps(transcript)
    society = simulate(example("care-home"))
    assert society.private.keys() == example("care-home").agents.keys()
    assert all({*p.private} == {*p.header.participants} for p in society.dialogues.values())


def test_the_limit_on_deliveries_stops_a_crowd_but_not_a_pair(tmp_path):
    def crowd(size, **limits):
        agents = {f"a{n}": {"beliefs": "p"} for n in range(size)}
        return Scenario(protocol="speech-acts", topic="p", agents=agents, limits=limits)

    stopped = simulate(crowd(8, deliveries=60), log=tmp_path / "log")
    assert stopped.outcome.limit == "deliveries" and replay(tmp_path / "log") == stopped
    assert sum(len(move.hearers) for move in stopped.moves if move.hearers[1:]) == 56
    assert simulate(crowd(2, deliveries=1)).finished
    at_once = simulate(crowd(1000))
    assert (at_once.outcome.limit, at_once.moves) == ("deliveries", ())
