"""What an inquiry goes on to ask, once an argument has fallen."""

import re

import pytest
from helpers import inquiry
from ledgers import AUDIT, named, playing, records

from argusim.sim import simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize("apart", [False, True])
def test_one_instance_is_enough_until_it_falls(apart):
    rule = "nurse(X) & doctor(Y) & porter(Z) -> team @2"
    staff = [*records("nurse", range(300)), *records("doctor", range(300, 600))]
    staff += records("porter", range(600, 900))
    hands = [[rule], staff] if apart else [[], [rule, *staff]]
    first = named(simulate(inquiry("team", *hands)))
    assert len(first) == 3
    for name in first:
        denials = [f"~{job}({name})" for job in ("nurse", "doctor", "porter")]
        transcript = simulate(inquiry("team", *hands, denials))
        assert transcript.outcome.verdict == "warranted" and len(named(transcript)) == 4


def test_nobody_more_is_named_once_the_rule_itself_is_too_weak():
    bank = [*records("billed", range(50)), *records("flagged", range(50))]
    transcript = simulate(inquiry("audit", f"{AUDIT} @2", bank, "~audit"))
    assert transcript.outcome.verdict == "defeated" and len(named(transcript)) == 1


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
@pytest.mark.parametrize(
    ("link", "level", "trouble"),
    [
        ("friend(X, Y)", 2, "~friend(c5, c6)"),
        ("friend(X, Y)", 1, "~trusts(c5, c6)"),
        ("friend(X, Y)", 1, "~trusts(c0, c11)"),
        ("friend(X, Y) & not quarrel(X, Y)", 1, "quarrel(c5, c6)"),
    ],
)
def test_no_other_way_through_a_fallen_link_is_tried(link, level, trouble, semantics):
    rules = [f"{link} -> trusts(X, Y)", "trusts(X, Y) & trusts(Y, Z) -> trusts(X, Z)"]
    links = [f"friend(c{n}, c{n + 1}) @{level}; friend(c{n + 1}, c{n})" for n in range(11)]
    hands = [*rules, *links[::2]], [*links[1::2], trouble]
    transcript = simulate(inquiry("trusts(c0, c11)", *hands, semantics=semantics))
    assert transcript.outcome.verdict == "defeated" and len(transcript.state.public) < 50


@pytest.mark.parametrize("strategy", ["frugal", "exhaustive"])
@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("", "", "defeated"),
        ("q(X) -> p(X) @2", "q(c1)", "warranted"),
        ("q(X) -> p(X); u(X) -> q(X)", "u(c1) @2", "warranted"),
        ("p(X) & not ~p(X) & q(X) -> t; q(X) -> p(X)", "q(c1); u(c1); u(X) -> p(X)", "warranted"),
    ],
)
def test_a_tie_is_reopened_only_if_someone_could_get_round_it(one, other, verdict, strategy):
    hands = [*playing(strategy, f"p(X) -> t; {one}"), f"p(c1); ~p(c1); {other}"]
    scenario = inquiry("t", *hands)
    transcript = simulate(scenario)
    assert transcript.outcome.verdict == scenario.judge().verdict == verdict
    assert ("ties?" in str(transcript.moves)) == bool(one)


def test_nothing_more_is_asked_about_a_rule_whose_premise_has_fallen():
    hospital = "fit & paid -> give @3; fit @2; pregnant; pregnant -> ~fit; young -> fit @2"
    insurer = "paid @2; member; member -> paid @2"
    transcript = simulate(inquiry("give", hospital, insurer))
    assert transcript.outcome.verdict == "defeated"
    assert not re.search("member|young", str(transcript.moves))
