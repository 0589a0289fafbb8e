import json
import pickle
from collections import Counter

import pytest

from argusim.agents.speech_acts import AgentProgram, BasicProtocol, Tag
from argusim.protocols import Protocol
from argusim.sim import (
    BadInput,
    IllegalMove,
    Replay,
    Scenario,
    asimulate,
    example,
    replay,
    simulate,
)


def society(dialogues, **agents):
    agents = {n: a if isinstance(a, dict) else {"beliefs": a} for n, a in agents.items()}
    return Scenario(protocol="speech-acts", agents=agents, dialogues=dialogues)


def grapevine(first=None, second=None, **agents):
    """Ann tells Bob `x`. Cy could conclude `y` from it."""
    dialogues = {
        "first": {"topic": "x", "participants": ["ann", "bob"], **(first or {})},
        "second": {
            "topic": "y",
            "participants": ["cy", "bob"],
            "after": ["first"],
            **(second or {}),
        },
    }
    return society(dialogues, **{"ann": "x", "bob": "", "cy": "x -> y"} | agents)


def test_dialogues_interleave_and_each_goes_as_it_would_alone(tmp_path):
    scenario = example("care-home")
    transcript = simulate(scenario, log=tmp_path / "log")
    assert [move.dialogue for move in transcript.moves[:4]] == ["ward", "outing"] * 2
    for name in ("ward", "outing"):
        assert transcript.dialogues[name] == simulate(scenario.parts[name])
    for name, part in transcript.dialogues.items():
        own = [move._replace(dialogue=None) for move in transcript.moves if move.dialogue == name]
        assert own == list(part.moves)
    assert tuple(Replay(tmp_path / "log")) == transcript.moves
    assert "fever @1[d(ward)]" in transcript.commitments["nurse"]


def test_every_way_to_give_a_society():
    scenario = example("care-home")
    dumped = Scenario.model_validate(json.loads(scenario.model_dump_json()))
    for same in (dumped, pickle.loads(pickle.dumps(scenario)), scenario.replace(seed=0)):
        assert simulate(same) == simulate(scenario)


@pytest.mark.parametrize(
    ("protocol", "verdict"), [("speech-acts", "agreement"), ("warrant-inquiry", "warranted")]
)
@pytest.mark.parametrize("may_repeat", [False, ["ann"], ["bob"], True])
def test_repeating_needs_leave(protocol, verdict, may_repeat):
    second = simulate(grapevine({"may_repeat": may_repeat}, {"protocol": protocol})).dialogues[
        "second"
    ]
    allowed = may_repeat in (True, ["bob"])
    assert (second.outcome.verdict == verdict) == allowed
    assert ("x @1" in second.commitments["bob"]) == allowed


@pytest.mark.parametrize("game", ["grounded-game", "preferred-game"])
def test_an_attack_travels_from_one_game_to_another(game):
    keys = {"protocol": game, "topic": "a", "may_repeat": True}
    scenario = grapevine(keys | {"opener": "bob"}, keys, ann="a; b; b attacks a", bob="a", cy="a")
    assert simulate(scenario).dialogues["second"].outcome.verdict == "lost"


@pytest.mark.parametrize("protocol", ["speech-acts", "warrant-inquiry"])
def test_facts_travel_from_a_plan_critique_and_into_one(protocol):
    plans = {"actions": {"go": {"preconditions": "dry", "effects": "there"}}}
    plans |= {"plans": {"walk": {"actions": ["go"]}}}
    critique = {"protocol": "plan-critique", "topic": "there", "agents": {"ann": plans}}
    critique |= {"participants": ["ann", "bob"], "may_repeat": True}
    talk = {"protocol": protocol, "topic": "y", "participants": ["cy", "bob"], "may_repeat": True}

    dialogues = {"critique": critique, "talk": talk | {"after": ["critique"]}}
    out = simulate(society(dialogues, ann="dry", bob="~dry @3", cy="dry -> y"))
    assert out.dialogues["talk"].outcome.claim == "y"

    # A planner can hold neither a rule nor the opposite of its own fact.
    dialogues = {"talk": talk, "critique": critique | {"after": ["talk"]}}
    cy = "~dry; ~calm; ~dry & ~calm -> y"
    into = simulate(society(dialogues, ann="dry", bob="calm @2", cy=cy))
    assert sorted(into.private["bob"].beliefs) == ["calm @2", "~dry @1"]


