"""Users' text and a dialogue's content as LaTeX, with the symbols of its logic."""

import re
from collections.abc import Iterable

from ...protocols.explain.text import printable
from ...protocols.logic import PLAIN
from ...protocols.moves import shown
from ..analysis.attacks import is_set
from ..analysis.review import Review

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%&{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # German styles make a command of the quote, and only the typewriter font has a straight one.
    | {'"': r"\texttt{\symbol{34}}"}
    # These would otherwise join their neighbours in a ligature, or start an optional argument.
    | {char: f"{{{char}}}" for char in "`'[]*"}
    # A long name may break after these, or it would run into the next column.
    | {"_": r"\_\allowbreak{}", "-": r"{-}\allowbreak{}"}
)


def escaped(words: str) -> str:
    """Text that LaTeX prints as it stands."""
    return printable(words).translate(_ESCAPES)


def width(latex: str) -> int:
    """About how many characters our own LaTeX prints."""
    return len(re.sub(r"\\[a-zA-Z]+", "x", re.sub(r"\\allowbreak|\\symbol\{34|[{}$]", "", latex)))


def as_tuple(fields: Iterable[str]) -> str:
    """Typeset fields in angle brackets."""
    return f"$\\langle${', '.join(fields)}$\\rangle$"


def as_set(items: Iterable[str]) -> str:
    """Typeset items in braces."""
    return f"\\{{{', '.join(items)}\\}}"


class Typesetter:
    """Sets the formulas of one dialogue, for LaTeX's text mode."""

    def __init__(self, review: Review) -> None:
        self._logic, self._state, self._said = review.logic, review.start, review.said
        # A tree's node may hold only the text of a set that a move held.
        self._sets = {shown(move.content) for move in review.moves if is_set(move.content)}

    def content(self, content: object) -> str:
        """What a move or a node holds: an argument, a set of beliefs, or a belief or a claim."""
        if argument := self._logic.argument(content):
            claim, support = argument
            return as_tuple([as_set(map(self._belief, support)), self.formula(claim)])
        text, inside = shown(content), self._said.inside(content)
        if inside and (is_set(content) or (text in self._sets and text not in inside)):
            return as_set(map(self._belief, inside))
        free = type(content) in (str, tuple) and not (inside or self._said.of(text))
        text = self._state.caption(text)
        if free and self._logic is PLAIN:
            return escaped(text)
        return self._belief(text)

    def _belief(self, text: str) -> str:
        bare, level = self._logic.split(text)
        return f"({self.formula(bare)},~{escaped(level)})" if level else self.formula(text)

    def formula(self, text: str) -> str:
        """A formula without a level."""
        return self._logic.in_latex(text, escaped)
