"""What an agent has heard, each item annotated with its dialogue and source: p[d(did), s(sid)]."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief
from ...protocols.speech_acts.reasoner import Reasoner


class Tag(NamedTuple):
    """Where an agent got a claim or a ground from, like Jason's annotation `[d(did), s(sid)]`."""

    dialogue: str | None
    """The name of the dialogue, or None outside a society."""
    source: str
    """The name of the agent that it came from."""


# Every hearer keeps a tag for every message, so a copy each would grow as the square of a crowd.
_tag = lru_cache(maxsize=1 << 14)(Tag)


class Annotations(Forkable, shallow="_latest", nested="_tags"):
    """Keeps a reasoner's premises in step: a ground is one for as long as it has a tag."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        self._tags: dict[str, dict[Tag, int]] = {}
        self._latest: dict[tuple[str, Tag], int] = {}
        """The last word from a source on an item, where that is not the one that gave the tag."""
        self._come = 0
        self._gone: set[str] = set()
        self._withheld: set[str] = set()

    @property
    def epoch(self) -> int:
        """Grows when a premise first comes or first goes, so it cannot grow for ever."""
        return self._come + len(self._gone)

    def serve(self, reasoner: Reasoner) -> None:
        """Keep this reasoner in step from now on, in place of the last."""
        self._reasoner = reasoner
        for item, tags in self._tags.items():
            if tags and isinstance(item, Belief) and item not in self._withheld:
                reasoner.add(item)

    def tags(self, item: str) -> Mapping[Tag, int]:
        """Each with the number of the move that gave it."""
        return self._tags.get(item, {})

    def update(self, item: str, move: Move, held: bool, withhold: bool = False) -> bool:
        """Add or remove one tag. False if a later word from that source was taken in first.

        An item that has only come with `withhold` is no premise, so no argument gives it away.
        """
        tag, tags = _tag(move.dialogue, move.speaker), self._tags.get(item)
        is_new = tags is None
        if tags is None:
            tags = self._tags[item] = {}
        if self._latest.get((item, tag), tags.get(tag, 0)) > move.number:
            return False
        if tag in tags or not held or (item, tag) in self._latest:
            self._latest[item, tag] = move.number
        if held:
            tags.setdefault(tag, move.number)
        else:
            tags.pop(tag, None)
        if isinstance(item, Belief):
            self._come += is_new
            if is_new or not withhold:
                (self._withheld.add if withhold else self._withheld.discard)(item)
            if not tags:
                self._gone.add(item)
                self._reasoner.remove(item)
            elif item not in self._withheld:
                self._reasoner.add(item)
        return True
