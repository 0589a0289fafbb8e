from random import Random

import pytest
from classical.truth_tables import (
    TRUE,
    acceptable_supports,
    level,
    random_base,
    random_formula,
    supports,
    text_of,
)

from argusim.agents import BeliefBase
from argusim.protocols.logic.classical import Support, acceptability, read_beliefs, read_formula
from argusim.protocols.logic.classical.acceptability import Acceptability
from argusim.sim import LimitReached, Limits

DISPUTE = "q @3; q -> p @3; r @2; r -> ~q @2"


def base(text, **limits):
    return BeliefBase.parse(text, logic="classical", limits=Limits(**limits))


def as_support(beliefs):
    return Support(read_beliefs(text_of(beliefs)))


def rank(support):
    return support.level, len(support), [(b.formula, b.level) for b in support]


@pytest.mark.parametrize(
    ("text", "accepted", "not_accepted"),
    [
        ("p; ~p", ["p | ~p"], ["p", "~p"]),
        ("~p; p & q", [], ["p", "~p", "q"]),
        (DISPUTE, ["~q"], ["p", "q"]),
        (DISPUTE + "; s; s -> ~r", ["p", "q", "~r"], ["~q", "r"]),
        ("r @2; r -> p @3; s @3; s -> ~r @3", ["r", "r -> p"], ["p", "s"]),
        ("p @3; p @1; ~p @2", ["p"], ["~p"]),
        ("p & ~p; q @2", ["q"], ["p", "~p"]),
    ],
)
def test_worked_bases(text, accepted, not_accepted):
    claims = accepted + not_accepted
    assert [claim for claim in claims if base(text).query(claim).answer == "yes"] == accepted


@pytest.mark.parametrize("seed", range(6))
def test_random_bases_against_truth_tables(seed, monkeypatch):
    if seed % 2:
        # Supports here are short, so the way that long ones are sifted needs turning on.
        monkeypatch.setattr(acceptability, "_LONG", 0)
    rng, answers = Random(seed), set()
    for _ in range(30):
        beliefs = random_base(rng, rng.randint(2, 8))
        parsed = base(text_of(beliefs))
        for text, table in (random_formula(rng, 0), random_formula(rng), beliefs[0][:2]):
            pro, con = (acceptable_supports(beliefs, side) for side in (table, TRUE ^ table))
            answer = parsed.query(text)
            answers.add(answer.answer)
            assert (answer.answer == "yes", answer.answer == "no") == (bool(pro), bool(con))
            if pro or con:
                assert answer.argument.support == min(map(as_support, pro or con), key=rank)
            # The base keeps only the stronger copy of a formula.
            expected = {as_support(support) for support in supports(beliefs, table)}
            expected = sorted((s for s in expected if all(b in parsed for b in s)), key=rank)
            assert [argument.support for argument in parsed.arguments(text)] == expected
            strongest = parsed.theory.knowledge().strongest(read_formula(text))
            assert [strongest.support] == expected[:1] if strongest else not expected
            for tree in answer.trees:
                check_tree(tree, beliefs)
    assert {"yes", "no", "undecided"} <= answers


def test_what_is_remembered_survives_adding_and_leaving_out_beliefs():
    rng = Random(7)
    for _ in range(100):
        beliefs = list({read_formula(b[0]): b for b in random_base(rng, 8)}.values())
        reasoner = Acceptability(base("").theory.knowledge())
        for count, new in enumerate(beliefs, 1):
            reasoner = reasoner.including(*as_support([new]))
            known, gone = beliefs[:count], rng.choice(beliefs[:count])
            rest = [belief for belief in known if belief != gone]
            for view, held in ((reasoner, known), (reasoner.without(*as_support([gone])), rest)):
                text, table, _ = rng.choice(known)
                expected = min(map(level, acceptable_supports(held, table)), default=None)
                assert view.level(read_formula(text)) == expected


def check_tree(tree, beliefs):
    """U marks just the acceptable arguments, and each child defeats its parent."""
    tables = {read_formula(text): table for text, table, _ in beliefs}
    for child in tree.children:
        assert ~child.content.claim in tree.content.support.formulas
        assert child.content.level <= tree.content.level
        acceptable = acceptable_supports(beliefs, TRUE ^ tables[~child.content.claim])
        assert (child.mark == "U") == (child.content.support in map(as_support, acceptable))
        check_tree(child, beliefs)


def test_an_answer_gives_the_argument_and_its_defence():
    (tree,) = base(DISPUTE + "; s; s -> ~r").query("p").trees
    assert str(tree).splitlines() == [
        "[U] <{q @3; q -> p @3}, p>",
        "  [D] <{r @2; r -> ~q @2}, ~q>  (defeater)",
        "    [U] <{s @1; s -> ~r @1}, ~r>  (defender)",
    ]


def test_the_four_answers():
    beliefs = base("a; b; ~b; ~c")
    answers = [beliefs.query(atom).answer for atom in "abcd"]
    assert answers == ["yes", "undecided", "no", "unknown"]


def test_order_and_unrelated_beliefs_change_nothing():
    rng = Random(1)
    for _ in range(40):
        beliefs = random_base(rng, 9)
        noisy = text_of(rng.sample(beliefs, 9)) + "\nx; ~x; x -> y @2"
        assert str(base(text_of(beliefs)).query("p")) == str(base(noisy).query("p"))


def test_unrelated_beliefs_cost_no_steps():
    noise = "\n".join(f"x{i} -> ~x{i + 1}; x{i}" for i in range(2000))
    assert base(f"{DISPUTE}\n{noise}", steps=2000).query("q").answer == "no"


def test_one_weak_link_in_a_long_chain():
    chain = ["a0", *(f"a{i} -> a{i + 1} @2" for i in range(1000))]
    assert base([*chain, "~a0 @3"]).query("a1000").answer == "yes"
    assert base([*chain[:20], "~a0"]).query("a19").answer == "undecided"


def test_forty_layers_with_two_derivations_each():
    layers = [f"a{i} -> {m}{i}; {m}{i} -> a{i + 1}" for i in range(40) for m in "bc"]
    beliefs = base(["a0", *layers])
    support = beliefs.query("a40").argument.support
    assert len(support) == 81 and not any("c" in belief for belief in support)
    with pytest.raises(LimitReached, match="arguments"):
        base(["a0", *layers], arguments=5).arguments("a40")


def test_more_levels_than_the_stack_has_frames():
    rungs = [f"(a{i} | b{i}) & ~a{i + 1} & ~b{i + 1} @{i + 1}" for i in range(601)]
    beliefs = base(rungs)
    assert [beliefs.query(f"a{i} | b{i}").answer for i in (600, 599)] == ["yes", "no"]


def test_a_hard_instance_reaches_the_limit():
    holes = range(12)
    placed = [" | ".join(f"in({p}, {h})" for h in holes) for p in range(13)]
    apart = [f"~in({p}, {h}) | ~in({o}, {h})" for h in holes for p in range(13) for o in range(p)]
    with pytest.raises(LimitReached, match="steps"):
        base(placed[1:] + apart, steps=50_000).query(f"~({placed[0]})")