def test_a_program_cannot_repeat_without_leave():
    sources = []
    gossip = BasicProtocol()

    @gossip.on_addition("x -> y")
    def tell(agent, event):
        sources.append(agent.sources("x @1"))
        agent.send("justify", "x")

    with pytest.raises(IllegalMove, match=r"agent\.insincere.*in the dialogue second"):
        simulate(grapevine(bob={"strategy": gossip}))
    simulate(grapevine({"may_repeat": True}, bob={"strategy": gossip}))
    assert sources == [set(), {Tag("first", "ann")}]


def test_a_retraction_follows_a_belief_into_another_dialogue():
    class Waverer(AgentProgram):
        """Says `x`, fills some time, and takes it back. The other dialogue runs alongside."""

        def __init__(self):
            super().__init__()
            lines = [
                ("justify", "x"),
                *[("assert", f"t{n}") for n in range(8)],
                ("retract", "x @1"),
            ]
            self.on_start(lambda agent, _: [agent.send(*line) for line in lines])

    chatter = BasicProtocol()
    chatter.on_addition("x")(lambda agent, _: [agent.send("assert", f"u{n}") for n in range(6)])
    dialogues = {
        "first": {"topic": "x", "participants": ["ann", "bob"], "may_repeat": True},
        "second": {"topic": "y", "participants": ["cy", "bob"]},
    }
    dialogues["first"]["agents"] = {"bob": {"strategy": AgentProgram}}
    ann, cy = {"beliefs": "x", "strategy": Waverer}, {"beliefs": "x -> y", "strategy": chatter}
    second = simulate(society(dialogues, ann=ann, bob="", cy=cy)).dialogues["second"]
    assert "bob: retract x @1" in map(str, second.moves)
    assert not {"y", "x @1"} & set().union(*second.commitments.values())


@pytest.mark.parametrize("hook", ["on_start", "on_close", None])
def test_a_handler_opens_another_dialogue(hook, tmp_path):
    bob = BasicProtocol()
    if hook:
        getattr(bob, hook)(
            lambda agent, _: (
                agent.view.dialogue == "first" and agent.send("opendialogue", dialogue="second")
            )
        )
    second = {"on_demand": True, "opener": "bob", "after": []}
    scenario = grapevine(None, second, bob={"strategy": bob}, cy="y")
    transcript = simulate(scenario, log=tmp_path / "log")
    assert transcript.dialogues["second"].outcome.claim == ("y" if hook else None)
    assert bool(transcript.dialogues["second"].moves) == bool(hook)
    assert replay(tmp_path / "log") == transcript
    if hook:
        with pytest.raises(IllegalMove, match=r"society\.not-opener"):
            simulate(grapevine(None, second | {"opener": "cy"}, bob={"strategy": bob}))
        with pytest.raises(IllegalMove, match=r"society\.elsewhere"):
            simulate(grapevine(bob={"strategy": bob}))


@pytest.mark.anyio
async def test_each_hearer_gets_each_move_once():
    heard = {}

    class Talker(AgentProgram):
        def __init__(self):
            super().__init__()
            self.on_start(lambda agent, _: [agent.send("assert", f"t{n}") for n in range(20)])

        def select_message(self, inbox):
            heard.setdefault((self.view.name, self.view.dialogue), []).append(inbox[0])
            return inbox[0]

    names = [f"a{n}" for n in range(9)]
    dialogues = {f"d{n}": {"topic": "p", "participants": names[n : n + 7]} for n in range(3)}
    scenario = society(dialogues, **{name: {"strategy": Talker} for name in names})
    transcript = await asimulate(scenario)
    due = {}
    for move in transcript.moves:
        for hearer in move.hearers:
            assert hearer in dialogues[move.dialogue]["participants"]
            due.setdefault((hearer, move.dialogue), []).append(move)
    assert heard == due
    assert Counter(move.act for move in transcript.moves)["assert"] == 3 * 7 * 20


