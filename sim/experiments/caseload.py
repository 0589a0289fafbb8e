"""A table of cases, each decided by a dialogue among the same parties."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, cast
from warnings import warn

from anyio.from_thread import BlockingPortal, start_blocking_portal

from ...agents.beliefs.cells import Cells
from ...agents.beliefs.sheets import Wanted, read_sheet, sheet_of
from ...agents.beliefs.tables import filled
from ...agents.files import StrPath
from ...agents.validation import given_keys
from ...protocols import BadInput
from ...protocols.errors import check_known, under
from ...protocols.explain.narration import counted
from ...protocols.logic import logic_named
from ..analysis.paragraphs import deciding_reason
from ..runtime.parties import Parties
from ..scenario import Scenario
from ..scenario.hints import warn_of_slips
from .batching import completed
from .cells import Row, RunId, shown
from .settings import Keys, native, portable
from .user_code import fingerprint
from .work import Result, Runner, entries_of, error_text, with_logs

OURS: Row = dict.fromkeys(("verdict", "reason", "error"), "")
"""The columns that follow a case's own."""


class Verdicts(list[Row]):
    """A row for each case: its own columns, and then `verdict`, `reason` and `error`."""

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
    job = caseload_of(scenario, topic, cases)
    warn_of_slips(scenario)
    return job.decided(output, workers, scheduler, logs, overwrite, warn, concurrency)


@dataclass(frozen=True)
class Caseload:
    """Cases as `Work`: one cell, whose repetitions are the cases in their order."""

    keys: Keys
    cases: Sequence[tuple[Row, str, str]]
    """Each one's own columns, its topic, and the error if it has none."""
    has_children: bool
    ids = ("case",)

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
            yield partial(with_logs, partial(self._result, loop, parties))

    def lost(self, run: RunId, error: str) -> Result:
        return Result(run, self.cases[run.repetition - 1][0] | OURS | {"error": error})

    def decided(
        self,
        output: StrPath | None,
        workers: int | None,
        scheduler: object,
        logs: StrPath | None,
        overwrite: bool,
        tell: Callable[[str], None],
        concurrency: int,
    ) -> Verdicts:
        """As `decide`. `tell` gets what the user should know of the rows."""
        options = workers, scheduler, logs, overwrite, tell, concurrency
        with completed(self, output, *options) as journal:
            if journal.other_release:
                reason = "today's rules may give other verdicts; pass --overwrite (overwrite=True)"
                raise BadInput(f"{reason}, or name another file", str(output))
            rows = Verdicts(journal)
        kept = sum(not row["error"] for row in rows) - journal.added
        if kept and self.has_children:
            doubt = f"it has {counted(kept, 'verdict')} from before, and a child's beliefs may have"
            doubt += " changed since; pass --overwrite (overwrite=True) to decide every case anew"
            if not journal.added:
                raise BadInput(doubt, str(output))
            tell(f"{output}: {doubt}")
        return rows

    def _result(
        self, loop: BlockingPortal, parties: Parties, run: RunId, log: Path | None
    ) -> Result:
        own, topic, error = self.cases[run.repetition - 1]
        if error:
            return self.lost(run, error)
        try:
            transcript = loop.call(partial(parties.decide, topic, log=log))
            found = {"verdict": transcript.outcome.verdict, "reason": deciding_reason(transcript)}
        except Exception as failure:
            return self.lost(run, error_text(failure))
        return Result(run, own | OURS | found, notes=entries_of(transcript) if log else b"")


def caseload_of(scenario: Scenario, topic: str, cases: Any) -> Caseload:
    """The work of deciding a table. A cell becomes a constant, so it cannot change the question."""
    Parties(scenario, warn=False)  # This refuses what is not one dialogue.
    logic = logic_named(scenario.dialogue().state.logic)
    with under("topic"):
        template = logic.template(topic, scenario.limits)
    wanted = [column.name for column in template.columns]
    columns = Wanted(wanted, whole=True)
    with under("cases"):
        if isinstance(cases, str | PathLike):
            sheet = read_sheet(Path(cast(StrPath, cases)), columns, scenario.limits)
        else:
            sheet = sheet_of(cases, columns)
    names = _distinct(title for title, _ in sheet.whole)

    def case(made: object, *row: object) -> tuple[Row, str, str]:
        own = dict(zip(names, map(_scalar, row), strict=True))
        if isinstance(made, BadInput):
            return own, "", made.reason
        if made is None:
            return own, "", f"the topic needs `{'` and `'.join(wanted)}`, but a cell is blank"
        return own, logic.statement(str(made)), ""

    [topics] = filled(sheet, [template], Cells(None, None, sheet.semicolons))
    if not (listed := list(map(case, topics, *(cells for _, cells in sheet.whole)))):
        raise BadInput("the table has no case", key=("cases",))
    keys = portable(given_keys(scenario), scenario.origin)
    return Caseload(keys, listed, bool(scenario.commands))


def column_named(column: str, row: Row) -> str:
    """What the rows call a column of the table of cases."""
    own = [name for name in row if name not in OURS]
    with under("expect"):
        return check_known(_distinct([column])[0], own, "column")


def _distinct(header: Iterable[str]) -> list[str]:
    """Earlier verdicts may be the cases, so a column whose name is taken becomes `old_NAME`."""
    names: list[str] = []
    for name in map(str.strip, header):
        while name in OURS or name in names:
            name = f"old_{name}"
        names.append(name)
    return names


def _scalar(cell: object) -> object:
    if isinstance(cell := native(cell), float) and not isfinite(cell):
        return None
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)
