"""CSV: a row for each move."""

import csv
from io import StringIO

from ...protocols.explain.text import printable
from ..analysis.rows import MOVE_COLUMNS, move_values
from ..logs.phrases import caveat_mark
from ..logs.transcript import Transcript


def to_csv(transcript: Transcript) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # CSV has no comments, so the mark is a column.
    marks = [mark] if (mark := caveat_mark(transcript)) else []
    writer.writerow([*MOVE_COLUMNS, "caveat"] if marks else MOVE_COLUMNS)
    writer.writerows([*map(inert, row), *marks] for row in move_values(transcript))
    return text.getvalue()


def inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A spreadsheet would run a cell that begins like a formula, quoted or not.
    quote = "'" if value.lstrip().startswith(("=", "+", "-", "@")) else ""
    return quote + printable(value)
