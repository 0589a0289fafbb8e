"""The belief syntax as format 1 logs use it.

There `4.0` is another constant than `4`, `true` is an atom, and a fact may have variables. Like
`decimal`'s context, the choice holds for a block, since text is read in many protocols' own code.
"""

from collections.abc import Callable, Generator, Hashable
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import TypeVar

_T = TypeVar("_T")
_FIRST = ContextVar("first_edition", default=False)

in_first_edition = _FIRST.get


@contextmanager
def first_edition() -> Generator[None]:
    """Within the block, text means what it means in a format 1 log."""
    token = _FIRST.set(True)
    try:
        yield
    finally:
        _FIRST.reset(token)


def remembering(read: Callable[[str], _T]) -> Callable[[str], _T]:
    """Cache a function that reads text, keeping the editions apart."""

    @lru_cache(maxsize=1 << 14)
    def cached(text: str, _edition: Hashable) -> _T:
        return read(text)

    @wraps(read)
    def remembered(text: str) -> _T:
        return cached(text, _FIRST.get())

    return remembered
