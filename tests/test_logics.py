"""The `Logic` interface: words, attacks, and a logic from another package."""

import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from classical.truth_tables import ATOMS, TRUE, random_formula

from argusim.agents import BeliefBase
from argusim.protocols import BadInput
from argusim.protocols.logic import PLAIN, Attack, Case, logic_named

CLASSICAL, DEFEASIBLE = logic_named("classical"), logic_named("defeasible")
GLOSSARY = {"a": "it rains", "~a": "it is dry", "ill": "is unwell", "e": "tea or milk is left"}


@pytest.mark.parametrize("logic", [PLAIN, CLASSICAL, DEFEASIBLE])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a & ~b -> c @2", "if it rains and it is not so that b, then c"),
        ("~(a & b)", "it is not so that (it rains and b)"),
        ("~b & ill(x)", "(it is not so that b) and is unwell (x)"),
        ("a & (b | c) <-> d", "(it rains and (b or c)) if and only if d"),
        ("(a -> b) -> c", "if (if it rains, then b), then c"),
        (
            "ill(X) & not ~a -> c(X)",
            "if is unwell (X) and it cannot be shown that it is dry, then c(X)",
        ),
        ("a & e", "it rains and (tea or milk is left)"),
        ('~ill("a -> b # @2") @strict', 'it is not so that is unwell ("a -> b # @2")'),
        ("~a", "it is dry"),
        ("b -> c", ""),
        ("ill # but not now", "ill: is unwell"),
        ("not ill", "ill: is unwell"),
    ],
)
def test_words(logic, text, words):
    assert logic.in_words(text, GLOSSARY) == words


def test_words_read_back_as_the_same_formula():
    rng, glossary = Random(1), {atom: atom.upper() for atom in ATOMS}
    symbols = {"it is not so that ": "~", " if and only if ": " <-> ", "if ": "(", ", then": ") ->"}
    symbols |= {" and ": " & ", " or ": " | "}
    for _ in range(500):
        formula = CLASSICAL.claim(random_formula(rng, 4)[0])
        words = CLASSICAL.in_words(formula, glossary)
        if not any(formula.atoms()):
            assert words == ""
            continue
        # A negation that ran on into a connective could be read in two ways.
        assert not re.search(r"not so that \w+ (and|or|if) ", words)
        for phrase, symbol in symbols.items():
            words = words.replace(phrase, symbol)
        assert CLASSICAL.claim(words.lower()) == formula


def test_classical_attacks_agree_with_truth_tables():
    rng, total = Random(2), 0
    for _ in range(30):
        drawn = [[random_formula(rng) for _ in range(3)] for _ in range(10)]
        texts = [[str(CLASSICAL.claim(text)) for text, _ in one] for one in drawn]
        cases = [Case(claim, tuple(f"{p} @2" for p in support)) for claim, *support in texts]
        expected = {
            Attack(a, b, point)
            for a, ((_, claim), *_) in enumerate(drawn)
            for b, target in enumerate(drawn)
            for point, (_, table) in zip(texts[b], target, strict=True)
            if claim == TRUE ^ table
        }
        assert set(CLASSICAL.attacks(cases, ())) == expected
        total += len(expected)
    assert total > 100


def test_formulas_that_are_seldom_true_are_still_told_apart():
    one, other = (CLASSICAL.claim(" & ".join(f"{x}{n}" for n in range(20))) for x in "pq")
    assert not list(CLASSICAL.attacks([Case(one), Case(CLASSICAL.contrary(other))], ()))


def test_the_head_of_a_rule_is_a_weak_point_only_in_defeasible_logic():
    cases = [Case("~b"), Case("c", ("a @1", "a -> b @1", "b -> c @1"))]
    assert list(DEFEASIBLE.attacks(cases, ())) == [Attack(0, 1, "b")]
    assert not list(CLASSICAL.attacks(cases, ()))


@pytest.mark.parametrize("logic", [PLAIN, CLASSICAL])
def test_contraries(logic):
    for claim, contrary in (("a", "~a"), ("a & b", "~(a & b)"), ("~(a & b) | ~(c & d)", None)):
        assert logic.contrary(logic.contrary(claim)) == claim
        assert contrary in (None, logic.contrary(claim))


def test_an_assumption_is_a_weak_point():
    cases = [Case('p("x -> y")'), Case("c", ("a @1", 'a & not p("x -> y") -> c @1'))]
    assert list(DEFEASIBLE.attacks(cases, ())) == [Attack(0, 1, 'not p("x -> y")')]


def test_an_option_that_the_logic_lacks_is_refused():
    with pytest.raises(BadInput, match="take no `semantics`"):
        BeliefBase.parse("a", "classical").query("a", semantics="stable")


def test_the_manuals_logic_works_from_another_package(tmp_path):
    page = (Path(__file__).parents[1] / "docs/logics.md").read_text("utf-8")
    code = re.search(r'title="signs.py"\n(.*?)```', page, re.S)[1]
    code += "Votes.with_options = lambda self, options: Votes([options['semantics']])\n"
    (tmp_path / "signs.py").write_text(code)
    (info := tmp_path / "signs-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: signs\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[argusim.logics]\nsigns = signs:SIGNS\n[argusim.suffixes]\nvotes = signs:SIGNS\n"
    )
    (tmp_path / "day.VOTES").write_text("- dry\n\n+walk\n")

    def query(*words):
        # Running it with the built-in logics barred shows that it imports neither.
        barred = [f"argusim.protocols.logic.{name}.logic" for name in ("classical", "defeasible")]
        start = f"import sys; sys.modules.update(dict.fromkeys({barred}))"
        command = [sys.executable, "-c", f"{start}; from argusim.sim.cli import main; main()"]
        keys = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}, "text": True}
        return subprocess.check_output([*command, "query", "day.VOTES", *words], **keys)

    assert query("+dry").startswith("no")
    assert query("+dry", "--semantics", "+dry").startswith("yes")
    assert "did you mean" in query("+wakl")


@pytest.mark.parametrize("logic", ["abstract", "classical", "defeasible"])
def test_a_theory_under_no_options_answers_as_before(logic):
    assert BeliefBase.parse("a", logic).theory.with_options({}).query("a").answer == "yes"
