"""`never_say` in every family, and where `say_last` is refused."""

import pytest

from argusim.agents import Profile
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
        ("defeasible", "takes(_, _)", "takes(a, b); takes(a, a) @2", "takes(a); ~takes(a, b)"),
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
    scenario = pair("speech-acts", RULES, "hiv(ann); fit(ann)", never_say=["hiv(_)", "hiv(_, _)"])
    assert scenario.hints() == ["agents.lab.never_say: `hiv(_, _)` matches none of lab's beliefs"]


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
