"""The protocol's rules, the strategies' steps, users' questions, and bad input."""

import pickle

import pytest

from argusim.protocols import Move
from argusim.protocols.planning import Fault
from argusim.protocols.planning.beliefs import read_belief
from argusim.sim import BadInput, IllegalMove, Scenario, example, replay, simulate
from argusim.sim.conformance import check_protocol
from argusim.sim.final_views import final_views
from argusim.sim.paris import paris_cases

ANN = {
    "beliefs": ["home @2"],
    "actions": {"ride": {"preconditions": "home", "effects": "there", "level": 2}},
    "plans": {"p": {"actions": "ride", "promotes": "time"}},
}


def trip(ann=None, bob=None, **keys):
    agents = {"ann": ANN | (ann or {}), "bob": bob or {}}
    return Scenario(**{"protocol": "plan-critique", "topic": "there", "agents": agents} | keys)


def asked(transcript):
    return [move.content.question for move in transcript.moves if move.act == "question"]


def ask(question="fact-true", element="home", fault="no", grounds=("~home @3",)):
    keys = {"question": question, "element": element, "fault": fault, "grounds": grounds}
    return "bob", "question", keys


PLAN = {"plan": "p", "actions": ["ride"], "goal": ["there"], "premises": ["home"]}
PROPOSE = ("ann", "propose", PLAN)
WON = [PROPOSE, ask(), ("ann", "answer", ["home @2"])]
LOST = [PROPOSE, ask(), ("ann", "answer", ["home @3"])]
REFUSED = [
    ("planning.question.out-of-place", [ask()]),
    ("planning.question.out-of-place", [PROPOSE, ask(), ask("action-valid", "ride")]),
    ("planning.accept.out-of-place", [PROPOSE, ("ann", "accept", "p")]),
    ("planning.retract.out-of-place", [*WON, ("ann", "retract", "p")]),
    ("planning.concede.out-of-place", [*LOST, ("bob", "concede")]),
    ("planning.select.out-of-place", [("ann", "select")]),
    ("planning.target", [*WON, ("bob", "concede", None, 1)]),
    ("planning.propose.off-topic", [("ann", "propose", PLAN | {"goal": ["far"]})]),
    ("planning.propose.repeated", [*LOST, ("ann", "retract", "p"), PROPOSE]),
    ("planning.question.unknown", [PROPOSE, ask("fact-tru")]),
    ("planning.question.off-topic", [PROPOSE, ask(element="rain")]),
    ("planning.question.off-topic", [PROPOSE, ask(element="ride")]),
    ("planning.question.repeated", [*WON, ("bob", "concede"), ask()]),
    ("planning.question.unfounded", [PROPOSE, ask(grounds=[])]),
    ("planning.question.unfounded", [PROPOSE, ask(grounds=["rain @1"])]),
    ("planning.question.unfounded", [PROPOSE, ask(fault="")]),
    ("planning.answer.off-topic", [PROPOSE, ask(), ("ann", "answer", ["sun @1"])]),
    (
        "planning.answer.inconsistent",
        [
            PROPOSE,
            ask(grounds=["~home @3", "ride is-valid @3"]),
            ("ann", "answer", "ride is-invalid @1"),
        ],
    ),
    ("planning.accept.not-open", [PROPOSE, ("bob", "accept", "q")]),
    ("planning.retract.not-open", [*LOST, ("ann", "retract", "q")]),
    ("planning.select.not-best", [("ann", "swap"), ("bob", "select", "p")]),
    ("turns.2.well-formed", [("ann", "propose", "p")]),
    ("turns.2.well-formed", [("ann", "propose", PLAN | {"premises": ["home", "~home"]})]),
    ("turns.2.well-formed", [PROPOSE, ask(grounds=["~home"])]),
    ("turns.2.well-formed", [PROPOSE, ask(grounds=["ride needs {x} @1"])]),
    ("turns.2.well-formed", [PROPOSE, ask(), ("ann", "answer", 3)]),
]


@pytest.mark.parametrize(("rule", "moves"), REFUSED)
def test_a_refusal_names_its_rule(rule, moves):
    dialogue = trip().dialogue()
    for move in moves[:-1]:
        dialogue.step(Move(*move))
    before = dialogue.outcome()
    with pytest.raises(IllegalMove) as refusal:
        dialogue.step(Move(*moves[-1]))
    assert (refusal.value.rule, dialogue.outcome()) == (rule, before)


