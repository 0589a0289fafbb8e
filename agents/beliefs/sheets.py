"""The named columns of a table: a CSV, `.xlsx`, Parquet or SQLite file, a frame or some rows."""

import csv
import re
import sqlite3
import struct
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, cast
from unicodedata import normalize

from ...protocols import BadInput, Limits
from ...protocols.errors import check_known, suggestion
from ...protocols.extras import extra
from ..files import in_file, read_bytes
from .cells import exact, in_column

_Rows = Iterator[tuple[int, list[Any]]]
"""Each row's number, for errors, and its cells."""

_TITLE_ROWS = 50
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.I)
_BYTES_PER_BELIEF = 6
_SHORT_FLOATS = {r"float32|\bfloat\b": ("f", 24), r"float16|halffloat": ("e", 11)}
"""The `struct` code and the precision of each short float, by its names in frames and Arrow."""


class Sheet(NamedTuple):
    """Some columns of a table, with their cells as the file or the frame holds them."""

    columns: dict[str, list[Any]]
    """The cells of each wanted column, under the name by which it was asked for."""
    rows: Sequence[int]
    """The number of each row: its line in a text file, and else its place from 1."""
    name: str | None = None
    """The name of the file, if it came from one."""
    semicolons: bool = False
    """Whether semicolons separate its cells, which suggests decimal commas."""
    whole: Sequence[tuple[str, list[Any]]] = ()
    """The title and the cells of every column, if the whole table was asked for."""


class Selection(NamedTuple):
    """The columns to read from a table."""

    names: Sequence[str]
    """The columns that it must have."""
    optional: Sequence[str] = ()
    whole: bool = False
    """Whether to keep every other column too."""

    def places(self, header: Sequence[str]) -> dict[str, int]:
        present = (name for name in self.optional if _folded(name) in map(_folded, header))
        return {name: place_of(name, header) for name in (*self.names, *present)}


def most_beliefs(limits: Limits) -> int:
    """The most beliefs that a table may give: as many as the largest belief file could hold."""
    return limits.file_size // _BYTES_PER_BELIEF


def read_sheet(
    path: Path,
    wanted: Selection,
    limits: Limits,
    table: str | None = None,
    encoding: str = "utf-8",
) -> Sheet:
    """The wanted columns of a file, whose suffix gives its format. `table` may name a sheet."""
    suffix = path.suffix.lower()
    with in_file(path):
        try:
            if suffix in (".xlsx", ".xlsm"):
                sheet = _xlsx(path, wanted, limits, table)
            elif suffix in (".db", ".sqlite", ".sqlite3"):
                sheet = _sqlite(path, wanted, limits, table)
            elif table is not None:
                raise BadInput("only an `.xlsx` or a SQLite file takes `table`")
            elif suffix == ".parquet":
                sheet = _parquet(path, wanted, limits)
            else:
                sheet = csv_sheet(_decoded(read_bytes(path, limits), encoding), wanted)
        except BadInput:
            raise
        except Exception as error:  # Each library has many errors for a damaged file.
            raise BadInput(f"cannot be read as a {path.suffix} file: {error}") from None
    return sheet._replace(name=str(path))


def sheet_of(source: Any, wanted: Selection) -> Sheet:
    """The wanted columns of a data frame, or of some mappings."""
    if hasattr(source.__class__, "collect"):
        raise BadInput("this frame is lazy; pass what its `collect()` gives")
    if hasattr(source, "columns"):
        names = list(source.columns)

        def column(place: int) -> tuple[list[Any], object]:
            series = source[names[place]]
            categories = getattr(series.dtype, "categories", None)
            return list(series), getattr(categories, "dtype", series.dtype)

        return _by_column(list(map(str, names)), column, len(source), wanted)
    listed = list(cast(Iterable[Any], source)) if isinstance(source, Iterable) else [source]
    listed = [dict(row) if isinstance(row, sqlite3.Row) else row for row in listed]
    if not all(isinstance(row, Mapping) for row in listed):
        raise BadInput("expected a data frame or some mappings, one for each row")
    names = list(dict.fromkeys(chain.from_iterable(listed))) if listed else wanted.names
    rows = ([row.get(name) for name in names] for row in listed)
    return _gathered(list(map(str, names)), enumerate(rows, 1), wanted)


