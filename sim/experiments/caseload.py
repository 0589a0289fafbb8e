"""A table of cases, each decided by a dialogue among the same parties."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast

from anyio.from_thread import BlockingPortal, start_blocking_portal

from ...agents.beliefs.cells import CellReader
from ...agents.beliefs.sheets import Selection, place_of, read_sheet, sheet_of
from ...agents.beliefs.tables import filled
from ...agents.files import StrPath
from ...agents.validation import given_keys
from ...protocols.errors import BadInput, under
from ...protocols.explain.text import counted
from ...protocols.logic.syntax.literals import variables
from ...protocols.logic.syntax.templates import Template, form, template
from ..analysis.paragraphs import deciding_reason
from ..runtime.parties import Parties
from ..scenario import Scenario
from ..scenario.hints import warn_of_slips
from .batching import Batch
from .rows import Row, shown
from .settings import Keys, native, portable
from .user_code import fingerprint
from .work import Result, RunId, Runner, error_text, written_notes

_OURS = ("verdict", "answers", "reason", "error")
"""The columns that follow a case's own. Only a topic with variables has `answers`."""


class Verdicts(list[Row]):
    """A row for each case: its own columns, and then `verdict`, `reason` and `error`.

    If the topic has variables, `answers` lists the instances that were established.
    """

    def unexpected(self, column: str) -> list[Row]:
        """The rows whose verdict differs from this column of the table of cases."""
        name = column_named(column, self[0])
        return [row for row in self if shown(row[name]).strip().lower() != row["verdict"].lower()]


def decide(
    scenario: Scenario,
    topic: str,
    cases: StrPath | Iterable[Mapping[str, object]] | Any,
    output: StrPath | None = None,
    *,
    workers: int | None = None,
    concurrency: int = 1,
    scheduler: object = None,
    logs: StrPath | None = None,
    overwrite: bool = False,
) -> Verdicts:
    """Decide each row of a table's file, a data frame or some mappings.

    `topic` names columns in braces, as in `renew({id})`. The rest is as for `batch`.
    """
    caseload = caseload_of(scenario, topic, cases)
    warn_of_slips(scenario.hints())
    return caseload.decided(Batch(output, workers, concurrency, scheduler, logs, overwrite))


class CaseRow(NamedTuple):
    """A case before it is decided. If its cells give no topic, its row says why in `error`."""

    row: Row
    topic: str


@dataclass(frozen=True)
class Caseload:
    """A table of cases as the `Work` of a batch: one cell, with a repetition for each case."""

    keys: Keys
    cases: Sequence[CaseRow]
    has_children: bool
    cells = ("case",)

    @property
    def repetitions(self) -> int:
        return len(self.cases)

    def inputs(self) -> Iterator[tuple[str, str, str]]:
        yield "scenario", fingerprint(self.keys), "the scenario, a belief file or its code"
        for number, case in enumerate(self.cases, 1):
            yield str(number), fingerprint(repr(case)), f"the topic or the row of case {number}"

    @contextmanager
    def opened(self) -> Generator[Runner]:
        parties = Parties(Scenario.model_validate(self.keys), warn=False)
        with start_blocking_portal() as loop, loop.wrap_async_context_manager(parties):
            yield partial(self._result, loop, parties)

    def failure(self, run: RunId, error: str) -> Result:
        return Result(run, self.cases[run.repetition - 1].row | {"error": error})

    def decided(self, how: Batch) -> Verdicts:
        """Decide the cases that are due. Refuse saved verdicts that today's rules may not give."""
        with how.completed(self) as journal:
            if journal.other_release:
                reason = "today's rules may give other verdicts; pass --overwrite (overwrite=True)"
                raise BadInput(f"{reason}, or name another file", str(how.output))
            rows = Verdicts(journal)
        kept = sum(not row["error"] for row in rows) - journal.added
        if kept and self.has_children:
            doubt = f"it has {counted(kept, 'verdict')} from before, and a child's beliefs may have"
            doubt += " changed since; pass --overwrite (overwrite=True) to decide every case anew"
            if not journal.added:
                raise BadInput(doubt, str(how.output))
            how.tell(f"{how.output}: {doubt}")
        return rows

    def _result(
        self, loop: BlockingPortal, parties: Parties, run: RunId, log: Path | None
    ) -> Result:
        row, topic = self.cases[run.repetition - 1]
        if row["error"]:
            return Result(run, row)
        try:
            transcript = loop.call(partial(parties.decide, topic, log=log))
            outcome = transcript.outcome
            row = row | {"verdict": outcome.verdict, "reason": deciding_reason(transcript)}
        except Exception as error:
            return self.failure(run, error_text(error))
        if outcome.claim and outcome.answers:
            alike = (one for one, verdict in outcome.answers.items() if verdict == outcome.verdict)
            row["answers"] = "; ".join(alike)
        return Result(run, row, written_notes(transcript) if log else b"")


def caseload_of(scenario: Scenario, topic: str, cases: Any) -> Caseload:
    """The work of deciding a table. A cell becomes a constant, so it cannot change the question."""
    Parties(scenario, warn=False)  # This refuses what is not one dialogue.
    pattern = _pattern(scenario, topic)
    wanted = [column.name for column in pattern.columns]
    columns = Selection(wanted, whole=True)
    with under("cases"):
        if isinstance(cases, str | PathLike):
            sheet = read_sheet(Path(cast(StrPath, cases)), columns, scenario.limits)
        else:
            sheet = sheet_of(cases, columns)
    names = _distinct(title for title, _ in sheet.whole)
    ours = {name: "" for name in _OURS if name != "answers" or variables(str(pattern.trial))}
    blank = BadInput(f"the topic needs `{'` and `'.join(wanted)}`, but a cell is blank")

    def case(made: object, *cells: object) -> CaseRow:
        row = dict(zip(names, map(_scalar, cells), strict=True)) | ours
        if isinstance(made := made or blank, BadInput):
            return CaseRow(row | {"error": made.reason}, "")
        return CaseRow(row, str(made))

    [topics] = filled(sheet, [pattern], CellReader(None, None, sheet.semicolons))
    if not (listed := list(map(case, topics, *(cells for _, cells in sheet.whole)))):
        raise BadInput("the table has no case", key=("cases",))
    keys = portable(given_keys(scenario), scenario.origin)
    return Caseload(keys, listed, bool(scenario.commands))


def _pattern(scenario: Scenario, topic: str) -> Template:
    """A topic with columns, as the scenario's protocol reads it."""
    with under("topic"):
        found = template(topic, lambda text: [scenario.with_topic(text).dialogue().state.topic])
    spell = form(str(found.trial))

    def fill(constants: Sequence[str]) -> str:
        return spell(*constants)  # To read each topic would take a dialogue for each case.

    return found._replace(fill=fill)


def column_named(column: str, row: Row) -> str:
    """What the rows call a column of the table of cases."""
    own = [name for name in row if name not in _OURS]
    with under("expect"):
        return own[place_of(_distinct([column])[0], own)]


def _distinct(header: Iterable[str]) -> list[str]:
    """The names of the cases' columns. One that is taken, as by an old verdict, gains `old_`."""
    names: list[str] = []
    for name in map(str.strip, header):
        while name in _OURS or name in names:
            name = f"old_{name}"
        names.append(name)
    return names


def _scalar(cell: object) -> object:
    if isinstance(cell := native(cell), float) and not isfinite(cell):
        return None
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)
