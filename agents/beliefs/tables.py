"""Beliefs from the rows of a table: a CSV file, a data frame or some mappings."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, cast
from unicodedata import normalize

from pydantic import Field, InstanceOf, field_validator

from ...protocols import BadInput, Limits, Model
from ...protocols.errors import suggestion, under
from ...protocols.logic import Logic
from ...protocols.logic.syntax.templates import Template
from ..files import Fetched, fetch
from .cells import Cells

Rows = Iterator[tuple[int, Sequence[object]]]
"""The cells of each row, after the number by which an error names it."""

_TITLE_ROWS = 50
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.I)
_BYTES_PER_BELIEF = 6
"""A table may give as many beliefs as the largest file could hold, and no more."""


class Table(Model):
    """One entry of an agent's `tables`."""

    file: InstanceOf[Fetched] | Path
    facts: tuple[str, ...] = Field(min_length=1)
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] | None = None

    @field_validator("facts", "missing", mode="before")
    @classmethod
    def _one_or_more(cls, texts: object) -> object:
        return [texts] if isinstance(texts, str) else texts

    @field_validator("file", mode="before")
    @classmethod
    def _named(cls, file: object) -> object:
        if not isinstance(file, str | Path | Fetched):
            raise ValueError("expected the name of a file")
        return file

    def read(self, folder: Path, logic: Logic, limits: Limits) -> list[object]:
        """The beliefs that the file's rows give."""
        with under("facts"):
            templates = [logic.template(fact, limits) for fact in self.facts]
        file = fetch(folder / self.file if isinstance(self.file, Path) else self.file, limits)
        try:
            header, rows, delimiter = _csv(file.text, _columns(templates))
            cells = Cells(self.decimal, self.missing, semicolons=delimiter == ";")
            most = limits.file_size // _BYTES_PER_BELIEF
            beliefs = list(islice(_beliefs(header, rows, templates, cells), most + 1))
            if len(beliefs) > most:
                raise BadInput(f"gives more beliefs than `limits.file_size` allows ({most:,})")
        except BadInput as error:
            error.file = file.name
            raise
        return beliefs


def from_rows(source: Any, templates: Sequence[Template], cells: Cells) -> list[object]:
    """The beliefs that a data frame, or some mappings, give. Errors count rows from 1."""
    wanted = _columns(templates)
    if hasattr(source.__class__, "collect"):
        raise BadInput("this frame is lazy; pass what its `collect()` gives")
    if hasattr(source, "columns"):
        names = list(source.columns)
        places = _places(list(map(str, names)), wanted).values()
        names = [names[place] for place in dict.fromkeys(places)]
        rows = zip(*(_values(source[name]) for name in names), strict=True)
    else:
        listed = list(cast(Iterable[Any], source)) if isinstance(source, Iterable) else [source]
        if not all(isinstance(row, Mapping) for row in listed):
            raise BadInput("expected a data frame, or one mapping for each row")
        names = list(dict.fromkeys(chain.from_iterable(listed))) if listed else wanted
        rows = ([row.get(name) for name in names] for row in listed)
    try:
        return list(_beliefs(list(map(str, names)), enumerate(rows, 1), templates, cells))
    except BadInput as error:
        if not error.line:
            raise
        raise BadInput(f"row {error.line}: {error.reason}") from None


def records(text: str, wanted: Sequence[str], optional: Iterable[str] = ()) -> tuple[Rows, str]:
    """A CSV file's cells in the wanted columns and the optional ones it has, and its delimiter."""
    header, rows, delimiter = _csv(text, wanted)
    columns = [*wanted, *(name for name in optional if _folded(name) in map(_folded, header))]
    places = _places(header, columns)
    return ((line, [row[places[name]] for name in columns]) for line, row in rows), delimiter


