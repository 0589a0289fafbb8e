"""The terminal, notebooks, and playing a part."""

import json
import re
from html import escape
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import inquiry
from rich.cells import cell_len

from argusim.agents import BeliefBase
from argusim.protocols.explain.tables import Table
from argusim.sim import Experiment, Scenario, batch, explain, explore, replay, simulate
from argusim.sim.runtime.resuming import AFRESH
from argusim.sim.views.person import Person
from argusim.sim.views.playing import Occupant, SeatedRun, seated
from argusim.sim.views.terminal import Terminal, show_transcript


def flowing(text):
    return " ".join(text.split())


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize("everything", [False, True])
def test_every_example_opens_with_its_explanation_and_fits(runs, name, everything, capsys):
    show_transcript(run := runs(name), everything)
    lines = (shown := capsys.readouterr().out).splitlines()
    assert flowing(shown).startswith(flowing(f"{run.header.title} {explain(run)}"))
    assert flowing(shown).endswith(str(run.outcome))
    assert not [line for line in lines if line.endswith(" ") or cell_len(line) > 80]


@pytest.mark.parametrize("length", [30, 55, 70, 900])
def test_no_name_is_broken_or_cut(length, capsys):
    names = [letter * length for letter in "pqrs"]
    show_transcript(
        simulate(inquiry(names[0], f"{' & '.join(names[1:])} -> {names[0]}", names[1:]))
    )
    shown = capsys.readouterr().out
    assert set(re.findall(r"([pqrs]{4,})", shown)) == set(names)
    assert length > 80 or max(map(len, shown.splitlines())) <= 80


def test_a_table_too_wide_for_its_words_is_stacked(capsys):
    columns = [f"column_number_{n}" for n in range(8)]
    Terminal().titled(Table("", columns, [[str(n) for n in range(8)]]))
    assert capsys.readouterr().out.split() == [w for n in range(8) for w in (columns[n], str(n))]


def test_an_argument_is_laid_out_as_its_steps(capsys):
    show_transcript(simulate(inquiry("a", "b & y -> a @2; z -> b", "y; z")))
    steps = "[U] a from z @1 by z -> b @1 from y @1 by b & y -> a @2"
    assert steps in flowing(capsys.readouterr().out)


def test_answers_explorations_and_summaries_show_their_tables():
    answer = BeliefBase.parse("ill(ann); ~ill(bob)").query("ill(P)")
    found = explore(inquiry("a", "a @2", "~a"))
    experiment = Experiment(scenario=inquiry("a", "a", ""), repetitions=2)
    summary = batch(experiment, workers=1).summary("moves")
    for result, words in ((answer, "bob no"), (found, "defeated"), (summary, "n mean")):
        page = ElementTree.fromstring(result._repr_html_())
        assert words in " ".join(next(page.iter("table")).itertext())
    assert "outcome dialogues" in flowing(str(found)) and "is complete" in str(found)
    assert "lower bounds" in str(explore(inquiry("a", "a @2", "~a"), moves=2))
    assert "n mean" in flowing(str(summary)) and "2 finished" in str(summary)


def test_details_are_drawn_as_a_table(cli):
    lines = [line.split() for line in cli("run", "paris")[1].splitlines()]
    assert ["plan", "proponent"] in [line[:2] for line in lines]
    assert ["PL1", "john", "money"] in [line[:3] for line in lines]


def test_a_narrow_terminal_wraps_and_keeps_its_columns(capsys, monkeypatch):
    for key, value in {"FORCE_COLOR": "1", "TERM": "dumb", "COLUMNS": "30", "LINES": "9"}.items():
        monkeypatch.setenv(key, value)
    Terminal().titled(Table("", [], [["医者", "word " * 12 + "x" * 20, "|"]]))
    lines = capsys.readouterr().out.splitlines()
    assert cell_len(lines[0]) == max(map(cell_len, lines)) <= 30
    assert "".join(lines).count("word") == 12 and "".join(lines).count("x" * 20) == 1


