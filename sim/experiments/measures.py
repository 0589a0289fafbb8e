"""What a summary measures: a column of numbers, or the share of runs with a value in a column."""

from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from math import isfinite
from typing import Any

from ...agents.strategies.notes import COUNTS
from ...protocols import BadInput
from ...protocols.errors import check_known, suggestion, under
from ..analysis.measuring import LISTS, Scalar
from .rows import Row, shown
from .runs import COLUMNS, OF_A_POPULATION, TEXT, Job

_COUNTS = ("repetition", "moves", "turns", "depth", "disclosed", *LISTS, "acts")


class Measure:
    """A measure, written `COLUMN` or `COLUMN=VALUE`. It is checked before the runs and after."""

    def __init__(self, text: str, job: Job) -> None:
        self.column, share, self._wanted = (part.strip() for part in text.partition("="))
        self._is_share = bool(share)
        self._matching: Collection[str] = ()
        known = [*COLUMNS, *COUNTS, *OF_A_POPULATION, *job.metrics, *job.labels, *job.columns]
        with under("measures"):
            # Only the rows can say whether there is such a column as `moves.ann`.
            stem = self.column.partition(".")[0]
            if self.column == "acts" or stem not in (*_COUNTS, "won", *OF_A_POPULATION):
                check_known(self.column, known, "column")
            if self.column in ("status", "error", "limit"):
                reason = "measures are over finished runs, and the others are counted beside them"
                raise BadInput(f"`{self.column}` cannot be measured: {reason}")
            possible = (value for value in _possible(self.column, job) if value is not None)
            self._values: dict[str, Scalar] = {shown(value): value for value in possible}
            self._listed = bool(self._values)
            self._check()

    def note(self, row: Row) -> None:
        """Remember the value of a finished row."""
        value = row.get(self.column)
        if value is not None and (self._is_share or isinstance(value, str)):
            self._values[shown(value)] = value

    def settle(self, columns: Collection[str]) -> None:
        """Check it again, now that every row has been noted."""
        with under("measures"):
            check_known(self.column, columns, "column")
            self._check()

    def of(self, row: Row) -> Any:
        """A row's figure, or None if it has none."""
        value = row.get(self.column)
        return shown(value) in self._matching if self._is_share and value is not None else value

    def _check(self) -> None:
        column, wanted, values = self.column, self._wanted, self._values
        kinds = {type(value) for value in values.values()}
        if not self._is_share:
            if str in kinds or column in TEXT:
                raise BadInput(f"`{column}` holds text; ask for a share, as in `{column}=VALUE`")
            return
        meant = _meaning(wanted)
        alike = {text for text in values if _meaning(text) == meant}
        self._matching = {wanted} if values.get(wanted) == wanted else alike
        if self._matching:
            return
        never = f"`{column}` is never `{wanted}`"
        texts = [text for text, value in values.items() if isinstance(value, str)]
        if self._listed or get_close_matches(wanted.lower(), map(str.lower, texts), cutoff=0.8):
            raise BadInput(never + suggestion(wanted, filter(None, values)))
        if kinds == {bool} and meant not in ("true", "false"):
            raise BadInput(f"{never}; expected true or false")
        whole = not isinstance(meant, str) and meant >= 0 and meant % 1 == 0
        if column.partition(".")[0] in _COUNTS and not whole:
            raise BadInput(f"{never}; expected a whole number from 0")
        numeric = column in ("seed", "seconds") or (kinds and kinds <= {int, float})
        if numeric and isinstance(meant, str):
            raise BadInput(f"{never}; expected a number")


def _possible(column: str, job: Job) -> Collection[Scalar]:
    """Every value that a column can take, if they can be listed."""
    if column in job.labels:
        return [cell.labels[column] for cell in job.cells.values()]
    pooled = job.verdicts and (*job.verdicts, "cut-off", "")
    listed = {"agrees": (True, False), "verdict": job.verdicts, "pooled_verdict": pooled}
    return listed.get(column, ())


def _meaning(text: str) -> str | float:
    """The number that the text spells, or the text apart from case, spaces and `_` for `-`."""
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        if isfinite(number := float(text)):
            return number
    return "".join(text.split()).lower().replace("_", "-")
