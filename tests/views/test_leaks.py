"""The metrics of what a dialogue gave away, and of what was made up."""

import pytest
from helpers import inquiry

from argusim.sim import simulate
from argusim.sim.analysis import metric_rows, metrics


def test_individuals_and_surplus(tmp_path):
    rules = 'kin(ann, bea) -> scan(ann); kin(ann, "Cy Z") & ill(4) -> scan(ann)'
    records = "kin(ann, bea); kin(di, ed); ill(5)"
    scenario = inquiry("scan(ann)", rules, records, protocol="speech-acts")
    simulate(scenario, log=tmp_path / "log", warn=False)
    found = metrics(tmp_path / "log")
    assert found.individuals == ['"Cy Z"', "4", "bea"]
    assert [d.belief for d in found.surplus] == ['ill(4) & kin(ann, "Cy Z") -> scan(ann) @1']
    (row,) = metric_rows(tmp_path / "log")
    assert (row["individuals"], row["surplus"], row["lies"]) == (3, 1, None)


@pytest.mark.parametrize("learns", [False, True])
def test_a_lie_is_judged_by_what_the_speaker_knew_then(learns):
    def bluff(view):
        view.learn("a" * learns)
        move = view.move("assert", "<{a}, a>")
        if view.allows(move):
            return move
        view.forget("a") if learns else view.learn("a")
        return view.options()[0]

    run = simulate(inquiry("a", "", {"strategy": bluff, "sincere": False}), warn=False)
    assert metrics(run).lies == [("a @1", "a2", 2)] * (not learns)
    assert metric_rows(run)[0]["lies"] == (not learns)


def test_a_script_has_no_count_of_lies():
    acts = [("a1", "opendialogue", None), ("a2", "acceptdialogue", None)]
    acts += [("a1", "justify", "b; b -> a"), ("a2", "justify", "b; b -> a")]
    script = [dict(zip(("speaker", "act", "content"), act, strict=True)) for act in acts]
    run = simulate(inquiry("a", "b -> a", "", protocol="speech-acts", script=script), warn=False)
    assert metrics(run).lies is None
