"""Forking: `copy.deepcopy`, told what it need not walk through."""

from copy import deepcopy
from typing import Any, ClassVar, Self


class Frozen:
    """A value that nothing changes once it is made, so any number of owners can share it."""

    __slots__ = ()

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self


class Forkable:
    """Copied attribute by attribute. Whatever a subclass adds is copied in depth by default."""

    shallow: ClassVar[frozenset[str]] = frozenset()
    """The attributes that are lists, sets or dicts of values that never change."""

    def __init_subclass__(cls, shallow: str = "", **keys: Any) -> None:
        """`shallow` names the class's own such attributes, with spaces between them."""
        super().__init_subclass__(**keys)
        cls.shallow = cls.shallow.union(shallow.split())

    def fork(self) -> Self:
        """A copy that goes on by itself."""
        return deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        shallow, attributes = self.shallow, vars(other)
        for name, value in vars(self).items():
            if name in shallow:
                if (copied := memo.get(id(value))) is None:
                    copied = memo[id(value)] = value.copy()
                attributes[name] = copied
            else:
                attributes[name] = value if isinstance(value, _VALUES) else deepcopy(value, memo)
        return other


_VALUES = (str, int, float, type(None), Frozen)
