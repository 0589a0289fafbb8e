"""The value of a sum. It is worked out in fractions, so nothing is lost on the way."""

import operator
from collections.abc import Callable
from datetime import date, time
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ....errors import BadValue
from ...syntax.literals import constant, is_variable
from ...syntax.sums import Sum
from ...syntax.values import Value, day_of, kind_of, on_one_scale, quoted_constant, value_of

_DIGITS = 100
"""Numbers stay this short, so that each step of a rule that counts for ever is quick."""
_EXACT, _ROUNDED = Context(prec=5 * _DIGITS), Context(prec=28)


@lru_cache(maxsize=256)  # An instance is worked out as it is bound, and again as it is checked.
def evaluate(side: str) -> Value | None:
    """The value of a term or a sum, or None while it has a variable. Raises `BadValue`."""
    if not isinstance(side, Sum):
        return None if is_variable(side) else value_of(side)
    values: list[Any] = [evaluate(part) for part in side.parts]
    known = [(part, v) for part, v in zip(side.parts, values, strict=True) if v is not None]
    if side.operator in ("min", "max"):
        for part, value in known:  # A bad value is an error even while others are unknown.
            ordered((known[0][0], part), known[0][1], value)
        if None in values:
            return None
        best = values[0]
        for value in values:
            one, other = ordered(side.parts, best, value)
            best = value if (other < one if side.operator == "min" else other > one) else best
        return best
    of_dates = side.operator in ("years", "days")
    for part, value in known:
        if not isinstance(value, date if of_dates else Decimal | Fraction):
            reason = f"`{side.operator}` takes {'dates' if of_dates else 'numbers'}"
            raise BadValue(f"{reason}, and `{part}` is {kind_of(value)}", terms=(part,))
    if side.operator == "/" and values[1] == 0:
        raise BadValue("it divides by zero")
    if None in values:
        return None
    result = Fraction(_OPERATIONS[side.operator](*map(day_of if of_dates else Fraction, values)))
    if max(abs(result.numerator), result.denominator) > 10**_DIGITS:
        raise BadValue(f"it passes the limit of {_DIGITS} digits in a number")
    return result


def ordered(sides: tuple[str, ...], one: Value, other: Value) -> tuple[Any, Any]:
    """The values of two sides, on the scale on which they are ordered. Raises `BadValue`."""
    for side, value in zip(sides, (one, other), strict=False):
        if isinstance(value, str):
            reason = f"`{side}` is not a number, a date or a time"
            advice = "to order text, write `@<`, `@<=`, `@>` or `@>=`"
            raise BadValue(f"{reason} ({advice})", terms=(side,))
    if scaled := on_one_scale(one, other):
        return scaled
    raise BadValue(f"it compares {kind_of(one)} with {kind_of(other)}", terms=sides)


def constant_of(value: Value) -> str:
    """The constant for a value. A decimal that never ends is rounded to 28 significant digits."""
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return str(value)
        ends = 10 ** (4 * _DIGITS) % value.denominator == 0
        value = (_EXACT if ends else _ROUNDED).divide(value.numerator, value.denominator)
    if isinstance(value, date | time):
        return quoted_constant(value.isoformat())
    return value if isinstance(value, str) else constant(f"{value:f}")


def _round(number: Fraction, places: Fraction = Fraction()) -> Fraction:
    """Round a half away from zero, as a spreadsheet does."""
    if places.denominator > 1 or abs(places) > _DIGITS:
        raise BadValue(f"`round` takes a whole number of places, up to {_DIGITS}")
    unit = Fraction(10) ** -int(places)
    return int(number / unit + Fraction(1 if number > 0 else -1, 2)) * unit


def _days(start: date, end: date) -> int:
    return (end - start).days


def _years(start: date, end: date) -> int:
    if end < start:
        return -_years(end, start)
    return end.year - start.year - ((end.month, end.day) < (start.month, start.day))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "abs": abs,
    "round": _round,
    "years": _years,
    "days": _days,
}
