"""A growing set of questions, and the literals that answer them."""

from ....forking import Forkable
from ..language.unification import Signature, is_ground, match, signature


class Questions(Forkable, shallow="raised _known", nested="_patterns"):
    """The literals, perhaps with variables, that have been asked about."""

    def __init__(self) -> None:
        self.raised: list[str] = []
        """Each as it was raised."""
        self._known: set[str] = set()
        self._patterns: dict[Signature, list[str]] = {}

    def add(self, pattern: str) -> bool:
        """Raise a question, and return whether it is new."""
        if pattern in self._known:
            return False
        self._known.add(pattern)
        self.raised.append(pattern)
        if not is_ground(pattern):
            self._patterns.setdefault(signature(pattern), []).append(pattern)
        return True

    def covers(self, literal: str) -> bool:
        """Whether a literal answers any of them."""
        if literal in self._known:
            return True
        patterns = self._patterns.get(signature(literal), ()) if self._patterns else ()
        return any(match(pattern, literal) is not None for pattern in patterns)
