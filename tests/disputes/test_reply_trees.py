"""Dialogical status and relevance, alone and in a declared protocol."""

from random import Random

import pytest

from argusim.protocols.reply_trees import ReplyTree
from argusim.sim import BadInput, IllegalMove, Scenario, check_protocol, replay, simulate


def is_in(moves, number):
    replies = [(n, force) for n, (target, force) in moves.items() if target == number]
    if any(force == "surrenders" for _, force in replies):
        return True
    return not any(is_in(moves, n) for n, force in replies if force == "attacks")


def test_status_and_relevance_follow_their_definitions():
    for seed in range(150):
        rng, tree, moves = Random(seed), ReplyTree(), {1: (None, "")}
        tree.add(1, None, "", 1)
        for number in range(2, 12):
            before, status = tree.fork(), tree.is_in()
            force = rng.choice(["attacks"] * 8 + ["surrenders", ""])
            moves[number] = rng.randint(max(1, number - 4), number - 1), force
            tree.add(number, *moves[number], number)
            assert [tree.is_in(n) for n in moves] == [is_in(moves, n) for n in moves]
            flips = {n for n in moves if is_in(moves | {0: (n, "attacks")}, 1) != is_in(moves, 1)}
            asked = tree if rng.random() < 0.5 else tree.fork()  # Answers are kept for later.
            assert {n for n in moves if asked.is_relevant(n)} == asked.relevant_targets() == flips
            assert before.is_in() == status
        assert all(row.depth == len([*tree.line(row.content)]) - 1 for row in tree.trees()[0])


DEBATE = {
    "protocol": "custom",
    "topic": "x",
    "agents": {"a": {}, "b": {}},
    "replies": {"claim": ["rebut", "yield"], "rebut": ["rebut", "yield"], "yield": []},
    "content": {"rebut": [1, 2]},
    "attacks": ["rebut"],
    "surrenders": ["yield"],
}


def debate(*replies, **keys):
    script = [{"speaker": "a", "act": "claim", "content": "x"}]
    for place, (act, target) in enumerate(replies):
        script.append({"speaker": "ba"[place % 2], "act": act, "content": 1, "target": target})
    return Scenario(**DEBATE | keys, script=script)


@pytest.mark.parametrize(
    ("replies", "verdict", "winner"),
    [
        ([], "won", "a"),
        ([("rebut", 1)], "lost", "b"),
        ([("rebut", 1), ("rebut", 2)], "won", "a"),
        ([("rebut", 1), ("yield", 2)], "lost", "b"),
        ([("rebut", 1), ("yield", 2), ("yield", 1)], "won", "a"),
    ],
)
def test_a_declared_contest(replies, verdict, winner, tmp_path):
    run = simulate(debate(*replies), log=tmp_path / "log")
    assert (run.outcome.verdict, run.state.who_won()) == (verdict, winner)
    assert run.outcome.trees[0].mark == {"won": "in", "lost": "out"}[verdict]
    assert replay(tmp_path / "log") == run


def test_its_rules():
    idle = [("rebut", 1), ("yield", 2), ("rebut", 1)]
    assert simulate(debate(*idle)).outcome.verdict == "lost"
    with pytest.raises(IllegalMove, match=r"move 4 .*custom\.relevant"):
        simulate(debate(*idle, relevant=True))
    with pytest.raises(IllegalMove, match=r"custom\.self-reply"):
        simulate(debate(("rebut", 1), ("yield", 1)))
    for keys in ({"attacks": []}, {"attacks": ["rebutt"]}, {"surrenders": ["rebut"]}):
        with pytest.raises(BadInput, match=r"attacks|surrenders"):
            debate(**keys)
    check_protocol(Scenario(**DEBATE, relevant=True), walks=1)
