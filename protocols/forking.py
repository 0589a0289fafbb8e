"""Forking: `copy.deepcopy`, without walking through what never changes."""

from collections import Counter, deque
from collections.abc import Collection, Mapping
from copy import copy, deepcopy
from inspect import get_annotations
from random import Random
from types import FunctionType
from typing import Any, ClassVar, Self


class Frozen:
    """A value that nothing changes once it is made, so any number of owners can share it."""

    __slots__ = ()

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self


class Forkable:
    """An object that is copied in depth, but for the values in it, which are shared.

    A class needs to declare nothing. Where a fork must be quicker, it can name attributes, as in
    `class Mine(Protocol, shared="prices", shallow="bids", nested="bids_by_agent")`. Forks have
    one `shared` object between them. A `shallow` one is a container whose items never change, so
    they are not looked at. A `nested` one is a dict of such containers.
    """

    _fork_ways: ClassVar[Mapping[str, str]] = {}
    """Each declared attribute, with how it is forked."""
    _fork_unseen: ClassVar[Collection[str]] = ()
    """The declared attributes that the class does not define. Its first fork must find them."""

    def __init_subclass__(
        cls, shared: str = "", shallow: str = "", nested: str = "", **keys: Any
    ) -> None:
        super().__init_subclass__(**keys)
        ways = {"shared": shared, "shallow": shallow, "nested": nested}
        cls._fork_ways = {
            **cls._fork_ways,
            **{name: way for way in ways for name in ways[way].split()},
        }
        defined = set(dir(cls)).union(*map(get_annotations, cls.__mro__))
        cls._fork_unseen = cls._fork_ways.keys() - defined

    def fork(self) -> Self:
        """A copy that goes on by itself."""
        return self.__deepcopy__({})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        other.__dict__ = attributes = self.__dict__.copy()
        if self._fork_unseen:
            if missing := set(self._fork_unseen).difference(attributes):
                raise TypeError(f"{type(self).__name__} has no attribute `{min(missing)}` to fork")
            type(self)._fork_unseen = ()
        ways = self._fork_ways
        for name, value in attributes.items():
            kind: Any = type(value)  # pyright: ignore[reportUnknownVariableType]
            if kind in _value_types or (way := ways.get(name)) == "shared":
                continue
            if (key := id(value)) in memo:
                attributes[name] = memo[key]
            elif way == "shallow":
                attributes[name] = memo[key] = value.copy()
            elif way == "nested":
                attributes[name] = memo[key] = {k: inner.copy() for k, inner in value.items()}
            elif kind in _CONTAINERS and (not value or _holds_values(value)):
                attributes[name] = memo[key] = value.copy()
            elif isinstance(value, Forkable):
                attributes[name] = value.__deepcopy__(memo)
            elif kind is Random:
                attributes[name] = memo[key] = copy(value)
            elif not is_value(value):
                attributes[name] = deepcopy(value, memo)
        return other


def check_forking(root: object) -> None:
    """Raise `TypeError` if a fork of this would share a container that is not declared `shared`."""
    copies: dict[int, Any] = {}
    deepcopy(root, copies)
    for fork in (one for one in copies.values() if isinstance(one, Forkable)):
        for name, way in fork._fork_ways.items():  # pyright: ignore[reportPrivateUsage]
            if way == "shared" or (value := vars(fork).get(name)) is None:
                continue
            for flat in value.values() if way == "nested" else [value]:
                items = flat.values() if hasattr(flat, "values") else flat
                if any(isinstance(item, (*_CONTAINERS, Forkable)) for item in items):
                    owner = type(fork).__name__
                    raise TypeError(f"`{name}` of {owner} is {way}, but its items can change")


def is_value(item: object) -> bool:
    """Whether it is declared never to change. Our pydantic models are all frozen."""
    return is_immutable(item) or bool(getattr(type(item), "model_config", {}).get("frozen"))


def is_immutable(item: object) -> bool:
    """Whether it is text, a number, a function, `Frozen`, or a tuple of such values."""
    kind = type(item)
    if kind is tuple or kind is frozenset:
        return _holds_values(item)
    if issubclass(kind, str) or getattr(kind, "__deepcopy__", None) is Frozen.__deepcopy__:
        _value_types.add(kind)
    return kind in _value_types


def _holds_values(items: Any) -> bool:
    if items.__class__ is dict and not _holds_values(items.values()):
        return False
    return _value_types.issuperset(map(type, items)) or all(map(is_immutable, items))


_value_types: set[type] = {str, int, float, bool, type(None), type, FunctionType}
"""The types whose instances are all values. `is_immutable` adds each that it meets."""
_CONTAINERS: frozenset[type] = frozenset({list, set, dict, deque, Counter})
