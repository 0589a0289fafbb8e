"""An agent that attests says its warranted conclusions as facts, and keeps their grounds."""

import json
import pickle
import sys
from random import Random

import pytest
from delp_oracle import Delp, derive, ground, random_general_program, random_program, text

from argusim.agents import Command
from argusim.protocols import BadInput, IllegalMove
from argusim.protocols.logic.defeasible.conclusions import Conclusions
from argusim.sim import AgentFailed, Parties, Playthrough, Scenario, explain, replay, simulate
from argusim.sim.analysis import audit

PROTOCOLS = ["warrant-inquiry", "speech-acts"]
ALL = [*PROTOCOLS, "argument-inquiry"]
RULES = "income(P, I) & I < 12000 -> low(P) @2; yacht(P) -> ~low(P)"
RECORDS = "income(ann, 9001); income(bob, 9002); yacht(bob); income(cy, 50003)"
OFFICE = {
    "beliefs": f"{RULES}; {RECORDS}",
    "attest": ["low(_)"],
    "never_say": ["income(_, _)", "yacht(_)", "~low(_)"],
}
SECRETS = ["income", "yacht", "12000", "9001", "9002", "50003"]
JOIN = "cares(P, Q) & low(Q) -> grant(P); cares(dee, ann); cares(dee, bob); cares(dee, cy)"


def case(protocol, topic="grant(ann)", council="low(P) -> grant(P)", office=OFFICE, **keys):
    agents = {"council": {"beliefs": council}, "office": office}
    if protocol == "argument-inquiry":
        agents["council"]["beliefs"] += f"; {topic} -> done"
        topic += " -> done"
    return Scenario(protocol=protocol, topic=topic, agents=agents, **keys)


def said(transcript):
    return [(move.speaker, move.act, str(move.content)) for move in transcript.moves]


def warrant_level(delp, literal):
    roots = [
        line[0] for line, (mark, _) in delp.forest(literal).items() if (len(line), mark) == (1, "U")
    ]
    levels = [max((int(b.rpartition("@")[2]) for b in support), default=0) for support, _ in roots]
    return min(levels, default=0)


def random_case(rng, general):
    """The scenario's keys, and the pooled clauses once the office's facts replace its rules."""
    constants = ["a", "b"]
    make = (
        (lambda: random_general_program(rng, constants))
        if general
        else lambda: random_program(rng, 7)
    )
    clauses = [(*clause[:3], clause[3] or 1) for clause in make()]
    instances = (lambda some: ground(some, constants)) if general else list
    own = [clause for clause in clauses if rng.random() < 0.75]
    other = [clause for clause in clauses if clause not in own or rng.random() < 0.2]
    if not own or len(live(instances(clauses))) > 10:
        return None
    heads = [clause[0] for clause in own if clause[1]] or [own[0][0]]
    marked, secret = predicate(rng.choice(heads)), predicate(rng.choice(own)[0])
    private = Delp(live(instances(own)))
    claims = {claim for _, claim in private.arguments if predicate(claim) == marked}
    facts = [(c, (), (), level) for c in sorted(claims) if (level := warrant_level(private, c))]
    secret = [secret] * (secret != marked)
    free = [clause for clause in own if predicate(clause[0]) not in (marked, *secret)]
    office = {"beliefs": list(map(text, own)), "attest": pattern(marked, general)}
    office["never_say"] = [pattern(name, general) for name in secret]
    office["say_last"] = [pattern(marked, general)] * (rng.random() < 0.25)
    agents = {"other": {"beliefs": list(map(text, other))}, "office": office}
    topics = [clause[0] for clause in live(instances(clauses))] or [instances(own)[0][0]]
    topic = rng.choice(sorted(claims) if claims and rng.random() < 0.4 else topics)
    return {"topic": topic, "agents": agents}, live(instances([*other, *free, *facts])), facts


def live(clauses):
    known = derive(clauses)
    return [clause for clause in clauses if set(clause[1]) <= known]


def predicate(literal):
    return literal.partition("(")[0]


def pattern(name, general):
    return name + general * ("(_, _)" if name.endswith("r") else "(_)")


