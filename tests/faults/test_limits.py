"""Past a limit comes a refusal or a cut-off, in scenarios and in logs alike."""

import json
from pathlib import Path

import pytest
from helpers import inquiry

from argusim.agents import BeliefBase
from argusim.agents.registry import FAMILIES
from argusim.sim import (
    BadInput,
    Experiment,
    IllegalMove,
    LimitReached,
    Limits,
    Scenario,
    example,
    replay,
    simulate,
)
from argusim.sim.analysis import metrics
from argusim.sim.logs.lines import LogWriter
from argusim.sim.scenario.bundled import example_paths

DEEP = "(" * 100_000 + "a" + ")" * 100_000
ARGUING = {"replies": {"argue": ["argue"]}, "content": {"argue": "argument"}}
LAYERS = ["p0"] + [
    rule
    for n in range(40)
    for way in "ab"
    for rule in (f"p{n} -> {way}{n}", f"{way}{n} -> p{n + 1}")
]
HUGE = dict.fromkeys(("moves", "steps", "arguments", "nodes"), 10**15)


def rewritten(log, line, **changes):
    """Change one record, and leave the checksums good."""
    records = [json.loads(text) for text in Path(log).read_text("utf-8").splitlines()]
    records[line - 1] |= changes
    with LogWriter(log, overwrite=True) as writer:
        for record in records:
            del record["check"]
            writer.write(record.pop("event"), record)


@pytest.mark.parametrize("protocol", FAMILIES)
def test_a_formula_nested_100_000_deep_in_a_scenario(protocol):
    keys = ARGUING if protocol == "custom" else {}
    flat = FAMILIES[protocol].logic == "abstract"
    why = "expected an argument" if flat else r"`limits\.nesting`"
    with pytest.raises(BadInput, match=rf"agents\.a1\.beliefs: .*{why}"):
        inquiry("a", DEEP, "", protocol=protocol, **keys)
    with pytest.raises(BadInput, match="topic: "):
        inquiry(DEEP, "", "", protocol=protocol, **keys)


@pytest.mark.parametrize("name", ["mammogram", "alibi", "care-team", "paris", "negotiation"])
def test_a_formula_nested_100_000_deep_in_a_log(name, tmp_path):
    simulate(example(name), log=(log := tmp_path / "log"))
    rewritten(log, 2, content=DEEP)
    with pytest.raises(IllegalMove, match=r"log:2: .*turns\.2\.well-formed"):
        replay(log)
    rewritten(log, 1, topic=DEEP)
    with pytest.raises(BadInput, match="log:1: topic: "):
        replay(log)


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("run", "a.json", "[" * 100_000),
        ("run", "a.toml", "topic = " + "[" * 100_000),
        ("run", "a.toml", "[" + "a." * 2000 + "a]"),
        ("batch", "a.toml", "[grid." + "a." * 2000 + "a]"),
        ("replay", "a.jsonl", "[" * 100_000),
    ],
    ids=range(5),
)
def test_deeply_nested_tables(cli, command, name, text):
    Path(name).write_text(text)
    status, _, said = cli(command, name)
    assert status == 2 and ("too deeply" in said or "recursion limit" in said)


def test_forty_layers_are_cut_off_with_advice_that_works():
    def run(strategy):
        hands = [{"beliefs": hand, "strategy": strategy} for hand in (LAYERS[::2], LAYERS[1::2])]
        return simulate(inquiry("p40", *hands, limits={"steps": 30_000})).outcome

    outcome = run("exhaustive")
    assert outcome.limit == "steps" and "frugal" in outcome.reason
    assert run("frugal").verdict == "warranted"


def test_no_advice_where_frugal_would_not_help():
    few = {"limits": {"steps": 5}}
    for changes in (
        {"limits": {"moves": 3}},
        few | {"as_published": True},
        few,
    ):
        outcome = simulate(example("mammogram").replace(**changes)).outcome
        assert outcome.limit and "frugal" not in outcome.reason


def test_large_arguments_count_for_their_size():
    scenario = inquiry("p40", LAYERS, "", protocol="custom", limits={"steps": 100_000}, **ARGUING)
    assert simulate(scenario).outcome.limit == "steps"


