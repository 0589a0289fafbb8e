"""Files as people save them, and names as they type them."""

import json
import tomllib
from functools import partial
from pathlib import Path
from unicodedata import normalize

import pytest
from helpers import inquiry

from argusim.sim import BadInput, Experiment, Scenario, batch, example, replay, simulate

decomposed = partial(normalize, "NFD")
CASE = """\
protocol = "warrant-inquiry"
topic = "médecin"
opener = "zoë"
glossary = { "médecin" = "voir un médecin" }

[agents."한수"]
beliefs = ["fièvre", "guéri @2"]

[agents."zoë"]
beliefs = '''
fièvre -> médecin @3
guéri -> ~médecin
'''
"""
STUDY = """\
scenario = "plain.toml"
measures = ["moves.zoë"]
[grid]
"agents.zoë.strategy" = ["exhaustive", "frugal"]
"""
BELIEFS = "# café\nfièvre(zoë)\nfièvre(X) -> médecin(X) @2\n"
PROGRAM = "% café\nfièvre(zoë).\nmédecin(X) -< fièvre(X).\n"
SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "tabs and spaces": lambda text: text.replace("\n", "  \n\t"),
    "no final newline": str.rstrip,
    "decomposed": decomposed,
}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("case.toml", ["run"]),
        ("case.json", ["run"]),
        ("case.beliefs", ["query", decomposed("médecin(zoë)")]),
        ("case.delp", ["query", "médecin(zoë)"]),
        ("study.toml", ["batch", "--workers", 1]),
        ("run.jsonl", ["replay"]),
    ],
)
def test_a_file_means_the_same_however_it_is_saved(cli, name, command):
    Path("plain.toml").write_text(CASE, "utf-8")
    cli("run", "plain.toml", "--log", "run.jsonl")
    text = {
        "case.toml": CASE,
        "case.json": json.dumps(tomllib.loads(CASE), indent=2, ensure_ascii=False),
        "case.beliefs": BELIEFS,
        "case.delp": PROGRAM,
        "study.toml": STUDY,
        "run.jsonl": Path("run.jsonl").read_text("utf-8"),
    }[name]

    def result(data):
        Path(name).write_bytes(data)
        return cli(command[0], name, *command[1:], "--json")

    clean = result(text.encode())
    assert clean[0] == 0 and "unknown" not in clean[1]
    for way, save in SAVED.items():
        assert result(save(text).encode()) == clean, way
    for encoding in ("utf-16", "cp1252"):
        status, _, said = result(text.encode(encoding, "replace"))
        assert status == 2 and said.startswith(f"argusim: {name}:") and "not UTF-8" in said


def test_decomposed_names_from_python_and_in_json_escapes(tmp_path):
    clean, keys = Scenario(**tomllib.loads(CASE)), tomllib.loads(decomposed(CASE))
    (tmp_path / "case.json").write_text(json.dumps(keys))
    assert Scenario(**keys) == Scenario.load(tmp_path / "case.json") == clean
    assert clean.replace(opener=decomposed("한수")).opener == "한수"
    assert clean.judge(decomposed("zoë")) == clean.judge("zoë")
    assert simulate(Scenario(**keys)).glossary == {"médecin": "voir un médecin"}


def test_decomposed_names_on_the_command_line(cli, monkeypatch):
    keys = tomllib.loads(CASE)
    society = {"agents": keys.pop("agents"), "dialogues": {"réunion": keys}}
    Path("case.json").write_text(json.dumps(society))
    cli("run", "case.json", "--log", "log")
    for command in (["replay", "log"], ["explore", "case.json"], ["export", "log", "--to", "csv"]):
        found = cli(*command, "--dialogue", decomposed("réunion"))
        assert found[0] == 0 and found == cli(*command, "--dialogue", "réunion")
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert "You are zoë" in cli("play", "case.json", "--as", decomposed("zoë"))[1]


def test_a_files_name_is_taken_as_typed(cli):
    Path(decomposed("zoë.beliefs")).write_text("médecin", "utf-8")
    Path("case.toml").write_text(decomposed(CASE + 'beliefs_file = "zoë.beliefs"'), "utf-8")
    assert "warranted: " in cli("run", "case.toml")[1]


def test_the_names_of_programs_are_taken_as_typed(tmp_path):
    (program := tmp_path / decomposed("é.py")).write_text("def learn(*given): ...")

    def loaded(**keys):
        keys = {"protocol": "warrant-inquiry", "topic": "p", "agents": {"a": {}, "b": {}}} | keys
        (tmp_path / "case.json").write_text(json.dumps(keys))
        return Scenario.load(tmp_path / "case.json", allow_code=True)

    assert loaded(population={"rounds": 1, "learn": f"{program.name}:learn"}).crowd
    child = loaded(agents={"a": {"command": [program.name]}, "b": {}})
    assert child.commands["a"].words == (program.name,)


