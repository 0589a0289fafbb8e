"""The registry of what installed packages, ours included, offer through entry points."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from .errors import BadInput, known_name

_T = TypeVar("_T")


class Registry(Mapping[str, _T]):
    """One group of entry points, by name. An entry is imported when it is first used."""

    def __init__(self, group: str, kind: str) -> None:
        """`kind` is what a message calls one entry."""
        self._group, self._kind = group, kind
        self._loaded: dict[str, _T] = {}

    def spelling(self, name: str) -> str:
        """The registered name that a user means. Raises `BadInput` if there is none."""
        return name if name in self._loaded else known_name(name, self, self._kind)

    def find(self, name: str) -> _T:
        """The entry that a user means. Raises `BadInput` if there is none."""
        return self[self.spelling(name)]

    def __getitem__(self, name: str) -> _T:
        if name not in self._loaded:
            entry, *rivals = _entries(self._group)[name].values()
            if rivals:
                places = " and ".join(one.value for one in (entry, *rivals))
                raise BadInput(f"two packages register the {self._kind} `{name}`: {places}")
            try:
                self._loaded[name] = entry.load()
            except Exception as error:
                cause = f"{entry.value}: {type(error).__name__}: {error}"
                raise BadInput(f"the {self._kind} `{name}` did not load ({cause})") from error
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in _entries(self._group)

    def __iter__(self) -> Iterator[str]:
        return iter(_entries(self._group))

    def __len__(self) -> int:
        return len(_entries(self._group))


@cache
def _entries(group: str) -> dict[str, dict[str, EntryPoint]]:
    found: dict[str, dict[str, EntryPoint]] = {}
    for entry in sorted(entry_points(group=group), key=lambda entry: entry.name):
        found.setdefault(entry.name, {})[entry.value] = entry
    return found
