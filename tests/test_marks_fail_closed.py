"""A mark is never lost, mistyped or quoted, and never stops a run."""

import re
import sys
from pathlib import Path
from random import Random

import pytest

from argusim.agents import Command, Profile
from argusim.agents.registry import family_of
from argusim.protocols import AgentFailed, BadInput
from argusim.sim import Experiment, Scenario, example, simulate

DOCTOR = {"beliefs": "fit(P) -> give(P) @2; hiv(P) -> ~give(P); debt(P) -> ~give(P)"}
KEYS = ["never_say", "say_last"]
BOTH = {"hiv(_)", "debt(_)"}


def clinic(key="never_say", **keys):
    lab = {"beliefs": "fit(ann); hiv(ann); debt(ann)", key: ["hiv(_)"]}
    agents = {"doc": DOCTOR, "lab": lab}
    return {"protocol": "warrant-inquiry", "topic": "give(ann)", "agents": agents, **keys}


def scenarios_of(**keys):
    experiment = Experiment(**keys)
    cells = experiment.job.cells
    return [experiment.scenario_of(f"{cell}-{n}") for cell in cells for n in (1, 2, 3)]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(("more", "marks"), [("debt(_)", BOTH), ([], {"hiv(_)"})])
def test_a_group_and_a_dialogue_add_to_an_agents_marks(key, more, marks):
    groups = {"g": {"members": ["lab"], key: more}}
    crowd = Scenario(**clinic(key, population={"rounds": 1, "groups": groups}))
    keys = clinic(key)
    meeting = {"topic": keys.pop("topic"), "agents": {"lab": {key: more}}}
    society = Scenario(**keys, dialogues={"d": meeting})
    for scenario in crowd, society.parts["d"]:
        assert set(getattr(scenario.members["lab"], key)) == marks


def test_neither_a_groups_secret_nor_its_members_is_logged(tmp_path):
    groups = {"g": {"members": ["lab"], "never_say": ["debt(_)"]}}
    simulate(Scenario(**clinic(population={"rounds": 1, "groups": groups})), log=tmp_path / "log")
    assert set(re.findall(r"(\w+)\(ann\) @1", (tmp_path / "log").read_text())) == {"fit"}


@pytest.mark.parametrize("key", KEYS)
def test_an_experiments_settings_add_marks(key):
    own, every = f"agents.lab.{key}", f"agents.*.{key}"
    for keys in [
        {"settings": {own: "debt(_)"}},
        {"grid": {own: [["debt(_)"]]}},
        {"settings": {own: ["debt(_)"]}, "variants": {"v": {own: []}}},
        {"settings": {own: ["debt(_)"]}, "grid": {own: [[]]}},
        {"settings": {every: ["debt(_)"], own: []}},
        {"grid": {"agents.lab": [{"beliefs": "hiv(ann)", key: "debt(_)"}]}},
        {"grid": {"agents": [{"doc": DOCTOR, "lab": Profile(**{key: "debt(_)"})}]}},
    ]:
        for scenario in scenarios_of(scenario=clinic(key), **keys):
            assert set(getattr(scenario.agents["lab"], key)) == BOTH, keys


@pytest.mark.parametrize("key", KEYS)
def test_whoever_is_dealt_a_marked_belief_has_the_mark(key):
    groups = {"g": {"members": ["lab"], key: "debt(_)"}}
    three = clinic(key)
    three["agents"] = {"nurse": {key: "debt(_)"}, **three["agents"]}
    for keys in [
        {"scenario": clinic(key), "settings": {f"agents.lab.{key}": "debt(_)"}},
        {"scenario": clinic(key, population={"rounds": 1, "groups": groups})},
        {"scenario": three, "settings": {"deal.agents": 2}},
    ]:
        for scenario in scenarios_of(deal={"agents": 4}, **keys):
            assert all(set(getattr(one, key)) == BOTH for one in scenario.members.values())


def test_a_drawn_model_has_the_marks_and_not_what_they_hide():
    settings = {"agents.doc.strategy": {"use": lambda view, model: None, "model": {"draw": 1}}}
    scenario, *_ = scenarios_of(scenario=clinic(), settings=settings)
    model = scenario.agents["doc"].strategy["model"]["lab"]
    assert set(model["beliefs"]) == {"fit(ann) @1", "debt(ann) @1"}
    assert model["never_say"] == ["hiv(_)"]


