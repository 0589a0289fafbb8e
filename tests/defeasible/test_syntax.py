import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argusim.agents import BeliefBase
from argusim.protocols.logic.defeasible import read_literal, read_rule
from argusim.sim import BadInput


@pytest.mark.parametrize(
    "text",
    [
        "a & ~b -> c @3; d",
        "~b & a -> c@3\nd @1\n",
        "(a ∧ ¬b → c, 3); (d, 1)",
        "{(a ∧ ¬b → c, 3), (d, 1)}",
        "\ufeff# note\r\n\t(a & ~b) -> c @3 ;  \r\n\r\n~~d; # note",
        "a&~b&a->c @3;d;d",
    ],
)
def test_spellings_of_one_base(text):
    assert set(BeliefBase.parse(text)) == {"a & ~b -> c @3", "d @1"}


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ('allergic( ann ,"St John\'s wort")', 'allergic(ann, "St John\'s wort") @1'),
        ("p('ann', “a; b # c”, 2.5)", 'p(ann, "a; b # c", 2.5) @1'),
        ('p("Ann", "a, b")', 'p("Ann", "a, b") @1'),
        ("cafe\u0301 -> दर्द", "café -> दर्द @1"),
        ("high-risk->怀孕", "high-risk -> 怀孕 @1"),
    ],
)
def test_names(text, canonical):
    assert list(BeliefBase.parse(text)) == [canonical]
    assert list(BeliefBase.parse(canonical)) == [canonical]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("a\nb @0", 2, 4, "whole number from 1"),
        ("a @2.5", 1, 4, "whole number from 1"),
        ("a\n\nb | c -> d", 3, 3, "disjunction"),
        ("a -> b & c", 1, 8, "single literal"),
        ("a -> b -> c", 1, 8, "part of another rule"),
        ('p("ann)', 1, 3, "not closed"),
        ("a, b -> c", 1, 2, "join premises with `&`"),
        ("a ->", 1, 5, "end of the line"),
        ("!a", 1, 1, "negation as `~`"),
        ("p(f(a))", 1, 4, "arguments of its own"),
        ("(" * 100_000 + "a", 1, 103, "limits.nesting"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_cause_and_the_place(text, line, column, words):
    with pytest.raises(BadInput, match=words) as caught:
        BeliefBase.parse(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@given(st.text("ab~&|->@1 ;\n(),\"'\\#{}é", max_size=20) | st.text(max_size=10))
def test_any_text_is_read_back_or_refused(text):
    try:
        base = BeliefBase.parse(text)
    except BadInput as error:
        assert error.line >= 1
    else:
        assert BeliefBase.parse(str(base)) == base


def test_a_base_survives_pickling():
    base = pickle.loads(pickle.dumps(BeliefBase.parse("a; a -> b @2")))
    assert base.query("b").trees[0].content.level == 2


@pytest.mark.parametrize("read", [read_rule, read_literal])
def test_a_priority_is_no_rule_and_no_literal(read):
    with pytest.raises(BadInput, match="a statement of its own"):
        read("has_priority((a -> b), (c -> ~b))")
