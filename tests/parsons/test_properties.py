from collections import Counter
from itertools import product
from random import Random

import pytest
from helpers import deal
from parsons.games import PERSUASIONS, PROTOCOLS, game, played, random_hand

from argusim.agents.parsons.generator import persuasion
from argusim.protocols.parsons import U
from argusim.sim import Scenario, replay, simulate
from argusim.sim.statuses import statuses

ASSERTION = ("thoughtful", "careful", "confident")
ACCEPTANCE = ("skeptical", "cautious", "credulous")


def random_game(protocol, rng, a=(), b=(), **keys):
    claims = ("p", rng.choice(["~p", "~p", "p", "~q", "~r"]))
    hands = [random_hand(rng, claim) for claim in claims]
    if protocol not in PERSUASIONS:
        hands.reverse()
    return game(protocol, dict(a, beliefs=hands[0]), dict(b, beliefs=hands[1]), **keys)


def check_structure(transcript):
    """The ban on repetition, and Props. 1, 5 and 7, from the moves and the tree alone."""
    assert transcript.finished
    said = Counter(str(move) for move in transcript.moves if move.content is not U)
    assert set(said.values()) <= {1}
    nest, protocol = [], transcript.header.protocol
    dialogues = transcript.outcome.details["sub_dialogues"]
    for dialogue in dialogues:
        nest[dialogue["level"] :] = [dialogue]
        assert [d["protocol"] for d in nest[-3:]] != ["A", "A", "A"]
        assert all(d["first"] <= dialogue["first"] <= dialogue["last"] <= d["last"] for d in nest)
    acts = Counter(move.act for move in transcript.moves)
    kinds = Counter(dialogue["protocol"] for dialogue in dialogues)
    assert (kinds["A"], kinds["K"]) == (acts["challenge"], acts["know"])
    assert sum(d["protocol"] == "K" and d["level"] == 1 for d in dialogues) <= 2
    assert kinds["K"] <= 2 or protocol == "nested-persuasion"
    return kinds["K"]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_pair_of_attitudes_ends(protocol):
    rng = Random(protocol)
    attitudes = [{"assertion": a, "acceptance": b} for a, b in product(ASSERTION, ACCEPTANCE)]
    counts = {
        check_structure(played(random_game(protocol, rng, a, b, as_published=published)))
        for a, b, published in product(attitudes, attitudes, (False, True))
    }
    assert 2 in counts if protocol in PERSUASIONS else counts == {0}


@pytest.mark.parametrize("strategy", ["by-attitude", "random"])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_replay_equals_the_run(protocol, strategy, tmp_path):
    rng, hand, log = Random(protocol), {"strategy": strategy}, tmp_path / "log"
    for seed in range(12):
        scenario = random_game(protocol, rng, hand, hand, seed=seed, as_published=seed % 3 == 0)
        transcript = simulate(scenario, log=log, overwrite=True)
        check_structure(transcript)
        assert replay(log) == transcript
        assert transcript.state_after(len(transcript.moves) // 2).outcome().verdict != "cut-off"


@pytest.mark.parametrize("protocol", PERSUASIONS[:2])
def test_proposition_8_the_agents_never_swap_positions(protocol):
    rng, changes = Random(8), Counter()
    for _ in range(50):
        scenario = game(protocol, random_hand(rng, "p"), random_hand(rng, "~p"))
        if [agent.beliefs.query("p").answer for agent in scenario.agents.values()] == ["yes", "no"]:
            a_p, a_not, b_p, b_not = statuses(scenario, simulate(scenario))
            assert a_p.before == b_not.before == "accepted"
            changes[a_not.after == "accepted", b_p.after == "accepted"] += 1
    assert changes[True, False] and not changes[True, True]
    assert changes[False, True] or protocol == "persuasion"


def test_inquiry_proves_just_what_follows_from_pooled_rules():
    rng, atoms, verdicts = Random(3), "pqrstu", Counter()
    for _ in range(120):
        rules = [
            (rng.sample(atoms[1:], rng.choice([0, 0, 1, 1, 2])), rng.choice(atoms))
            for _ in range(rng.randint(3, 9))
        ]
        known = set()
        for _ in rules:
            known |= {head for body, head in rules if known.issuperset(body)}
        texts = [f"{' & '.join(body)} -> {head}" if body else head for body, head in rules]
        scenario = game("inquiry", *deal(texts, 2, rng))
        verdict = played(scenario).outcome.verdict
        assert verdict == scenario.judge().verdict == ("proved" if "p" in known else "failed")
        verdicts[verdict] += 1
    assert min(verdicts["proved"], verdicts["failed"]) > 20


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_order_of_beliefs_changes_no_move(protocol):
    for seed in range(3):
        keys = persuasion(seed, size=60, atoms=30)
        assert keys == persuasion(seed, size=60, atoms=30)
        assert [len(hand["beliefs"]) for hand in keys["agents"].values()] == [60, 60]
        first = simulate(Scenario(**keys | {"protocol": protocol}))
        for hand in keys["agents"].values():
            hand["beliefs"].reverse()
        assert simulate(Scenario(**keys | {"protocol": protocol})) == first