def profile(logic, **keys):
    return type("Kind", (Profile,), {"logic": logic, "__module__": __name__})(**keys)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(
    ("logic", "mark", "beliefs", "meant"),
    [
        ("defeasible", "hiv(_)", "hiv(ann, true)", "hiv(_, _)"),
        ("defeasible", "hiv(_)", "hiv(bob); hiv(ann, true)", "hiv(_, _)"),
        ("defeasible", "hiv", "hiv(ann)", "hiv(_)"),
        ("defeasible", "hiv(_, _)", "t(P) -> hiv(P)", "hiv(_)"),
        ("defeasible", "dx(hiv)", "dx(ann, hiv)", "dx(_, hiv)"),
        ("defeasible", "dx(_, hiv)", 'dx(bob, hiv); dx(ann, "HIV")', 'dx(_, "HIV")'),
        ("defeasible", "dx(_, 'Hep B')", "dx(ann, hep_b, 2020)", "dx(_, hep_b, _)"),
        ("defeasible", "dx(7, _)", 'dx("7", flu)', 'dx("7", _)'),
        ("defeasible", "dx(7, _)", "dx(007, flu)", "dx(007, _)"),
        ("defeasible", "hvi(_)", "hiv(ann)", "hiv(_)"),
        ("defeasible", "~pregant(_)", "~pregnant(ann)", "~pregnant(_)"),
        ("defeasible", "pregnant(_)", "pregnant(cy); pregant(ann)", "pregant(_)"),
        ("defeasible", "tetsed(X) -> b(X)", "tested(Y) -> b(Y)", "tested(X) -> b(X)"),
        ("classical", "hiv(_)", "old -> hiv(ann, true)", "hiv(_, _)"),
        ("classical", "rain -> wett", "rain -> wet", "rain -> wet"),
        ("abstract", "alibi", "Alibi attacks b", "Alibi"),
    ],
)
def test_a_near_miss_is_refused_with_the_mark_that_mends_it(key, logic, mark, beliefs, meant):
    with pytest.raises(BadInput, match=rf"{key}\.0: .* mark `{re.escape(meant)}` too"):
        profile(logic, beliefs=beliefs, **{key: mark})
    mended = profile(logic, beliefs=beliefs, never_say=[mark, meant])
    assert set(mended.sayable().beliefs) <= {"b"}


@pytest.mark.parametrize(
    ("mark", "beliefs"),
    [
        ("debt(_)", "hiv(ann)"),
        ("hiv(_)", "~hiv(ann, true); hiv(P, true) -> ill(P)"),
        ("dx(_, hiv)", "dx(ann, flu); dx(ann, flu, 2020)"),
        ("dx(p10, _)", "dx(p11, flu); dx(p100, flu); dx(p, flu)"),
        ("dx(bob, _)", "dx(bob, flu); dx(rob, flu)"),
        ("p(a)", "q(a); p(b)"),
    ],
)
def test_what_differs_by_more_is_no_near_miss(mark, beliefs):
    assert Profile(beliefs=beliefs, never_say=mark).sayable().beliefs


def test_a_planners_mark_may_nearly_miss_a_name():
    agent = next(iter(example("paris").agents.values()))
    with pytest.raises(BadInput, match=f"mark `{agent.values[0]}` too"):
        agent.replace(never_say=agent.values[0] + "x")


@pytest.mark.parametrize(
    ("text", "place", "why"),
    [
        ('beliefs = "hiv(zoe, true)"\nnever_say = "hiv(zoe)"', ":2:1: never_say", "misses"),
        ('beliefs = "fit(ann); hiv(zoe, Zoe)"', ":1:", "variable"),
        ('beliefs = "t(zoe) -> hiv(zoe) @strict"', "lab.toml", "strict rule"),
        ('beliefs_file = "more.beliefs"', "more.beliefs", "zoe"),
        ('never_say = "hiv(zoe) hiv"', ":1:", "expected"),
    ],
)
def test_a_child_gives_only_the_place_and_check_gives_the_reason(text, place, why, cli):
    Path("lab.toml").write_text(text)
    Path("more.beliefs").write_text("hiv(zoe) @strict\n~hiv(zoe) @strict")
    words = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent", "lab.toml"
    agents = {"doc": DOCTOR, "lab": {"command": Command(*words)}}
    with pytest.raises((AgentFailed, BadInput)) as failure:
        simulate(Scenario(**clinic(agents=agents)))
    said = str(failure.value)
    assert place in said and "argusim check lab.toml" in said
    assert "hiv" not in said and "zoe" not in said.lower()
    status, _, errors = cli("check", "lab.toml")
    assert status == 2 and why in errors


