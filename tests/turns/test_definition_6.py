"""The turn manager against the paper's Def. 6."""

from collections import Counter
from itertools import groupby
from random import Random

import pytest

from argusim.protocols import Move
from argusim.protocols.turns import CLASSES
from argusim.sim import BadInput, IllegalMove, Scenario, example, replay, simulate

REPLIES = {"offer": ["argue", "refuse", "accept"], "argue": ["argue", "accept"]}
REPLIES |= {"refuse": [], "accept": []}


def custom(agents=2, **keys):
    names = {f"a{place}": {} for place in range(1, agents + 1)}
    return Scenario(**{"protocol": "custom", "topic": "x", "replies": REPLIES} | keys, agents=names)


def script(text):
    """Each move is `turn speaker act [target]`."""
    lines = [(*line.split(), None) for line in text.split(",")]
    return [
        {"turn": int(t), "speaker": who, "act": act, "content": "x", "target": to and int(to)}
        for t, who, act, to, *_ in lines
    ]


FREE, TWO = {"take_turns": False}, {"moves_per_turn": 2}
OPENING = "1 a1 offer, 2 a2 argue 1"


@pytest.mark.parametrize(
    ("rule", "turns", "accepted", "refused"),
    [
        ("2.well-formed", {}, "1 a1 offer", "1 a1 bid"),
        ("2.well-formed", {}, "1 a1 offer", "1 a9 offer"),
        ("3.speaker", {}, OPENING, "1 a1 offer, 2 a1 argue 1"),
        ("3.speaker", FREE, "1 a1 offer, 2 a1 argue 1", "1 a1 offer, 3 a2 argue 1"),
        ("4.move-count", TWO, "1 a1 offer, 1 a1 offer", "1 a1 offer, 1 a1 offer, 1 a1 offer"),
        ("4.move-count", TWO | {"exactly": True}, "1 a1 offer, 1 a1 offer", OPENING),
        ("4.move-count", TWO | {"exactly": True}, "1 a1 offer, 1 a1 offer", "1 a1 offer"),
        ("5.one-speaker", TWO | FREE, "1 a1 offer, 1 a1 offer", "1 a1 offer, 1 a2 offer"),
        ("6.reply", {}, OPENING, "1 a1 offer, 2 a2 offer 1"),
        ("7.target", TWO, OPENING, "1 a1 offer, 1 a1 argue 1"),
        ("7.target", {}, OPENING, "1 a1 offer, 2 a2 argue"),
        ("7.target", TWO, OPENING + ", 2 a2 argue 1", OPENING + ", 2 a2 argue 2"),
        (
            "8.backtracking",
            {"backtracking": False},
            OPENING + ", 3 a1 argue 2, 4 a2 accept 3",
            OPENING + ", 3 a1 argue 2, 4 a2 accept 1",
        ),
    ],
)
def test_an_accepted_and_a_refused_dialogue(rule, turns, accepted, refused):
    assert simulate(custom(turns=turns, script=script(accepted))).outcome.verdict == "ended"
    with pytest.raises(IllegalMove, match=f"turns.{rule}"):
        simulate(custom(turns=turns, script=script(refused)))


def test_condition_1_is_checked_before_the_first_move():
    assert simulate(custom(topic="~x", content={"argue": "argument"})).finished
    with pytest.raises(BadInput, match="topic: expected a name"):
        custom(topic="x &", content={"argue": "argument"})


def broken(moves, n, back, turn_rule, count_rule, exactly):
    """The conditions that a whole dialogue breaks, read straight off the definition."""
    turns = [list(group) for _, group in groupby(moves, lambda move: move.turn)]
    faults = set()
    for i, turn in enumerate(turns, 1):
        speaker = turn[0].speaker
        if turn[0].turn != i or turn_rule(i) not in (None, speaker):
            faults.add(3)
        allowed = count_rule(i, speaker)
        if len(turn) > allowed or (exactly and i < len(turns) and len(turn) < allowed):
            faults.add(4)
        if len({move.speaker for move in turn}) > 1:
            faults.add(5)
        for move in turn:
            if move.target is None or i == 1:
                if (move.target is None) != (i == 1):
                    faults.add(7)
                continue
            target = moves[move.target - 1] if move.target <= len(moves) else move
            if target.turn >= i or move.speaker not in (target.speaker, *target.hearers):
                faults.add(7)
            if move.act not in REPLIES[target.act]:
                faults.add(6)
            if not back and target.turn < i - (n - 1):
                faults.add(8)
    return faults


