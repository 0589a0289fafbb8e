"""The rows so far, in a SQLite file beside the results, so that a kill loses none of them."""

import json
import os
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from shutil import copymode
from typing import Literal

from ...agents.files import using
from ...protocols import BadInput
from ..logs.records import RELEASE
from .rows import Row, columns_of, writer_for
from .user_code import NO_SOURCE
from .work import Result, RunId, Work

_AFRESH = "pass --overwrite (overwrite=True) to start afresh, or name another file"
_RELEASE = f"{RELEASE} source-digests"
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
def journal_for(work: Work, output: Path | None, overwrite: bool) -> Generator["Journal"]:
    """The journal beside a file of results, or with no such file a temporary one."""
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
            journal = Journal(work, database, output)
            if output:
                journal.resume(output, overwrite)
            yield journal
    except sqlite3.Error as error:
        busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        reason = "another batch is writing these results" if busy else str(error)
        raise BadInput(reason, path and str(path)) from None


class Journal:
    """The rows of some work. It gives them by repetition, and then in the order of the cells."""

    def __init__(self, work: Work, database: sqlite3.Connection, output: Path | None) -> None:
        self._work, self._database, self._output = work, database, output
        self._places = {cell: place for place, cell in enumerate(work.cells)}
        self.other_release: str | None = None
        """The release that made the rows, if it is not this one. No row may then be added."""
        self.added = 0
        """How many rows it has gained since it was opened, not counting those that failed."""

    def resume(self, output: Path, overwrite: bool) -> None:
        """Make sure that old rows and new ones will come from the same inputs."""
        with self._database as database:
            if overwrite:
                database.execute("DELETE FROM runs")
                with suppress(OSError):
                    os.truncate(output, 0)  # Emptied, not removed, so that it keeps its mode.
                database.execute("REPLACE INTO outputs VALUES (?)", [_digest(output)])
            done = dict(database.execute("SELECT cell, MAX(repetition) FROM runs GROUP BY cell"))
            known = dict(database.execute("SELECT name, digest FROM inputs")) if done else {}
            if (release := known.get("version", _RELEASE)) == _RELEASE:
                self._note_inputs(known)
            else:
                self.other_release = release.partition(" ")[0]
            if done.keys() - self._places or max(done.values(), default=0) > self._work.repetitions:
                reason = f"it has rows that this batch would not make; {_AFRESH}"
                raise BadInput(reason, str(output))
            self._check_unedited(output)

    def _note_inputs(self, known: dict[str, str]) -> None:
        for name, digest, what in [("version", _RELEASE, ""), *self._work.inputs()]:
            if known.get(name, digest) != digest:
                reason = f"{what} has changed since these rows were made"
                if digest.startswith(NO_SOURCE):
                    reason += ", or may have: Python kept no source of it to compare"
                raise BadInput(f"{reason}; {_AFRESH}", str(self._output))
            self._database.execute("REPLACE INTO inputs VALUES (?, ?)", [name, digest])

    def _check_unedited(self, output: Path) -> None:
        ours = "SELECT 1 FROM outputs WHERE digest = ?"
        if (found := _digest(output)) and not self._database.execute(ours, [found]).fetchone():
            reason = "this file was changed by something else; move it away, and run again"
            raise BadInput(f"{reason} to have it rewritten from the journal", str(output))

    def status(self, run: RunId) -> Literal["missing", "failed", "done"]:
        query = "SELECT lost FROM runs WHERE cell = ? AND repetition = ?"
        found = self._database.execute(query, run).fetchone()
        return "missing" if found is None else "failed" if found[0] else "done"

    def add(self, results: Iterable[Result]) -> None:
        """Keep the rows of these results. A new row replaces only one that failed."""
        insert = "REPLACE INTO runs (cell, repetition, lost, row) VALUES (?, ?, ?, ?)"
        with self._database as database:
            for result in results:
                if self.status(result.run) != "done":
                    self.added += not result.failed
                    database.execute(insert, [*result.run, result.failed, json.dumps(result.row)])

    def __iter__(self) -> Iterator[Row]:
        # Page by page, since a cursor that an error left open would keep the file locked.
        (last,) = self._database.execute("SELECT MAX(repetition) FROM runs").fetchone()
        query = "SELECT repetition, cell, row FROM runs WHERE repetition >= ? AND repetition < ?"
        step = 1 + _PAGE // len(self._places)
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
    """The digest of a file, which is empty if there is no such file."""
    with using(path), suppress(FileNotFoundError), path.open("rb") as file:
        return file_digest(file, "blake2b").hexdigest()
    return ""