@pytest.mark.parametrize("general", [False, True])
def test_the_verdict_is_that_of_the_attested_facts_when_pooled(general):
    rng, uttered = Random(1), 0
    for keys, pooled, facts in filter(None, (random_case(rng, general) for _ in range(40))):
        expected = bool(warrant_level(Delp(pooled), keys["topic"]))
        for protocol in PROTOCOLS:
            scenario = Scenario(protocol=protocol, **keys)
            transcript = simulate(scenario)
            for outcome in transcript.outcome, scenario.judge():
                assert (outcome.claim == keys["topic"]) == expected, (protocol, keys)
            beliefs = {b for move in transcript.moves for b in transcript.state.beliefs_in(move)}
            assert {b for b in beliefs if " @" in b and not b.general and b.is_fact} <= set(
                map(text, pooled)
            )
            uttered += not beliefs.isdisjoint(map(text, facts))
    assert uttered > 10


@pytest.mark.parametrize("protocol", ALL)
@pytest.mark.parametrize("topic", ["grant(ann)", "grant(bob)", "grant(dee)", "low(ann)"])
def test_no_log_holds_a_ground_or_shows_an_unwarranted_conclusion(protocol, topic, tmp_path):
    council = f"low(P) -> grant(P); {JOIN}"
    transcript = simulate(case(protocol, topic, council), log=tmp_path / "run.jsonl")
    records = [json.loads(line) for line in (tmp_path / "run.jsonl").read_text().splitlines()]
    log = str([record | {"check": "", "limits": ""} for record in records])
    assert [secret for secret in SECRETS if secret in log] == []
    # It is the very dialogue of an office that has only ever known of the one fact.
    plain = simulate(case(protocol, topic, council, {"beliefs": "low(ann) @2"}))
    assert said(transcript) == said(plain)
    assert ("low(ann) @2" in log) == (topic != "grant(bob)")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_its_own_rules_use_the_attested_fact(protocol):
    office = OFFICE | {"beliefs": f"{OFFICE['beliefs']}; low(P) -> grant(P)"}
    transcript = simulate(case(protocol, council="", office=office))
    assert (
        transcript.outcome.claim == "grant(ann)"
        and "low(ann) @2" in transcript.commitments["office"]
    )
    assert "income" not in str(said(transcript))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_other_marks_and_the_common_ground_bear_on_what_is_attested(protocol):
    def claim(topic="grant(ann)", strict=(), **keys):
        return simulate(case(protocol, topic, office=OFFICE | keys, strict=strict)).outcome.claim

    assert claim(say_last=["low(ann)"]) == "grant(ann)"
    assert claim(never_say=[*OFFICE["never_say"], "low(ann)"]) is None
    assert claim(strict=["yacht(ann)"]) is None
    assert claim("grant(cy)", strict=["income(cy, 5)"]) == "grant(cy)"


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_ground_that_is_not_marked_is_said_for_another_rule(protocol):
    council = "income(P, I) & I > 0 -> grant(P)"
    transcript = simulate(case(protocol, council=council, office=OFFICE | {"never_say": []}))
    assert "income(ann, 9001) @1" in transcript.commitments["office"]


@pytest.mark.parametrize("protocol", ALL)
@pytest.mark.parametrize(("topic", "most"), [("grant(p7)", 1), ("aid(dee)", 70)])
def test_a_question_about_one_does_not_decide_them_all(protocol, topic, most, monkeypatch):
    decided, decide = [], Conclusions._fact
    monkeypatch.setattr(Conclusions, "_fact", lambda *a: decided.append(a) or decide(*a))
    office = OFFICE | {"beliefs": [RULES, "yacht(p0)", *(f"income(p{n}, {n})" for n in range(500))]}
    council = "low(P) -> grant(P); cares(P, Q) & low(Q) -> aid(P); cares(dee, p99)"
    scenario = case(protocol, topic, council, office | {"say_last": ["low(p1)"]})
    transcript = simulate(scenario)
    assert transcript.outcome.verdict == scenario.judge().verdict
    assert sum("low(" in b and "->" not in b for b in transcript.commitments["office"]) == 1
    assert 0 < len(decided) <= most


