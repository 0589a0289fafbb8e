"""Comparisons, numbers, named rules and schemata, against the ground instances they stand for."""

import pickle
import re
from pathlib import Path
from random import Random

import delp_oracle as delp
import oracle
import pytest
from helpers import deal, inquiry

from argusim.agents import BeliefBase
from argusim.protocols.logic import logic_named
from argusim.protocols.logic.defeasible.delp import witnesses
from argusim.protocols.logic.syntax.literals import constant
from argusim.sim import BadInput, IllegalMove, Limits, Scenario, replay, simulate

DOMAINS = [["9", "10"], ['"2024-01-31"', '"2024-02-01"']]


def cases(seed, count, most=11):
    """Schemata, a derivable topic, and the instances. The oracle tries every set of these."""
    rng = Random(seed)
    while count:
        constants = rng.choice(DOMAINS)
        schemata = delp.random_schemata(rng, constants)
        derivable = delp.derive(delp.ground_schemata(schemata, " ".join(constants)))
        topic = rng.choice(sorted(derivable))
        clauses = delp.ground_schemata(schemata, topic)
        live = delp.derive(clauses)
        if sum(set(clause[1]) <= live for clause in clauses if clause[3]) <= most:
            count -= 1
            yield rng, [delp.schema_text(schema, rng) for schema in schemata], topic, clauses


@pytest.mark.parametrize("few", [witnesses._TURN, 0])
@pytest.mark.parametrize("criterion", ["levels", "specificity"])
def test_queries_equal_the_definitions(criterion, few, monkeypatch):
    monkeypatch.setattr(witnesses, "_TURN", few)
    for _, lines, topic, clauses in cases(few, 60, most=9 if criterion == "levels" else 7):
        base = BeliefBase.parse([f"use_criterion({criterion})", *lines])
        model, answer = delp.Delp(clauses, criterion), base.query(topic)
        for side, word in ((topic, "yes"), (oracle.negate(topic), "no")):
            warranted = oracle.verdict(model.forest(side)) == "warranted"
            assert (answer.answer == word) == warranted, (lines, topic)
        assert answer.reason and BeliefBase.parse(str(base)) == base
        assert pickle.loads(pickle.dumps(base)) == base


def dealt(protocol, lines, topic, rng, **keys):
    """Every agent knows of every individual."""
    strict = [line for line in lines if line.endswith("strict")]
    used = [
        c for domain in DOMAINS for c in domain if f"({c}" in f"{lines}" or f", {c}" in f"{lines}"
    ]
    hands = deal([line for line in lines if line not in strict], rng.randint(2, 3), rng)
    hands = [[*hand, *(f"known({c})" for c in used)] for hand in hands]
    return inquiry(topic, *hands, protocol=protocol, strict=strict, **keys)


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_dialogues_equal_the_definitions(protocol, tmp_path):
    for rng, lines, topic, clauses in cases(1, 60, most=9):
        scenario = dealt(protocol, lines, topic, rng)
        transcript = simulate(scenario, log=tmp_path / "log", overwrite=True)
        warranted = oracle.verdict(delp.Delp(clauses).forest(topic)) == "warranted"
        assert (transcript.outcome.claim == topic) == warranted, scenario.model_dump()
        assert transcript.outcome.claim == scenario.judge().claim
        assert transcript.finished and replay(tmp_path / "log") == transcript


def test_an_argument_inquiry_finds_every_argument():
    for rng, lines, topic, clauses in cases(2, 40, most=9):
        scenario = dealt("argument-inquiry", [*lines, f"{topic} -> top"], f"{topic} -> top", rng)
        found = simulate(scenario).outcome.arguments
        assert found == scenario.judge().arguments, scenario.model_dump()
        assert bool(found) == any(claim == topic for _, claim in delp.Delp(clauses).arguments)


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
@pytest.mark.parametrize(
    ("covers", "strict"),
    [
        ("manager(P) -> covers(P, R)", ""),
        ("covers(_P, _R)", ""),
        ("", "manager(P) -> covers(P, R)"),
        ("", "covers(_P, _R)"),
    ],
)
def test_another_agent_names_the_individual_that_a_schema_is_needed_for(protocol, covers, strict):
    other = "covers(P, R) & big(R) -> busy(P); big(lab); ill(zoe)"
    scenario = inquiry(
        "busy(kim)", f"manager(kim); {covers}", other, protocol=protocol, strict=strict
    )
    transcript = simulate(scenario)
    assert transcript.outcome.claim == "busy(kim)" and "zoe" not in str(transcript.moves)


DOSING = """usual(P): age(P, A) & A >= 18 -> dose(P, 10)
    clearance(P, C) & C < 30.5 -> ~usual(P) @9"""
RECORDS = "age(ann, 18.0); age(bo, 70); age(cy, 17.99); clearance(bo, 30.499999999999999999)"


