"""What the journal and the workers need of a batch, be it an experiment or a caseload."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Protocol

from ...agents.strategies.notes import Notes
from ...protocols import ArgusimError
from ..logs.transcript import Transcript
from .cells import Row, RunId


class Result(NamedTuple):
    run: RunId
    row: Row
    log: bytes | None = None
    notes: bytes = b""
    """The entries of its strategies' `Notes`, as lines of JSON."""

    @property
    def failed(self) -> bool:
        return bool(self.row["error"])


Runner = Callable[[Iterable[RunId], bool], Iterator[Result]]
"""From some runs, and whether to log them, to their results. Threads may call it at once."""


class Work(Protocol):
    """Some cells, each to be run a number of times. It is sent to workers, so it names no file."""

    @property
    def ids(self) -> Sequence[str]:
        """Each cell's name in the journal, and in the names of its logs."""
        ...

    @property
    def repetitions(self) -> int: ...

    def inputs(self) -> Iterator[tuple[str, str, str]]:
        """What the rows depend on beyond the ids: each with a name, a digest and a description."""
        ...

    def opened(self) -> AbstractContextManager[Runner]:
        """A worker enters this once, for all its runs."""
        ...

    def lost(self, run: RunId, error: str) -> Result:
        """The result of a run that failed."""
        ...


def with_logs(
    carry_out: Callable[[RunId, Path | None], Result], runs: Iterable[RunId], logged: bool
) -> Iterator[Result]:
    """Logs come back as bytes, since the folder that they go to may be on another machine."""
    with TemporaryDirectory() if logged else nullcontext() as folder:
        log = Path(folder, "run.jsonl") if folder else None
        for run in runs:
            result = carry_out(run, log)
            if log and log.exists():
                result = result._replace(log=log.read_bytes())
                log.unlink()
            yield result


def error_text(error: BaseException) -> str:
    """For a row's `error`."""
    return str(error) if isinstance(error, ArgusimError) else f"{type(error).__name__}: {error}"


def notes_of(transcript: Transcript) -> list[tuple[str, Notes]]:
    """An agent has a strategy for each dialogue of a society, and otherwise one for the run."""
    parts = transcript.dialogues.values() if transcript.header.dialogues else [transcript]
    return [(name, agent.notes) for part in parts for name, agent in part.private.items()]


def entries_of(transcript: Transcript) -> bytes:
    """For a result's `notes`."""
    entries = (
        {"agent": name} | one for name, notes in notes_of(transcript) for one in notes.entries
    )
    return "".join(json.dumps(entry) + "\n" for entry in entries).encode()