def csv_sheet(text: str, wanted: Selection) -> Sheet:
    """The wanted columns of some CSV text."""
    # Where exports were joined, each begins with its own byte-order mark.
    data = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").encode()
    readings = {delimiter: _csv_rows(data, delimiter) for delimiter in ",;\t|"}
    header, delimiter = _header(readings, wanted)
    rows = _below(header, _within(len(header), readings[delimiter]))
    return _gathered(header, rows, wanted)._replace(semicolons=delimiter == ";")


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        reason = f'this is not {encoding} text: set the table\'s `encoding`, such as "cp1252" or '
        line = 1 + data.count(b"\n", 0, error.start)
        raise BadInput(f'{reason}"utf-16", or save the file as UTF-8', line=line) from None
    except (LookupError, ValueError):
        raise BadInput(f"there is no encoding `{encoding}`", key=("encoding",)) from None


def _csv_rows(data: bytes, delimiter: str) -> _Rows:
    lines = TextIOWrapper(BytesIO(data), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            # Programs that write tabs seldom quote, so two stray quotes can swallow whole rows.
            if reader.line_num > line and delimiter == "\t" and "\t" in "".join(row):
                raise csv.Error(f"a quoted cell runs on to line {reader.line_num}")
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        reason = f"not valid CSV: {error} (check this row's quotes)"
        if "field limit" in reason:
            reason = f"a cell may have {csv.field_size_limit():,} characters, and one here has more"
            reason += " (or its quote is not closed)" * (reader.line_num > line)
        raise BadInput(reason, line=line) from None


def _within(width: int, rows: _Rows) -> _Rows:
    for line, row in rows:
        if len(row) > width and "".join(row[width:]).strip():
            reason = f"this row has {len(row)} cells, and the header has {width}"
            raise BadInput(f"{reason} (a cell that holds the delimiter needs quotes)", line=line)
        yield line, row


def _header(readings: Mapping[str, _Rows], wanted: Selection) -> tuple[list[str], str]:
    """The first row that has the wanted columns, and the key of the reading that gave it."""
    names = set(map(_folded, wanted.names))
    # For the error, keep the row that has the most of those columns, and then the most cells.
    best, nearest, line = (0, 0), list[str](), None
    for key, rows in readings.items():
        with suppress(BadInput):  # With the wrong delimiter, quotes seem to be misplaced.
            for number, row in islice(rows, _TITLE_ROWS):
                titles = list(map(str, row))
                if (found := len(names.intersection(map(_folded, titles)))) == len(names):
                    return titles, key
                if (found, len(row)) > best:
                    best, nearest, line = (found, len(row)), titles, number
    absent = next(name for name in wanted.names if _folded(name) not in map(_folded, nearest))
    raise _no_column(absent, nearest, line)


def _below(header: list[str], rows: _Rows) -> _Rows:
    """The rows under a header, padded to its width, without blank rows or repeats of it."""
    width, titles = len(header), set(header)
    last_line, last_label = 0, ""
    for line, row in rows:
        if len(row) < width:
            row += [""] * (width - len(row))
        if row[0] in titles and set(row[:width]) == titles:
            if row[:width] != header:
                raise BadInput("this second header has its columns in another order", line=line)
        elif row.count("") < len(row):
            if row[0]:
                last_line, last_label = line, row[0]
            yield line, row
    if _TOTAL.fullmatch(str(last_label).strip()):
        reason = "this row looks like a total; delete it, or move it up if it is a record"
        raise BadInput(reason, line=last_line)


def _gathered(
    header: Sequence[str], rows: Iterable[tuple[int, Sequence[Any]]], wanted: Selection
) -> Sheet:
    places, numbers = wanted.places(header), array("I")
    kept = {at: list[Any]() for at in (range(len(header)) if wanted.whole else places.values())}
    takers = [(cells.append, place) for place, cells in kept.items()]
    for number, row in rows:
        numbers.append(number)
        for take, place in takers:
            take(row[place])
    whole = list(zip(header, kept.values(), strict=True)) if wanted.whole else ()
    return Sheet({name: kept[place] for name, place in places.items()}, numbers, whole=whole)


def _by_column(
    header: Sequence[str],
    column: Callable[[int], tuple[list[Any], object]],
    count: int,
    wanted: Selection,
) -> Sheet:
    """A sheet of a table that is held by column. `column` gives one's cells and their type."""
    columns = {name: _narrowed(name, *column(at)) for name, at in wanted.places(header).items()}
    whole = [(title, column(at)[0]) for at, title in enumerate(header) if wanted.whole]
    return Sheet(columns, range(1, count + 1), whole=whole)


def place_of(name: str, header: Sequence[str]) -> int:
    """Where a column is. If no title is exactly its name, case and spacing are forgiven."""
    found = [place for place, title in enumerate(header) if title == name]
    found = found or [p for p, title in enumerate(header) if _folded(title) == _folded(name)]
    if len(found) > 1:
        raise BadInput(f"{len(found)} columns are named `{name}`")
    if not found:
        raise _no_column(name, header)
    return found[0]


def _no_column(name: str, header: Iterable[str], line: int | None = None) -> BadInput:
    hint = suggestion(name, filter(None, (title.strip()[:40] for title in header)))
    return BadInput(f"there is no column `{name}`{hint}", line=line)


def _folded(title: str) -> str:
    return re.sub(r"[\s_]+", " ", normalize("NFC", title).casefold()).strip()


def _narrowed(name: str, cells: list[Any], dtype: object) -> list[Any]:
    """The cells with each short float as its shortest decimal, so that 0.1 stays 0.1."""
    for spelling, (code, bits) in _SHORT_FLOATS.items():
        for at, cell in enumerate(cells) if re.search(spelling, str(dtype).lower()) else ():
            try:
                number = exact(float(cell), bits)
            except TypeError:  # A blank.
                continue
            except BadInput as error:
                raise BadInput(f"row {at + 1}: {in_column(name, error.reason)}") from None
            packed = struct.pack(code, number)
            decimals = (float(f"{number:.{digits}g}") for digits in range(1, 10))
            cells[at] = next((one for one in decimals if struct.pack(code, one) == packed), cell)
    return cells


def _chosen(table: str | None, names: Sequence[str], kind: str) -> str:
    if table is None and len(names) != 1:
        raise BadInput(f"set `table` to the name of a {kind}: {', '.join(names) or 'it has none'}")
    return check_known(names[0] if table is None else table, names, kind)


def _check_rows(count: int, limits: Limits) -> None:
    if count > (most := most_beliefs(limits)):
        raise BadInput(f"has more rows than `limits.file_size` allows ({most:,})")


def _counted(rows: Iterable[Sequence[Any]], limits: Limits) -> _Rows:
    for number, row in enumerate(rows, 1):
        _check_rows(number, limits)
        yield number, ["" if cell is None else cell for cell in row]


def _xlsx(path: Path, wanted: Selection, limits: Limits, table: str | None) -> Sheet:
    load, data = extra("openpyxl", "xlsx").load_workbook, BytesIO(read_bytes(path, limits))
    with closing(load(data, read_only=True, data_only=True)) as book:

        def opened(name: str) -> tuple[list[str], _Rows]:
            sheet = book[name]
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
            rows = _counted(sheet.values, limits)
            return _header({name: rows}, wanted)[0], rows

        names, fitting = [sheet.title for sheet in book.worksheets], list[str]()
        for name in names if table is None else ():
            with suppress(BadInput):
                opened(name)
                fitting.append(name)
        header, rows = opened(_chosen(table, fitting or names, "sheet"))
        return _gathered(header, _below(header, rows), wanted)


def _parquet(path: Path, wanted: Selection, limits: Limits) -> Sheet:
    with extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
        _check_rows(count := file.metadata.num_rows, limits)
        header = file.schema_arrow.names

        def column(place: int) -> tuple[list[Any], object]:
            cells = file.read([header[place]]).column(0)
            return cells.to_pylist(), cells.type

        return _by_column(header, column, count, wanted)


def _sqlite(path: Path, wanted: Selection, limits: Limits, table: str | None) -> Sheet:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        listed = "select name from sqlite_master where type in ('table', 'view') order by name"
        names = [name for (name,) in database.execute(listed) if not name.startswith("sqlite_")]
        quoted = _chosen(table, names, "table").replace('"', '""')
        cursor = database.execute(f'select * from "{quoted}"')
        return _gathered([each[0] for each in cursor.description], _counted(cursor, limits), wanted)