@pytest.mark.parametrize(
    ("who", "verdict"), [("ann", "warranted"), ("bo", "defeated"), ("cy", "no-argument")]
)
def test_a_weak_undercut_defeats_a_named_rule(who, verdict):
    assert simulate(inquiry(f"dose({who}, 10.0)", DOSING, RECORDS)).outcome.verdict == verdict


def custom(argument):
    return Scenario(
        protocol="custom",
        topic="dose(cy, 10)",
        replies={"argue": []},
        content={"argue": "argument"},
        agents={"a": {}, "b": {}},
        script=[{"speaker": "a", "act": "argue", "content": argument}],
    )


def test_the_referee_evaluates_the_comparisons_in_an_argument(tmp_path):
    argument = "<{age(cy, N); usual(cy): age(cy, N) & N >= 18 -> dose(cy, 10)}, dose(cy, 10)>"
    transcript = simulate(custom(argument.replace("N", "18.0")), log=tmp_path / "log")
    assert "usual(cy): age(cy, 18) & 18 >= 18 -> dose(cy, 10) @1" in str(transcript.moves[0])
    assert replay(tmp_path / "log") == transcript
    with pytest.raises(IllegalMove, match="underived"):
        simulate(custom(argument.replace("N", "17")))


def test_a_named_rule_is_worded_exported_and_attacked():
    logic, rule = logic_named("defeasible"), "usual(bo): age(bo, 70) & 70 >= 18 -> dose(bo, 10) @1"
    words = logic.in_words(rule, {"usual(bo)": "usual dosing", "age(bo, 70)": "Bo is 70"})
    assert (
        words == "by the rule “usual dosing”, if Bo is 70 and 70 is at least 18, then dose(bo, 10)"
    )
    assert r"70 $\geq$ 18" in logic.in_latex(rule, str)
    assert "hiv" not in logic.atoms('p(a) & "no hiv" != a -> q')
    base = BeliefBase.parse([DOSING, RECORDS])
    pair = [logic.argument(base.arguments(claim)[0]) for claim in ("dose(bo, 10)", "~usual(bo)")]
    assert list(logic.attacks(pair, base)) == [(1, 0, "usual(bo)")]
    assert logic.steps(base.arguments("dose(bo, 10)")[0])[0][1] == ("age(bo, 70) @1", "70 >= 18")


@pytest.mark.parametrize(
    ("cell", "typed"),
    [("4.00", "4"), ("-0.0", "0"), ("1e-05", "0.000010"), ("007", '"007"'), ("P1", "'P1'")],
)
def test_a_cell_is_the_constant_that_one_would_type(cell, typed):
    assert list(BeliefBase.parse(f"p({typed})")) == [f"p({constant(cell)}) @1"]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("id(007); id(X) & X = 7 -> a", "a", "undecided"),
        ("id(099); id(100); id(X) & id(Y) & X < Y & X != Y -> a(X)", "a(099)", "yes"),
        ("p(3). a -< p(X), X =< 3, X \\= 2, X =:= 3.0, X=\\=4, X \\== 5, X > -1.", "a", "yes"),
        ("p(3). usual(X): a -< p(X). ~usual(3).", "a", "undecided"),
        ("v(a, 1); v(b, high); n(a); v(X, V) & V > 0 & n(X) -> ok", "ok", "yes"),
        ("go(P) -< burning(Room). burning(lab).", "go(kim)", "yes"),
        ("in(P, R) -< s(P), r(R). ~in(P, R) <- out(P). s(k). r(l). out(k).", "in(k, l)", "no"),
        ("covers(P, R) -< manager(P). busy(P) -< covers(P, R). manager(kim).", "busy(kim)", "yes"),
        ("same(X, X). a -< same(b, b).", "a", "yes"),
        ("p(X). a -< p(Y).", "a", "yes"),
        ("% Facts alone.\nstaff(kim).\n~staff(lee).", "staff(lee)", "no"),
        ("(s <- true)::1.0. (a -< s)::0.2. (~a -< s)::0.7.", "a", "no"),
        (
            "use_criterion(lab_comparison). (s <- true)::0.1. (~a -< s)::0.7. (a -< )::0.2.",
            "a",
            "yes",
        ),
    ],
)
def test_answers(text, question, answer):
    base = BeliefBase.parse(text)
    assert base.query(question).answer == answer
    assert BeliefBase.parse(str(base)) == base


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a\npregnant(P1)", 'line 2.*write `"P1"` for the constant, or `_P1` to match anything'),
        ("pregnant(P1).", "stands in the fact"),
        ("takes(P, Warfarin) -> ~give(P)", "`Warfarin` a variable, and it occurs only once"),
        ("p(X) & Y > 3 -> a", "nothing binds `Y` in `p"),
        ("age > 65 -> a", "`age` is not a number"),
        ("p(high); p(X) & X > 3 -> a", r"`p\(X\) & X > 3 -> a` cannot evaluate `high > 3`"),
        ("p(X) -> X > 3", "can only be a premise"),
        ("p(X) & not X > 3 -> a", "write its opposite"),
        ("p(X) & X > 2024-01-31 -> a", "date in quotes"),
        ("p(2024-01-31)", "date in quotes"),
        ("n: b -> a @strict", "takes no name"),
        ("~n: b -> a", "a name stands before a whole rule"),
        ("% Rain.\nrain\n\n\nwet -< rain.", "line 2, column 5: expected `.`"),
        ("rule(R) & not R -> a", "`R` is a variable in"),
        ("a -< rule(R), not ~R.", "`R` is a variable in"),
        ("rule(R) & R -> a", "cannot be a premise"),
        ("says(ann, R) -> R", "or a conclusion"),
        ("b & not _ -> a", "`_` is a variable in"),
        ("b && c -> a", "write `&`"),
        ("defeasible_rule(warm(R),[heated(R)]).\nheated(lab).", r"`heated\(R\) -> warm\(R\)`"),
        ("(a -< b)::7.", "label from 0 to 1"),
    ],
)
def test_errors(text, words):
    with pytest.raises(BadInput, match=words):
        BeliefBase.parse(text).query("a")


