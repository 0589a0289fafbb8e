"""Logs of each format, which every release must replay. Add to them, but never write them again."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from argusim.agents.registry import FAMILIES
from argusim.sim import explain, replay
from argusim.sim.analysis import diff

FOLDER = Path(__file__).parents[1] / "fixtures"
VERDICTS = {
    "warrant-inquiry": ("defeated", 17),
    "argument-inquiry": ("found", 17),
    "information-seeking": ("accepted", 12),
    "inquiry": ("proved", 24),
    "persuasion": ("accepted", 17),
    "extended-persuasion": ("accepted", 21),
    "nested-persuasion": ("accepted", 29),
    "speech-acts": ("agreement", 13),
    "plan-critique": ("selected", 29),
    "custom": ("ended", 6),
    "society": ("ended", 26),
    "delp": ("defeated", 17),
}
SINCE_FORMAT_2 = {
    "grounded-game": ("won", 14),
    "preferred-game": ("won", 6),
    "prakken-persuasion": ("won", 10),
}
LOGS = {1: VERDICTS, 2: VERDICTS | SINCE_FORMAT_2}
LOGS[3] = LOGS[2] | {"hidden-profile": ("chosen", 15), "society": ("ended", 28)}
del LOGS[3]["delp"]
FORMATS = {1: FOLDER, 2: FOLDER / "format-2", 3: FOLDER / "format-3"}


@pytest.mark.parametrize("version", FORMATS)
def test_every_protocol_has_a_log(version):
    assert {path.stem for path in FORMATS[version].glob("*.jsonl")} == LOGS[version].keys()
    assert set().union(*LOGS.values()) >= FAMILIES.keys()


@pytest.mark.parametrize(("name", "version"), [(name, v) for v in LOGS for name in LOGS[v]])
def test_a_log_of_each_format_replays(name, version):
    transcript = replay(FORMATS[version] / f"{name}.jsonl")
    assert transcript.header.version == version and transcript.rules_checked
    assert transcript.header.protocol == {"delp": "warrant-inquiry", "society": ""}.get(name, name)
    assert (transcript.outcome.verdict, len(transcript.moves)) == LOGS[version][name]


@pytest.mark.parametrize("name", VERDICTS)
def test_the_format_is_no_part_of_a_run(name):
    old, new = (replay(FORMATS[version] / f"{name}.jsonl") for version in (1, 2))
    assert old == new and not diff(old, new)


RESULTS = {
    (version, name): results
    for version in (2, 3)
    for name, results in json.loads(
        (FOLDER / f"format-{version}-features/results.json").read_text()
    ).items()
}


@pytest.mark.parametrize(("version", "name"), RESULTS)
def test_each_feature_replays_with_the_results_of_its_release(version, name):
    transcript = replay(FOLDER / f"format-{version}-features/{name}.jsonl")
    assert transcript.header.version == version and transcript.rules_checked
    assert RESULTS[version, name] == {
        "verdict": transcript.outcome.verdict,
        "moves": len(transcript.moves),
        "dialogues": {n: part.outcome.verdict for n, part in transcript.dialogues.items()},
        "commitments": sum(map(len, transcript.commitments.values())),
        "losses": len(transcript.losses),
        "resumed": transcript.header.resumed,
    }
    for part in transcript.dialogues.values() or [transcript]:
        assert str(explain(part)) and part.state.outcome().verdict == part.outcome.verdict


@pytest.mark.parametrize(("version", "literal"), [(1, "p(4.0)"), (2, "p(4)"), (3, "p(4)")])
def test_settings_topics_and_content_are_read_in_the_edition_of_the_log(version, literal):
    def state(name, **keys):
        old = replay(FOLDER / f"{name}.jsonl")
        keys |= {"version": version, "topic": "p(4.0)"}
        return replace(old, header=old.header.model_copy(update=keys)).restart().state

    rules = {"strict": ["p(4.0)"], "criterion": "priorities", "priorities": [["a -> p(4.0)", "b"]]}
    inquiry = state("warrant-inquiry", settings=rules)
    assert inquiry.topic == inquiry.read("open", "p(4.0)") == literal
    assert inquiry.setup.settings.strict == (f"{literal} @strict",)
    assert f"a -> {literal}" in str(inquiry.ground.priorities)
    plans = state("plan-critique")
    query = plans.read("question", {"question": "q", "element": "p(4.0)", "grounds": ["p(4.0) @1"]})
    assert (plans.topic, query.element, query.grounds) == (literal, literal, (f"{literal} @1",))
    for name in ("speech-acts", "persuasion"):
        assert (other := state(name)).topic == other.read("assert", "p(4.0)") == literal