def whole_rows(text: str, wanted: Sequence[str]) -> tuple[list[str], Rows, Cells]:
    """A CSV file's header, which has the wanted columns, its rows, and how to read their cells."""
    header, rows, delimiter = _csv(text, wanted)
    return header, rows, Cells(None, None, semicolons=delimiter == ";")


def _values(column: Any) -> Iterable[object]:
    """Python would widen a short float, and 0.1 would no longer be 0.1."""
    return column.to_numpy() if str(column.dtype).lower() == "float32" else column


def _beliefs(
    header: Sequence[str], rows: Rows, templates: Sequence[Template], cells: Cells
) -> Iterator[object]:
    places = _places(header, _columns(templates))
    read = lru_cache(maxsize=4096)(cells.constant)
    wanted = [(t.fill, [(places[c.name], c.is_text) for c in t.columns]) for t in templates]
    for number, row in rows:
        for fill, columns in wanted:
            constants: list[str] = []
            for place, is_text in columns:
                try:
                    cell = row[place]
                    constant = read(cell if type(cell) is str else cells.text(cell), is_text)
                except BadInput as error:
                    reason = f"in the column `{header[place].strip()}`, {error.reason}"
                    raise BadInput(reason, line=number) from None
                if constant is None:
                    break
                constants.append(constant)
            else:
                yield fill(constants)


def _csv(text: str, wanted: Sequence[str]) -> tuple[list[str], Rows, str]:
    """The header is the first row that has the wanted columns, so nothing is guessed."""
    data, names = text.encode(), set(map(_folded, wanted))
    # For the error, keep the row that has the most of those columns, and then the most cells.
    best, nearest, line = (0, 0), list[str](), None
    for delimiter in ",;\t|":
        with suppress(BadInput):  # With the wrong delimiter, quotes seem to be misplaced.
            rows = _rows(data, delimiter)
            for number, row in islice(rows, _TITLE_ROWS):
                if (found := len(names.intersection(map(_folded, row)))) == len(names):
                    return row, _below(row, rows), delimiter
                if (found, len(row)) > best:
                    best, nearest, line = (found, len(row)), row, number
    absent = next(name for name in wanted if _folded(name) not in map(_folded, nearest))
    raise _no_column(absent, nearest, line)


def _rows(data: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = TextIOWrapper(BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"not valid CSV: {error} (check this row's quotes)", line=line) from None


def _below(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Rows:
    """Each row at the header's width. Files that were joined repeat their header."""
    width = len(header)
    last_line, last_label = 0, ""
    for line, row in rows:
        if len(row) < width:
            row += [""] * (width - len(row))
        elif len(row) > width and "".join(row[width:]).strip():
            reason = f"this row has {len(row)} cells, and the header has {width}"
            raise BadInput(f"{reason} (a cell that holds the delimiter needs quotes)", line=line)
        if row != header:
            if row[0]:
                last_line, last_label = line, row[0]
            yield line, row
    if _TOTAL.fullmatch(last_label.strip()):
        reason = "this row looks like a total; delete it, or move it up if it is a record"
        raise BadInput(reason, line=last_line)


def _columns(templates: Iterable[Template]) -> list[str]:
    return list(dict.fromkeys(c.name for template in templates for c in template.columns))


def _places(header: Sequence[str], wanted: Iterable[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for name in wanted:
        found = [place for place, title in enumerate(header) if title == name]
        found = found or [p for p, title in enumerate(header) if _folded(title) == _folded(name)]
        if len(found) > 1:
            raise BadInput(f"{len(found)} columns are named `{name}`")
        if not found:
            raise _no_column(name, header)
        places[name] = found[0]
    return places


def _no_column(name: str, header: Iterable[str], line: int | None = None) -> BadInput:
    hint = suggestion(name, filter(None, (title.strip()[:40] for title in header)))
    return BadInput(f"there is no column `{name}`{hint}", line=line)


def _folded(title: str) -> str:
    return re.sub(r"[\s_]+", " ", normalize("NFC", title).casefold()).strip()