def test_check_takes_an_agents_file(cli):
    Path("lab.toml").write_text('beliefs = "hiv(ann)"\nnever_say = ["hiv(_)"]')
    assert cli("check", "lab.toml")[:2] == (0, "No slips were found.\n")
    Path("lab.toml").write_text('beliefs = "a | b"\nnever_say = ["debt(_)"]')
    status, _, errors = cli("check", "lab.toml", "--protocol", "persuasion")
    assert status == 2 and "lab.toml:2: never_say: `debt(_)` matches none" in errors
    Path("lab.toml").write_text('beliefs = "a"\nstrategy = "frugal."')
    assert "lab.toml:2:1: strategy: there is no strategy" in cli("check", "lab.toml")[2]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("fact", ["pregnant(zoe, true)", "pregant(zoe)", 'dx(zoe, "HIV")'])
def test_a_slip_does_not_quote_a_marked_belief(key, fact, cli):
    rules = "pregnant(P) -> ~give(P); dx(P, hiv) -> ~give(P)"
    marks = [fact.replace("zoe", "_")]
    plain, marked = (
        Scenario(**clinic(agents={"doc": {"beliefs": rules}, "lab": {"beliefs": fact, **keys}}))
        for keys in ({}, {key: marks})
    )
    assert "zoe" in str(plain.hints())
    assert len(marked.hints()) == len(plain.hints()) and "zoe" not in str(marked.hints())
    Path("lab.toml").write_text(f"beliefs = '{rules}; {fact}'\n{key} = ['{marks[0]}']")
    status, _, errors = cli("check", "lab.toml")
    assert status == 2 and "lab.toml:1" in errors and "zoe" not in errors


def test_an_offer_does_not_state_the_topic():
    lab = {"beliefs": "pcr(ann, mon); hiv(cy)", "never_say": ["hiv(_)"]}
    agents = {"doc": {"beliefs": "pcr(P, D) -> hiv(P)"}, "lab": lab}
    run = simulate(Scenario(**clinic(topic="hiv(ann)", agents=agents)))
    assert run.outcome.verdict == "warranted"


def program(rng, logic):
    """Some beliefs, some marks and a topic."""
    if logic == "abstract":
        attacks = (f"{rng.choice('abcde')} attacks {rng.choice('abcde')}" for _ in range(7))
        return [*"abcde", *attacks], list("abcde"), "a"

    def literal(term):
        return f"{rng.choice(['', '', '~'])}{rng.choice('pqr')}({term})"

    x = "a" if logic == "classical" else "X"
    beliefs = [literal(rng.choice("ab")) for _ in range(5)] + ["s(a, b)"]
    for _ in range(5):
        body = rng.choice([literal(x), f"{literal(x)} & {literal(x)}", f"s({x}, b)"])
        body = body.replace(", b", ", Y") if x == "X" else body
        beliefs.append(f"{body} -> {literal(x)}")
    marks = ["p(_)", "s(_, _)", literal("_"), literal("a")]
    return [f"{belief} @{rng.randint(1, 3)}" for belief in beliefs], marks, "p(a)"


@pytest.mark.parametrize(
    "protocol", ["warrant-inquiry", "speech-acts", "persuasion", "inquiry", "grounded-game"]
)
def test_a_mark_never_makes_a_built_in_strategy_fail(protocol):
    family = family_of(protocol)
    for seed in range(30):
        rng = Random(seed)
        beliefs, marks, topic = program(rng, family.logic)
        agents = {
            name: {
                "beliefs": [belief for belief in beliefs if rng.random() < 0.6],
                "never_say": rng.sample(marks, rng.randint(0, 2)),
                "strategy": rng.choice([None, *family.strategies]),
            }
            for name in ("ann", "bob")
        }
        scenario = Scenario(protocol=protocol, topic=topic, agents=agents, seed=seed)
        assert simulate(scenario, warn=False).finished
