"""The one reader of values: numbers, dates, instants and times of day. All else is text."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from .literals import is_number, text_constant

Value = Decimal | Fraction | date | time | str
"""A `datetime` is a `date` too. Text is given as its constant."""

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:size]: number for number, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)
}
_DATES = (
    r"(?P<year>\d{4})([-/])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?P<day>\d\d?)([- /])(?P<month>[a-z]{3,9})\2(?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9}) (?P<day>\d\d?),? (?P<year>\d{4})",
)
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)?"
    r"(?: ?(?P<half>[AP])M)?"
)
_ZONE = r" ?(?P<zone>Z|UTC|(?P<hours>[-+]\d\d)(?::?(?P<minutes>\d\d))?)"
_MOMENTS = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (*(f"{day}(?:(?:T|,? ){_TIME}(?:{_ZONE})?)?" for day in _DATES), _TIME)
]
_KINDS: dict[type, str] = {str: "text", date: "a date", time: "a time of day"}


def moment(text: str) -> str | None:
    """The one spelling of a date, an instant or a time of day, if the text has such a form.

    Raises `ValueError` if there is no such day or hour.
    """
    found = next(filter(None, (form.fullmatch(text) for form in _MOMENTS)), None)
    if not found:
        return None
    parts, day = found.groupdict(""), ""
    if month := parts.get("month"):
        if not (month.isdigit() or month.lower() in _MONTH_NUMBERS):
            return None
        number = _MONTH_NUMBERS.get(month.lower()) or int(month)
        day = date(int(parts["year"]), number, int(parts["day"])).isoformat()
    if not parts["hour"]:
        return day
    hour = int(parts["hour"])
    if parts["half"] and hour <= 12:
        hour = hour % 12 + 12 * (parts["half"].upper() == "P")
    clock = time(hour, int(parts["minute"]), int(parts["second"] or 0)).isoformat()
    clock += parts["fraction"].rstrip("0").rstrip(".")
    if not day:
        return clock.removesuffix(":00")
    zone = parts["zone"] and f"{parts['hours'] or '+00'}:{parts['minutes'] or '00'}"
    datetime.fromisoformat(instant := f"{day}T{clock}{zone}")
    return instant


def quoted_constant(text: str) -> str:
    """The constant for some text in quotes. It is never a number."""
    try:
        return text_constant(moment(text) or text)
    except ValueError:
        return text_constant(text)


@lru_cache(maxsize=1 << 14)
def value_of(constant: str) -> Value:
    """The number, date, instant or time that a constant stands for, or else the constant."""
    if is_number(constant):
        return Decimal(constant)
    try:
        if constant[0] == '"' and (text := moment(constant[1:-1])):
            return (datetime if "T" in text else time if ":" in text else date).fromisoformat(text)
    except ValueError:
        pass
    return constant


def kind_of(value: Value) -> str:
    """What sort of value it is, in words."""
    if isinstance(value, datetime):
        return f"an instant {'with' if value.tzinfo else 'without'} a time zone"
    return _KINDS.get(type(value), "a number")


def on_one_scale(one: Value, other: Value) -> tuple[Value, Value] | None:
    """Two values as they are compared, if they can be. Beside a date, an instant is its day."""
    if kind_of(one) == kind_of(other):
        return one, other
    if date in (type(one), type(other)) and isinstance(one, date) and isinstance(other, date):
        return day_of(one), day_of(other)
    return None


def day_of(when: date) -> date:
    return when.date() if isinstance(when, datetime) else when