def test_users_text_stays_text(awkward, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    show_transcript(awkward)
    shown, html = capsys.readouterr().out, awkward._repr_html_()
    for move in awkward.moves:
        for text in (move.speaker, *move.gained):
            assert text in shown and escape(text) in html
    assert "<img" not in html and "</script" not in html


def test_long_dialogues_are_cut_short_unless_all_is_asked_for(cli):
    simulate(inquiry("g", "; ".join(f"x{n} -> g" for n in range(60)), ""), log="run.jsonl")
    short, whole = cli("replay", "run.jsonl")[1], cli("replay", "run.jsonl", "--all")[1]
    assert "21 moves left out" in short and " close " not in short
    assert "left out (--all" not in whole and whole.count(" open x") == 60 and " close " in whole


def test_notebooks(runs, name):
    run = runs(name)
    page = ElementTree.fromstring(run._repr_html_())
    text = "".join(page.itertext())
    assert text.startswith(run.header.title + explain(run).replace("\n", ""))
    assert run.outcome.reason in text and all(move.act in text for move in run.moves)
    for tree in run.outcome.trees:
        drawn = ElementTree.fromstring(tree._repr_html_())
        nodes = ["".join(node.itertext()) for node in drawn.iter("div")][1:]
        for node, row in zip(nodes, tree, strict=True):
            grounds = row.content if isinstance(row.content, tuple) else [row.content]
            assert all(str(part) in node for part in getattr(row.content, "support", grounds))


def test_a_society(society_scenario, cli):
    run = simulate(society_scenario, log="run.jsonl")
    for shown in (cli("replay", "run.jsonl")[1], run._repr_html_()):
        assert "warranted" in shown and "defeated" in shown and "~c @1" in shown
    assert "name one of the dialogues" in cli("replay", "run.jsonl", "--move", 2)[2]
    assert "a -> b" not in cli("replay", "run.jsonl", "--move=1", "--dialogue=first")[1]


def test_replay_shows_one_move_or_the_metrics(cli):
    cli("run", "mammogram", "--log", "run.jsonl")
    shown = cli("replay", "run.jsonl", "--move", 7)[1]
    assert "were it to end here, warranted" in shown and "preg" not in shown
    data = json.loads(cli("replay", "run.jsonl", "--move", 4, "--json")[1])
    assert data["commitments"] == {"surgeon": [], "patient": ["pain @1"]}
    lines = [line.split() for line in cli("replay", "run.jsonl", "--metrics")[1].splitlines()]
    assert ["patient", "8", "3", "5", "0", "3"] in lines
    data = json.loads(cli("replay", "run.jsonl", "--metrics", "--json")[1])
    assert [change["number"] for change in data["verdict_changes"]] == [7, 13]
    assert cli("replay", "run.jsonl", "--move", 99)[0] == 2


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", StringIO("\n".join(lines) + "\n"))


def test_a_refused_move_names_its_rule_and_costs_nothing(cli, typing):
    wrong = ["assert <{pain}, pain>", "asert x", "7", "pass", "beliefs", "stores", "close"]
    typing(*wrong, "assert <{mam}, mam>", "assert <{pain}, pain>", *["close"] * 9)
    status, shown, _ = cli("play", "mammogram", "--as", "patient", "--log", "run.jsonl")
    assert status == 0
    for words in ("inquiry.assert.off-topic", "did you mean `assert`", "agent.insincere"):
        assert words in flowing(shown)
    assert "preg -> ~mam" not in shown  # The surgeon's, and never spoken.
    run = replay("run.jsonl")
    assert (run.outcome.verdict, run.commitments["patient"]) == ("no-argument", {"pain @1"})


def test_every_example_can_be_played_from_its_options(cli, typing, runs, name):
    typing(*["1", "pass"] * 150)
    status, shown, error = cli("play", name, "--as", runs(name).moves[1].speaker)
    assert (status, error) == (0, "") and "[1]" in shown


def test_a_typed_move_finds_its_target_or_is_given_one(cli, typing):
    keys = {"protocol": "custom", "topic": "x", "agents": {"a": {}, "b": {}}}
    Path("case.json").write_text(json.dumps(keys | {"replies": {"say": ["no"], "no": []}}))
    typing("no x --re 5", "no x --to c", 'no ["x", "y"]', "pass")
    shown = cli("play", "case.json", "--as", "b", "--log", "run.jsonl")[1]
    assert "move 5 is not in an earlier turn" in shown and "`c` takes no part" in shown
    assert replay("run.jsonl").moves[1][1:4] == ("no", ("x", "y"), 1)


def test_leaving_cuts_the_run_off(cli, typing):
    typing("close")
    status, shown, _ = cli("play", "mammogram", "--as", "patient")
    assert status == 3 and "the run was left by patient" in shown
    assert "did you mean `patient`" in cli("play", "mammogram", "--as", "patent")[2]


def test_a_seat_in_a_society(society_scenario, typing):
    typing(*["1"] * 40)
    scenario = seated(society_scenario, "ann", Occupant("Person"))
    with SeatedRun(scenario, "ann", AFRESH, None, False) as game:
        Person().play(game)
    run = game.transcript()
    assert [part.header.strategies["ann"] for part in run.dialogues.values()] == ["Person"] * 2
    assert run.finished


@pytest.mark.parametrize(("count", "shown"), [(8, 8), (9, 0)])
def test_a_runs_dialogues_are_shown_in_full_only_if_all_fit(count, shown, capsys):
    talks = {f"talk{n}": {"topic": "p"} for n in range(count)}
    agents = {"a": {"beliefs": "p"}, "b": {}}
    show_transcript(simulate(Scenario(protocol="warrant-inquiry", agents=agents, dialogues=talks)))
    text = capsys.readouterr().out
    assert text.count(": warrant-inquiry on p") == shown
    assert (f"{count} dialogues left out" in text) == (not shown)
    assert f"talk{count - 1}: It is established" in text
