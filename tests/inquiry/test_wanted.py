"""Which arguments an inquiry seeks for its topic, and how it repeats them."""

import pytest
from helpers import inquiry
from ledgers import playing

from argusim.sim import BadInput, explain, replay, simulate
from argusim.sim.exports import export

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize(
    ("other", "verdict", "claim"),
    [
        ("", "no-argument", None),
        ("bad", "no-argument", "~give"),
        ("good", "warranted", "give"),
        ("good; bad", "defeated", None),
    ],
)
def test_both_sides(other, verdict, claim):
    scenario = inquiry("give", "good -> give; bad -> ~give", other, both_sides=True)
    transcript = simulate(scenario)
    for outcome in (transcript.outcome, scenario.judge()):
        assert (outcome.verdict, outcome.claim) == (verdict, claim)
    assert ("neither is the opposite" in explain(transcript)) == (claim is None)
    assert ("but ~give holds" in export(transcript, "mermaid")) == (claim == "~give")
    with pytest.raises(BadInput, match="both_sides: as published"):
        scenario.replace(as_published=True)


@pytest.mark.parametrize("term", ["", "(X)"])
def test_a_long_chain_is_not_repeated_at_each_link(term, tmp_path):
    rules, ground = [f"p{n}{term} -> p{n + 1}{term}" for n in range(150)], term.replace("X", "k")
    scenario = inquiry(f"p150{ground}", rules[::2], [*rules[1::2], f"p0{ground}"])
    transcript = simulate(scenario, log=tmp_path / "log")
    assert transcript.outcome.verdict == "warranted" and replay(tmp_path / "log") == transcript
    assert max(len(m.content.support) for m in transcript.moves if m.act == "assert") < 110


@pytest.mark.parametrize(
    "keys",
    [
        {"strict": "away & b -> ~a"},
        {"criterion": "specificity"},
        {"semantics": "grounded"},
        {"semantics": "grounded", "criterion": "last-link"},
    ],
)
def test_frugal_saves_beyond_the_papers_fragment(keys):
    hands = ["b & not c -> a; spare -> a", "b; spare"]
    said = {
        strategy: len(simulate(inquiry("a", *playing(strategy, *hands), **keys)).state.public)
        for strategy in ("frugal", "exhaustive")
    }
    assert said == {"frugal": 2, "exhaustive": 4}


@pytest.mark.parametrize("strategy", ["frugal", "exhaustive"])
def test_the_complement_is_sought_when_a_strict_rule_about_everyone_gives_the_topic(strategy):
    keys = {"strict": "p(Y) -> t(_X); q(Y, X) -> ~t(X)", "semantics": "grounded"}
    scenario = inquiry("t(c0)", *playing(strategy, "p(c1)", "q(c1, c0)"), **keys)
    assert simulate(scenario).outcome.verdict == scenario.judge().verdict == "defeated"
