"""Premises such as `A > 65` and `M = W * 1.5`. They are evaluated, and are never literals."""

import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple, Self

from ....errors import BadValue
from ...syntax.literals import PADDED, is_number, is_variable, unquoted
from ...syntax.sums import Sum, replaced, terms_in
from ...syntax.values import kind_of, on_one_scale, value_of
from .arithmetic import constant_of, evaluate, ordered

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class Comparison(NamedTuple):
    """Two terms or sums, and the operator between them."""

    left: str
    operator: str
    right: str

    def __str__(self) -> str:
        return " ".join(self)

    @property
    def terms(self) -> list[str]:
        return terms_in(self.left) + terms_in(self.right)

    @property
    def variables(self) -> list[str]:
        return list(filter(is_variable, self.terms))

    @property
    def definitions(self) -> Iterator[tuple[str, str]]:
        """Each variable that stands alone on one side of `=`, with the other side."""
        for name, side in (self.left, self.right), (self.right, self.left):
            if self.operator == "=" and not isinstance(name, Sum) and is_variable(name):
                yield name, side

    def bound(self, binding: Mapping[str, str]) -> Self:
        """The comparison with these variables replaced."""
        left, right = replaced(self.left, binding), replaced(self.right, binding)
        return type(self)(left, self.operator, right)

    @property
    def truth(self) -> bool | None:
        """Whether it holds. None while it has a variable, or a value that it cannot use."""
        try:
            return self.evaluate()
        except BadValue:
            return None

    def evaluate(self) -> bool | None:
        """Whether it holds, or None while it has a variable. A bad value raises `BadValue`."""
        sides, test = (self.left, self.right), _TESTS[self.operator.removeprefix("@")]
        values = one, other = evaluate(self.left), evaluate(self.right)
        if self.operator[0] in "<>":
            for side, value in zip(sides, values, strict=True):
                if value is not None:
                    ordered((side,), value, value)
            return None if one is None or other is None else test(*ordered(sides, one, other))
        if one is None or other is None:
            return None
        left = constant_of(one) if isinstance(self.left, Sum) else self.left
        right = constant_of(other) if isinstance(self.right, Sum) else self.right
        if self.operator[0] == "@":
            return test(_standard_order(left), _standard_order(right))
        if is_number(left) or is_number(right):
            _refuse_number_with_text(left, right)
            return test(left, right)  # The ID `007` is not the number 7.
        return test(*on_one_scale(one, other) or (left, right))


class UntypedComparison(Comparison):
    """A comparison in a log of format 1 or 2, where all but numbers were compared as text."""

    @property
    def definitions(self) -> Iterator[tuple[str, str]]:
        return iter(())

    def evaluate(self) -> bool | None:
        if self.variables:
            return None
        sides = self.left, self.right
        _refuse_number_with_text(*sides)
        by_value = all(map(is_number, sides)) and self.operator[0] in "<>"
        return _TESTS[self.operator](*map(Decimal if by_value else unquoted, sides))


def _refuse_number_with_text(*sides: str) -> None:
    if sum(map(is_number, sides)) == 1 and not any(map(PADDED.fullmatch, sides)):
        other = min(sides, key=is_number)
        raise BadValue(f"it compares a number with {kind_of(value_of(other))}", terms=sides)


def _standard_order(term: str) -> tuple[bool, Decimal, str]:
    """As in Prolog, numbers come first and by value. The rest goes by Unicode code points."""
    number = is_number(term)
    return not number, Decimal(term if number else 0), unquoted(term)
