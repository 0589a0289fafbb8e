from itertools import combinations
from random import Random

import oracle
import pytest

from argusim.agents import BeliefBase
from argusim.protocols.logic.defeasible import Argument, Rule, read_beliefs
from argusim.protocols.logic.defeasible.language.index import Index
from argusim.protocols.logic.defeasible.search.derivations import flaw_of
from argusim.sim import LimitReached, Limits


@pytest.mark.parametrize("batch", range(10))
def test_equals_the_definitions(batch):
    rng = Random(batch)
    for _ in range(30):
        beliefs = oracle.random_base(rng)
        base, everything = BeliefBase.parse(map(oracle.text, beliefs)), oracle.arguments(beliefs)
        for literal in sorted({head for head, _, _ in beliefs}):
            nodes = oracle.forest(beliefs, literal, everything)
            assert oracle.lines_of(base.forest(literal)) == nodes, base
            rival = oracle.forest(beliefs, oracle.negate(literal), everything)
            expected = {(True, False): "yes", (False, True): "no", (False, False): "undecided"}
            answer = base.query(literal)
            warranted = oracle.verdict(nodes) == "warranted", oracle.verdict(rival) == "warranted"
            assert answer.answer == expected[warranted], base
            assert oracle.lines_of(answer.trees).items() <= (nodes | rival).items()


@pytest.mark.parametrize("batch", range(3))
def test_pruned_search_agrees_with_whole_trees_on_larger_bases(batch):
    rng = Random(batch)
    compared = 0
    for _ in range(60):
        beliefs = oracle.random_base(rng, size=rng.randint(16, 30))
        base = BeliefBase.parse(map(oracle.text, beliefs), limits=Limits(nodes=2000))
        for literal in "abc":
            try:
                warranted = any(tree.mark == "U" for tree in base.forest(literal))
            except LimitReached:
                continue
            compared += 1
            assert (base.query(literal).answer == "yes") == warranted, base
    assert compared > 100


def test_flaw_is_none_exactly_for_arguments():
    rng = Random(0)
    for _ in range(25):
        beliefs = oracle.random_base(rng, size=7)
        real = set(oracle.arguments(beliefs))
        for size in range(5):
            for support in combinations(beliefs, size):
                parsed = frozenset(read_beliefs(";".join(map(oracle.text, support))))
                for claim in ("a", "~a", "b"):
                    flawless = flaw_of(Argument(parsed, claim), Limits()) is None
                    assert flawless == ((frozenset(support), claim) in real)


def test_a_long_chain():
    base = BeliefBase.parse(["p0", *(f"p{i} -> p{i + 1}" for i in range(10_000))])
    answer = base.query("p10000")
    assert (answer.answer, len(answer.trees[0].content.support)) == ("yes", 10_001)


@pytest.mark.parametrize(("length", "expected"), [(3000, "yes"), (3001, "no")])
def test_a_long_line_of_defeaters(length, expected):
    rules = [f"p{i + 1} -> ~p{i} @{length - i}" for i in range(length)]
    facts = [f"p{i} @{length - i + 1}" for i in range(length + 1)]
    answer = BeliefBase.parse(rules + facts).query("p0")
    assert answer.answer == expected
    assert max(row.depth for tree in answer.trees for row in tree) >= length - 1


def layers(count):
    return [
        rule
        for i in range(count)
        for side in "lr"
        for rule in (f"p{i} -> {side}{i} @2", f"{side}{i} -> p{i + 1} @2")
    ]


@pytest.mark.parametrize(
    ("more", "expected"),
    [("p0", "yes"), ("p0 @2; ~p0", "undecided"), ("p0; ~p40", "no"), ("p0; ~l3; ~r3", "undecided")],
)
def test_two_to_the_fortieth_arguments(more, expected):
    assert BeliefBase.parse([*layers(40), more]).query("p40").answer == expected


def test_listing_too_many_arguments_is_refused():
    base = BeliefBase.parse([*layers(40), "p0"], limits=Limits(arguments=100, nodes=100))
    with pytest.raises(LimitReached, match=r"limits\.arguments"):
        base.arguments("p40")
    with pytest.raises(LimitReached, match=r"limits\.nodes"):
        base.forest("p40")


@pytest.mark.parametrize(
    ("beliefs", "literal", "expected"),
    [
        ("a @2; a -> b; ~a", "b", "undecided"),
        ("a; a -> b; b -> c", "c", "yes"),
        ("a -> b; b -> a", "a", "undecided"),
        ("a; a -> b; b -> a; b -> b", "b", "yes"),
        ("a; a -> ~a", "a", "yes"),
        ("a @1; a @3; ~a @2", "a", "yes"),
    ],
)
def test_faults_known_from_other_tools(beliefs, literal, expected):
    assert BeliefBase.parse(beliefs).query(literal).answer == expected


def test_order_and_unrelated_beliefs_change_nothing():
    rng = Random(1)
    for _ in range(50):
        lines = list(map(oracle.text, oracle.random_base(rng)))
        before = BeliefBase.parse(lines).query("a")
        lines += ["x @7", "x -> y", "y -> ~x @2"]
        rng.shuffle(lines)
        assert str(BeliefBase.parse(lines).query("a")) == str(before)


def test_the_reason_tells_a_tie_from_a_defeat():
    assert "tie" in BeliefBase.parse("a; ~a").query("a").reason
    assert "properly defeats" in BeliefBase.parse("a @2; a -> b; ~a").query("b").reason


@pytest.mark.parametrize(
    ("more", "expected"),
    [("a0", "yes"), ("a0 @2; ~a0", "undecided"), ("a0 @2; ~a7", "no"), ("a0; ~a7 @3", "yes")],
)
def test_every_atom_implies_every_other(more, expected):
    rules = [f"a{i} -> a{j} @{1 + (i + j) % 3}" for i in range(20) for j in range(20) if i != j]
    assert BeliefBase.parse([*rules, more]).query("a7").answer == expected


def test_looking_ahead_loses_no_argument(monkeypatch):
    monkeypatch.setattr("argusim.protocols.logic.defeasible.search.derivations._TANGLED", 0)
    test_equals_the_definitions(batch=10)
    test_pruned_search_agrees_with_whole_trees_on_larger_bases(batch=10)


def test_a_strict_fact_is_held_beside_many_rules_for_its_head():
    assert Index(read_beliefs("a @strict; b -> a; c -> a")).holds(Rule("a"))
