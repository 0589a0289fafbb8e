"""The wants on which an agent may have something to say."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from ...protocols.forking import Forkable
from ...protocols.logic.defeasible.public.weak_points import Sides
from ...protocols.logic.defeasible.search.bounds import Bound
from .intentions import Intention


class Errand(StrEnum):
    """What a literal can be wanted for, besides a verdict."""

    GUARD = "to raise what has fallen"
    PURSUIT = "to have every argument"


Aim = Sides | Errand


class Item(NamedTuple):
    """A want, with what it is wanted for."""

    aim: Aim
    literal: str
    bound: Bound


class Agenda(Forkable, shallow="_keys _items"):
    """Its order does not depend on when items came, so an agent that resumes says the same."""

    def __init__(self, rank: Callable[[str], Any]) -> None:
        self._rank = rank
        self._keys: list[Any] = []
        self._items: dict[Any, Item] = {}

    def add(self, item: Item) -> None:
        aim, literal, (level, barred) = item
        key = isinstance(aim, Errand), aim, self._rank(literal), literal, level, *sorted(barred)
        if key not in self._items:
            insort(self._keys, key)
            self._items[key] = item

    def go_through(self, tried: Callable[[Item], Iterable[Intention]]) -> Iterator[Intention]:
        """The intentions for each item. One that has none is dropped, until news brings it back."""
        place = 0
        while place < len(self._keys):
            is_silent = True
            for intention in tried(self._items[key := self._keys[place]]):
                is_silent = False
                yield intention
            if is_silent:
                del self._keys[place], self._items[key]
            else:
                place += 1
