from random import Random

import aspic_oracle as oracle
import pytest

from argusim.agents import BeliefBase
from argusim.protocols import BadInput, LimitReached, Limits
from argusim.protocols.logic.defeasible.delp.semantics import semantics_of
from argusim.protocols.logic.defeasible.search.program import Program

GROUNDED = {"semantics": "grounded"}
WEDDING = """
    ring; parties; ring -> married; parties -> bachelor @2
    married -> has_spouse @strict; bachelor -> ~has_spouse @strict
"""


def base_of(beliefs, criterion):
    return BeliefBase.parse(map(oracle.text, beliefs)).compared_by(criterion)


@pytest.mark.parametrize("criterion", ["levels", "last-link"])
def test_labels_answers_and_frameworks_match_the_definitions(criterion):
    rng = Random(criterion)
    for _ in range(150):
        beliefs = oracle.random_theory(rng)
        base, labels = base_of(beliefs, criterion), oracle.labels(beliefs, criterion == "last-link")
        assert base.labelling(**GROUNDED) == labels, str(base)
        graph = base.framework(**GROUNDED)
        claims = {graph.built[name].claim for name in next(graph.extensions())}
        assert claims == {claim for claim in labels if labels[claim] == "in"}, str(base)
        claim = rng.choice(sorted(labels))
        answer = base.query(claim, **GROUNDED)
        sides = [oracle.verdict(labels, side) == "warranted" for side in (claim, oracle.neg(claim))]
        assert [answer.answer == "yes", answer.answer == "no"] == sides, str(base)
        assert answer.trees[0].mark == ("U" if labels[claim] == "in" else "D")
        assert answer.reason and answer.explain()


@pytest.mark.parametrize("criterion", ["levels", "last-link"])
def test_general_rules_match_the_definitions_on_their_instances(criterion):
    rng, seen = Random(criterion), set()
    for _ in range(40):
        texts, instances = oracle.random_general_theory(rng)
        base = BeliefBase.parse(texts).compared_by(criterion)
        labels = oracle.labels(instances, criterion == "last-link")
        assert base.labelling(**GROUNDED) == labels, texts
        for claim in labels:
            answer = base.query(claim, **GROUNDED).answer
            assert (answer == "yes") == (oracle.verdict(labels, claim) == "warranted"), texts
        seen.update(labels.values())
    assert seen == {"in", "out", "undecided"}


def is_within(argument, literal, bound):
    claim, level, attacked_by = argument
    uses = {f"not {by}" if at is None else oracle.neg(by) for by, at in attacked_by}
    return claim == literal and level <= bound.level and uses.isdisjoint(bound.barred)


@pytest.mark.parametrize("criterion", ["levels", "last-link"])
def test_a_verdict_changes_only_through_an_argument_at_a_weak_point(criterion):
    rng, changes = Random(criterion), 0
    for _ in range(400):
        beliefs = oracle.random_theory(rng)
        new = rng.choice([b for b in beliefs if b[2]])
        old, claim = [b for b in beliefs if b != new], rng.choice(beliefs)[0]
        theory = base_of(old, criterion).theory.with_options(GROUNDED)
        program = Program(theory.index, limits=Limits(), ground=theory.ground)
        decision = semantics_of(theory.ground).decide(program, claim)
        after = oracle.verdict(oracle.labels(beliefs, criterion == "last-link"), claim)
        if decision.won != (after == "warranted"):
            changes += 1
            marked = [(*b[:3], (*b[3], "new")) if b == new else b for b in beliefs]
            fresh = [a for a in oracle.arguments(marked) if ("new", None) in a[2]]
            points = list(decision.weak_points())
            assert any(is_within(a, *point) for a in fresh for point in points), old
    assert changes > 20


def test_a_conflict_behind_strict_rules_is_never_silent():
    base = BeliefBase.parse(WEDDING)
    assert base.query("has_spouse", **GROUNDED).answer == "undecided"
    answer = base.query("bachelor", **GROUNDED)
    assert "both has_spouse and ~has_spouse are justified" in answer.reason
    assert "`transpose`" in answer.explain().split("\n")[0]
    assert base.query("bachelor", **GROUNDED, transpose=True).answer == "no"
    assert base.query("has_spouse", **GROUNDED, transpose=True).answer == "yes"


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
def test_last_link_looks_only_at_the_last_defeasible_beliefs(semantics):
    base = BeliefBase.parse("a @3; a -> b @1; b -> p @strict; c @1; c -> ~b @2")
    assert base.query("b", semantics=semantics).answer == "no"
    assert base.compared_by("last-link").query("b", semantics=semantics).answer == "yes"


def test_variables_comparisons_and_named_rules():
    base = BeliefBase.parse("""
        usual(P): age(P, A) & A >= 18 -> dose(P)
        weak(P) -> ~usual(P) @5
        age(ann, 30); age(bo, 70); age(cy, 9); weak(bo)
    """)
    answers = {b["P"]: a.answer for b, a in base.query("dose(P)", **GROUNDED).bindings}
    assert answers == {"ann": "yes", "bo": "undecided"}
    assert base.labelling(**GROUNDED)["dose(bo)"] == "out"


def test_a_long_chain_is_linear_and_a_long_ring_reaches_the_limit():
    chain, limits = [f"not p{n + 1} -> p{n}" for n in range(1000)], Limits(steps=50_000)
    answer = BeliefBase.parse(chain, limits=limits).query("p1", **GROUNDED)
    assert (answer.answer, len(answer.trees[0])) == ("yes", 999)
    ring = BeliefBase.parse([*chain, "p1000", "not p0 -> p1000"], limits=limits)
    with pytest.raises(LimitReached, match="steps"):
        ring.query("p1", **GROUNDED)


def test_too_many_arguments_for_a_framework_reach_the_limit():
    rules = [f"p{n} -> p{n + 1} @{level}" for n in range(30) for level in (1, 2)]
    base = BeliefBase.parse(["p0", *rules], limits=Limits(arguments=500))
    assert base.query("p30", **GROUNDED).answer == "yes"
    with pytest.raises(LimitReached, match="arguments"):
        base.framework(**GROUNDED)


def test_a_declared_criterion_that_does_not_suit_is_refused():
    assert BeliefBase.parse("a -< b. b.").query("a", **GROUNDED).answer == "yes"
    with pytest.raises(BadInput, match="last-link"):
        BeliefBase.parse("use_criterion(specificity); a").query("a", **GROUNDED)
