"""Black & Hunter's Examples 3 to 8."""

import pytest

from argusim.agents import BeliefBase
from argusim.protocols.limits import DEFAULT_LIMITS
from argusim.protocols.logic.defeasible import read_argument
from argusim.protocols.logic.defeasible.delp.lines import Line, LineOpening
from argusim.protocols.logic.defeasible.search.derivations import argument_of
from argusim.protocols.logic.defeasible.search.program import Program
from argusim.protocols.logic.syntax.literals import complement

BASE = BeliefBase.parse(
    "{(a, 1), (¬a, 1), (b, 2), (d, 1), (a → c, 3), (b → ¬c, 2), (d → ¬b, 1), (¬a → ¬b, 1)}"
)
NUMBER = {
    read_argument(text): number
    for number, text in enumerate(
        [
            "⟨{(a, 1)}, a⟩",
            "⟨{(¬a, 1)}, ¬a⟩",
            "⟨{(b, 2)}, b⟩",
            "⟨{(d, 1)}, d⟩",
            "⟨{(a, 1), (a → c, 3)}, c⟩",
            "⟨{(b, 2), (b → ¬c, 2)}, ¬c⟩",
            "⟨{(d, 1), (d → ¬b, 1)}, ¬b⟩",
            "⟨{(¬a, 1), (¬a → ¬b, 1)}, ¬b⟩",
        ],
        1,
    )
}
LITERALS = [sign + atom for atom in "abcd" for sign in ("", "~")]


def conflict(one, other):
    """Def. 7."""
    return one.claim == complement(other.claim)


def test_example_3_arguments():
    found = [argument for literal in LITERALS for argument in BASE.arguments(literal)]
    assert sorted(NUMBER[argument] for argument in found) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_example_4_conflicts():
    pairs = {(NUMBER[a], NUMBER[b]) for a in NUMBER for b in NUMBER if conflict(a, b)}
    assert {pair for pair in pairs if pair[0] < pair[1]} == {(1, 2), (3, 7), (3, 8), (5, 6)}


def test_example_5_attacks():
    attacks = {
        (NUMBER[a], NUMBER[b], NUMBER[sub])
        for a in NUMBER
        for b in NUMBER
        for sub in b.subarguments()
        if conflict(a, sub)
    }
    assert attacks == {
        *[(1, 2, 2), (1, 8, 2), (2, 1, 1), (2, 5, 1), (3, 7, 7), (3, 8, 8)],
        *[(5, 6, 6), (6, 5, 5), (7, 3, 3), (7, 6, 3), (8, 3, 3), (8, 6, 3)],
    }


def test_example_6_defeaters():
    program = Program(BASE.theory.index, limits=DEFAULT_LIMITS)
    line = Line(program)
    found = {"proper defeater": set(), "blocking defeater": set()}
    for literal in LITERALS:
        for attacked in line.continuations(LineOpening(program.node(literal))):
            for opening in line.openings(attacked, blocking=False):
                for attacker in line.continuations(opening):
                    pair = NUMBER[argument_of(attacker)], NUMBER[argument_of(attacked)]
                    found[opening.relation].add(pair)
    assert found["blocking defeater"] == {(1, 2), (1, 8), (2, 1), (2, 5)}
    assert found["proper defeater"] == {(6, 5), (7, 3), (7, 6), (8, 3), (8, 6)}


def test_examples_7_and_8_lines_and_marks():
    (tree,) = BASE.forest("c")
    rows = [(row.depth, NUMBER[row.content], row.mark) for row in tree]
    assert rows == [(0, 5, "D"), (1, 2, "U"), (1, 6, "D"), (2, 7, "U")]
    assert [child.relation for child in tree.children] == ["blocking defeater", "proper defeater"]


@pytest.mark.parametrize(
    ("literal", "answer"),
    [("d", "yes"), ("~d", "no"), ("b", "no"), ("a", "undecided"), ("z", "unknown")],
)
def test_answers(literal, answer):
    assert BASE.query(literal).answer == answer