@pytest.mark.parametrize("n", [2, 3, 4])
def test_against_an_independent_reading(n):
    names, seen = [f"a{place}" for place in range(1, n + 1)], Counter()
    orders = {
        True: lambda i: names[(i - 1) % n],
        False: lambda i: "a1" if i == 1 else None,
        "own": lambda i: names[i // 2 % n],
    }
    for seed in range(60):
        rng = Random(seed)
        back, order = rng.random() < 0.5, rng.choice(list(orders))
        count = rng.choice([1, 2, 3, "unlimited", lambda i, who: 1 + (i + int(who[1])) % 3])
        exactly = count != "unlimited" and rng.random() < 0.3
        most = count if callable(count) else lambda *_, c=count: 99 if c == "unlimited" else c
        turns = {"backtracking": back, "moves_per_turn": count, "exactly": exactly}
        turns["take_turns"] = orders[order] if order == "own" else order
        dialogue, moves = custom(n, turns=turns).dialogue(), []
        for _ in range(150):
            speaker, now = rng.choice(names), moves[-1].turn if moves else 0
            others = [name for name in names if name != speaker]
            hearers = tuple(others if rng.random() < 0.8 else rng.sample(others, 1))
            act = rng.choice(["argue", "argue", "argue", *REPLIES])
            target = rng.choice([None, rng.randint(1, len(moves) + 1), len(moves) or None])
            move = Move(speaker, act, "x", target, hearers, max(1, now + rng.choice([0, 1, 1, 2])))
            faults = broken([*moves, move], n, back, orders[order], most, exactly)
            offered = (speaker, move.turn) in [offer[:2] for offer in dialogue.state.floor_offers()]
            assert offered == faults.isdisjoint({3, 4, 5})
            try:
                moves.append(dialogue.step(move))
                condition = None
            except IllegalMove as refusal:
                condition = int(refusal.rule.split(".")[1])
            assert condition in (faults or {None}), (seed, moves, move)
            seen[condition] += 1
    assert min(seen[condition] for condition in (None, 3, 4, 5, 6, 7, 8)) > 8, seen


def test_the_floor_is_a_fair_seeded_draw_among_those_who_want_it():
    def eager(view):
        return view.move("argue", "x", 1) if view.state.moves else view.move("offer", "x")

    def speakers(seed, moves):
        agents = {name: {"strategy": eager} for name in "abc"}
        agents["quiet"] = {"strategy": lambda view: None}
        keys = {"turns": FREE, "limits": {"moves": moves}, "seed": seed, "agents": agents}
        scenario = Scenario(protocol="custom", topic="x", replies=REPLIES, **keys)
        return [move.speaker for move in simulate(scenario).moves]

    assert speakers(0, 30) == speakers(0, 30) != speakers(1, 30)
    assert all(250 < times < 350 for times in Counter(speakers(0, 900)).values())


def test_only_its_hearers_receive_a_move():
    heard = {}

    def whisper(view):
        heard[view.name] = [move.number for move in view.state.moves]
        if view.turn == 1:
            return view.move("offer", "x", hearers=["b"])
        return view.move("refuse", "x", 1) if view.allows(view.move("refuse", "x", 1)) else None

    agents = {name: {"strategy": whisper} for name in "abc"}
    assert (
        len(simulate(Scenario(protocol="custom", topic="x", replies=REPLIES, agents=agents)).moves)
        == 2
    )
    assert heard == {"a": [], "b": [1], "c": [2]}


def test_a_users_functions_are_asked_once_a_turn_and_their_log_replays(tmp_path):
    asked = Counter()

    def turn(i):
        asked[i] += 1
        return "a1" if i % 3 == 1 else "a2"

    scenario = custom(turns={"take_turns": turn, "moves_per_turn": lambda i, _: i, "exactly": True})
    scenario = scenario.replace(limits={"moves": 10})
    transcript = simulate(scenario, log=tmp_path / "log")
    assert [(move.turn, move.speaker) for move in transcript.moves[:4]] == [
        (1, "a1"),
        (2, "a2"),
        (2, "a2"),
        (3, "a2"),
    ]
    assert asked[2] == asked[3] == 1
    assert replay(tmp_path / "log") == transcript


@pytest.mark.parametrize(
    ("turns", "words"),
    [
        ({"take_turns": lambda i: "a2"}, "a2 must be the `opener`"),
        ({"take_turns": lambda i: "a1" if i == 1 else ["a2"]}, "takes no part"),
        ({"moves_per_turn": lambda i, who: None}, "not a whole number"),
        ({"moves_per_turn": "unlimited", "exactly": True}, "needs a number"),
    ],
)
def test_bad_turns(turns, words):
    with pytest.raises(BadInput, match=words):
        simulate(custom(turns=turns))


@pytest.mark.parametrize("turns", CLASSES, ids=str)
def test_a_built_in_protocol_honours_a_class_or_refuses_it(turns):
    if not turns.backtracking:
        with pytest.raises(BadInput, match="needs backtracking"):
            example("mammogram").replace(turns=turns)
        return
    transcript = simulate(example("mammogram").replace(turns=turns))
    assert transcript.outcome.verdict == "defeated"
    assert transcript.header.turns.model_dump() == turns.model_dump()


def test_a_script_is_checked_against_a_built_in_protocol():
    played = simulate(example("mammogram"))
    lines = [{"speaker": m.speaker, "act": m.act, "content": str(m.content)} for m in played.moves]
    assert simulate(example("mammogram").replace(script=lines)).moves == played.moves
    with pytest.raises(IllegalMove, match=r"move 2 .* turns\.4"):
        simulate(example("mammogram").replace(script=[lines[0], *lines[2:]]))
