"""An outcome's details as tables of text, which every view draws, and as HTML."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple, cast

from pydantic import JsonValue

NOTEBOOK_ROWS, NOTEBOOK_TREES = 200, 20
_CELL = 'style="text-align:left;vertical-align:top;white-space:pre-wrap"'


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
    """Each list of dicts is a table. All other values share a last one, which has no title."""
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


def table_html(table: Table) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag} {_CELL}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    caption = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    body = "".join(line("td", row) for row in table.rows[:NOTEBOOK_ROWS])
    head = f"<thead>{line('th', table.columns)}</thead>" if table.columns else ""
    return f"<table>{caption}{head}<tbody>{body}</tbody></table>{more_html(len(table.rows))}"


def paragraphs_html(paragraphs: Iterable[str]) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def more_html(rows: int) -> str:
    return f"<p>... {rows - NOTEBOOK_ROWS:,} more</p>" if rows > NOTEBOOK_ROWS else ""


def block_html(*parts: str) -> str:
    # Without these classes, Jupyter would typeset users' text between dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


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
