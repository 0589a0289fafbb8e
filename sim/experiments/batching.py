"""Running the rows that a batch still lacks."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from warnings import warn

from ...agents.files import StrPath, using
from ...protocols import BadInput
from .experiment import Experiment
from .journal import Journal, journal_for
from .rows import Row, columns_of, padded
from .summary import Summary
from .work import Result, RunId, Work
from .workers import carried_out, cores

_MOST_AT_ONCE = 1_000


class Results(list[Row]):
    """An experiment's rows. Each has every column."""

    def __init__(self, experiment: Experiment, rows: Iterable[Row]) -> None:
        super().__init__(rows)
        self.experiment = experiment
        """The experiment that these are the rows of."""

    def summary(self, *measures: str) -> Summary:
        """A table for each measure. With none given, it has the experiment's own measures."""
        return Summary(self.experiment, self, measures)


def batch(
    experiment: Experiment,
    output: StrPath | None = None,
    *,
    workers: int | None = None,
    concurrency: int = 1,
    scheduler: object = None,
    logs: StrPath | None = None,
    overwrite: bool = False,
) -> Results:
    """Run an experiment, and return a row for each run.

    With `output`, a CSV, JSON Lines or Parquet file, only missing and failed rows are run.
    `workers` is the number of processes: by default one for each core, and with 1 this very one.
    `concurrency` is how many runs each has under way at once, for strategies that wait.
    `scheduler` is the address of a Dask scheduler, or a cluster object, to use instead.
    `logs` is a folder to get each run's log, and its strategies' notes.
    """
    how = Batch(output, workers, concurrency, scheduler, logs, overwrite)
    with how.completed(experiment.job) as journal:
        return Results(experiment, padded(columns_of(journal), journal))


@dataclass(frozen=True)
class Batch:
    """How some work is to be carried out, and where its rows go. `batch` explains each field."""

    output: StrPath | None
    workers: int | None
    concurrency: int
    scheduler: object
    logs: StrPath | None
    overwrite: bool
    tell: Callable[[str], None] = warn
    """The function that shows the user a warning about the rows."""

    def __post_init__(self) -> None:
        if self.workers is not None and (self.workers < 1 or self.scheduler is not None):
            raise BadInput("give a number of workers from 1, or a scheduler, but not both")
        if not 1 <= self.concurrency <= _MOST_AT_ONCE:
            raise BadInput(f"expected a number from 1 to {_MOST_AT_ONCE:,}", key=("concurrency",))

    @contextmanager
    def completed(self, work: Work) -> Generator[Journal]:
        """Carry out the runs that are due, and give the journal of all the rows."""
        output = None if self.output is None else Path(self.output)
        with journal_for(work, output, self.overwrite) as journal:
            total = work.repetitions * len(work.cells)
            left = sum(1 for _ in self._due(work, journal)) if next(iter(journal), None) else total
            try:
                if journal.other_release:
                    self._tell_of_release(journal.other_release, left)
                elif left:
                    with _progress(total, total - left) as advance:
                        self._carry_out(work, journal, left, advance)
            except BaseException:
                with suppress(BadInput):
                    journal.publish()
                raise
            journal.publish()
            yield journal

    def _due(self, work: Work, journal: Journal) -> Iterator[RunId]:
        """The runs that lack their row or their log, and those that failed in this release."""
        for repetition in range(1, work.repetitions + 1):
            for run in (RunId(cell, repetition) for cell in work.cells):
                if (status := journal.status(run)) == "done":
                    if (log := self._log_of(run)) and not log.exists():
                        yield run
                elif status == "missing" or not journal.other_release:
                    yield run

    def _tell_of_release(self, release: str, left: int) -> None:
        made = f"another release of argusim ({release}) made these rows"
        self.tell(f"{self.output}: {made}; they stand as saved, unchecked against today's inputs")
        if left:
            self.tell(
                f"{self.output}: this release cannot add the {left:,} missing rows or logs, since "
                "its runs may differ. Finish with that release, or name another file"
            )

    def _carry_out(
        self, work: Work, journal: Journal, left: int, advance: Callable[[int], None]
    ) -> None:
        # Even a lone run gets a process of its own, in case it is the one that crashes.
        workers = min(self.workers or cores(), max(left, 2))
        runs, logged = self._due(work, journal), self.logs is not None
        chunks = carried_out(work, runs, logged, self.concurrency, workers, self.scheduler)
        publish_at = monotonic() + 1
        with closing(chunks):
            for results in chunks:
                self._save(journal, results)
                advance(len(results))
                if (start := monotonic()) > publish_at:
                    with suppress(BadInput):  # Only the last attempt has to succeed.
                        journal.publish()
                    # However long the file grows, writing it takes a fiftieth of the time.
                    publish_at = start + max(5, 50 * (monotonic() - start))

    def _save(self, journal: Journal, results: list[Result]) -> None:
        """Delete old logs, add the rows, and then write the logs, so a kill leaves no stale log."""
        # A run that is repeated only for its log keeps its row, and so its failure is dropped.
        results = [one for one in results if not one.failed or journal.status(one.run) != "done"]
        logs = [(log, one) for one in results if (log := self._log_of(one.run))]
        for log, result in logs:
            with using(log):
                if self.overwrite or journal.status(result.run) == "failed":
                    log.unlink(missing_ok=True)
                    _notes_beside(log).unlink(missing_ok=True)
                elif result.log and log.exists() and log.read_bytes() != result.log:
                    reason = "a different log is here; name another folder, or pass --overwrite"
                    raise BadInput(reason, str(log))
        journal.add(results)
        for log, result in logs:
            if result.log:
                _write(log, result)

    def _log_of(self, run: RunId) -> Path | None:
        return None if self.logs is None else Path(self.logs, f"{run}.jsonl")


def _notes_beside(log: Path) -> Path:
    """The file of a run's notes. Its suffix is not a log's, so `*.jsonl` finds nothing private."""
    return log.with_suffix(".notes.ndjson")


def _write(log: Path, result: Result) -> None:
    with using(log):
        log.parent.mkdir(parents=True, exist_ok=True)
        if result.notes:
            _notes_beside(log).touch(0o600)
            _notes_beside(log).write_bytes(result.notes)
        (draft := log.with_suffix(".draft")).write_bytes(result.log)
        draft.replace(log)


@contextmanager
def _progress(total: int, done: int) -> Generator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "runs,", TimeRemainingColumn(), "left")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda runs: bar.advance(task, runs)
