"""The audit of what each speaker gave away."""

import json

import pytest

from argusim.sim import Scenario, example, simulate
from argusim.sim.analysis import audit, metrics

AGENTS = {
    "insurer": {"beliefs": "ward(P, W) & mrsa(W) -> risk(P)"},
    "hospital": {"beliefs": "ward(ann, w1); ward(ann, w2); ward(ann, w3); ward(bo, w4)"},
    "lab": {"beliefs": "mrsa(w9)"},
}


def wards(protocol="warrant-inquiry"):
    return Scenario(protocol=protocol, topic="risk(ann)", agents=AGENTS)


def of(rows, speaker, kind):
    return [row for row in rows if (row["speaker"], row["kind"]) == (speaker, kind)]


def items(rows, speaker, kind):
    return [row["item"] for row in of(rows, speaker, kind)]


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_an_offer_and_a_silence_show_although_no_belief_was_disclosed(protocol):
    transcript = simulate(wards(protocol), warn=False)
    rows = audit(transcript).rows
    assert not metrics(transcript).disclosed["hospital"]
    answer, offer = of(rows, "hospital", "offer")
    assert (answer["item"], answer["about"]) == ("ward(ann, _0)", None)
    assert (offer["item"], offer["about"]) == ("ward(ann, _0)", 4)
    assert items(rows, "hospital", "individual") == ["ann"]
    silent = items(rows, "hospital", "unanswered")
    assert {item[:4] for item in silent} >= {"mrsa"} and not any("ward" in i for i in silent)
    assert items(rows, "lab", "fact") == ["mrsa(w9) @1"]
    assert not any(item.startswith("mrsa") for item in items(rows, "lab", "unanswered"))
    assert "-> risk(ann)" in items(rows, "insurer", "rule")[0]
    assert {row["hearers"] for row in of(rows, "lab", "fact")} == {"hospital; insurer"}


@pytest.mark.parametrize("name", ["mammogram", "care-team", "alibi", "paris", "care-home"])
def test_every_belief_that_was_uttered_is_listed_under_its_speaker_and_hearers(name):
    transcript = simulate(example(name), warn=False)
    listed = {
        (row["dialogue"] or None, row["speaker"], row["hearers"], row["item"])
        for row in audit(transcript).rows
        if row["kind"] in ("fact", "rule")
    }
    uttered = {
        (name, move.speaker, "; ".join(sorted(move.hearers)), str(belief))
        for name, part in transcript.by_dialogue.items()
        for move in part.moves
        for belief in part.state.beliefs_in(move)
    }
    assert listed == uttered and uttered


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_an_offer_about_anyone_does_not_hide_a_silence_about_someone(protocol):
    agents = {"a": {"beliefs": "fit(P) -> ok(P)"}, "b": {"beliefs": "fit(bo)"}}
    transcript = simulate(Scenario(protocol=protocol, topic="ok(cy)", agents=agents), warn=False)
    assert "fit(cy)" in items(audit(transcript).rows, "b", "unanswered")


def test_an_offer_of_nothing_shows_that_something_is_held_back():
    agents = {"a": {"beliefs": "hiv -> risk"}, "b": {"beliefs": "hiv", "say_last": "hiv"}}
    transcript = simulate(Scenario(protocol="warrant-inquiry", topic="risk", agents=agents))
    assert "last resort" in of(audit(transcript).rows, "b", "sign")[0]["words"]


def test_a_question_is_unanswered_only_if_no_reply_says_anything():
    def asked(beliefs):
        agents = {"ann": {"beliefs": ""}, "bo": {"beliefs": beliefs}}
        scenario = Scenario(protocol="information-seeking", topic="late", agents=agents)
        return items(audit(simulate(scenario, warn=False)).rows, "bo", "unanswered")

    assert asked("snow; snow -> late") == [] and asked("snow") == ["late"]


def test_the_command_gives_words_or_rows_and_says_if_the_log_stops_short(cli, tmp_path):
    transcript = simulate(wards(), log="run.jsonl", warn=False)
    status, out, _ = cli("replay", "run.jsonl", "--audit")
    assert status == 0 and "What hospital let insurer and lab know" in out
    assert json.loads(cli("replay", "run.jsonl", "--audit", "--json")[1]) == audit(transcript).rows
    lines = (tmp_path / "run.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "run.jsonl").write_text("".join(lines[:5]))
    status, out, _ = cli("replay", "run.jsonl", "--audit")
    assert status == 3 and not out.startswith("What")
