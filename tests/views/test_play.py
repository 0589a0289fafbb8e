"""A player is shown only what that agent heard."""

import json
import sys
from io import StringIO
from pathlib import Path

import pytest

from argusim.sim import replay

TWO_ROOMS = {
    "protocol": "warrant-inquiry",
    "agents": {
        "doctor": {"beliefs": "hiv_positive -> isolate"},
        "nurse": {"beliefs": "hiv_positive"},
        "manager": {"beliefs": "short_staffed -> extra_shift"},
        "clerk": {"beliefs": "short_staffed"},
    },
    "dialogues": {
        "bay": {"topic": "isolate", "participants": ["doctor", "nurse"]},
        "rota": {"topic": "extra_shift", "participants": ["manager", "clerk"]},
    },
}


@pytest.fixture
def play(cli, monkeypatch):
    def play(keys, agent, lines, *options, code=""):
        Path("case.json").write_text(json.dumps(keys))
        Path("mine.py").write_text(code)
        monkeypatch.setattr("sys.stdin", StringIO("".join(f"{line}\n" for line in lines)))
        status, *shown = cli("play", "case.json", "--as", agent, "--allow-code", *options)
        return status, "".join(shown)

    return play


@pytest.mark.parametrize(
    ("lines", "limit", "due"),
    [(["quit"], 99, 3), ([], 99, 3), (["1"] * 20, 99, 0), (["1"] * 20, 9, 3)],
)
def test_nothing_of_another_dialogue(play, lines, limit, due):
    status, shown = play(TWO_ROOMS, "manager", lines, "--limit", f"moves={limit}")
    assert status == due and ("warranted: " in shown) == (due == 0)
    assert not [word for word in ("hiv", "isolate", "bay", "nurse") if word in shown]


@pytest.mark.parametrize(
    "fault", ["raise ValueError(view.beliefs)", "return view.move('open', 'hiv')", "return 1"]
)
def test_nothing_of_another_agents_failure(play, fault):
    agents = TWO_ROOMS["agents"] | {"nurse": {"beliefs": "hiv", "strategy": "mine.py:fail"}}
    code = f"def fail(view): {fault}"
    status, shown = play(TWO_ROOMS | {"agents": agents}, "manager", ["1"] * 20, code=code)
    assert status == 1 and "failed" in shown and "hiv" not in shown and "bay" not in shown


@pytest.mark.parametrize("code", ["def slow(view): time", "async def slow(view): await anyio"])
def test_thinking_time_holds_for_the_others(play, code):
    agents = TWO_ROOMS["agents"] | {"clerk": {"strategy": "mine.py:slow"}}
    keys = TWO_ROOMS | {"agents": agents, "limits": {"thinking_time": 0.05}}
    status, shown = play(keys, "manager", ["1"] * 20, code=f"import anyio, time\n{code}.sleep(2)")
    assert status == 3 and "limit on thinking_time" in shown


def test_a_log_that_exists_is_named(play):
    Path("run.jsonl").write_text("kept")
    status, shown = play(TWO_ROOMS, "manager", [], "--log", "run.jsonl")
    assert status == 2 and "run.jsonl" in shown


def test_the_log_never_replaces_the_scenario(play):
    status, shown = play(TWO_ROOMS, "manager", [], "--log", "case.json", "--overwrite")
    assert status == 2 and "own input" in shown
    assert json.loads(Path("case.json").read_text()) == TWO_ROOMS


def test_nothing_of_a_whisper(play):
    code = "def tell(view): return None if view.state.moves else view.move('say', 'hiv', None, 'b')"
    keys = {"protocol": "custom", "topic": "x", "replies": {"say": []}, "commits": ["say"]}
    keys |= {"glossary": {"hiv": "a virus"}}
    keys |= {"agents": {"a": {"strategy": "mine.py:tell"}, "b": {}, "c": {}}}
    status, shown = play(keys, "c", ["pass"] * 5, code=code)
    assert status == 0 and "hiv" not in shown and "virus" not in shown
    assert "hiv: a virus" in play(keys, "b", ["pass"] * 5, code=code)[1]


def test_a_challenge_is_heard_by_others_as_an_assertion(play):
    agents = {"a": {"beliefs": "p @2"}, "b": {"beliefs": "~p"}, "c": {}}
    keys = {"protocol": "speech-acts", "topic": "p", "agents": agents}
    _, shown = play(keys, "c", ["acceptdialogue", *["pass"] * 30], "--log", "run.jsonl")
    assert "challenge" in [move.act for move in replay("run.jsonl").moves]
    shown = " ".join(shown.replace("+", "").split())
    assert "b: assert ~p" in shown and "b: challenge" not in shown


@pytest.mark.parametrize("name", ["kim(x,y)", 'the "boss", b', "x --re 1", " pad ", "a\tb", "%s"])
def test_any_name_can_be_addressed(play, name):
    agents = {"a": {}, "b": {}, name: {}, "c": {}}
    keys = {"protocol": "custom", "topic": "x", "replies": {"say": []}, "agents": agents}
    play(keys, "a", [f"say x --to b, {name}"], "--log", "run.jsonl")
    assert set(replay("run.jsonl").moves[0].hearers) == {"b", name}


@pytest.mark.parametrize("keys", [TWO_ROOMS, {**TWO_ROOMS, "dialogues": {}, "topic": "isolate"}])
def test_undo_leaves_the_log_of_the_moves_that_stand(play, keys):
    _, shown = play(keys, "manager", ["undo", "1", "1", "undo", "undo", *["1"] * 20], "--log", "a")
    assert "no move to take back" in shown and shown.count("Taken back") == 2
    assert ("hiv" in shown) == (not keys["dialogues"])
    play(keys, "manager", ["1"] * 20, "--log", "b")
    assert replay("a").finished and Path("a").read_bytes() == Path("b").read_bytes()


