"""The two discussion games, against the semantics and against a search of their rules."""

import pickle
from functools import cache
from random import Random

import pytest
from dung_oracle import extensions, random_graph
from helpers import inquiry, spoken

from argusim.agents.disputes import perfect
from argusim.agents.disputes.generator import framework
from argusim.protocols import Limits
from argusim.sim import (
    BadInput,
    IllegalMove,
    Playthrough,
    Scenario,
    check_protocol,
    example,
    explain,
    simulate,
)
from argusim.sim.analysis import attack_graph

GAMES = {"grounded-game": "grounded", "preferred-game": "preferred"}


def beliefs(names, attacks):
    return [*names, *(f"{a} attacks {b}" for a, b in attacks)]


def played_out(scenario):
    game = Playthrough(scenario)
    while not game.finished:
        game.step()
    return game


@pytest.mark.parametrize("protocol", GAMES)
def test_with_the_whole_graph_a_game_is_won_exactly_when_the_topic_is_accepted(protocol):
    for seed in range(60):
        names, attacks = random_graph(Random(seed))
        accepted = set().union(*extensions(names, attacks)[GAMES[protocol]])
        for topic in names[:3]:
            scenario = inquiry(topic, *[beliefs(names, attacks)] * 2, protocol=protocol)
            game, won = played_out(scenario), topic in accepted
            assert game.outcome.verdict == scenario.judge().verdict == ("won" if won else "lost")
            assert game.state.who_won() == ("a1" if won else "a2")
            assert game.outcome.trees[0].mark == ("U" if won else "D")


def can_force_a_win(state, attacks):
    """Whether the proponent, who must answer now, wins against every use of these attacks."""

    def on(argument):
        return [a for a, b in attacks if b == argument]

    @cache
    def grounded(stack, conceded, retracted):
        claims, counters = {*stack[::2], *conceded}, {*stack[1::2], *retracted}
        if len(stack) % 2 == 0:
            return any(
                grounded(stack[:-1], conceded, retracted | {stack[-1]})
                if c in conceded
                else c not in claims | counters and grounded((*stack, c), conceded, retracted)
                for c in on(stack[-1])
            )
        given_up = (stack[:-2], conceded | {stack[-1]}, retracted | set(stack[-2:-1]))
        # An early concession only helps the proponent, so the opponent counters while it can.
        if live := [b for b in on(stack[-1]) if b not in retracted]:
            return all(
                b not in claims | counters and grounded((*stack, b), conceded, retracted)
                for b in live
            )
        return len(stack) == 1 or grounded(*given_up)

    @cache
    def preferred(counter, claims, counters):
        return counter not in claims and any(
            c not in counters
            and all(
                preferred(b, claims | {c}, counters | {b})
                for b in {b for claim in claims | {c} for b in on(claim)} - counters
            )
            for c in on(counter)
        )

    if state.name == "preferred-game":
        counter = state.argument_of(state.unanswered)
        return preferred(counter, frozenset(state.claimed), frozenset(state.countered))
    stack = tuple(map(state.argument_of, state.open))
    return grounded(stack, frozenset(state.conceded), frozenset(state.retracted))


@pytest.mark.parametrize("protocol", GAMES)
def test_the_proponent_never_lets_a_sure_win_go(protocol):
    """Both sides stray now and then, and the opponent knows attacks that the proponent does not."""
    sure = 0
    for seed in range(200):
        rng = Random(seed)
        names = "abcdefghijk"
        pairs = [(a, b) for a in names for b in names]
        attacks = [(a, b) for a, b in pairs if rng.random() < (0.35 if a > b else 0.04)]
        known = [attack for attack in attacks if rng.random() < 0.8]
        hands = beliefs(names, known), beliefs(names, attacks)
        game = Playthrough(inquiry("a", *hands, protocol=protocol))
        while not game.finished:
            if rng.random() < 0.15 and game.options():
                game.play(rng.choice(game.options()))
                continue
            if game.state.unanswered and can_force_a_win(game.state, known):
                sure += 1
                rest = game.fork()
                while not rest.finished:
                    if rest.speaker == "a1":
                        rest.step()
                        continue
                    *counters, last = rest.options()
                    fair = [m for m in counters if tuple(m.content.split()[::2]) in known]
                    rest.play(rng.choice(fair or [last]))
                assert rest.outcome.verdict == "won", seed
            game.step()
    assert sure > 25