def test_strict_rules_are_checked_within_the_limits_that_are_set(tmp_path):
    strict = [*(f"d(c{n})" for n in range(30)), "d(X) -> ~f(X)", "f(z)"]
    simulate(inquiry("t", "", "", strict=strict), log=tmp_path / "log")
    with pytest.raises(LimitReached):
        replay(tmp_path / "log", limits=Limits(steps=20))
    with pytest.raises(LimitReached):
        inquiry("t", "", "", strict=strict, limits={"steps": 20})


@pytest.mark.parametrize(
    ("use", "option"),
    [("defeasible", "size"), ("classical", "size"), ("classical", "atoms"), ("planning", "steps")],
)
def test_a_generator_refuses_a_size_that_no_memory_holds(use, option):
    with pytest.raises(BadInput, match=r"generator\..*(at most|less than)"):
        Experiment(generator={"use": use, option: 10**30})


def test_a_header_without_its_acts_can_still_be_measured(tmp_path):
    simulate(example("mammogram"), log=(log := tmp_path / "log"))
    rewritten(log, 1, replies={})
    assert metrics(log).by_act["assert"] == 5


def test_the_instances_of_one_question_share_its_steps():
    chain = ["p0", *(f"p{n} -> p{n + 1}" for n in range(100)), "p100 & d(X) -> g(X)"]
    people = [f"d(c{n})" for n in range(200)]
    beliefs = BeliefBase.parse(chain + people, limits=Limits(steps=30_000))
    assert beliefs.query("g(c0)").answer == "yes"
    with pytest.raises(LimitReached):
        beliefs.query("g(X)")


def test_agents_that_could_talk_for_ever_are_cut_off():
    turns = {"moves_per_turn": 10**9, "exactly": True}
    keys = {"replies": {"say": ["say"]}, "turns": turns, "limits": {"steps": 10_000}}
    assert simulate(inquiry("t", "", "", protocol="custom", **keys)).outcome.limit == "steps"


@pytest.mark.parametrize("name", ["mammogram", "alibi", "care-home"])
@pytest.mark.parametrize("limit", ["moves", "steps"])
def test_a_header_cannot_raise_the_readers_limits(name, limit, tmp_path):
    whole = simulate(example(name).replace(limits=HUGE), log=tmp_path / "log")
    assert replay(tmp_path / "log") == whole
    outcome = replay(tmp_path / "log", limits=Limits(**{limit: 6})).outcome
    assert outcome.limit == limit and f"--limit {limit}=N" in outcome.reason


def test_the_readers_limits_bound_later_work_on_a_transcript(tmp_path):
    simulate(example("mammogram").replace(limits=HUGE), log=tmp_path / "log")
    assert replay(tmp_path / "log").state.setup.limits.steps == Limits().steps


@pytest.mark.parametrize(
    "command",
    [
        ["run", "case.toml"],
        ["explore", "case.toml"],
        ["query", "case.beliefs", "a"],
        ["replay", "log"],
        ["replay", "log", "--metrics"],
        ["structure", "log"],
        ["export", "log", "--to", "csv"],
        ["report", "log"],
    ],
    ids=" ".join,
)
def test_the_command_line_sets_reading_limits(cli, command):
    Path("case.toml").write_bytes(example_paths()["train-delay"].read_bytes())
    Path("case.beliefs").write_text("a; b; c; d")
    cli("run", "case.toml", "--log", "log")
    status, _, said = cli(*command, "--limit", "file-size=5")
    assert status == 2 and "`limits.file_size` (5 bytes)" in said
    assert cli(*command, "--limit", f"file_size={10**15:,}")[0] == 0


def test_the_command_line_raises_limits(cli):
    Path("deep").write_text("(" * 150 + "a" + ")" * 150)
    assert cli("query", "deep", "a")[0] == 2
    assert cli("query", "deep", "a", "--limit", "nesting=200")[0] == 0
    text = example_paths()["mammogram"].read_text("utf-8")
    Path("case.toml").write_text(text + "[limits]\nmoves = 3\nnodes = 77", "utf-8")
    assert cli("run", "case.toml")[0] == 3
    assert cli("run", "case.toml", "--limit", "moves=99")[0] == 0
    limits = Scenario.load("case.toml", limits=Limits(moves=99)).limits
    assert limits == Limits(moves=99, nodes=77)
    assert "did you mean `steps`" in cli("run", "case.toml", "--limit", "step=9")[2]
    assert "NAME=N" in cli("run", "case.toml", "--limit", "9")[2]
