"""`never_say` in every family, and where `say_last` is refused."""

import sys

import pytest

from argusim.agents import Command, Profile
from argusim.protocols import BadInput, IllegalMove
from argusim.sim import Playthrough, Scenario, example, simulate

RULES = "fit(P) -> give(P) @2; hiv(P) -> ~give(P)"
SECRETS = "hiv(ann); tested(ann); tested(P) -> hiv(P)"
CLASSICAL = "fit(ann) -> give(ann) @2; hiv(ann) -> ~give(ann)"
CASES = {
    "warrant-inquiry": (RULES, SECRETS),
    "speech-acts": (RULES, SECRETS),
    "persuasion": (
        CLASSICAL + "; fit(ann) @2",
        "hiv(ann) & old; ~(hiv(ann) -> ~old); x <-> hiv(ann)",
    ),
}


def pair(protocol, first, second, topic="give(ann)", **keys):
    agents = {"doctor": {"beliefs": first}, "lab": {"beliefs": second, **keys}}
    return Scenario(protocol=protocol, topic=topic, agents=agents)


@pytest.mark.parametrize("strategy", [None, "random"])
@pytest.mark.parametrize("protocol", CASES)
def test_the_log_is_that_of_an_agent_without_the_belief(protocol, strategy, tmp_path):
    rules, secrets = CASES[protocol]
    rest = "fit(ann); tested(ann)"
    marked = pair(protocol, rules, f"{rest}; {secrets}", never_say=["hiv(_)"], strategy=strategy)
    without = pair(protocol, rules, rest, strategy=strategy)
    run = simulate(marked, log=tmp_path / "marked")
    simulate(without, log=tmp_path / "without")
    assert (tmp_path / "marked").read_text() == (tmp_path / "without").read_text()
    assert marked.judge() == without.judge()
    assert run.private["lab"].beliefs == marked.agents["lab"].beliefs


@pytest.mark.parametrize(
    ("logic", "mark", "matched", "spared"),
    [
        ("defeasible", "takes(_, _)", "takes(a, b); takes(a, a) @2", "took(a); ~takes(a, b)"),
        ("defeasible", "knows(X, X)", "knows(a, a)", "knows(a, b)"),
        ("defeasible", "hiv(ann)", "t(P) -> hiv(P)", "hiv(bob); hiv(P) -> ill(P)"),
        ("defeasible", "a(X) -> b(X)", "a(c) -> b(c); a(Y) -> b(Y)", "b(c); a(c) & d -> b(c)"),
        ("defeasible", "a(X) & X > 1 -> b", "a(Y) & Y > 1 -> b", "a(Y) & Y > 2 -> b"),
        ("classical", "p(_)", "p(a) | q; ~p(a) -> q; ~(p(b) -> q)", "p(a) -> q; ~p(a)"),
        ("classical", "p -> q", "~q -> ~p; p -> q @2", "q -> p; q"),
        ("abstract", "b", "b attacks a\nc attacks b", "a\nc\nc attacks a"),
        ("abstract", "b attacks a", "b attacks a", "a\nb\na attacks b"),
    ],
)
def test_what_a_mark_matches(logic, mark, matched, spared):
    kind = type("Kind", (Profile,), {"logic": logic, "__module__": __name__})
    profile = kind(beliefs=f"{matched}\n{spared}", never_say=mark)
    assert profile.sayable().beliefs == kind(beliefs=spared).beliefs


@pytest.mark.parametrize(
    ("protocol", "act", "content"),
    [
        ("speech-acts", "assert", "hiv(ann)"),
        ("speech-acts", "justify", "hiv(ann)"),
        ("speech-acts", "justify", "tested(ann) -> hiv(ann)"),
        ("warrant-inquiry", "assert", "<{hiv(ann)}, hiv(ann)>"),
        ("warrant-inquiry", "open", "tested(ann) -> hiv(ann)"),
    ],
)
def test_not_even_a_liar_says_it(protocol, act, content, tmp_path):
    def blurt(view):
        assert "hiv(ann) @1" not in view.beliefs
        move = view.move(act, content)
        return move if view.allows(move) else next(iter(view.options()), None)

    keys = {"never_say": ["hiv(_)"], "sincere": False, "strategy": blurt}
    scenario = pair(protocol, "", SECRETS, "hiv(ann)", **keys)
    with pytest.raises(IllegalMove, match="never_say") as refusal:
        simulate(scenario, log=tmp_path / "log")
    assert "hiv" not in refusal.value.reason
    log = (tmp_path / "log").read_text()
    assert "never" not in log and "tested" not in log and "hiv(ann) @1" not in log