@pytest.mark.parametrize("protocol", GAMES)
@pytest.mark.parametrize("shape", ["won", "lost", "star", "split"])
def test_the_work_is_linear(protocol, shape):
    size = 600 + (shape == "lost")
    attacks = [f"n{n + 1} attacks n{n}" for n in range(size)]
    if shape == "star":
        attacks = [a for n in range(1, 300) for a in (f"n{n} attacks n0", f"m attacks n{n}")]
    hands = (["n0", *attacks[1::2]], attacks[::2]) if shape == "split" else (attacks, attacks)
    run = simulate(inquiry("n0", *hands, protocol=protocol, limits=Limits(steps=10 * size)))
    assert run.outcome.verdict == ("lost" if shape == "lost" else "won")


@pytest.mark.parametrize("protocol", GAMES)
def test_the_trees_of_a_long_game(protocol):
    line = [f"n{n + 1} attacks n{n}" for n in range(300)]
    game = Playthrough(inquiry("n0", line, line, protocol=protocol))
    outcomes = [(game.step(), game.state.outcome())[1] for _ in range(250)]
    assert [(len(o.trees[0]), o.trees[0].mark) for o in outcomes[:2]] == [(1, "U"), (2, "D")]
    assert pickle.loads(pickle.dumps(outcomes[9])) == outcomes[9]
    shown, whole = list(game.state.trees()[0]), list(game.state.forest()[0])
    assert len(whole) == 250 and [row[1:] for row in shown] == [row[1:] for row in whole[-12:]]


def test_a_limit_is_no_verdict():
    keys = framework(1, size=300, degree=8, overlap=1.0) | {"protocol": "preferred-game"}
    outcome = simulate(Scenario(**keys, limits=Limits(steps=2000))).outcome
    assert (outcome.verdict, outcome.limit) == ("cut-off", "steps")


def test_the_examples():
    run = simulate(example("footbridge"))
    assert spoken(run)[3:8] == [
        "inspector: counter murky attacks divers",
        "engineer: claim sonar attacks murky",
        "inspector: concede sonar",
        "inspector: retract murky",
        "inspector: concede divers",
    ]
    assert run.outcome.verdict == "won" and "budget" not in str(run.to_dict())
    assert "answered “the flood may have undermined the pier” with “divers" in explain(run)
    assert len(attack_graph(run).attacks) == 6
    trial = example("two-witnesses")
    assert simulate(trial).outcome.verdict == "won"
    assert "circular" in simulate(trial.replace(protocol="grounded-game")).outcome.reason


@pytest.mark.parametrize(
    ("protocol", "script", "rule"),
    [
        ("grounded-game", "claim b", "opening"),
        ("grounded-game", "claim a, counter b", "well-formed"),
        ("grounded-game", "claim a, counter b a, concede a", "turn"),
        ("grounded-game", "claim a, retract a", "retract"),
        ("grounded-game", "claim a, counter b a, claim a b", "repeated"),
        ("grounded-game", "claim a, counter b a, claim b b", "repeated"),
        ("grounded-game", "claim a, counter b a, claim c b, concede a", "target"),
        ("grounded-game", "claim a, counter b a, claim c b, concede c, counter d c", "retract"),
        (
            "grounded-game",
            "claim a, counter b a, claim c b, concede c, retract b, counter b a",
            "repeated",
        ),
        ("preferred-game", "claim a, counter b c", "target"),
        ("preferred-game", "claim a, counter b a, claim c b, counter b c", "repeated"),
        ("preferred-game", "claim a, counter b a, claim c b, concede c", "target"),
    ],
)
def test_illegal_moves(protocol, script, rule):
    moves = [
        {
            "speaker": "a1" if act == "claim" else "a2",
            "act": act,
            "content": " attacks ".join(names),
        }
        for act, *names in map(str.split, script.split(", "))
    ]
    with pytest.raises(IllegalMove, match=f"move {len(moves)} .*{rule}"):
        simulate(inquiry("a", "a", "", protocol=protocol, script=moves))


@pytest.mark.filterwarnings("ignore:topic")
@pytest.mark.parametrize("protocol", GAMES)
def test_slips_and_sincerity(protocol):
    slip = inquiry("opne", "open", "", protocol=protocol)
    assert simulate(slip).outcome.verdict == "lost" and "`open`?" in slip.hints()[0]
    assert simulate(inquiry('"a b"', '"a b"', "", protocol=protocol)).outcome.verdict == "won"
    with pytest.raises(BadInput, match="two agents"):
        inquiry("a", "a", "", "", protocol=protocol)

    def inventive(view):
        return perfect(view) or view.move("claim", "c attacks b")

    liar = {"beliefs": "a; c", "strategy": inventive}
    with pytest.raises(IllegalMove, match="insincere"):
        simulate(inquiry("a", liar, "b attacks a", protocol=protocol))
    check_protocol(Scenario(**framework(3, size=6, overlap=0.8) | {"protocol": protocol}), walks=2)