@pytest.mark.parametrize(
    ("level", "reply", "ann", "bob"),
    [
        (1, "retract", "~home", "~home"),
        (2, "retract", "home", "~home"),
        (3, "concede", "home", "home"),
    ],
)
def test_better_evidence_prevails_and_a_tie_corrects_nobody(level, reply, ann, bob):
    scenario = trip(bob={"beliefs": f"~home @{level}"})
    transcript = simulate(scenario)
    assert transcript.moves[3].act == reply
    views = final_views(scenario, transcript).values()
    assert [view.world.get("fact", "home").subject for view in views] == [ann, bob]


@pytest.mark.parametrize(
    ("own", "other", "plan", "why"),
    [
        ({}, {"promotes": ["money", "fun"]}, "q", "promotes more values"),
        ({"demotes": "fun"}, {"promotes": "money"}, "q", "demotes fewer"),
        ({}, {"promotes": "money"}, "p", "proposed first"),
    ],
)
def test_selection(own, other, plan, why):
    ann = {"plans": {"p": ANN["plans"]["p"] | own}}
    outcome = simulate(trip(ann, ANN | {"plans": {"q": {"actions": "ride"} | other}})).outcome
    assert outcome.plan == plan and why in outcome.reason


def test_a_plan_that_both_prefer_is_not_proposed_twice():
    assert [move.act for move in simulate(trip(bob=ANN)).moves] == [
        "propose",
        "accept",
        "swap",
        "select",
    ]


def test_counter_proposals():
    actions = ANN["actions"] | {"wait": {}}
    bob = ANN | {"actions": actions, "plans": {"q": {"actions": "wait"}, "r": {"actions": "ride"}}}
    assert simulate(trip({"plans": {}}, bob)).outcome.verdict == "no-agreement"
    assert simulate(trip({"plans": {}}, bob, counter_proposals=2)).outcome.plan == "r"


def test_each_order_and_what_it_leaves_moot():
    bob = {
        "beliefs": "~home @3",
        "actions": {"ride": {"valid": False, "level": 3}},
        "norms": {"ban": {"forbids": "ride", "level": 3}},
    }

    def questions(**keys):
        return asked(simulate(trip({"norms": {"ban": {"valid": False}}}, bob | keys)))

    assert questions(strategy="s1") == ["action-permitted", "action-valid", "fact-true"]
    assert questions(strategy="s2") == ["action-valid", "action-permitted", "preconditions-met"]
    listed = questions(strategy="s1", order=["fact-true", "action-validity"])
    assert listed == ["fact-true", "action-valid", "action-permitted"]
    assert questions(order=["action-possibility"])[:2] == ["action-valid", "preconditions-met"]
    assert {"fact-true", "preconditions-met", "goal-new"} < {*questions(strategy="ask-everything")}


def test_s3_follows_the_seed():
    def questions(seed):
        return tuple(asked(simulate(paris_cases("s3", seed)["B1"])))

    assert questions(1) == questions(1)
    assert len(set(map(questions, range(6)))) > 1


def stormy(case, action):
    if case.known("storm"):
        yield Fault("there is a storm", case.why("storm"))


@pytest.mark.parametrize("test", [{"when": ["storm"]}, {"test": stormy}])
@pytest.mark.parametrize(("calm", "plan"), [("~storm @1", "p"), ("~storm @3", None)])
def test_a_users_question_replays_without_its_code(test, calm, plan, tmp_path):
    question = {"id": "safe", "wording": "Is {} safe?", "category": "action-suitability"}
    questions = [question | {"about": "action"} | test]
    scenario = trip({"beliefs": ["home", calm]}, {"beliefs": "storm @2"}, questions=questions)
    transcript = simulate(pickle.loads(pickle.dumps(scenario)), log=tmp_path / "log")
    assert (asked(transcript), transcript.outcome.plan) == (["safe"], plan)
    assert "Is ride safe?" in str(transcript.moves[1])
    assert replay(tmp_path / "log") == transcript


