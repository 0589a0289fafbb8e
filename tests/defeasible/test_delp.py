"""Strict rules, default negation, criteria, variables and DeLP files."""

from random import Random

import delp_oracle as delp
import oracle
import pytest

from argusim.agents import BeliefBase
from argusim.sim import BadInput, LimitReached, Limits

CRITERIA = ["levels", "specificity", "priorities"]


def base_of(clauses, criterion, priorities=()):
    ranks = [f"has_priority(({higher}), ({lower}))" for higher, lower in priorities]
    lines = [f"use_criterion({criterion})", *ranks, *map(delp.text, clauses)]
    return BeliefBase.parse(lines, limits=Limits(nodes=3000))


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("batch", range(3))
def test_equals_the_definitions(criterion, batch):
    rng = Random(batch)
    for _ in range(25):
        clauses = delp.random_program(rng)
        priorities = delp.random_priorities(rng, clauses) if criterion == "priorities" else ()
        base, model = (
            base_of(clauses, criterion, priorities),
            delp.Delp(clauses, criterion, priorities),
        )
        for literal in sorted({clause[0] for clause in clauses}):
            nodes = model.forest(literal)
            assert oracle.lines_of(base.forest(literal)) == nodes, (str(base), literal)
            answer = base.query(literal)
            assert (answer.answer == "yes") == (oracle.verdict(nodes) == "warranted"), str(base)
            assert answer.reason.endswith(".")


@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruned_search_agrees_with_whole_trees_on_larger_programs(criterion):
    rng, compared = Random(0), 0
    for _ in range(60):
        clauses = delp.random_program(rng, size=rng.randint(13, 18))
        priorities = delp.random_priorities(rng, clauses) if criterion == "priorities" else ()
        base = base_of(clauses, criterion, priorities)
        for literal in "abc":
            try:
                warranted = any(tree.mark == "U" for tree in base.forest(literal))
            except LimitReached:
                continue
            compared += 1
            assert (base.query(literal).answer == "yes") == warranted, (str(base), literal)
    assert compared > 150


@pytest.mark.parametrize("criterion", ["levels", "specificity"])
def test_variables_equal_full_grounding(criterion):
    rng, constants = Random(0), ["k", "m", "n"]
    for _ in range(60):
        clauses = delp.random_general_program(rng, constants)
        general, ground = (
            base_of(clauses, criterion),
            base_of(delp.ground(clauses, constants), criterion),
        )
        found = {answer.question: answer.answer for _, answer in general.query("r(X, Y)").bindings}
        for literal in [f"r({x}, {y})" for x in constants for y in constants]:
            expected = ground.query(literal).answer
            assert found.get(literal, "undecided") == expected.replace("unknown", "undecided")
        for literal in ("p(k)", "~q(m)"):
            assert general.arguments(literal) == ground.arguments(literal), str(general)


LOANS = """
% Who gets a loan?
Adult(P) <- Pensioner(P).   /* capitals,
                               and a long comment */
~lend(P) <- bankrupt(P).
lend(P)-<Adult(P).  ~lend(P) -< Pensioner(P).
lend(P) -< Pensioner(P), owns-home(P, Value).
~flagged(P) -< not flagged(P).
Pensioner(ada). Pensioner("Bo B.") <- true.
owns-home("Bo B.", 250000).
Adult(cy). bankrupt(cy).
Adult(di) -< true.  Adult(ed) -< .
"""


def test_a_delp_file(tmp_path):
    (tmp_path / "loans.delp").write_text(LOANS)
    base = BeliefBase.load(tmp_path / "loans.delp")
    answers = {
        binding["Who"]: answer.answer for binding, answer in base.query("lend(Who)").bindings
    }
    assert answers == {"ada": "no", '"Bo B."': "yes", "cy": "no", "di": "yes", "ed": "yes"}
    assert base.query("~flagged(ada)").answer == "yes"
    assert base.query("bankrupt(ada)").answer == "undecided"
    assert base.query("lend(zed)").answer == base.query("rich(ada)").answer == "unknown"
    assert BeliefBase.parse(LOANS) == BeliefBase.parse(str(base)) == base
    assert base.compared_by("levels").query("lend(ada)").answer == "undecided"


def test_presumptions_count_towards_specificity_but_yield_to_facts():
    assert BeliefBase.parse("p -< . q -< . a -< p. ~a -< p, q.").query("a").answer == "no"
    assert BeliefBase.parse("p -< . f. a -< p. ~a -< f.").query("a").answer == "no"


def test_priorities_apply_to_instances():
    program = """use_criterion(rules_priorities).
        has_priority((~go(X) -< ill(X)), (go(X) -< keen(X))).
        go(X) -< keen(X). ~go(X) -< ill(X). ~go(X) -< far(X). keen(a). ill(a). keen(b). far(b)."""
    base = BeliefBase.parse(program)
    assert [answer.answer for _, answer in base.query("go(X)").bindings] == ["no", "undecided"]
    assert BeliefBase.parse(str(base)) == base