TALK = {
    "protocol": "custom",
    "replies": {"tell": ["tell", "argue", "echo"], "argue": ["tell", "argue", "echo"], "echo": []},
    "content": {"tell": "belief", "argue": "argument", "echo": "target"},
    "opens": ["tell", "argue"],
}
FAMILIES = ["mammogram", "alibi", "care-team", "paris", "deposit", "custom"]


def sample(name):
    if name == "custom":
        return pair("speech-acts", RULES, "hiv(ann); fit(ann)").replace(**TALK)
    return example(name).replace(script=None)


def first_disclosures(scenario):
    """Each move that is the first to give one of its speaker's beliefs, with a mark for that."""
    run, seen = simulate(scenario), set()
    for move in run.moves:
        beliefs = set(run.state.beliefs_in(move))
        for belief in sorted(beliefs - seen):
            yield move, getattr(belief, "subject", None) or str(belief).split(" @")[0]
        seen |= beliefs


def with_keys(scenario, name, **keys):
    return scenario.replace(agents=scenario.agents | {name: scenario.agents[name].replace(**keys)})


@pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
@pytest.mark.parametrize("name", FAMILIES)
def test_a_users_strategy_cannot_make_the_move_that_gave_it_away(name):
    scenario = sample(name)
    cases = list(first_disclosures(scenario))
    assert cases
    for move, mark in cases[:: 1 + len(cases) // 4]:
        keys = {"never_say": [mark], "sincere": False, "strategy": lambda view, move=move: move}
        with pytest.raises(IllegalMove, match="never_say"):
            simulate(with_keys(scenario, move.speaker, **keys))


@pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((name, "never_say") for name in FAMILIES),
        ("mammogram", "say_last"),
        ("care-team", "say_last"),
    ],
)
def test_a_child_process_keeps_its_marks(name, key, tmp_path):
    scenario = sample(name)
    *_, (move, mark) = first_disclosures(scenario)
    marked = with_keys(scenario, move.speaker, **{key: [mark]})
    file = tmp_path / "child.json"
    file.write_text(marked.agents[move.speaker].model_dump_json(exclude_defaults=True))
    words = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent", str(file)
    apart = scenario.replace(agents=scenario.agents | {move.speaker: {"command": Command(*words)}})
    assert simulate(apart).moves == simulate(marked).moves != simulate(scenario).moves


@pytest.mark.parametrize(("act", "content"), [("tell", "hiv"), ("argue", "<{hiv}, hiv>")])
@pytest.mark.parametrize("marks", [[], ["hiv"]])
def test_what_was_whispered_is_not_echoed_to_others(act, content, marks):
    agents = {"lab": {"beliefs": "hiv"}, "gp": {"never_say": marks}, "boss": {}}
    game = Playthrough(Scenario(topic="hiv" if act == "argue" else "p", agents=agents, **TALK))
    game.play(game.view.move(act, content, hearers=["gp"]))
    echo = game.view.move("echo", game.moves[0].content, 1)
    assert any(option.act == "echo" for option in game.options()) == (not marks)
    if marks:
        with pytest.raises(IllegalMove, match="never_say"):
            game.play(echo)


def test_a_listed_value_that_is_marked_is_no_option():
    keys = {"replies": {"tell": []}, "content": {"tell": ["hiv(ann)", "fit(ann)"]}}
    agents = {"lab": {"beliefs": "hiv(ann)", "never_say": "hiv(_)"}, "gp": {}}
    game = Playthrough(Scenario(protocol="custom", topic="ann", agents=agents, **keys))
    assert [move.content for move in game.options()] == ["fit(ann)"]
    with pytest.raises(IllegalMove, match="never_say"):
        game.play(game.view.move("tell", "hiv(ann)"))