@pytest.mark.parametrize("strategy", ["adaptive", "ask-everything"])
def test_what_does_not_bear_on_a_proposal_stays_out_of_the_log(strategy, tmp_path):
    secrets = {
        "beliefs": ["home", "secret"],
        "norms": {"secret-norm": {"forbids": "secret-act"}},
        "conditions": {"secret": {"harms": "secret-value"}},
        "values": ["secret-value"],
        "strategy": strategy,
    }
    plans = ANN["plans"] | {"secret-plan": {"actions": "secret-act"}}
    ann = secrets | {"actions": ANN["actions"] | {"secret-act": {}}, "plans": plans}
    assert simulate(trip(ann, secrets), log=tmp_path / "log").outcome.plan == "p"
    assert "secret" not in (tmp_path / "log").read_text()


def test_a_sincere_agent_cannot_overstate_its_evidence():
    def boasting(view):
        (move, *_) = view.options()
        return view.move("answer", ["home @1"]) if move.act == "answer" else move

    with pytest.raises(IllegalMove, match=r"agent\.insincere"):
        simulate(trip({"strategy": boasting}, {"beliefs": "~home @2"}))


def test_awkward_names_survive_the_log(tmp_path):
    place, ride = 'à("St John\'s, {@1}")', "поезд(1)"
    ann = {
        "beliefs": [f"{place} @2"],
        "actions": {ride: {"preconditions": place, "effects": "there"}},
        "plans": {"计划": {"actions": ride}},
    }
    transcript = simulate(trip(ann, {"beliefs": f"¬{place} @3"}), log=tmp_path / "log")
    assert transcript.outcome.plan == "计划" and asked(transcript)
    assert replay(tmp_path / "log") == transcript
    for belief in trip(ann).agents["ann"].world:
        assert vars(read_belief(str(belief))) == vars(belief)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ann": {"plans": {"p": {"actions": "rid"}}}}, "plans.p.actions: .*did you mean `ride`"),
        ({"ann": {"plans": {"p": {"actions": []}}}}, "plans.p.actions"),
        ({"ann": {"plans": {"p": {"promotes": "v", "demotes": "v"}}}}, "plans.p: `v` is both"),
        ({"bob": {"actions": {"a": {"efects": []}}}}, "did you mean `effects`"),
        ({"bob": {"actions": {"a": {"effects": ["p", "~p"]}}}}, "a.effects: .*complement"),
        ({"bob": {"actions": {"a": {"effects": ["p | q"]}}}}, "actions.a.effects.0"),
        ({"bob": {"actions": {"a": {"effects": ["at(X)"]}}}}, "variable"),
        ({"bob": {"actions": {"a": {"level": 0}}}}, "actions.a.level"),
        ({"bob": {"norms": {"n": {}}}}, "norms.n: .*exactly one"),
        ({"bob": {"beliefs": "a -> b"}}, "bob.beliefs: .*literals"),
        ({"bob": {"beliefs": "a; ~a @2"}}, "bob.beliefs: .*complement"),
        ({"bob": {"order": ["state-validty"]}}, "bob.order: .*did you mean `state-validity`"),
        ({"topic": "a -> b"}, "topic"),
        ({"topic": "a & ~a"}, "topic: .*complement"),
        ({"agents": {"a": {}, "b": {}, "c": {}}}, "participants"),
        ({"turns": {"moves_per_turn": 1}}, "turns: "),
        (
            {"questions": [{"id": "goal-new", "wording": "?", "category": "plan-validity"}]},
            "questions.0.id: .*in use",
        ),
    ],
)
def test_bad_input_names_the_cause_and_the_place(keys, message):
    with pytest.raises(BadInput, match=message):
        simulate(trip(**keys))


@pytest.mark.parametrize("turns", [{"take_turns": False}, {"moves_per_turn": 3}])
def test_other_classes_of_turns(turns):
    scenario = example("paris")
    assert simulate(scenario.replace(turns=turns)).outcome == simulate(scenario).outcome


def test_a_limit_gives_no_verdict():
    assert simulate(example("paris").replace(limits={"steps": 50})).outcome.limit == "steps"


def test_conformance():
    check_protocol(trip(bob=ANN | {"beliefs": "~home @3", "plans": {"q": {"actions": "ride"}}}))