def test_a_criterion_of_ones_own():
    base = BeliefBase.parse("a; b; a & b -> c; ~c")
    assert base.query("c").answer == "undecided"
    longer = base.compared_by(lambda one, other: len(one.support) > len(other.support))
    assert longer.query("c").answer == "yes"


@pytest.mark.parametrize("trouble", ["~p0", "~usual", "odd"])
def test_one_defeat_rules_out_many_arguments_under_default_negation_too(trouble):
    rules = [f"p{n} & {way} -> p{n + 1} @2" for n in range(40) for way in ("left", "right")]
    first = "usual: left & not odd -> p0 @2"
    base = BeliefBase.parse(["left; right", first, *rules, trouble], limits=Limits(steps=50_000))
    assert base.query("p40").answer == "undecided"


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
@pytest.mark.parametrize(("detour", "answer"), [("", "undecided"), ("link(c28, c32)", "yes")])
def test_a_broken_link_is_judged_without_every_instance(detour, answer, semantics):
    rules = "link(X, Y) -> path(X, Y); path(X, Y) & path(Y, Z) -> path(X, Z); ~link(c30, c31)"
    links = [f"link(c{n}, c{n + 1}); link(c{n + 1}, c{n})" for n in range(60)]
    base = BeliefBase.parse([rules, detour, *links], limits=Limits(steps=1_000_000))
    assert base.query("path(c0, c60)", semantics=semantics).answer == answer


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
def test_a_claim_costs_few_steps_if_any_instance_will_do(semantics):
    staff = [f"{trade}(p{n})" for trade in ("cook", "pilot", "medic") for n in range(50)]
    rule = "cook(C) & pilot(P) & medic(M) -> team"
    base = BeliefBase.parse([rule, *staff], limits=Limits(steps=2_000))
    assert base.query("team", semantics=semantics).answer == "yes"


def test_an_attacker_costs_few_steps_if_any_instance_will_do():
    staff = [f"{trade}(p{n})" for trade in ("cook", "pilot", "medic") for n in range(50)]
    rules = "broken -> stay @2; broken; cook(C) & pilot(P) & medic(M) -> ~stay"
    base = BeliefBase.parse([rules, *staff], limits=Limits(steps=10_000))
    assert base.query("stay").answer == "no"


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
def test_a_claim_costs_steps_in_proportion_if_every_instance_matters(semantics):
    rules = "billed(C) & flagged(C) -> audit @2; cleared(C) -> ~flagged(C)"
    records = [f"billed(p{n}); flagged(p{n}) @2; cleared(p{n})" for n in range(1_500)]
    base = BeliefBase.parse([rules, *records], limits=Limits(steps=150_000))
    assert base.query("audit", semantics=semantics).answer == "undecided"


@pytest.mark.parametrize("link", ["link", "yoke"])
def test_the_cost_of_a_transitive_rule_does_not_depend_on_spelling(link):
    links = [f"{link}(n{i}, n{i + 1}); {link}(n{i + 1}, n{i})" for i in range(60)]
    rules = f"{link}(X, Y) -> way(X, Y); way(X, Y) & way(Y, Z) -> way(X, Z)"
    base = BeliefBase.parse([rules, *links], limits=Limits(steps=100_000))
    assert base.query("way(n0, n60)").answer == "yes"


def test_transitive_rules_end():
    links = [f"link(n{i}, n{i + 1})" for i in range(30)] + ["link(n30, n0)"]
    base = BeliefBase.parse(
        [*links, "link(X, Y) -> way(X, Y)", "way(X, Y) & way(Y, Z) -> way(X, Z)"]
    )
    assert base.query("way(n5, n2)").answer == "yes"


def test_only_the_individual_asked_about_is_looked_at():
    records = [f"sick(p{i}) @strict; kin(p{i}, p{i + 1})" for i in range(3000)]
    base = BeliefBase.parse([*records, "sick(Y) & kin(X, Y) -> risk(X)"], limits=Limits(steps=50))
    assert base.query("risk(p7)").answer == "yes"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a. b <- a. c. ~b <- c.", "b follows from `a -> b; a`, and ~b follows from `c -> ~b; c`"),
        ("p(k) @strict; p(X) -> ~p(X) @strict", r"contradictory: p\(k\)"),
        ("a <- not b.", "strict rule cannot use `not`"),
        ("a -< b\nc.", "line 1, column 7: expected `.`"),
        ("a -< b. /* c.", "comment is not closed"),
        ("use_criterion(loudest).", "no criterion `loudest`"),
        ("use_criterion(levels); use_criterion(specificity)", "both declared"),
        ("has_priority((a -> b), (c -> ~b))", "no effect"),
        ("b -> not a", "only before a premise"),
    ],
)
def test_errors(text, words):
    with pytest.raises(BadInput, match=words):
        BeliefBase.parse(text)


def test_a_variable_that_no_premise_binds_ranges_over_the_constants():
    base = BeliefBase.parse("not guilty(X) -> free(X); guilty(m); met(m, n)")
    assert base.query("free(k)").answer == "yes"
    assert [answer.answer for _, answer in base.query("free(Who)").bindings] == ["undecided", "yes"]
