"""Forking: `copy.deepcopy`, told what it need not walk through."""

from collections import deque
from copy import copy, deepcopy
from random import Random
from types import FunctionType
from typing import Any, ClassVar, Self


class Frozen:
    """A value that nothing changes once it is made, so any number of owners can share it."""

    __slots__ = ()

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self


class Forkable:
    """An object whose attributes are copied in depth, unless its class says that less will do.

    `class Mine(Protocol, shared="prices", shallow="bids")` says that `prices` is never changed in
    place, and that `bids` is a list, set or dict of values, or a dict of such containers.
    """

    _fork_shared: ClassVar[frozenset[str]] = frozenset()
    _fork_shallow: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls, shared: str = "", shallow: str = "", **keys: Any) -> None:
        super().__init_subclass__(**keys)
        cls._fork_shared = cls._fork_shared.union(shared.split())
        cls._fork_shallow = cls._fork_shallow.union(shallow.split())

    def fork(self) -> Self:
        """A copy that goes on by itself."""
        return self.__deepcopy__({})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        other.__dict__ = attributes = self.__dict__.copy()
        shared, shallow = self._fork_shared, self._fork_shallow
        for name, value in attributes.items():
            if name in shared or (kind := type(value)) in _ATOMS:  # pyright: ignore
                continue
            if (key := id(value)) in memo:
                attributes[name] = memo[key]
            elif name not in shallow:
                if isinstance(value, Forkable):
                    attributes[name] = value.__deepcopy__(memo)
                elif kind is Random:
                    attributes[name] = memo[key] = copy(value)
                elif not is_value(value):
                    attributes[name] = deepcopy(value, memo)
            elif kind is dict and value and type(next(iter(value.values()))) in _CONTAINERS:
                attributes[name] = {key: inner.copy() for key, inner in value.items()}
            else:
                attributes[name] = memo[key] = value.copy()
        return other


def is_value(item: object) -> bool:
    """Whether it is declared never to change. Our pydantic models are all frozen."""
    kind = type(item)
    if getattr(kind, "__deepcopy__", None) is Frozen.__deepcopy__:
        return True
    return isinstance(item, str) or bool(getattr(kind, "model_config", {}).get("frozen"))


_ATOMS = frozenset({str, int, float, bool, type(None), FunctionType})
_CONTAINERS = (list, set, dict, deque)
