"""The transcript of a run too long to keep in memory, which is read back from its log."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from ...protocols import BadInput, Move, Outcome
from ...protocols.referee.events import Failure, Made
from .proceedings import Aside
from .records import Header
from .transcript import Transcript


class LazyTranscriber:
    """A `Transcriber` that only counts the records, and leaves them to the log."""

    def __init__(self, log: Path, replay: Callable[[Path], Transcript]) -> None:
        self._log, self._replay = log, replay
        self._moves = self._dialogues = 0
        self._glossary: dict[str, str] = {}

    def begin(self, dialogue: str | None, blank: Callable[[], Transcript]) -> None:
        self._dialogues += 1

    def add(
        self, record: Made | Aside | Failure, glossary: Mapping[str, str] | None = None
    ) -> None:
        self._moves += isinstance(record, Made)
        self._glossary |= glossary or {}

    def transcript(self, header: Header, outcome: Outcome) -> Transcript:
        """A transcript whose moves and dialogues are read when they are first needed."""
        read = cache(partial(self._read, self._ending()))
        moves = cast(Any, UnreadMoves(self._moves, lambda: read().moves))
        parts = UnreadDialogues(self._dialogues, lambda: read().dialogues)
        return Transcript(header, moves, outcome, self._glossary, dialogues=parts)

    def _read(self, ending: bytes | None) -> Transcript:
        if ending is None or self._ending() != ending:
            reason = "this run's dialogues are read from its log, which has been moved or changed"
            raise BadInput(reason, str(self._log))
        return self._replay(self._log)

    def _ending(self) -> bytes | None:
        """The log's last bytes, which hold a checksum of the whole."""
        try:
            with self._log.open("rb") as file:
                file.seek(-32, 2)
                return file.read()
        except OSError:
            return None


class _Unread:
    """Stands for a collection whose size is known, and which is read from a log if it is needed."""

    def __init__(self, size: int, read: Callable[[], Any]) -> None:
        self._size, self._read = size, read

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, key: Any) -> Any:
        return self._read()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read())

    def __eq__(self, other: object) -> bool:
        return self._read() == (other._read() if isinstance(other, _Unread) else other)

    def __reduce__(self) -> tuple[Any, ...]:
        whole: object = self._read()
        return type(whole), (whole,)


class UnreadMoves(_Unread, Sequence[Move]):
    """The moves of a population that was run with a log."""


class UnreadDialogues(_Unread, Mapping[str, Transcript]):
    """The dialogues of a population that was run with a log."""