@pytest.mark.parametrize("protocol", ALL)
def test_a_stored_log_says_who_attested(protocol, tmp_path):
    simulate(case(protocol), log=tmp_path / "run.jsonl")
    stored = replay(tmp_path / "run.jsonl")
    assert "It was office who attested that `low(ann)` holds" in explain(stored)
    rows = [
        (row["speaker"], row["item"]) for row in audit(stored).rows if row["kind"] == "attested"
    ]
    assert rows == [("office", "low(ann) @2")]
    assert "It attested these conclusions" in str(audit(stored))


def child(tmp_path, **keys):
    (file := tmp_path / "office.json").write_text(json.dumps(OFFICE))
    words = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent", str(file)
    return {"command": Command(*words), **keys}


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_a_child_attests_case_after_case(tmp_path):
    async with Parties(case(PROTOCOLS[0], office=child(tmp_path, attest="low(_)"))) as parties:
        for topic in "grant(ann)", "grant(bob)":
            transcript, alone = await parties.decide(topic), simulate(case(PROTOCOLS[0], topic))
            assert (transcript.moves, explain(transcript)) == (alone.moves, explain(alone))


def test_a_child_refuses_patterns_that_are_not_its_own(tmp_path):
    with pytest.raises((AgentFailed, BadInput), match="the same `attest`"):
        simulate(case(PROTOCOLS[0], office=child(tmp_path, attest="yacht(_)")))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_fork_attests_the_same(protocol):
    scenario = case(protocol, "grant(dee)", JOIN)
    play, whole = Playthrough(scenario), simulate(scenario)
    for _ in whole.moves:
        fork = play.fork()
        while not fork.finished:
            fork.step()
        assert fork.moves == whole.moves
        play.step()


@pytest.mark.parametrize(
    "belief",
    ["income(ann, 9001) & 9001 < 12000 -> low(ann) @2", "n: not a & 1 + 1 < 3 -> low(ann)"],
)
def test_even_an_insincere_strategy_cannot_say_a_rule(belief):
    def blurt(view):
        return view.move("justify", belief)

    office = OFFICE | {"never_say": [], "sincere": False, "strategy": blurt}
    with pytest.raises((AgentFailed, IllegalMove), match="`attest`"):
        simulate(case("speech-acts", office=office))


@pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
def test_an_error_quotes_no_ground():
    office = OFFICE | {"beliefs": f"{RULES}; income(ann, lots)"}
    with pytest.raises((AgentFailed, BadInput), match="private ground") as error:
        simulate(case(PROTOCOLS[0], office=office))
    assert "lots" not in str(error.value) and "12000" not in str(error.value)


@pytest.mark.parametrize(
    ("protocol", "marks", "keys", "reason"),
    [
        (
            "warrant-inquiry",
            "low(_)",
            {"as_published": True},
            "as published, an agent cannot attest",
        ),
        ("prakken-persuasion", "low(_)", {}, "cannot attest"),
        ("warrant-inquiry", "low(_)", {"population": {"rounds": 1}}, "none can `attest`"),
        ("warrant-inquiry", "a(X) -> low(X)", {}, "only a conclusion"),
        ("warrant-inquiry", "low(_, _)", {}, "misses a belief"),
        ("warrant-inquiry", "low(_) @2", {}, "leave the level out"),
    ],
)
def test_it_is_refused_where_it_cannot_work(protocol, marks, keys, reason):
    with pytest.raises(BadInput, match=reason):
        case(protocol, office=OFFICE | {"attest": marks}, **keys)


def test_a_societys_dialogue_adds_to_what_an_agent_attests():
    office = OFFICE | {"beliefs": f"{OFFICE['beliefs']}; yacht(P) -> rich(P)"}
    agents = {"council": {"beliefs": "low(P) & rich(Q) -> grant(P)"}, "office": office}
    talk = {"protocol": "speech-acts", "topic": "grant(ann)", "semantics": "grounded"}
    talk["agents"] = {"council": {}, "office": {"attest": "rich(_)"}}
    part = simulate(Scenario(agents=agents, dialogues={"talk": talk})).dialogues["talk"]
    assert part.header.attests == {"office": ("low(_)", "rich(_)")}
    assert part.outcome.claim == "grant(ann)" and "yacht" not in str(said(part))


def test_a_scenario_can_be_pickled_after_its_agent_has_attested():
    transcript = simulate(scenario := case("warrant-inquiry"))
    assert simulate(pickle.loads(pickle.dumps(scenario))) == transcript
