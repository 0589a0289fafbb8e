"""Formulas in the plain words of a glossary. Brackets stay wherever the scope would be in doubt."""

import re
from collections.abc import Mapping

from ..syntax.formulas import Formula
from ..syntax.literals import take_apart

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


def worded(formula: Formula, glossary: Mapping[str, str]) -> str:
    """A sentence that says what the formula does."""
    if isinstance(formula, str):
        predicate, terms = take_apart(formula)
        if formula in glossary:
            return glossary[formula]
        if predicate in glossary and formula.removeprefix("~") not in glossary:
            return f"{glossary[predicate]} ({', '.join(terms)})"
        if not formula.startswith("~"):
            return formula
        operator, parts = "~", (formula[1:],)
    elif formula.operator in _COMPARISONS:
        return _COMPARISONS[formula.operator].format(*formula.parts)
    else:
        operator, parts = formula.operator, formula.parts
    phrases: list[str] = []
    for place, part in enumerate(parts, 1):
        words = worded(part, glossary)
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
