import json
from pathlib import Path

import pytest


def test_run_then_replay(cli):
    status, shown, _ = cli("run", "mammogram", "--log", "run.jsonl")
    assert status == 0
    places = list(map(shown.index, ("she is pregnant", "speaker", "[D]", "defeated: ")))
    assert places == sorted(places)
    assert cli("replay", "run.jsonl") == (0, shown, "")
    data = json.loads(cli("replay", "run.jsonl", "--json")[1])
    assert data == json.loads(cli("run", "mammogram", "--json")[1])
    assert (data["outcome"]["verdict"], data["moves"][0]["speaker"]) == ("defeated", "surgeon")


def test_query(cli):
    Path("b.beliefs").write_text("a; a -> b @2; ~b")
    assert json.loads(cli("query", "b.beliefs", "b", "--json")[1])["answer"] == "no"
    assert "[U] ~b @1" in cli("query", "b.beliefs", "¬b")[1]


def test_an_example_is_listed_and_can_be_copied(cli):
    assert "mammogram" in cli("examples")[1]
    Path("mine.toml").write_text(cli("examples", "mammogram")[1])
    assert cli("run", "mine.toml") == cli("run", "mammogram")


def test_exit_statuses(cli):
    cli("run", "mammogram", "--log", "run.jsonl")
    lines = Path("run.jsonl").read_text().splitlines(keepends=True)
    Path("short.jsonl").write_text("".join(lines[:5]))
    Path("gap.jsonl").write_text("".join(lines[:5] + lines[6:]))
    assert cli("replay", "short.jsonl")[0] == 3
    status, _, error = cli("replay", "gap.jsonl")
    assert status == 1 and error.startswith("argusim: gap.jsonl:6: log.altered")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["run", "mamogram"], "did you mean `mammogram`"),
        (["replay", "absent.jsonl"], "absent.jsonl: No such file"),
        (["run", "mammogram", "--log", "absent/run.jsonl"], "No such file"),
    ],
)
def test_bad_input_is_one_line(cli, args, words):
    status, shown, error = cli(*args)
    assert (status, shown, error.count("\n")) == (2, "", 1)
    assert words in error


def test_users_text_stays_text(cli):
    agents = {"[bold]x": {"beliefs": 'p("[red]")'}, "\x1b[2J": {}}
    keys = {"protocol": "warrant-inquiry", "topic": 'p("[red]")', "agents": agents}
    Path("case.json").write_text(json.dumps(keys))
    shown = cli("run", "case.json")[1]
    assert "[bold]x" in shown and 'p("[red]")' in shown and "\x1b" not in shown
