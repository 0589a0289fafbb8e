import json
from collections import Counter
from itertools import permutations
from random import Random
from typing import ClassVar

import oracle
import pytest
from helpers import deal, inquiry

from argusim.protocols import Move, Protocol
from argusim.protocols.turns import CLASSES
from argusim.sim import BadInput, Scenario, example, simulate
from argusim.sim.explorer import dialogues, explore
from argusim.sim.structure import structure_of


def bargain(agents=2, **keys):
    replies = {"offer": ["argue", "accept"], "argue": ["argue", "accept"], "accept": []}
    names = {f"a{place}": {} for place in range(agents)}
    return Scenario(protocol="custom", topic="x", replies=replies, agents=names, **keys)


def agrees_with_plain_enumeration(scenario, **bounds):
    counts, shortest = Counter(), {}
    for transcript in dialogues(scenario, **bounds):
        value = scenario.family.protocol.result_of(transcript.outcome)
        counts[value] += 1
        shortest[value] = min(len(transcript.moves), shortest.get(value, 999))
    found = {
        scenario.family.protocol.result_of(reached.outcome): (
            reached.dialogues,
            len(reached.shortest.moves),
        )
        for reached in explore(scenario, **bounds).outcomes
    }
    assert found == {value: (counts[value], shortest[value]) for value in counts}
    return counts.total()


def test_order_changes_the_result_as_published_and_not_once_repaired():
    published = explore(example("second-argument").replace(as_published=True))
    assert set(published.verdicts) == {"warranted", "defeated"}
    assert published.complete and published.order_matters
    repaired = explore(example("second-argument"))
    assert set(repaired.verdicts) == {"warranted"} and repaired.order_matters is False
    withheld = explore(example("second-argument"), withholding=True)
    assert set(withheld.verdicts) == {"warranted", "defeated", "no-argument"}
    for reached in withheld.outcomes:
        fields = ("speaker", "act", "content")
        script = [{key: getattr(move, key) for key in fields} for move in reached.shortest.moves]
        assert (
            simulate(example("second-argument").replace(script=script)).outcome == reached.outcome
        )


def test_a_case_small_enough_to_count_by_eye():
    found = dialogues(bargain(turns=CLASSES[0]))
    assert sorted(" ".join(move.act for move in each.moves) for each in found) == [
        "offer accept",
        "offer argue accept",
        "offer argue argue accept",
    ]


@pytest.mark.parametrize("agents", [2, 3])
def test_the_inclusions_of_proposition_3(agents):
    def freedoms(turns):
        return turns.backtracking, not turns.take_turns, turns.moves_per_turn != 1

    traces = {}
    for turns in CLASSES:
        found = list(dialogues(bargain(agents, turns=turns), withholding=True, moves=4))
        traces[turns] = {transcript.moves: transcript for transcript in found}
        assert len(traces[turns]) == len(found)
    for tight, loose in permutations(CLASSES, 2):
        included = all(a <= b for a, b in zip(freedoms(tight), freedoms(loose), strict=True))
        assert (traces[tight].keys() <= traces[loose].keys()) == included
    for moves, transcript in traces[CLASSES[-1]].items():
        assert structure_of(transcript).classes == tuple(c for c in CLASSES if moves in traces[c])


@pytest.mark.parametrize("turns", [*CLASSES, {"moves_per_turn": 2, "exactly": True}], ids=str)
def test_merging_loses_nothing_in_a_declared_protocol(turns):
    scenario = bargain(turns=turns, commits=["argue", "offer"], retracts=["accept"])
    assert agrees_with_plain_enumeration(scenario, withholding=True, moves=4) > 2


def test_merging_loses_nothing_in_an_inquiry():
    total = 0
    for seed in range(8):
        rng = Random(seed)
        beliefs = list(map(oracle.text, oracle.random_base(rng, size=7)))
        scenario = inquiry("a", *deal(beliefs, 2 + seed % 3 // 2, rng), as_published=seed % 2 == 0)
        trial = explore(scenario, branches=200)
        if trial.complete and trial.dialogues < 40:
            total += agrees_with_plain_enumeration(scenario)
    for turns in CLASSES[4:]:
        scenario = example("second-argument").replace(turns=turns, as_published=True)
        total += agrees_with_plain_enumeration(scenario, withholding=True, moves=5)
    assert total + agrees_with_plain_enumeration(example("warrant-inquiry")) > 250


def test_merging_loses_nothing_with_variables():
    scenario = inquiry("f(t)", "l(X, Y) & b(Y) -> f(X); b(u)", "l(t, u); l(t, v); b(v); ~b(u)")
    assert agrees_with_plain_enumeration(scenario) > 5


def test_merging_counts_far_more_dialogues_than_it_visits():
    found = explore(example("argument-inquiry"), withholding=True)
    assert found.complete and found.dialogues > 4 * found.branches


def test_declining_to_answer_is_withholding():
    scenario = inquiry("p", "", "p", protocol="information-seeking")
    assert "unknown" not in explore(scenario).verdicts
    assert "unknown" in explore(scenario, withholding=True).verdicts


def test_an_opener_closes_a_dialogue_of_speech_acts_after_a_silence():
    found = list(dialogues(inquiry("p", "p", "", protocol="speech-acts")))
    assert {(each.moves[-1].act, each.outcome.verdict) for each in found} == {
        ("closedialogue", "agreement")
    }


def test_a_planner_gives_up_its_turn_only_when_withholding():
    def first_acts(withholding):
        found = explore(example("paris"), withholding=withholding, branches=30)
        return {reached.shortest.moves[0].act for reached in found.outcomes}

    assert (first_acts(False), first_acts(True)) == ({"propose"}, {"propose", "swap"})


class Endless(Protocol):
    replies: ClassVar = {"say": ["say", "stop"], "stop": []}
    ends_in_silence = False

    def options(self, speaker, beliefs, heard):
        if heard and heard[-1].content == 0:
            return []
        return [Move(speaker, act, n, len(heard) or None) for act in self.replies for n in (0, 1)]

    def apply(self, move):
        self.finished = move.act == "stop"


def test_bounds_and_dead_ends_are_reported():
    scenario = Scenario(protocol=Endless, topic="x", agents={"a": {}, "b": {}})
    found = explore(scenario, moves=5)
    assert (found.verdicts, found.bounds) == ({"ended": 10, "stuck": 5}, ("moves",))
    assert explore(scenario.replace(limits={"moves": 5})).bounds == ("limits.moves",)
    assert explore(example("warrant-inquiry").replace(limits={"steps": 3})).bounds == (
        "limits.steps",
    )
    with pytest.raises(BadInput, match="branches"):
        explore(scenario, branches=0)


def test_a_search_that_is_cut_short_still_reaches_outcomes():
    found = explore(example("warrant-inquiry"), branches=10)
    assert (found.bounds, found.order_matters) == (("branches",), None)
    assert 0 < found.verdicts["defeated"] < explore(example("warrant-inquiry")).dialogues


def test_the_command(cli):
    status, output, _ = cli("explore", "second-argument", "--as-published")
    assert status == 0 and "2 outcomes" in output and "can change the result" in output
    status, output, _ = cli("explore", "mammogram", "--moves", 5)
    assert status == 3 and "cut short by --moves 5" in output and "change the result" not in output
    data = json.loads(cli("explore", "mammogram", "--withholding", "--json")[1])
    shortest = {found["verdict"]: len(found["shortest"]) for found in data["outcomes"]}
    assert data["complete"] and shortest["no-argument"] == 3
