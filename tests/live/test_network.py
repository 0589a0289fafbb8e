"""Lossy links."""

import json
from collections import Counter
from random import Random

import pytest
from helpers import deal

from argusim.protocols import IllegalMove, Protocol
from argusim.protocols.referee.network import Network
from argusim.sim import BadInput, Scenario, example, replay, simulate
from argusim.sim.runtime.provenance import check_provenance

BELIEFS = ["a", "a -> p", "b @2", "b -> ~p @2", "c @3", "c -> ~b @3", "d @4", "d -> ~c @4", "~p"]


def debate(seed, strategy="basic", **network):
    hands = deal(BELIEFS, 4, Random(seed))
    agents = {f"a{n}": {"beliefs": hand, "strategy": strategy} for n, hand in enumerate(hands)}
    return Scenario(protocol="speech-acts", topic="p", agents=agents, seed=seed, network=network)


def gossip(seed, **network):
    keys = {"replies": {"tell": ["tell"]}, "content": {"tell": "belief"}, "commits": ["tell"]}
    agents = {name: {"beliefs": [f"{name}{n}" for n in range(4)]} for name in "xyz"}
    return Scenario(protocol="custom", topic="t", agents=agents, seed=seed, network=network, **keys)


def test_the_draws_have_the_stated_chances():
    names = list(map(str, range(4000)))
    missed, late, _ = Network(loss=0.25, delay=2).draw(names, Random(0))
    fates = Counter(None if name in missed else late.get(name, 0) for name in names)
    assert fates.keys() == {None, 0, 1, 2} and all(900 < n < 1100 for n in fates.values())


@pytest.mark.parametrize("make", [debate, gossip])
@pytest.mark.parametrize("seed", range(6))
def test_an_agent_has_just_the_moves_that_the_log_says_reached_it(make, seed, tmp_path):
    scenario, seen = make(seed, loss=0.3, delay=3), []

    class Noting:
        def __init__(self):
            self.choose = scenario.strategies[next(iter(scenario.agents))].fresh()

        def __call__(self, view):
            numbers = {heard.number for heard in view.state.moves}
            if move := self.choose(view):
                seen.append((view.name, numbers))
            return move

    def made(move):
        knew[move.number] = seen[-1]

    agents = {n: p.model_copy(update={"strategy": Noting}) for n, p in scenario.agents.items()}
    knew, log = {}, tmp_path / "log"
    transcript = simulate(scenario.replace(agents=agents), log=log, on_move=made)
    records = [r for r in map(json.loads, log.read_text().splitlines()) if r["event"] == "move"]
    for number, (name, numbers) in knew.items():
        silence = max([r["number"] for r in records[:number] if r.get("after_silence")], default=0)
        assert numbers == {
            r["number"]
            for r in records[: number - 1]
            if name in (r["speaker"], *r["hearers"]) and name not in r.get("missed", ())
            if r["number"] + r.get("late", {}).get(name, 0) < number or r["number"] < silence
        }
    assert transcript.finished and replay(log) == transcript


def test_refusals_are_logged_and_the_run_goes_on_replays_and_resumes(tmp_path):
    refusals, log = 0, tmp_path / "log"
    for seed in range(12):
        scenario = debate(seed, "random" if seed % 2 else "basic", loss=0.3, delay=seed % 4 * 2)
        transcript = simulate(scenario, log=log, overwrite=True)
        refusals += log.read_text().count('"goes_on":true')
        assert transcript.finished and replay(log) == transcript
        assert simulate(scenario, after=log, at=len(transcript.moves) * 2 // 3) == transcript
        check_provenance(scenario, simulate(scenario.replace(seed=99), after=log))
    assert refusals


def test_perfect_links_change_no_move_and_delay_alone_loses_nothing():
    for seed in range(6):
        plain = simulate(debate(seed).replace(network=None))
        assert simulate(debate(seed, loss=0)).moves == plain.moves
        assert simulate(debate(seed, delay=5)).outcome.claim == plain.outcome.claim


def test_a_strategy_that_insists_only_loses_the_floor(tmp_path):
    class Auction(Protocol):
        replies = {"call": ["bid"], "bid": []}  # noqa: RUF012
        tolerates_loss, reliable_acts, sold = True, ("call",), False

        def check(self, move):
            if self.sold:
                raise IllegalMove("auction.sold", "too late")

        def apply(self, move):
            self.sold = move.act == "bid"

    def eager(view):
        if not view.state.sold:
            return view.move("bid", target=1) if view.state.moves else view.move("call")
        return None

    agents = {name: {"strategy": eager} for name in "abc"}
    scenario = Scenario(protocol=Auction, topic="t", agents=agents, network={"loss": 1})
    transcript = simulate(scenario, log=tmp_path / "log")
    assert transcript.finished and transcript.losses[2].missed == ("a", "c")
    assert '"speaker":"c","rule":"auction.sold","goes_on":true' in (tmp_path / "log").read_text()


@pytest.mark.parametrize("name", ["mammogram", "alibi", "paris", "care-home"])
def test_a_protocol_that_needs_every_move_heard_refuses_the_key(name):
    with pytest.raises(BadInput, match=r"network: .* needs everyone to hear every move"):
        example(name).replace(network={"loss": 0.1})


@pytest.mark.parametrize("network", [{"loss": 10}, {"loss": "x"}, {"delay": -1}, {"los": 0}])
def test_bad_links(network):
    with pytest.raises(BadInput, match="network"):
        debate(0, **network)