@pytest.mark.parametrize(
    "rule",
    [
        "patient(P) & not allergy(P, _) -> safe(P)",
        "patient(P) & not allergy(P, Drug) & P != cy -> safe(P) @3",
        "usual(P, D): patient(P) & not allergy(P, D) & not ~allergy(D, D) -> safe(P)",
        "safe(P) -< patient(P), not allergy(P, _).",
        "(usual(P): safe(P) -< patient(P), not allergy(P, Drug), P \\= cy)::0.7.",
    ],
)
def test_a_variable_only_under_not_is_refused_with_rules_that_say_has_none(rule):
    with pytest.raises(BadInput, match=r"line 2.*only under `not`") as refusal:
        BeliefBase.parse(f"\n{rule}")
    rules = "\n".join(re.findall("`(.*?)`", refusal.value.reason.partition(" write ")[2]))
    assert ("-<" in rules, "@3" in rules, "::0.7" in rules) == tuple(
        sign in rule for sign in ("-<", "@3", "::0.7")
    )
    facts = ["patient(ann)", "patient(bo)", "allergy(ann, nuts)"]
    base = BeliefBase.parse("\n".join([rules, *(fact + "." * ("-<" in rule) for fact in facts)]))
    assert [base.query(f"safe({who})").answer for who in ("ann", "bo")] == ["undecided", "yes"]


def test_an_atom_with_a_capital_is_no_variable():
    assert BeliefBase.parse("p(a); p(X) & not R -> Q(X)").query("Q(a)").answer == "yes"


def test_a_new_dialogue_refuses_the_rule_that_a_format_2_log_may_hold():
    log = Path(__file__).parents[1] / "fixtures/format-2-features"
    old = replay(log / "wildcard-under-not-in-speech-acts.jsonl").state
    rule, new = "not allergy(ann, _1) -> safe(ann) @1", inquiry("a", "", "", protocol="speech-acts")
    assert old.read("justify", rule) == (rule,)
    with pytest.raises(BadInput, match="only under `not`"):
        new.dialogue().state.read("justify", rule)


def test_classical_slips_and_constants():
    with pytest.raises(BadInput, match="write `\\|` for or"):
        BeliefBase.parse("rain || snow", "classical")
    with pytest.raises(BadInput, match="warrant-inquiry"):
        inquiry("q(a)", "p(X) -> q(X)", "p(a)", protocol="inquiry")
    base = BeliefBase.parse("alarm -> false; true -> lit", "classical")
    assert [base.query(q).answer for q in ("alarm", "lit", "true")] == ["no", "yes", "yes"]


def test_one_argument_settles_a_claim_that_nothing_attacks():
    staff = [f"{job}({job}{n})" for job in "abc" for n in range(200)]
    rules = ["a(X) & b(Y) & c(Z) -> team @2", "a(X) & d(Y) -> ~team", "b(X) -> team @3"]
    answer = BeliefBase.parse(staff + rules, limits=Limits(steps=50_000)).query("team")
    assert answer.answer == "yes" and answer.trees[0].content.level == 2


@pytest.mark.parametrize(
    ("name", "verdict", "said"),
    [
        ("numbers", "warranted", "stage(p1, 4.0) @1"),
        ("capitals", "defeated", "pregnant(p2) @1"),
        ("grounds", "agreement", "takes(p2, Warfarin)"),
        ("true", "accepted", "true -> false @1"),
    ],
)
def test_a_format_1_log_keeps_the_meaning_that_it_was_written_with(name, verdict, said):
    transcript = replay(Path(__file__).parents[1] / "fixtures" / "first-edition" / f"{name}.jsonl")
    assert transcript.outcome.verdict == transcript.state.outcome().verdict == verdict
    assert transcript.rules_checked and said in str(transcript.to_dict()["moves"])
    assert list(BeliefBase.parse("stage(p1, 4.0)")) == ["stage(p1, 4) @1"]
