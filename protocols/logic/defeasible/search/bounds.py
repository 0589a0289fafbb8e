"""What a search for a new argument is confined to."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ....forking import Frozen


class Bound(NamedTuple):
    """What a new argument must keep within, if it is to be of any use."""

    level: float = inf
    """The weakest level that its beliefs may have."""
    barred: frozenset[str] = frozenset()
    """The literals that it must do without, and the assumptions, each written with its `not`."""

    __deepcopy__ = Frozen.__deepcopy__

    def without(self, literals: Iterable[str]) -> "Bound":
        return Bound(self.level, self.barred.union(literals))


UNBOUNDED = Bound()