def test_a_challenge_would_state_it_too():
    def object_to_it(view):
        move = view.move("challenge", "~hiv(ann)")
        return move if view.allows(move) else next(iter(view.options()), None)

    keys = {"never_say": ["hiv(_)"], "strategy": object_to_it}
    with pytest.raises(IllegalMove, match="never_say"):
        simulate(pair("speech-acts", "~hiv(ann)", "hiv(ann)", "hiv(ann)", **keys))


def test_nor_does_a_person_or_a_script():
    scenario = pair("speech-acts", RULES, SECRETS, never_say=["hiv(_)"], sincere=False)
    game = Playthrough(scenario)
    game.step(), game.step()
    move = game.moves[-1]._replace(act="assert", content="hiv(ann)", hearers=(), turn=None)
    with pytest.raises(IllegalMove, match="never_say"):
        game.play(move)
    with pytest.raises(BadInput, match="no mark can hold"):
        scenario.replace(script=[{"speaker": "doctor", "act": "opendialogue"}])


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_it_goes_on_from_what_another_has_made_public(protocol):
    scenario = pair(protocol, "hiv(ann)", f"hiv(ann); {RULES}", "~give(ann)", never_say="hiv(_)")
    run = simulate(scenario)
    assert run.outcome.claim == scenario.judge().claim == "~give(ann)"
    assert next(m.speaker for m in run.moves if "hiv(ann) @1" in m.gained) == "doctor"


def test_what_it_learns_is_marked_too():
    def learner(view):
        view.learn("hiv(bob); fit(bob)")
        view.forget("hiv(ann)")
        return next(iter(view.options()), None)

    keys = {"never_say": ["hiv(_)"], "strategy": learner}
    run = simulate(pair("warrant-inquiry", RULES, "hiv(ann)", "give(bob)", **keys))
    assert run.outcome.verdict == "warranted"
    assert set(run.private["lab"].beliefs) == {"hiv(bob) @1", "fit(bob) @1"}


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
@pytest.mark.parametrize("marks", [[], ["hiv(_)"]])
def test_hearsay_is_marked_too(protocol, marks):
    first = {"topic": "hiv(ann)", "participants": ["lab", "gp"], "may_repeat": True}
    second = {"topic": "~give(ann)", "participants": ["gp", "boss"], "after": ["first"]}
    agents = {
        "lab": {"beliefs": "hiv(ann)"},
        "gp": {"never_say": marks},
        "boss": {"beliefs": RULES},
    }
    dialogues = {"first": first, "second": second}
    scenario = Scenario(protocol=protocol, agents=agents, dialogues=dialogues)
    run = simulate(scenario).dialogues["second"]
    assert ("hiv(ann) @1" in run.commitments["gp"]) == (not marks)


def test_a_game_is_played_without_the_argument():
    scenario = pair("grounded-game", "a", "b attacks a", "a", never_say=["b"])
    assert simulate(scenario).outcome.verdict == scenario.judge().verdict == "won"


def test_plan_critique_keeps_out_whatever_a_mark_names():
    scenario = example("paris")
    run, said = simulate(scenario), {name: [] for name in scenario.agents}
    for move in run.moves:
        said[move.speaker] += run.state.beliefs_in(move)
    for name, beliefs in said.items():
        for subject in sorted({belief.subject for belief in beliefs})[::3]:
            agents = scenario.agents | {name: scenario.agents[name].replace(never_say=[subject])}
            again = simulate(scenario.replace(agents=agents))
            first = {}
            for move in again.moves:
                for belief in again.state.beliefs_in(move):
                    first.setdefault(belief.subject, move.speaker)
            assert again.finished and first.get(subject) != name


def test_a_mark_that_matches_nothing_is_a_slip():
    scenario = pair("speech-acts", RULES, "hiv(ann); fit(ann)", never_say=["hiv(_)", "debt(_)"])
    assert scenario.hints() == ["agents.lab.never_say: `debt(_)` matches none of lab's beliefs"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"never_say": ["p @2"]}, r"never_say\.0: a mark holds at every level"),
        ({"never_say": ["p", "q("]}, r"never_say\.1: expected"),
        ({"say_last": ["p"]}, "say_last: in persuasion, an agent cannot wait"),
    ],
)
def test_bad_marks(keys, message):
    with pytest.raises(BadInput, match=message):
        pair("persuasion", "p", "p", "p", **keys)
