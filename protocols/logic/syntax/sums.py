"""Arithmetic as it is written, such as `min(W * 1.5, 100)`."""

from collections.abc import Mapping, Sequence
from typing import Self

from ...forking import Frozen

BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
"""How tightly each operator binds."""
FUNCTIONS = {
    **dict.fromkeys(["min", "max"], range(2, 1000)),
    **dict.fromkeys(["years", "days"], range(2, 3)),
    "abs": range(1, 2),
    "round": range(1, 3),
}
"""The numbers of arguments that each function takes."""
AGGREGATES = frozenset(["count", "sum", "avg", "mean"])


class Sum(Frozen, str):
    """An operator or a function with its parts: terms or sums. It equals its canonical text."""

    __slots__ = ("operator", "parts")
    operator: str
    parts: tuple[str, ...]

    def __new__(cls, operator: str, parts: Sequence[str]) -> Self:
        if binding := BINDING.get(operator):
            text = f"{_within(parts[0], binding)} {operator} {_within(parts[1], binding + 1)}"
        else:
            text = f"{operator}({', '.join(parts)})"
        new = super().__new__(cls, text)
        new.operator, new.parts = operator, tuple(parts)
        return new

    def __reduce__(self) -> tuple[object, ...]:
        return Sum, (self.operator, self.parts)


def _within(part: str, binding: int) -> str:
    looser = isinstance(part, Sum) and BINDING.get(part.operator, binding) < binding
    return f"({part})" if looser else part


def terms_in(side: str) -> list[str]:
    """The variables and constants of a term or a sum, in order."""
    return [t for part in side.parts for t in terms_in(part)] if isinstance(side, Sum) else [side]


def replaced(side: str, binding: Mapping[str, str]) -> str:
    """A term or a sum with these terms replaced."""
    if isinstance(side, Sum):
        return Sum(side.operator, [replaced(part, binding) for part in side.parts])
    return binding.get(side, side)
