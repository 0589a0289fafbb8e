"""An agent knows only what it was given and what it has heard."""

import gc

import pytest
from helpers import FIXED, inquiry, spoken

from argusim.agents import Family, Mind, Profile, View
from argusim.agents.seat import Seat
from argusim.agents.stepping import Stepper
from argusim.protocols import AgentFailed, BadInput, Effect, IllegalMove, Protocol, Turns
from argusim.protocols.inquiry import WarrantInquiry
from argusim.protocols.referee.messages import decode
from argusim.sim import Playthrough, Scenario, check_protocol, example, simulate
from argusim.sim.conformance import Nonconforming
from argusim.sim.runtime.isolation import known_unheard, shared_objects
from argusim.sim.runtime.staging import stage

BELIEVERS = Scenario(
    protocol="custom",
    topic="t",
    replies={"tell": ["tell"]},
    content={"tell": "belief"},
    commits=["tell"],
    agents={"ann": {"beliefs": "a; b"}, "bob": {"beliefs": "c; d"}},
)
SCENARIOS = {name: example(name) for name in FIXED} | {"believers": BELIEVERS}
PLAYED = {name: s for name, s in SCENARIOS.items() if not (s.dialogues or s.script)}


@pytest.mark.parametrize("name", PLAYED)
def test_an_agent_does_not_know_a_belief_whose_delivery_was_dropped(name):
    scenario, moves = PLAYED[name], simulate(PLAYED[name]).moves
    assert list(known_unheard(scenario, moves)) == []
    _, run, agents, _ = stage(scenario, stepped=True)
    game = Stepper(run, agents, View)
    game.extend(moves)
    minds = {agent: agents[agent].seats[None].mind for agent in agents}
    told = [(h, b) for move in moves for b in game.state.beliefs_in(move) for h in move.hearers]
    assert not all(minds[hearer].knows(belief) for hearer, belief in told)
    for agent in agents:
        for heard in run.mail(agent):
            agents[agent].handle(heard)
    assert all(minds[hearer].knows(belief) for hearer, belief in told)


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_mutable_object_is_in_reach_of_two_parties(name):
    assert shared_objects(SCENARIOS[name]) == []


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_referee_can_reach_no_profile(name):
    game = Playthrough(SCENARIOS[name])
    game.step()
    seen, pending = set(), [game.referee]
    for item in pending:
        if id(item) not in seen and not isinstance(item, type | type(gc) | type(stage)):
            seen.add(id(item))
            pending += gc.get_referents(item)
            assert not isinstance(item, Profile | Scenario | Seat)


@pytest.mark.parametrize("line", [b"", b"[]", b'{"type": "shout"}', b'{"type": "floor"}'])
def test_a_line_that_is_no_message(line):
    with pytest.raises(BadInput, match="not one of the messages"):
        decode(line, None)


def test_a_whisper_is_nowhere_in_a_bystanders_view():
    seen = []

    def whisper(view):
        return None if view.state.moves else view.move("tell", "secret", hearers=["bob"])

    def listen(view):
        state = view.state
        seen.append((state.outcome().reason, list(state.moves), dict(state.commitments)))

    agents = {"ann": {"strategy": whisper}, "eve": {"strategy": listen}, "bob": {}}
    keys = {"replies": {"tell": []}, "commits": ["tell"]}
    transcript = simulate(Scenario(protocol="custom", topic="t", agents=agents, **keys))
    assert "secret" in transcript.outcome.reason
    assert seen and "secret" not in repr(seen)


@pytest.mark.parametrize("strategy", ["exhaustive", "frugal"])
@pytest.mark.parametrize("veil", [lambda move: None, lambda move: move._replace(content=None)])
def test_an_inquiry_agent_goes_on_without_what_heard_as_kept_from_it(strategy, veil):
    class Veiled(WarrantInquiry):
        def heard_as(self, move, hearer):
            return veil(move) if move.act == "assert" and hearer == "a1" else move

    hands = [{"beliefs": beliefs, "strategy": strategy} for beliefs in ("b -> a; c", "b; c -> ~a")]
    assert "a1: assert <{b @1; b -> a @1}, a>" in spoken(simulate(inquiry("a", *hands)))
    transcript = simulate(inquiry("a", *hands, protocol=Veiled))
    assert transcript.finished and "b @1" in transcript.commitments["a2"]
    assert "b @1" not in transcript.commitments["a1"]