def test_a_dialogue_may_have_the_name_of_a_key():
    names = [decomposed("zoë"), "b"]
    talks = {"strategy": {"topic": "p", "participants": names}}
    society = Scenario(protocol="inquiry", agents={name: {} for name in names}, dialogues=talks)
    assert society.parts["strategy"].setup.participants == ("zoë", "b")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.toml", 'topic = "b\r\n', ":1:11: not valid TOML.*a quote is not closed"),
        ("a.toml", '# A case\rtopic = "b"\r', ":1:9: not valid TOML.*LF or CRLF line ends"),
        ("a.toml", "topic = 'b\ntitle = 'c'", ":1:11: not valid TOML.*a quote is not closed"),
        ("a.json", '{"topic": "b,\n"title": "c"}', ":1:14: not valid JSON.*a quote is not closed"),
        ("a.toml", 'topic =\xa0"b"', ":1:8: .*found NO-BREAK SPACE"),
        ("a.toml", "topic = “b”", ":1:9: .*found LEFT DOUBLE QUOTATION MARK"),
        ("a.toml", "[agents.zoë]", ":1:11: .*needs quotes"),
        ("a.json", '{"topic": "p(\'\\ud83d\')"}', "half of a character"),
        ("a.toml", CASE + decomposed('[agents."zoë"]'), "agents.zoë: this key is given twice"),
        ("a.toml", CASE.replace("{", '{ "~a" = "x", "¬a" = "y",'), "`~a` has two entries"),
        ("a.toml", CASE.replace("@2", "@2.5"), ":7:30: .*a whole number from 1"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(name, text, words, tmp_path):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(BadInput, match=words):
        Scenario.load(tmp_path / name)


def test_no_entry_silently_replaces_another():
    twice = {"conditions": {"at(a,b)": {"harms": "time"}, "at(a, b)": {}}}
    with pytest.raises(BadInput, match=r"a2.conditions: `at\(a, b\)` has two entries"):
        inquiry("g", {}, twice, protocol="plan-critique")
    with pytest.raises(BadInput, match=r"`limits\.moves` is given twice"):
        Experiment(scenario="mammogram", settings={"limits.moves": 5, "limits": {"moves": 6}})


def test_an_experiment_reads_a_belief_file_as_a_scenario_does(tmp_path):
    (file := tmp_path / "facts.delp").write_text("pain. nonCyc. % Only its name shows the syntax.")
    settings = {"agents.patient.beliefs_file": file, "agents.patient.beliefs": ["preg"]}
    study = Experiment(scenario=example("mammogram"), settings=settings | {"criterion": "levels"})
    held = study.scenario_of(batch(study, workers=1)[0]["run"]).agents["patient"].beliefs
    assert set(held) == {"pain @strict", "nonCyc @strict", "preg @1"}
    file.write_text("pain.\nnonCyc")
    with pytest.raises(BadInput, match=r"facts\.delp:2:7: "):
        Experiment(scenario="mammogram", settings=settings)


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("run", {"protocol": "mine.py:x", "topic": "t", "agents": {}}),
        ("run", {"dialogues": {"d": {"protocol": "mine.py:x"}}, "agents": {}}),
        ("batch", {"generator": "mine.py:x"}),
        ("batch", {"generator": {"use": "planning", "strategy": "mine.py:x"}}),
        ("batch", {"scenario": "alibi", "metrics": {"m": "mine.py:x"}}),
        ("batch", {"scenario": "alibi", "grid": {"agents.*.strategy.use": ["mine.py:x"]}}),
    ],
)
def test_opening_a_file_runs_no_code_that_it_names(cli, command, keys):
    Path("mine.py").write_text("open('ran', 'w').close()")
    Path("case.json").write_text(json.dumps(keys))
    status, _, said = cli(command, "case.json")
    assert status == 2 and "--allow-code" in said and not Path("ran").exists()


def test_a_damaged_log_says_what_is_wrong(cli):
    cli("run", "mammogram", "--log", "log")
    text = Path("log").read_text("utf-8")
    for damaged, words in [
        (text.replace('"version":3', '"version":"1"'), "log:1: this log has format version '1',"),
        (
            f"[\n{text}]",
            "log:1:1: not a log record: each record takes one line, as `jq -c` writes it\n",
        ),
    ]:
        Path("log").write_text(damaged, "utf-8")
        assert words in cli("replay", "log")[2]


def test_decomposed_content_from_a_strategy_replays_as_it_was_said(tmp_path):
    def say(view):
        return None if view.state.moves else view.move("say", decomposed("café"))

    scenario = inquiry("t", {"strategy": say}, "", protocol="custom", replies={"say": []})
    assert simulate(scenario, log=tmp_path / "log") == replay(tmp_path / "log")


@pytest.mark.parametrize("command", ["report -o", "export --to af -o", "run --log"])
def test_no_command_replaces_its_own_input(command, cli):
    Path("input").write_text("mine")
    status, _, error = cli(*command.split(), "./input", "input", "--overwrite")
    assert (status, Path("input").read_text()) == (2, "mine") and "own input" in error
