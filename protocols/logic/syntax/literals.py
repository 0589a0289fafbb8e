"""Literals. Each is its canonical text, such as `~allergic(ann, "St John's wort")`."""

import re
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

QUOTED = r'"(?:[^"\\\n]|\\.)*"'
QUOTATION = rf"{QUOTED}|'(?:[^'\\\n]|\\.)*'|“[^”\n]*”|‘[^’\n]*’"
"""Text in any of the quotes that may be typed. Canonical text has only the `QUOTED` kind."""
# `\w` misses combining marks, which many scripts need, so we take all that is not punctuation
# and let `str.isidentifier` judge it.
_LETTER = r"[^\s\x00-/:-@\[-^`{-\x7f¬∧∨→↔⟨⟩‘’“”∼⇒⇔⟶⟷≤≥≠]"
NAME = rf"{_LETTER}+(?:-{_LETTER}+)*"
NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
ARGUMENTS = rf"\((?:{QUOTED}|[^()\"])*\)"
LITERAL = rf"~?{NAME}(?:{ARGUMENTS})?"

PADDED = re.compile(r"0[0-9]+")
"""An ID such as `007`. It keeps its zeros, and quotes make no difference to it."""

_NAME = re.compile(NAME)
# Programs also write `.5` and `1e-05`. Without its sign, an exponent is more likely part of an ID.
_NUMERAL = re.compile(r"-?(?:[0-9]*\.)?[0-9]+(?:[eE][-+][0-9]{1,3})?")
_TERM = re.compile(rf"{QUOTED}|[^\s,()]+")
_ATOM = re.compile(rf"{QUOTED}|({NAME})(?:{ARGUMENTS})?")


def complement(literal: str) -> str:
    return literal[1:] if literal[0] == "~" else "~" + literal


def atom_of(literal: str) -> str:
    return literal.removeprefix("~")


def is_name(word: str) -> bool:
    return word.isidentifier() or (word.replace("-", "_").isidentifier() and word[0] != "-")


def is_variable(term: str) -> bool:
    return term[0] == "_" or term[0].isupper()


def is_number(constant: str) -> bool:
    return constant[0] in "-0123456789"


def constant(text: str) -> str:
    """The one constant that a table's cell stands for: a number by its value, or else text."""
    if text.isascii() and text.isdigit():
        return text
    if _NUMERAL.fullmatch(text):
        digits = f"{Decimal(text):f}"
        digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
        return "0" if digits == "-0" else digits
    return text_constant(text)


def text_constant(text: str) -> str:
    """One spelling for each text: bare where that is safe, else in double quotes on one line."""
    if not text.isascii():
        text = normalize("NFC", text)
    bare = is_name(text) and _NAME.fullmatch(text) and not is_variable(text)
    if bare or PADDED.fullmatch(text):
        return text
    text = text.replace("\r\n", " ").replace("\r", " ").replace("\n", " ")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(term: str) -> str:
    """The text that a constant, or a quotation as it was typed, stands for."""
    return re.sub(r"\\([\\\"'])", r"\1", term[1:-1]) if term[0] in "\"'“‘" else term


@lru_cache(maxsize=1 << 16)
def take_apart(literal: str) -> tuple[str, tuple[str, ...]]:
    """The predicate, with its sign, and the arguments."""
    predicate, _, rest = literal.partition("(")
    return predicate, tuple(_TERM.findall(rest))


@lru_cache(maxsize=1 << 14)
def variables(literal: str) -> tuple[str, ...]:
    return tuple(filter(is_variable, take_apart(literal)[1]))


def put_together(predicate: str, terms: list[str] | tuple[str, ...]) -> str:
    return f"{predicate}({', '.join(terms)})" if terms else predicate


def names_in(text: str) -> list[str]:
    """Each atom in some canonical text, and the predicate of each."""
    return [name for match in _ATOM.finditer(text) if match[1] for name in match.group(0, 1)]