def test_a_subclass_keeps_its_parents_agents():
    class Mine(WarrantInquiry):
        pass

    assert simulate(inquiry("a", "b -> a", "b", protocol=Mine)).outcome.verdict == "warranted"


def test_an_agent_that_thinks_hard_spends_only_its_own_budget():
    game = Playthrough(example("mammogram"))
    left, own = game.state._budget.left, game.view.state._budget
    own.spend(1000)
    assert game.state._budget.left == left != own.left


def test_an_error_in_apply_on_an_agents_copy_is_reported():
    class Fragile(Gossip):
        def apply(self, move):
            if hasattr(self, "moves"):
                raise KeyError("only on a copy")

    with pytest.raises(AgentFailed, match=r"KeyError.*only on a copy"):
        simulate(Scenario(protocol=Fragile, topic="t", agents=BELIEVERS.agents))


class SealedBids(Protocol):
    """Only the seller hears a bid, and no amount may be bid twice."""

    name = "sealed"
    replies = {"call": ["bid"], "bid": []}  # noqa: RUF012

    def __init__(self, setup):
        super().__init__(setup)
        self.bids = []

    def address(self, move):
        return move.target, ("seller",) if move.act == "bid" else ()

    def check(self, move):
        if move.content in self.bids:
            raise IllegalMove("sealed.taken", f"{self.bids} are taken")

    def apply(self, move):
        self.bids += [move.content] * (move.act == "bid")
        self.finished = len(self.bids) == 3
        return Effect([f"pays {move.content}"])

    def contents(self, act, beliefs, target):
        return [1, 2, 3] if act == "bid" else ["lamp"]


def sealed(**keys):
    return Scenario(
        protocol=SealedBids, topic="t", agents={"seller": {}} | dict.fromkeys("abc", keys)
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_move_that_is_illegal_only_over_what_was_missed_can_be_made_anew(seed):
    moves = simulate(sealed().replace(seed=seed)).moves
    assert sorted(move.content for move in moves[1:]) == [1, 2, 3]


def test_an_agent_that_insists_on_a_refused_move_fails_the_run():
    with pytest.raises(IllegalMove, match=r"move 3 by b breaks sealed\.taken"):
        simulate(sealed(strategy=lambda view: view.move("bid", 1, target=1)))


@pytest.mark.parametrize("seed", range(8))
def test_an_invitee_that_missed_a_refusal_still_addresses_the_right_hearers(seed):
    agents = {
        "opener": {},
        "ann": {"beliefs": "p", "strategy": lambda view: next(iter(view.options()), None)},
        "bob": {"refuses": True},
    }
    transcript = simulate(Scenario(protocol="speech-acts", topic="p", agents=agents, seed=seed))
    assert transcript.outcome.claim == "p"
    assert not any("bob" in move.hearers for move in transcript.moves[1:])


def test_only_the_referee_calls_a_turn_function():
    asked = []

    def count(turn, speaker):
        asked.append((turn, speaker))
        return 2

    turns = Turns(moves_per_turn=count, exactly=True)
    moves = simulate(BELIEVERS.replace(turns=turns, limits={"moves": 6})).moves
    assert [move.speaker for move in moves] == ["ann", "ann", "bob", "bob", "ann", "ann"]
    assert len(asked) == len(set(asked))


class Gossip(Protocol):
    replies = {"tell": ["tell"]}  # noqa: RUF012

    def beliefs_in(self, move):
        return [move.content]

    def contents(self, act, beliefs, target):
        return sorted(beliefs)


def test_check_protocol_finds_a_shared_object_and_a_belief_that_was_not_heard():
    noticeboard = set()

    class Shared(Gossip):
        def __init__(self, setup):
            super().__init__(setup)
            self.board = noticeboard

    class Posted(Gossip):
        def __init__(self, setup):
            super().__init__(setup)
            noticeboard.clear()

        def apply(self, move):
            noticeboard.add(move.content)

    class Nosy(Mind):
        def knows(self, belief):
            return belief in noticeboard or super().knows(belief)

    keys = {"topic": "t", "agents": BELIEVERS.agents}
    check_protocol(Scenario(protocol=Gossip, **keys))
    with pytest.raises(Nonconforming, match=r"conformance\.separate.* the same set"):
        check_protocol(Scenario(protocol=Shared, **keys))
    with pytest.raises(
        Nonconforming, match=r"conformance\.unheard.* (ann|bob) still knows `[a-d] @1`"
    ):
        check_protocol(Scenario(protocol=Family(Posted, mind=Nosy), **keys))
