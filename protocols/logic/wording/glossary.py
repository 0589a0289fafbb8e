"""Formulas in the plain words of a glossary. Brackets stay wherever the scope would be in doubt."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from ..syntax.formulas import Compound, Formula
from ..syntax.literals import atom_of, take_apart

_PHRASES = {
    "~": "it is not so that {}",
    "not": "it cannot be shown that {}",
    "->": "if {}, then {}",
    "<->": "{} if and only if {}",
    ":": "by the rule “{}”, {}",
}
_COMPARISONS = {
    "<": "{} is less than {}",
    "<=": "{} is at most {}",
    ">": "{} is more than {}",
    ">=": "{} is at least {}",
    "=": "{} is {}",
    "!=": "{} is not {}",
    "@<": "{} sorts before {}",
    "@<=": "{} does not sort after {}",
    "@>": "{} sorts after {}",
    "@>=": "{} does not sort before {}",
}
_JOINERS = {"&": " and ", "|": " or "}
_CONNECTIVE = re.compile(r"\b(?:and|or|if|then|unless)\b")
# These would seem to govern whatever came after them.
_OPEN_ENDED = (_PHRASES["~"].format(""), _PHRASES["not"].format(""))


def glossed(literal: str, glossary: Mapping[str, str]) -> str:
    """A literal in the words for it, its predicate or its atom. Without any, the atom stays."""
    predicate, terms = take_apart(literal)
    if literal in glossary:
        return glossary[literal]
    if predicate in glossary and atom_of(literal) not in glossary:
        return f"{glossary[predicate]} ({', '.join(terms)})"
    if literal.startswith("~"):
        return worded(Compound("~", (literal[1:],), 0), partial(glossed, glossary=glossary))
    return literal


def has_words(literal: str, glossary: Mapping[str, str]) -> bool:
    return glossed(literal, glossary) != glossed(literal, {})


def worded(formula: Formula, say: Callable[[str], str]) -> str:
    """A sentence that says what the formula does, given a way to say each literal."""
    if isinstance(formula, str):
        return say(formula)
    operator, parts, _ = formula
    if operator in _COMPARISONS:
        return _COMPARISONS[operator].format(*parts)
    phrases: list[str] = []
    for place, part in enumerate(parts, 1):
        words = worded(part, say)
        if operator == ":":
            doubtful = False
        elif operator == "->":  # "If" and "then" are brackets enough for all but other arrows.
            doubtful = not isinstance(part, str) and part.operator in ("->", "<->")
        else:
            runs_on = place < len(parts) and words.startswith(_OPEN_ENDED)
            doubtful = runs_on or _CONNECTIVE.search(words)
        phrases.append(f"({words})" if doubtful else words)
    if operator in _JOINERS:
        return _JOINERS[operator].join(phrases)
    return _PHRASES[operator].format(*phrases)
