"""What one cell of a table stands for. A cell that could be read in two ways is refused."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import cache

from ...protocols import BadInput
from ...protocols.logic.syntax.literals import constant, text_constant
from ...protocols.logic.syntax.templates import Column
from ...protocols.logic.syntax.values import moment, quoted_constant
from ..validation import as_list

_AS_TEXT = 'to keep such cells as text, put quotes around the column, as in "{name}"'
_MAYBE_MISSING = frozenset(
    {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", r"\N"}
    | {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
)
# No-break spaces, the typographer's minus, and the wide digits of East Asian keyboards.
_PLAIN_SPACES = str.maketrans("\xa0\u202f", "  ")
_PLAIN_FIGURES = str.maketrans("−－．，０１２３４５６７８９", "--.,0123456789")
_ACCOUNTING = re.compile(r"\([0-9][0-9.,]*\)|[0-9][0-9.,]*-")
_MISSING_VALUES = frozenset(["None", "nan", "NaN", "NaT", "<NA>"])
_MARKED = re.compile(r"-?[0-9]+(?:[.,'’\s][0-9]+)+")
_GROUPED = {
    mark: re.compile(
        rf"-?(?:[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+|[0-9]+)(?:[{mark}][0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_ROUNDED = re.compile(
    r"-?[0-9](?:(?:[.,][0-9]{1,5})?E\+[1-9][0-9]|\.[0-9]{12,16}e\+(?:1[6-9]|2[0-9]))"
)
_LOCAL_DATE = re.compile(
    r"([0-9]{1,2}|[0-9]{4})([/.-])([0-9]{1,2}|[A-Z][a-z]{2})\2([0-9]{1,2}|[0-9]{4})"
    r"((?:,? [0-9]{1,2}:.*)?)"
)
_INSTANT = re.compile(r'"[-0-9]{10}T[0-9]{2}:')
_MIDNIGHT = 'T00:00:00"'
_SAMPLE = datetime.fromisoformat("2001-11-23T00:00Z")
_DATE = re.compile(r'"[0-9]{4}-[0-9]{2}-[0-9]{2}["T]')
# A spreadsheet counts days from 1900, and these counts span the years 1927 to 2119.
_DAY_COUNT = re.compile(r"[1-7][0-9]{4}(?:\.[0-9]+)?")

Reading = str | BadInput | None
"""What a cell stands for: a constant, the reason why it is refused, or None for a blank."""


class CellReader:
    """A reader of one table's cells, which knows how it writes numbers, dates and blanks."""

    def __init__(
        self,
        decimal: str | None,
        missing: Iterable[str] | None,
        semicolons: bool = False,
        date_format: str | None = None,
    ) -> None:
        if decimal not in (None, *_GROUPED):
            raise BadInput('expected "." or ","', key=("decimal",))
        if date_format is not None and not _gives_days(date_format):
            reason = 'expected the codes of a day, a month and a year, as in "%d.%m.%Y"'
            raise BadInput(reason, key=("date_format",))
        self._decimal, self._semicolons, self._date_format = decimal, semicolons, date_format
        self._missing = {"", *as_list(missing or ())}
        self._doubtful = _MAYBE_MISSING if missing is None else frozenset[str]()

    def columns(self, table: Mapping[Column, Sequence[object]]) -> dict[Column, list[Reading]]:
        """What each cell of some columns stands for."""
        read = {column: self._column(column, cells) for column, cells in table.items()}
        if self._date_format:
            # The format is for the columns that have dates. If none has, it may be for any.
            for column in [column for column in read if _has_dates(read[column])] or list(read):
                read[column] = [_unless_day_count(each, column.name) for each in read[column]]
        return read

    def _column(self, column: Column, cells: Sequence[object]) -> list[Reading]:
        name, is_text = column
        constant_for = cache(self.constant)

        def read(cell: object) -> Reading:
            try:
                text = cell if type(cell) is str else self._text(cell)
                return constant_for(text, is_text, isinstance(cell, date))
            except BadInput as error:
                return BadInput(in_column(name, error.reason))

        readings = list(map(read, cells))
        # Frames and spreadsheets hold a column of dates as so many midnights.
        instants = list(filter(_INSTANT.match, _constants_in(readings)))
        if instants and not is_text and all(each.endswith(_MIDNIGHT) for each in instants):
            days: dict[Reading, str] = {each: each.replace(_MIDNIGHT, '"') for each in instants}
            return [days.get(each, each) for each in readings]
        return readings

    def _text(self, value: object) -> str:
        """A Python value as this table would write it."""
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, Collection):
            raise BadInput(f"a cell holds one value, and this one holds a {type(value).__name__}")  # pyright: ignore[reportUnknownArgumentType]
        if (text := str(value)) in _MISSING_VALUES:
            return ""
        if isinstance(value, float) and value.is_integer():
            # pandas turns a column of whole numbers into floats if one of them is blank.
            return str(int(exact(value, 53)))
        if isinstance(value, Decimal):
            text = f"{value:f}"
        return text if ":" in text else text.replace(".", self._decimal or ".")

    def constant(self, cell: str, is_text: bool, is_date: bool = False) -> str | None:
        """The constant that a cell's text stands for, or None for a blank.

        `is_date` says that the cell held a date, whose text is ISO whatever the `date_format`.
        """
        if not cell.isascii():
            cell = cell.translate(_PLAIN_SPACES)
        if (cell := cell.strip()) in self._missing:
            return None
        if is_text:
            return quoted_constant(cell)
        if cell in self._doubtful:
            raise BadInput(
                f'`{cell}` may stand for a blank: set `missing = ["{cell}"]` if it does, '
                "or else `missing = []`"
            )
        if self._date_format and not is_date and (when := _formatted(cell, self._date_format)):
            cell = when
        if cell.isascii() and cell.isalnum():
            if len(cell) in (4, 5) and cell.lower() in ("true", "false"):
                return cell.lower()  # A spreadsheet saves `true` as `TRUE`.
            return constant(cell)
        try:
            when = moment(cell) or _local_date(cell, self._date_format)
        except ValueError:
            if len(cell) > 8 or cell.count(":") == 0:  # `25:70` is as likely a ratio or a duration.
                raise BadInput(f"`{cell}` is no date or time that exists; {_AS_TEXT}") from None
            when = None
        return text_constant(when) if when else constant(self._figures(cell))

    def _figures(self, cell: str) -> str:
        """A number in its one spelling. Anything else stays as it is."""
        if _ROUNDED.fullmatch(cell):
            raise BadInput(
                f"`{cell}` looks like a long number that has been rounded; "
                "save it with all its digits"
            )
        if _ACCOUNTING.fullmatch(cell):
            raise BadInput(f"`{cell}` may be a negative number: put its sign first; {_AS_TEXT}")
        number = cell.translate(_PLAIN_FIGURES)
        if self._decimal and _GROUPED[self._decimal].fullmatch(number):
            return re.sub(f"[^-0-9{self._decimal}]", "", number).replace(",", ".")
        if self._decimal == "," and re.fullmatch(r"-?[0-9]+,[0-9]+[eE][-+][0-9]+", number):
            return number.replace(",", ".")
        if not self._decimal and _MARKED.fullmatch(number):
            if number.removeprefix("-").replace(".", "", 1).isdigit():
                # Semicolons suggest a country in which `1.234` is over a thousand.
                ambiguous = self._semicolons and _THOUSANDS.fullmatch(number)
            else:
                ambiguous = any(form.fullmatch(number) for form in _GROUPED.values())
            if ambiguous:
                raise BadInput(
                    f'`{cell}` can be read in two ways: set `decimal = ","` or `decimal = "."`; '
                    + _AS_TEXT
                )
        return cell if number == cell or constant(number)[0] == '"' else number


