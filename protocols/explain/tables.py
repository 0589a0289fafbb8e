"""An outcome's details as tables of text, which every view draws."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from pydantic import JsonValue


class Table(NamedTuple):
    """Some rows of text, which the terminal, the report and notebooks all draw."""

    title: str
    """Its heading, which may be empty."""
    columns: Sequence[str]
    """Empty where each row is a name and its value."""
    rows: Sequence[Sequence[str]]
    """The cells, row by row."""
    chosen: int | None = None
    """Where the rows are rivals, the place of the one that the verdict picks."""


def tables_of(details: Mapping[str, JsonValue]) -> list[Table]:
    """A table for each list of dicts, and an untitled last one for all the other values."""
    tables: list[Table] = []
    facts: list[tuple[str, str]] = []
    for key, value in details.items():
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            records = cast(list[dict[str, JsonValue]], value)
            keys = list({column: None for record in records for column in record})
            rows = [[_cell(record.get(column)) for column in keys] for record in records]
            tables.append(Table(_words(key), list(map(_words, keys)), rows))
        elif text := _cell(value):
            facts.append((_words(key), text))
    return [*tables, Table("", (), facts)] if facts else tables


def _words(key: str) -> str:
    return key.replace("_", " ")


def _cell(value: JsonValue) -> str:
    if isinstance(value, list):
        return ", ".join(map(_scalar, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_scalar(item)}" for key, item in value.items())
    return _scalar(value)


def _scalar(value: JsonValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
