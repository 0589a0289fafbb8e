"""Under the defaults, neither the topic's sign nor any spelling moves a population's result."""

import re
from random import Random
from statistics import mean

import networkx
import pytest
from crowds import pair

from argusim.sim import Scenario, simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
ATOMS = "abcdefv"


def random_hands(rng):
    """Arguments of several levels for and against `v`, and some against their premises."""
    beliefs = []
    for fact in ATOMS[:-1]:
        heads = ["v", "~v"] * 2 + [
            sign + atom for atom in ATOMS if atom > fact for sign in ("", "~")
        ]
        beliefs.append(f"{fact} @{rng.randint(1, 2)}; {fact} -> {rng.choice(heads)}")
    return ["; ".join(rng.sample(beliefs, 2)) for _ in range(4)]


def course(protocol, topic, hands, spelling):
    """The opinions and measures by round, and the final beliefs, as if `v` were the topic."""

    def spelt(text, names):
        return re.sub(r"[a-z]", lambda atom: names[atom[0]], text)

    agents = {f"x{n}": {"beliefs": spelt(hand, spelling)} for n, hand in enumerate(hands)}
    keys = {"topic": spelt(topic, spelling), "agents": agents, "population": {"rounds": 1}}
    run = simulate(Scenario(protocol=protocol, **keys))
    back, sign = {new: old for old, new in spelling.items()}, 1 if topic == "v" else -1
    held = [{spelt(belief, back) for belief in own.beliefs} for own in run.private.values()]
    measures = [row | {"opinion": sign * row["opinion"]} for row in run.opinions.measures()]
    return [sign * row.opinion for row in run.opinions], measures, held


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_a_mirrored_and_respelt_population_takes_the_same_course(protocol):
    rng = Random(1)
    for _ in range(6):
        hands = random_hands(rng)
        same = dict(zip(ATOMS, ATOMS, strict=True))
        other = dict(zip(ATOMS, rng.sample(ATOMS, len(ATOMS)), strict=True))
        assert course(protocol, "v", hands, same) == course(protocol, "~v", hands, other)


def test_the_sign_does_not_decide_whether_the_undecided_agree():
    hands, same = ["a; a -> v; ~a", "b; b -> v; c; c -> ~v", ""], {atom: atom for atom in ATOMS}
    assert course("warrant-inquiry", "v", hands, same) == course(
        "warrant-inquiry", "~v", hands, same
    )


def mean_opinion(hearer, teller, protocol="warrant-inquiry", **keys):
    """That of 60 agents who each open one dialogue with the same teller, who never changes."""
    keys |= {"rounds": 1, "common": "a -> v; z -> ~v; zy -> v; zz -> ~v"}
    keys["groups"] = {
        "hearer": {"count": 60, "beliefs": hearer},
        "teller": {"count": 1, "beliefs": teller, "learn": "nothing", "memory": 4},
    }
    keys["network"] = networkx.DiGraph((f"hearer{n + 1}", "teller1") for n in range(60))
    run = simulate(Scenario(protocol=protocol, topic="v", population=keys))
    return mean(row.opinion for row in run.opinions[-61:-1])


@pytest.mark.parametrize(
    "keys", [{}, {"protocol": "speech-acts"}, {"learn": lambda view, heard: heard}]
)
def test_the_alphabet_does_not_decide_which_of_those_heard_is_kept(keys):
    assert abs(mean_opinion("", "a; z", memory=1, **keys)) < 0.35


def test_it_does_not_matter_which_of_two_agents_says_what_both_hold():
    assert abs(mean_opinion("a; z", "a; z; zy; zz", memory=3)) < 0.15
    assert abs(mean_opinion("a; z", "a; z; zy; zz", memory=3, learn="heard")) > 0.25


def test_a_scenario_may_still_choose_its_own_strategy_and_sides():
    scenario = pair({"strategy": "frugal"}, "p")
    assert [choice.name for choice in scenario.strategies.values()] == ["frugal", "exhaustive"]
    for keys in ({"both_sides": False}, {"as_published": True}):
        assert not scenario.replace(**keys).setup.settings.both_sides