def in_column(name: str, reason: str) -> str:
    return f"in the column `{name}`, {reason}"


def exact(number: float, bits: int) -> float:
    """Refuse a float that is too large for its bits to tell whole numbers apart."""
    if 2**bits <= abs(number) < float("inf"):
        raise BadInput(
            f"`{number}` is a float of 2^{bits} or more, and may have lost digits; "
            "give the column as whole numbers, decimals or text"
        )
    return number


def _constants_in(column: Sequence[Reading]) -> list[str]:
    return [each for each in set(column) if isinstance(each, str)]


def _has_dates(column: Sequence[Reading]) -> bool:
    """Whether a column holds a date, or is so empty that it could be a column of dates."""
    constants = _constants_in(column)
    return not constants or any(map(_DATE.match, constants))


def _unless_day_count(reading: Reading, name: str) -> Reading:
    if not (isinstance(reading, str) and _DAY_COUNT.fullmatch(reading)):
        return reading
    reason = (
        f"`{reading}` may be a spreadsheet's count of days: format the cell as a date, "
        "or leave `date_format` out if no fact needs a date"
    )
    return BadInput(in_column(name, reason))


def _gives_days(form: str) -> bool:
    try:
        return datetime.strptime(_SAMPLE.strftime(form), form).date() == _SAMPLE.date()
    except (ValueError, re.error):
        return False


def _formatted(cell: str, form: str) -> str | None:
    """A date in the table's format as ISO text, with any time that follows it."""
    day, space, clock = cell.partition(" ")
    for text, rest in (cell, ""), (day, space + clock):
        with suppress(ValueError):
            when = datetime.strptime(text, form)
            # `strptime` would find a date in an ID such as 199911.
            if not text.isdigit() or when.strftime(form) == text:
                timed = when.strftime(form) != when.replace(hour=when.hour ^ 1).strftime(form)
                return moment((when if timed else when.date()).isoformat() + rest)
    return None


def _local_date(cell: str, form: str | None) -> str | None:
    """A date such as `31/01/2024`, if it can be read in only one way."""
    if not (found := _LOCAL_DATE.fullmatch(cell)):
        return None
    first, mark, second, third, clock = found.groups()
    if len(first) == 4:
        return moment(f"{first}-{second}-{third}{clock}")
    if len(third) == 1:  # A version, such as `1.2.3`.
        return None
    if form:  # The table's other dates may then have been misread.
        raise BadInput(f"`{cell}` is no date in the table's `date_format`, {form}")
    if len(third) == 4 and second.isdigit():
        month, day = sorted([int(first), int(second)])
        if day > 12 or day == month:
            return moment(f"{third}-{month}-{day}{clock}")
    codes = ("%d", "%m" if second.isdigit() else "%b", "%Y" if len(third) == 4 else "%y")
    raise BadInput(
        f"`{cell}` looks like a date, and can be read in two ways: write it as in 2024-01-31, or "
        f'set the table\'s `date_format`, as in `date_format = "{mark.join(codes)}"`'
    )
