"""Rows as CSV, JSON Lines or Parquet, written without holding them all."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

from ...protocols import BadInput
from ...protocols.extras import extra
from ..exports.spreadsheet import inert

Row = dict[str, Any]
"""Each value is text, a number, a truth value or None."""
Columns = dict[str, set[type]]
"""The types of the values in each column."""
Writer = Callable[[Path, Columns, Iterable[Row]], None]
"""A function that writes rows to a file. It may go through them more than once."""
_ROW_GROUP = 5_000
_LARGEST = {"int64": 2**63 - 1, "double": 2**53}


def shown(value: object) -> str:
    """A value as the text of a cell."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def columns_of(rows: Iterable[Row]) -> Columns:
    columns: Columns = {}
    for shape in dict.fromkeys((tuple(row), tuple(map(type, row.values()))) for row in rows):
        for column, kind in zip(*shape, strict=True):
            columns.setdefault(column, set()).add(kind)
    return columns


def padded(columns: Columns, rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, with None in each column that one lacks."""
    blank: Row = dict.fromkeys(columns)
    return (blank | row for row in rows)


def writer_for(path: Path) -> Writer:
    writers = {".csv": _csv, ".jsonl": _json_lines, ".parquet": _parquet}
    if (writer := writers.get(path.suffix.lower())) is None:
        raise BadInput(f"the name must end in one of {', '.join(writers)}", str(path))
    if writer is _parquet:
        extra("pyarrow", "parquet")
    return writer


def _csv(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(inert, columns))
        writer.writerows(map(inert, row.values()) for row in padded(columns, rows))


def _json_lines(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(json.dumps(row) + "\n" for row in padded(columns, rows))


def _parquet(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    arrow, parquet = extra("pyarrow", "parquet"), extra("pyarrow.parquet", "parquet")
    types = {column: _arrow_type(kinds - {type(None)}) for column, kinds in columns.items()}
    for row in rows:
        for column, value in row.items():
            # Text keeps every digit of a whole number that the column's type cannot hold.
            if type(value) is int and abs(value) > _LARGEST.get(types[column], inf):
                types[column] = "string"
    rest, schema = iter(rows), arrow.schema(list(types.items()))
    with parquet.ParquetWriter(str(path), schema) as writer:
        while group := list(islice(rest, _ROW_GROUP)):
            data = {column: [row.get(column) for row in group] for column in columns}
            for column in (column for column, kind in types.items() if kind == "string"):
                data[column] = [None if value is None else shown(value) for value in data[column]]
            writer.write_table(arrow.table(data, schema))


def _arrow_type(kinds: set[type]) -> str:
    if kinds <= {int, float}:
        return "int64" if kinds == {int} else "double"
    return "bool" if kinds == {bool} else "string"
