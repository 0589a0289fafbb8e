"""An agent knows only what it was given and what it has heard."""

import json
from contextlib import suppress
from copy import deepcopy
from random import Random

import anyio
import pytest
from anyio.abc import ObjectStream
from helpers import FIXED, inquiry, spoken

from argusim.agents import Family, Mind
from argusim.agents.messages import Floor, Heard, Say, decode, encode
from argusim.agents.seat import Seat
from argusim.protocols import ArgusimError, BadInput, Effect, IllegalMove, Protocol, Turns
from argusim.protocols.inquiry import WarrantInquiry
from argusim.sim import Scenario, check_protocol, example, simulate
from argusim.sim.conformance import Nonconforming
from argusim.sim.runtime.isolation import shared_objects
from argusim.sim.runtime.referee import Referee
from argusim.sim.runtime.running import cast_for, conduct
from argusim.transport import memory_link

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


class Through(ObjectStream):
    """One end of a link, whose messages pass through a function. None drops a message."""

    def __init__(self, end, sending=lambda m: m, receiving=lambda m: m):
        self.end, self.sending, self.receiving = end, sending, receiving

    async def send(self, item):
        if (item := self.sending(item)) is not None:
            await self.end.send(item)

    async def receive(self):
        return self.receiving(await self.end.receive())

    async def send_eof(self):
        await self.end.send_eof()

    async def aclose(self):
        await self.end.aclose()


@pytest.mark.parametrize("name", PLAYED)
def test_an_agent_does_not_know_a_belief_whose_delivery_was_dropped(name):
    scenario = PLAYED[name]

    def unknown_after(dropping):
        referee = Referee(scenario, None)
        session, agents = referee.sessions[None], cast_for(referee)
        state, names = session.dialogue.state, iter(agents)
        fresh = {role.name: Seat(role).mind for role in session.roles()}

        def link():
            hearer, (near, far) = next(names), memory_link()

            def drop(message):
                move = isinstance(message, Heard) and message.move
                telling = move and move.speaker != hearer and state.beliefs_in(move)
                news = telling and not all(map(fresh[hearer].knows, telling))
                return None if dropping and news else message

            return Through(near, drop), far

        with suppress(ArgusimError):  # Not every protocol can go on.
            anyio.run(conduct, referee, agents, link)
        return [
            not agents[hearer].seats[None].mind.knows(belief)
            for move in session.moves
            for belief in state.beliefs_in(move)
            for hearer in move.hearers
            if not fresh[hearer].knows(belief)
        ]

    assert set(unknown_after(dropping=False)) == {False}
    assert set(unknown_after(dropping=True)) == {True}


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_mutable_object_is_in_reach_of_two_parties(name):
    assert shared_objects(SCENARIOS[name]) == []


@pytest.mark.parametrize("name", SCENARIOS)
def test_lines_of_json_carry_the_same_dialogue(name):
    referee = Referee(SCENARIOS[name], None)
    states = {key: session.scenario.dialogue().state for key, session in referee.sessions.items()}
    kinds = set()

    def to_line(message):
        state = isinstance(message, Heard | Say) and states[speaking[0]]
        if isinstance(message, Heard):
            state = states[message.move.dialogue]
        elif hasattr(message, "dialogue"):
            speaking[0] = message.dialogue
        line = encode(message, lambda move: state.write(move.content))
        kinds.add(json.loads(line)["type"])
        return line

    def from_line(line):
        return decode(line, lambda move: states[move.dialogue].read(move.act, move.content))

    def link():
        return [Through(end, to_line, from_line) for end in memory_link()]

    speaking = [next(iter(states))]
    assert anyio.run(conduct, referee, cast_for(referee), link) == simulate(SCENARIOS[name])
    assert SCENARIOS[name].script or kinds >= {"opened", "floor", "say", "heard", "ended", "pass"}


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
    referee = Referee(example("mammogram"), None)
    anyio.run(conduct, referee, agents := cast_for(referee))
    left = referee.sessions[None].dialogue.state._budget.left
    patient = agents["patient"].seats[None].dialogue.state._budget
    patient.spend(1000)
    assert referee.sessions[None].dialogue.state._budget.left == left != patient.left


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


@pytest.mark.parametrize("name", PLAYED)
def test_a_fork_of_any_moment_plays_on_as_the_original_does(name):
    scenario = PLAYED[name]

    def step(dialogue, seats, strategies, rng):
        for speaker, turn, *round_ in scenario.family.offers(dialogue, rng):
            floor = Floor(None, dialogue.turn_manager.moves + 1, turn, *round_)
            if move := strategies[speaker](seats[speaker].offer(floor)):
                move = dialogue.step(seats[speaker].say(move, floor).move._replace(turn=turn))
                for hearer, heard in dialogue.deliveries(move):
                    seats[hearer].dialogue.hear(heard)
                return move
        return None

    session = Referee(scenario, None).sessions[None]
    seats = {role.name: Seat(role) for role in session.roles()}
    strategies = {agent: seat.role.strategy() for agent, seat in seats.items()}
    run = session.dialogue, seats, strategies, Random(f"{scenario.seed} floor")
    moves = simulate(scenario).moves
    for made, move in enumerate(moves):
        fork = deepcopy(run)
        assert tuple(step(*fork) for _ in moves[made:]) == moves[made:]
        assert step(*run) == move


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
    with pytest.raises(Nonconforming, match=r"conformance\.unheard.* ann still knows `[cd] @1`"):
        check_protocol(Scenario(protocol=Family(Posted, mind=Nosy), **keys))
