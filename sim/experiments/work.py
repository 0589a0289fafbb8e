"""What a batch needs of its work, be that an experiment or a table of cases."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from ...agents.strategies.notes import Notes
from ...protocols import ArgusimError
from ..analysis.sources import private_parts
from ..logs.transcript import Transcript
from .rows import Row


class RunId(NamedTuple):
    """One repetition of a cell. Its text names the run's row and its log."""

    cell: str
    repetition: int

    def __str__(self) -> str:
        return f"{self.cell}-{self.repetition}"


class Result(NamedTuple):
    """A run's row, notes and log. The files are bytes, as a worker may be on another machine."""

    run: RunId
    row: Row
    notes: bytes = b""
    log: bytes = b""

    @property
    def failed(self) -> bool:
        return bool(self.row["error"])


Runner = Callable[[RunId, Path | None], Result]
"""A function that carries out a run, with its log in that file. Threads may call it at once."""


class Work(Protocol):
    """The runs of a batch: some cells, each repeated. Workers get a copy, so it names no file."""

    @property
    def cells(self) -> Collection[str]: ...

    @property
    def repetitions(self) -> int: ...

    def inputs(self) -> Iterator[tuple[str, str, str]]:
        """The name, digest and description of each thing that the rows depend on."""
        ...

    def opened(self) -> AbstractContextManager[Runner]:
        """The runner, which a worker keeps open for all its runs."""
        ...

    def failure(self, run: RunId, error: str) -> Result: ...


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, ArgusimError) else f"{type(error).__name__}: {error}"


def notes_of(transcript: Transcript) -> list[tuple[str, Notes]]:
    """Each strategy's notes, by agent. In a society, an agent has a strategy for each dialogue."""
    parts = private_parts(transcript)
    return [(name, agent.notes) for part in parts for name, agent in part.private.items()]


def written_notes(transcript: Transcript) -> bytes:
    """The entries of a run's notes, as lines of JSON."""
    kept = notes_of(transcript)
    entries = ({"agent": name} | entry for name, notes in kept for entry in notes.entries)
    return "".join(json.dumps(entry) + "\n" for entry in entries).encode()
