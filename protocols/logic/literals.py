"""Literals. Each is its canonical text, such as `~allergic(ann, "St John's wort")`."""

import re
from functools import lru_cache

QUOTED = r'"(?:[^"\\\n]|\\.)*"'
# `\w` misses combining marks, which many scripts need, so we take all that is not punctuation
# and let `str.isidentifier` judge it.
_LETTER = r"[^\s\x00-/:-@\[-^`{-\x7f¬∧∨→↔⟨⟩‘’“”∼⇒⇔⟶⟷]"
NAME = rf"{_LETTER}+(?:-{_LETTER}+)*"
NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
LITERAL = rf"~?{NAME}(?:\((?:{QUOTED}|[^()\"])*\))?"

_TERM = re.compile(rf"{QUOTED}|[^\s,()]+")
_ATOM = re.compile(rf"({NAME})(?:\((?:{QUOTED}|[^()\"])*\))?")


def complement(literal: str) -> str:
    return literal[1:] if literal[0] == "~" else "~" + literal


def atom_of(literal: str) -> str:
    return literal.removeprefix("~")


def is_name(word: str) -> bool:
    return word.isidentifier() or (word.replace("-", "_").isidentifier() and word[0] != "-")


def is_variable(term: str) -> bool:
    return term[0] == "_" or term[0].isupper()


@lru_cache(maxsize=1 << 16)
def take_apart(literal: str) -> tuple[str, tuple[str, ...]]:
    """The predicate, with its sign, and the arguments."""
    predicate, _, rest = literal.partition("(")
    return predicate, tuple(_TERM.findall(rest))


def put_together(predicate: str, terms: list[str] | tuple[str, ...]) -> str:
    return f"{predicate}({', '.join(terms)})" if terms else predicate


def names_in(text: str) -> list[str]:
    """Each atom in some canonical text, and the predicate of each."""
    return [name for match in _ATOM.finditer(text) for name in (match[0], match[1])]
