"""What one cell of a table stands for. A cell that could be read in two ways is refused."""

import re
from collections.abc import Collection, Iterable

from ...protocols import BadInput
from ...protocols.logic.syntax.literals import constant, text_constant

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
_ROUNDED = re.compile(r"-?[0-9](?:[.,][0-9]{1,5})?E\+[1-9][0-9]")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_LOCAL_DATE = re.compile(
    rf"(?:[0-9]{{1,2}} {_MONTH} [0-9]{{4}}|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}"
    r"|[0-9]{1,2}([/.-])(?:[0-9]{1,2}|[A-Z][a-z]{2})\1(?:[0-9]{2}){1,2}"
    r"|[0-9]{4}([/.])[0-9]{1,2}\2[0-9]{1,2})(?: [0-9:]+(?: [AP]M)?)?"
)
_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})[ T]([0-9]{2}:[0-9:]+)(?:\.0+(?![0-9]))?(.*)")


class Cells:
    """How one table writes its numbers and its blanks."""

    def __init__(
        self, decimal: str | None, missing: Iterable[str] | None, semicolons: bool = False
    ) -> None:
        if decimal not in (None, *_GROUPED):
            raise BadInput('expected "." or ","', key=("decimal",))
        self._decimal, self._semicolons = decimal, semicolons
        self._missing = {"", *([missing] if isinstance(missing, str) else missing or ())}
        self._doubtful = _MAYBE_MISSING if missing is None else frozenset[str]()

    def text(self, value: object) -> str:
        """A Python value as this table would write it."""
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, Collection):
            raise BadInput(f"a cell holds one value, and this one holds a {type(value).__name__}")  # pyright: ignore[reportUnknownArgumentType]
        if (text := str(value)) in _MISSING_VALUES:
            return ""
        return text.replace(".", self._decimal or ".").replace("E+", "e+")

    def constant(self, cell: str, is_text: bool) -> str | None:
        """None for a blank."""
        if not cell.isascii():
            cell = cell.translate(_PLAIN_SPACES)
        if (cell := cell.strip()) in self._missing:
            return None
        if is_text:
            return text_constant(cell)
        if cell in self._doubtful:
            raise BadInput(
                f'`{cell}` may stand for a blank: set `missing = ["{cell}"]` if it does, '
                "or else `missing = []`"
            )
        if cell.isascii() and cell.isalnum():
            if len(cell) in (4, 5) and cell.lower() in ("true", "false"):
                return cell.lower()  # A spreadsheet saves `true` as `TRUE`.
            return constant(cell)
        return constant(self._figures(cell))

    def _figures(self, cell: str) -> str:
        """A number or a date in its one spelling. Anything else stays as it is."""
        if moment := _MOMENT.fullmatch(cell):
            day, time, rest = moment.groups()
            return f"{day}T{time}{rest}" if rest or time.strip("0:") else day
        if _LOCAL_DATE.fullmatch(cell):
            raise BadInput(
                f"`{cell}` looks like a date, and only dates written as 2024-01-31 compare "
                f"rightly; {_AS_TEXT}"
            )
        if _ROUNDED.fullmatch(cell):
            raise BadInput(
                f"`{cell}` looks like a long number that a spreadsheet has rounded; "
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
