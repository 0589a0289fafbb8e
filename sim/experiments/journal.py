"""The rows so far, in a SQLite file beside the results, so that a kill loses none of them."""

import json
import os
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from shutil import copymode

from ...agents.files import unusable
from ...protocols import BadInput
from .cells import Row, RunId
from .pools import VERSION
from .tables import columns_of, writer_for
from .user_code import NO_SOURCE
from .work import Result, Work

_AFRESH = "pass --overwrite (overwrite=True) to start afresh, or name another file"
_RELEASE = f"{VERSION} source-digests"
"""Digests compare only within a release. 0.1.0, which hashed bytecode, wrote its bare number."""
_PAGE = 500
# `lost` marks a row that failed. Every later release must read these tables.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS runs (
    repetition INTEGER, cell TEXT, lost INTEGER, row TEXT, PRIMARY KEY (repetition, cell));
CREATE TABLE IF NOT EXISTS inputs (name TEXT PRIMARY KEY, digest TEXT);
CREATE TABLE IF NOT EXISTS outputs (digest TEXT PRIMARY KEY);
COMMIT;
"""


@contextmanager
def journal_for(job: Work, output: Path | None, overwrite: bool) -> Generator["Journal"]:
    """Without an output, the journal is a temporary one."""
    path = output and Path(f"{output}.journal")
    if output and path:
        writer_for(output)
        if output.exists() and not path.exists() and not overwrite:
            raise BadInput(f"this file exists, with no journal to resume; {_AFRESH}", str(output))
        with suppress(OSError):  # The journal holds the same rows, so it is as private.
            path.chmod(path.stat().st_mode & (output.stat().st_mode | 0o600))
    try:
        with closing(sqlite3.connect(path or "", timeout=1)) as database:
            database.executescript(_SCHEMA)
            journal = Journal(job, database, output)
            if output:
                journal.resume(output, overwrite)
            yield journal
    except sqlite3.Error as error:
        busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        reason = "another batch is writing these results" if busy else str(error)
        raise BadInput(reason, path and str(path)) from None


class Journal:
    def __init__(self, job: Work, database: sqlite3.Connection, output: Path | None) -> None:
        self._job, self._database, self._output = job, database, output
        self.other_release: str | None = None
        """The release that made the rows, if it is not this one. No row may then be added."""
        self._cells = job.ids
        self._places = {cell: place for place, cell in enumerate(self._cells)}
        self.added = 0
        """How many rows it has gained since it was opened, not counting those that failed."""

    def resume(self, output: Path, overwrite: bool) -> None:
        """Make sure that old rows and new ones will come from the same inputs."""
        inputs = [("version", _RELEASE, "argusim's version"), *self._job.inputs()]
        with self._database as database:
            if overwrite:
                database.execute("DELETE FROM runs")
                # Emptied, not removed, so that it keeps its mode.
                with suppress(OSError):
                    os.truncate(output, 0)
                database.execute("REPLACE INTO outputs VALUES (?)", [_digest(output)])
            started = database.execute("SELECT 1 FROM runs").fetchone()
            known = dict(database.execute("SELECT name, digest FROM inputs")) if started else {}
            if (release := known.get("version", _RELEASE)) != _RELEASE:
                self.other_release = release.partition(" ")[0]
            else:
                for name, digest, what in inputs:
                    if known.get(name, digest) != digest:
                        reason = f"{what} has changed since these rows were made"
                        if digest.startswith(NO_SOURCE):
                            reason += ", or may have: Python kept no source of it to compare"
                        raise BadInput(f"{reason}; {_AFRESH}", str(output))
                database.executemany("REPLACE INTO inputs VALUES (?, ?)", (i[:2] for i in inputs))
            done = database.execute("SELECT cell, MAX(repetition) FROM runs GROUP BY cell")
            most = self._job.repetitions
            if any(cell not in self._places or last > most for cell, last in done.fetchall()):
                reason = f"it has rows that this batch would not make; {_AFRESH}"
                raise BadInput(reason, str(output))
            self._check_unedited(output)

    def _check_unedited(self, output: Path) -> None:
        ours = "SELECT 1 FROM outputs WHERE digest = ?"
        if (found := _digest(output)) and not self._database.execute(ours, [found]).fetchone():
            reason = "this file was changed by something else; move it away, and run again"
            raise BadInput(f"{reason} to have it rewritten from the journal", str(output))

    def failed(self, run: RunId) -> bool | None:
        """Whether a run's row is a failed one, or None if it has no row."""
        query = "SELECT lost FROM runs WHERE repetition = ? AND cell = ?"
        found = self._database.execute(query, self._key(run)).fetchone()
        return found and bool(found[0])

    def add(self, results: Iterable[Result]) -> None:
        """A new row replaces only one that failed."""
        with self._database as database:
            for result in results:
                if self.failed(result.run) is not False:
                    self.added += not result.failed
                    values = (*self._key(result.run), result.failed, json.dumps(result.row))
                    database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?)", values)

    def _key(self, run: RunId) -> tuple[int, str]:
        return run.repetition, self._cells[run.cell]

    def __iter__(self) -> Iterator[Row]:
        """By repetition, and within one in the order of the grid."""
        # Page by page, since a cursor that an error left open would keep the file locked.
        (last,) = self._database.execute("SELECT MAX(repetition) FROM runs").fetchone()
        query = "SELECT repetition, cell, row FROM runs WHERE repetition >= ? AND repetition < ?"
        step = 1 + _PAGE // len(self._cells)
        for first in range(1, (last or 0) + 1, step):
            page = self._database.execute(query, [first, first + step]).fetchall()
            page.sort(key=lambda record: (record[0], self._places[record[1]]))
            yield from (json.loads(row) for _, _, row in page)

    def publish(self) -> None:
        """Bring the results file up to date. A reader never finds it half written."""
        output = self._output
        if output is None or not (columns := columns_of(self)):
            return
        target = output.resolve()
        draft = Path(f"{target}.journal-draft")
        try:
            draft.touch(0o600 if target.exists() else 0o666)
            writer_for(output)(draft, columns, self)
            with self._database as database:
                database.execute("REPLACE INTO outputs VALUES (?)", [digest := _digest(draft)])
            if target.exists():
                copymode(target, draft)
            if digest != _digest(target):
                self._check_unedited(output)
                draft.replace(target)
        except OSError as error:
            reason = f"{error.strerror or error}; the journal keeps every row, so run this again"
            raise BadInput(f"{reason} when the file can be written", str(output)) from None
        finally:
            with suppress(OSError):
                draft.unlink()


def _digest(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        with path.open("rb") as file:
            return file_digest(file, "blake2b").hexdigest()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise unusable(path, error) from None