def test_the_same_bytes_on_asyncio_and_trio(tmp_path):
    names = [f"a{n}" for n in range(24)]
    hands = {name: f"x{n}; x{n} -> {'~' * (n % 2)}p @{n % 3 + 1}" for n, name in enumerate(names)}
    dialogues = {
        f"d{n}": {"topic": "p", "participants": names[n::2], "may_repeat": True} for n in range(4)
    }
    for backend in ("asyncio", "trio"):
        simulate(society(dialogues, **hands), log=tmp_path / backend, backend=backend)
    assert (tmp_path / "asyncio").read_bytes() == (tmp_path / "trio").read_bytes()


def test_a_users_protocol_and_a_script_among_the_dialogues(tmp_path):
    class Greeting(Protocol):
        name = "greeting"
        replies = {"hello": ("hello",)}  # noqa: RUF012

    script = [{"speaker": "cy", "act": "hello"}, {"speaker": "bob", "act": "hello", "target": 1}]
    scenario = grapevine(None, {"protocol": Greeting, "script": script})
    transcript = simulate(scenario, log=tmp_path / "log")
    assert replay(tmp_path / "log") == transcript
    assert replay(tmp_path / "log", protocol=Greeting).dialogues["second"].rules is Greeting


def test_a_limit_cuts_off_the_dialogues_still_open(tmp_path):
    transcript = simulate(grapevine().replace(limits={"moves": 9}), log=tmp_path / "log")
    assert [part.outcome.verdict for part in transcript.dialogues.values()] == [
        "agreement",
        "cut-off",
    ]
    assert (transcript.outcome.limit, len(transcript.moves)) == ("moves", 9)
    assert replay(tmp_path / "log") == transcript


def test_each_prefix_of_the_log_replays_and_an_altered_one_does_not(tmp_path):
    log = tmp_path / "log"
    whole = simulate(example("care-home"), log=log)
    lines = log.read_text().splitlines(keepends=True)
    for end in range(1, len(lines)):
        log.write_text("".join(lines[:end]))
        prefix = replay(log)
        assert not prefix.finished and prefix.moves == whole.moves[: len(prefix.moves)]
    for name in ("outing", "nowhere", None):
        log.write_text(lines[0] + json.dumps(json.loads(lines[1]) | {"dialogue": name}) + "\n")
        with pytest.raises(IllegalMove) as caught:
            replay(log)
        assert caught.value.line == 2


def test_the_command_line(cli):
    assert cli("run", "care-home", "--log", "log")[0] == cli("replay", "log")[0] == 0
    data = json.loads(cli("replay", "log", "--json")[1])
    assert data["dialogues"]["rota"]["outcome"]["claim"] == "extra_shift"
    assert data["moves"][1]["dialogue"] == "outing"


@pytest.mark.parametrize(
    ("first", "agents", "key", "words"),
    [
        ({"participants": ["ann", "bobb"]}, {}, "dialogues.first.participants", "mean `bob`"),
        ({"may_repeat": ["cy"]}, {}, "dialogues.first.may_repeat", "no participant"),
        ({"after": ["second"]}, {}, "after", "wait for each other"),
        ({"after": ["third"]}, {}, "dialogues.first.after", "no dialogue"),
        ({"topic": "a -> b"}, {}, "dialogues.first.topic", "literal is needed"),
        ({"protocol": "speach-acts"}, {}, "dialogues.first.protocol", "mean `speech-acts`"),
        ({"may_repaet": True}, {}, "dialogues.first.may_repaet", "mean `may_repeat`"),
        ({"limits": {}}, {}, "dialogues.first.limits", "at the top"),
        ({"protocol": "warrant-inquiry", "on_demand": True}, {}, "on_demand", "no agent can open"),
        ({}, {"ann": {"refuse": True}}, "agents.ann.refuse", "mean `refuses`"),
        ({}, {"ann": "a | b"}, "agents.ann.beliefs", "disjunction"),
    ],
)
def test_bad_input(first, agents, key, words):
    with pytest.raises(BadInput, match=words) as caught:
        grapevine(first, **agents)
    assert ".".join(caught.value.key).endswith(key)


def test_what_needs_one_dialogue_says_so():
    with pytest.raises(BadInput, match="several"):
        grapevine().judge()
    with pytest.raises(BadInput, match="no such key"):
        grapevine().replace(opener="ann")