COUNTING = {"protocol": "custom", "topic": "x", "replies": {"say": ["say"]}}
COUNTING |= {"agents": {"a": {"strategy": "mine.py:Count"}, "b": {}}}
COUNT = """import itertools, threading
calls = itertools.count()
class Count:
    def __init__(self):
        self.made, self.lock = 0, %s
    def __call__(self, view):
        self.made += 1
        return view.move('say', f'{self.made}.{next(calls)}', len(view.state.moves) or None)
"""


def test_undo_restores_the_others_state_and_asks_them_nothing_again(play):
    lines = ["say y", "say z", "undo", "say w", "quit"]
    _, shown = play(COUNTING, "b", lines, "--log", "log", code=COUNT % None)
    assert "Taken back: say z" in shown
    assert [move.content for move in replay("log").moves] == ["1.0", "y", "2.1", "w", "3.3"]


def test_a_strategy_that_cannot_be_copied_stops_only_undo(play):
    lines = ["say y", "undo", "say z", "quit"]
    _, shown = play(COUNTING, "b", lines, "--log", "log", code=COUNT % "threading.Lock()")
    assert "That move stands" in shown and len(replay("log").moves) == 5


def test_undo_over_a_lossy_link_with_a_child(play):
    Path("a.toml").write_text('beliefs = "q; q -> p"')
    Path("child.py").write_text("from argusim.sim.cli import main; main()")
    child = {"command": [sys.executable, "child.py", "agent", "a.toml"]}
    keys = {"protocol": "speech-acts", "topic": "p", "network": {"delay": 2}}
    keys |= {"agents": {"a": child, "b": {"beliefs": "~q @2"}}}
    assert play(keys, "b", ["1", "1", "undo", *["1", "pass"] * 20], "--log", "a")[0] == 0
    keys["agents"]["a"] = {"beliefs": "q; q -> p"}
    play(keys, "b", ["1", *["1", "pass"] * 20], "--log", "b")
    assert replay("a").moves == replay("b").moves and replay("a").losses == replay("b").losses != {}


def test_the_title_and_only_the_words_that_were_heard(play):
    agents = {"a": {"beliefs": "q -> p; hiv"}, "b": {"beliefs": "mine"}}
    glossary = {"p": "the topic", "q": "a reason", "hiv": "a virus", "mine": "my own"}
    keys = {"protocol": "warrant-inquiry", "topic": "p", "agents": agents, "glossary": glossary}
    shown = play(keys | {"title": "A case"}, "b", ["glossary", "1", "glossary"])[1]
    first, *rest = shown.split("> ", 1)
    assert shown.lstrip().startswith("A case") and "the topic" in first and "my own" in first
    assert "a reason" not in first and "a reason" in rest[0] and "virus" not in shown


def test_playing_on_from_a_log(play):
    play(TWO_ROOMS, "manager", ["1"] * 20, "--log", "a")
    lines = ["undo", "1", "undo", *["1"] * 20]
    status, shown = play(TWO_ROOMS, "manager", lines, "--after", "a", "--at", 4, "--log", "b")
    assert status == 0 and "no move to take back" in shown and "hiv" not in shown
    assert replay("b").moves == replay("a").moves
    status, shown = play(TWO_ROOMS, "manager", [], "--after", "a", "--at", 99)
    assert status == 2 and "no move 99" in shown
    rooms = TWO_ROOMS["dialogues"] | {"bay": TWO_ROOMS["dialogues"]["bay"] | {"topic": "other"}}
    status, shown = play(TWO_ROOMS | {"dialogues": rooms}, "manager", [], "--after", "a")
    assert status == 2 and "cannot go on" in shown and "isolate" not in shown


@pytest.mark.parametrize("network", [{"loss": 1.0}, {"loss": 0.0}])
def test_nothing_that_a_link_lost(play, network):
    code = "def tell(view): return None if view.state.moves else view.move('say', 'hiv')"
    keys = {"protocol": "custom", "topic": "x", "replies": {"say": []}, "network": network}
    keys |= {"agents": {"a": {"strategy": "mine.py:tell"}, "b": {}}}
    status, shown = play(keys, "b", ["pass"] * 5, code=code)
    assert status == 0 and ("hiv" in shown) == (not network["loss"])


def test_taking_the_seat_of_an_agent_that_has_a_command(play):
    agents = {"doctor": {"beliefs": "ill -> treat"}, "lab": {"command": ["x"], "beliefs": "ill"}}
    keys = {"protocol": "warrant-inquiry", "topic": "treat", "agents": agents}
    status, shown = play(keys, "lab", ["1"] * 20, "--allow-code")
    assert status == 0 and "warranted" in shown


def test_a_move_that_only_the_referee_can_refuse_is_chosen_again(play):
    code = "from whispers import Whispers, whisper"
    keys = {"protocol": "mine.py:Whispers", "topic": "x"}
    keys |= {"agents": {"a": {"strategy": "mine.py:whisper"}, "b": {}}}
    lines = ["say one", "say two", "say hush", "undo", "say hush", "pass"]
    status, shown = play(keys, "b", lines, "--log", "log", code=code)
    assert status == 0 and "hiv" not in shown
    assert "refused `say one`" in shown and "refused `say two`" in shown
    assert [move.content for move in replay("log").moves] == ["hiv", "hush"]
