"""The page's data, in which equal values are held once. Its script unpacks them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from ....protocols.explain.text import printable

_BATCH = 16
"""A longer list is held in batches, since the next move's list will differ in few of them."""


class Reference(int):
    """Where a value is in a pool. It can stand for that value inside another."""


class ValuePool:
    """A list of entries, in which a list or a record names its items by their places.

    Dialogues and their moments have most of their parts in common, so this keeps a page small.
    """

    def __init__(self) -> None:
        self.entries: list[object] = []
        """Each is a plain value, or else the places of a form and of some items.

        The form is "list", "batches", or the keys of a record.
        """
        self._places: dict[object, Reference] = {}
        self.record = cache(self._record)
        """Put in a record of hashable fields. Most recur, and are then found without a walk."""

    def add(self, value: Any) -> Reference:
        """Put a value in, with its text made printable. A named tuple is a record with a `kind`."""
        kind: Any = value.__class__
        if kind is Reference:
            return value
        if kind is dict:
            key = entry = self._entry(tuple(value), value.values())
        elif kind in (list, tuple) and len(value) > _BATCH:
            batches = (value[start : start + _BATCH] for start in range(0, len(value), _BATCH))
            key = entry = self._entry("batches", batches)
        elif kind in (list, tuple):
            key = entry = self._entry("list", value)
        elif hasattr(value, "_fields"):
            return self.add({"kind": kind.__name__, **value._asdict()})
        else:
            key, entry = (kind, value), value  # Otherwise 1 and True would share a place.
        if (place := self._places.get(key)) is None:
            place = self._places[key] = Reference(len(self.entries))
            self.entries.append(printable(entry) if isinstance(entry, str) else entry)
        return place

    def _record(self, **fields: object) -> Reference:
        return self.add(fields)

    def _entry(self, form: object, items: Iterable[object]) -> tuple[int, ...]:
        return self.add(form), *map(self.add, items)
