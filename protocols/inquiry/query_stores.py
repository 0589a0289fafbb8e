"""Which literals the dialogues have asked about (Black & Hunter, Def. 23)."""

from collections.abc import Iterable

from ..forking import Forkable


class QueryStores(Forkable, shallow="_open"):
    """Tracks, for each literal, how many of the query stores that hold it are still open."""

    def __init__(self) -> None:
        self._open: dict[str, int] = {}
        self.settled: list[str] = []
        """Each literal as its last open store closed. It only grows, so a reader can keep up."""

    def open(self, literals: Iterable[str]) -> None:
        for literal in literals:
            self._open[literal] = self._open.get(literal, 0) + 1

    def close(self, literals: Iterable[str]) -> None:
        for literal in literals:
            self._open[literal] -= 1
            if not self._open[literal]:
                self.settled.append(literal)

    def __contains__(self, literal: str) -> bool:
        return literal in self._open

    def is_settled(self, literal: str) -> bool:
        """Whether a literal is in the query store of a closed dialogue and of no open one."""
        return self._open.get(literal) == 0
