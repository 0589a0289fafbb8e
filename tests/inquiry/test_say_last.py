"""When an inquiring agent says what it holds back."""

import pytest
from helpers import inquiry, spoken

from argusim.sim import simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


def test_a_new_level_may_be_heard_just_as_someone_holds_back():
    first = {"beliefs": "a & e -> ~d @2; d & e -> d @2; e -> b @3", "say_last": "b"}
    last = {"beliefs": "b & e -> d @3; d & ~b -> a; ~d @2", "say_last": "c"}
    hands = first, "d @3; e", last
    assert simulate(inquiry("a", *hands)).outcome.verdict == "no-argument"


@pytest.mark.parametrize("strategy", ["frugal", "exhaustive"])
@pytest.mark.parametrize(
    ("other", "verdict", "told"),
    [
        ("low", "defeated", True),
        ("low; ~give", "defeated", False),
        ("", "warranted", False),
        ({"beliefs": "low", "say_last": "low"}, "defeated", True),
    ],
)
def test_say_last_is_said_only_if_it_could_still_turn_the_verdict(strategy, other, verdict, told):
    hospital = {"beliefs": "hiv", "say_last": "hiv", "strategy": strategy}
    transcript = simulate(inquiry("give", "give @2; hiv & low -> ~give", hospital, other))
    assert transcript.outcome.verdict == verdict
    assert ("hiv @1" in transcript.state.public) == told


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ("hiv & takes(X) -> risk; risk -> ~give", "defeated"),
        ("hiv & risk -> ~give; takes(X) & toxic(X) -> risk", "warranted"),
    ],
)
def test_say_last_is_said_for_a_join_that_waits_on_it_but_not_for_one_that_failed(rules, verdict):
    hospital = {"beliefs": f"hiv; {rules}", "say_last": "hiv"}
    transcript = simulate(inquiry("give", hospital, "give @2; takes(c1)"))
    assert transcript.outcome.verdict == verdict
    assert ("hiv @1" in transcript.state.public) == (verdict == "defeated")


def test_waiting_does_not_show_whether_a_mark_matches():
    def moves(held):
        hospital = {"beliefs": held, "say_last": "hiv(_)"}
        return spoken(simulate(inquiry("give", "give @2; hiv(c1) & low -> ~give", hospital)))

    assert moves("hiv(c1)") == moves("hiv(c2)")
