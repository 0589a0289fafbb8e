"""Premises such as `A > 65`. They are evaluated, and are never literals."""

import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from ...syntax.literals import PADDED, is_variable, unquoted

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class Comparison(NamedTuple):
    """Two terms and the operator between them."""

    left: str
    operator: str
    right: str

    def __str__(self) -> str:
        return " ".join(self)

    @property
    def variables(self) -> list[str]:
        return [term for term in (self.left, self.right) if is_variable(term)]

    def bound(self, binding: Mapping[str, str]) -> "Comparison":
        """The comparison with these variables replaced."""
        left, right = self.left, self.right
        return Comparison(binding.get(left, left), self.operator, binding.get(right, right))

    @property
    def truth(self) -> bool | None:
        """None while a side is a variable, and between a number and text."""
        if self.variables:
            return None
        test, sides = _TESTS[self.operator], (self.left, self.right)
        numbers = [side[0] in "-0123456789" for side in sides]
        if all(numbers):
            # Equal constants have equal text, and the ID `007` is not the number 7.
            return test(*sides) if self.operator in ("=", "!=") else test(*map(Decimal, sides))
        if any(numbers) and not any(map(PADDED.fullmatch, sides)):
            return None
        return test(*map(unquoted, sides))
