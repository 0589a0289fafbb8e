"""Beliefs from the rows of a table."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Literal, TypeVar, cast

from pydantic import Field, InstanceOf, field_validator

from ...protocols import BadInput, Limits, Model
from ...protocols.errors import BadValue, under
from ...protocols.logic import Logic
from ...protocols.logic.syntax.templates import Template, column_of, columns_in
from ..validation import Texts
from .cells import CellReader, in_column
from .sheets import Selection, Sheet, most_beliefs, read_sheet

_Error = TypeVar("_Error", bound=BadInput)


@dataclass(frozen=True, eq=False)
class Source:
    """The facts that one pattern made from a table, with the row of each."""

    file: str | None
    columns: tuple[str, ...]
    trial: str
    """The pattern, with a placeholder for each column."""
    facts: Collection[object] = field(repr=False)
    rows: Sequence[int] = field(repr=False)

    def placed(self, error: BadValue) -> BadValue | None:
        """The error with its place, if a cell of this table gave the value."""
        for premise in error.premises:
            for term in error.terms:
                if (column := column_of(term, premise, self.trial)) is not None:
                    for row, fact in zip(self.rows, self.facts, strict=False):
                        if str(fact).startswith(f"{premise} @"):
                            reason = in_column(self.columns[column], error.reason)
                            return _at(replace(error, reason=reason), self.file, row)
        return None


class TableKeys(Model):
    """One entry of an agent's `tables`: a file, and the facts that each of its rows gives."""

    file: InstanceOf[Sheet] | Path
    facts: Texts = Field(min_length=1)
    table: str | None = None
    """The sheet, table or view, if the file has several."""
    encoding: str = "utf-8"
    decimal: Literal[".", ","] | None = None
    date_format: str | None = None
    missing: Texts | None = None

    @field_validator("file", mode="before")
    @classmethod
    def _named(cls, file: object) -> object:
        if not isinstance(file, str | Path | Sheet):
            raise ValueError("expected the name of a file")
        return file

    def sheet(self, folder: Path, limits: Limits) -> Sheet:
        """The columns that the patterns name, unless they have been read already."""
        if isinstance(self.file, Sheet):
            return self.file
        wanted = selection_for(self.facts)
        return read_sheet(folder / self.file, wanted, limits, self.table, self.encoding)

    def read(self, folder: Path, logic: Logic, limits: Limits) -> list[Source]:
        """The facts that the file's rows give."""
        with under("facts"):
            templates = [logic.template(fact, limits) for fact in self.facts]
        sheet = self.sheet(folder, limits)
        cells = CellReader(self.decimal, self.missing, sheet.semicolons, self.date_format)
        return list(sources_in(sheet, templates, cells, most_beliefs(limits)))


def selection_for(patterns: Iterable[str]) -> Selection:
    """The columns that some patterns name."""
    return Selection([column.name for text in patterns for column in columns_in(text)])


def sources_in(
    sheet: Sheet, templates: Sequence[Template], cells: CellReader, most: float = inf
) -> Iterator[Source]:
    """The facts that each template makes. A row with a blank in one of its columns gives none."""
    room = most
    for template, made in zip(templates, filled(sheet, templates, cells), strict=True):
        facts, rows = list[object](), array("I")
        for row, fact in zip(sheet.rows, made, strict=True):
            if isinstance(fact, BadInput):
                raise _at(fact, sheet.name, row)
            if fact is not None:
                if (room := room - 1) < 0:
                    reason = f"gives more beliefs than `limits.file_size` allows ({most:,})"
                    raise BadInput(reason, sheet.name)
                facts.append(fact)
                rows.append(row)
        names = tuple(column.name for column in template.columns)
        numbers = sheet.rows if len(rows) == len(sheet.rows) else rows  # Shared where it can be.
        yield Source(sheet.name, names, str(template.trial), tuple(facts), numbers)


def filled(
    sheet: Sheet, templates: Sequence[Template], cells: CellReader
) -> list[Iterator[object]]:
    """What each template makes of each row: a belief, None for a blank, or a `BadInput`."""
    used = (column for template in templates for column in template.columns)
    readings = cells.columns({column: sheet.columns[column.name] for column in used})

    def made(template: Template) -> Iterator[object]:
        for row in zip(*(readings[column] for column in template.columns), strict=True):
            if None in row:
                yield None
            elif refusals := [cell for cell in row if isinstance(cell, BadInput)]:
                yield refusals[0]
            else:
                yield template.fill(cast(Sequence[str], row))

    return list(map(made, templates))


def _at(error: _Error, file: str | None, row: int) -> _Error:
    if file is None:
        return replace(error, reason=f"row {row}: {error.reason}")
    return replace(error, file=file, line=row)
