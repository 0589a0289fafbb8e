"""Running the rows that a batch still lacks."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic
from warnings import warn

from ...agents.files import StrPath, unusable
from ...protocols import BadInput
from .cells import Row, RunId
from .experiment import Experiment
from .journal import Journal, journal_for
from .pools import carried_out, cores
from .summary import Summary
from .tables import columns_of, filled
from .work import Result, Work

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
    options = workers, scheduler, logs, overwrite, warn, concurrency
    with completed(experiment.job, output, *options) as journal:
        return Results(experiment, filled(columns_of(journal), journal))


@contextmanager
def completed(
    job: Work,
    output: StrPath | None,
    workers: int | None,
    scheduler: object,
    logs: StrPath | None,
    overwrite: bool,
    tell: Callable[[str], None],
    concurrency: int = 1,
) -> Generator[Journal]:
    """As `batch`, but the rows stay on disk. `tell` gets what the user should know of them."""
    if workers is not None and (workers < 1 or scheduler is not None):
        raise BadInput("give a number of workers from 1, or a scheduler, but not both")
    if not 1 <= concurrency <= _MOST_AT_ONCE:
        raise BadInput(f"expected a number from 1 to {_MOST_AT_ONCE:,}", key=("concurrency",))
    ids, folder = job.ids, None if logs is None else Path(logs)

    def log_of(run: RunId) -> Path | None:
        return folder and folder / f"{ids[run.cell]}-{run.repetition}.jsonl"

    def missing() -> Iterator[RunId]:
        for repetition in range(1, job.repetitions + 1):
            for run in (RunId(cell, repetition) for cell in range(len(ids))):
                failed = journal.failed(run)
                if failed and journal.other_release:
                    continue
                if failed is None or failed or ((log := log_of(run)) and not log.exists()):
                    yield run

    def save(results: list[Result]) -> None:
        """In this order, a kill can leave a row without its log, but never with another run's."""
        texts: dict[Path, tuple[bytes, bytes]] = {}
        for result in results:
            run, _, text, notes = result
            if log := log_of(run):
                failed = journal.failed(run)
                _clear(log, text, overwrite or bool(failed))
                if text and not (failed is False and result.failed):
                    texts[log] = text, notes
        journal.add(results)
        for log, (text, notes) in texts.items():
            _write(log, text, notes)

    with journal_for(job, None if output is None else Path(output), overwrite) as journal:
        total = job.repetitions * len(ids)
        left = sum(1 for _ in missing()) if next(iter(journal), None) else total
        if journal.other_release:
            made = f"another release of argusim ({journal.other_release}) made these rows"
            tell(f"{output}: {made}; they stand as saved, unchecked against today's inputs")
            if left:
                tell(
                    f"{output}: this release cannot add the {left:,} missing rows or logs, since "
                    "its runs may differ. Finish with that release, or name another file"
                )
            left = 0
        # Even a lone run gets a process of its own, in case it is the one that crashes.
        width = min(workers or cores(), max(left, 2))
        results = carried_out(job, missing(), folder is not None, width, scheduler, concurrency)
        due = monotonic() + 1
        try:
            with closing(results), _progress(total, total - left) as advance:
                # With nothing left, no pool of workers is started.
                for some in results if left else ():
                    save(some)
                    advance(len(some))
                    if (start := monotonic()) > due:
                        with suppress(BadInput):  # Only the last attempt has to succeed.
                            journal.publish()
                        # However long the file grows, writing it takes a fiftieth of the time.
                        due = start + max(5, 50 * (monotonic() - start))
        except BaseException:
            with suppress(BadInput):
                journal.publish()
            raise
        journal.publish()
        yield journal


def _notes_beside(log: Path) -> Path:
    """Its suffix is not a log's, so that `*.jsonl` finds nothing private."""
    return log.with_suffix(".notes.ndjson")


def _clear(log: Path, text: bytes | None, replace: bool) -> None:
    try:
        if replace:
            log.unlink(missing_ok=True)
            _notes_beside(log).unlink(missing_ok=True)
        elif text and log.exists() and log.read_bytes() != text:
            reason = "a different log is here; name another folder, or pass --overwrite"
            raise BadInput(reason, str(log))
    except OSError as error:
        raise unusable(log, error) from None


def _write(log: Path, text: bytes, notes: bytes) -> None:
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        if notes:
            _notes_beside(log).touch(0o600)
            _notes_beside(log).write_bytes(notes)
        (draft := log.with_suffix(".draft")).write_bytes(text)
        draft.replace(log)
    except OSError as error:
        raise unusable(log, error) from None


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
