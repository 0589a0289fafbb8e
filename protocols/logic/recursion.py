"""Walks that keep off Python's stack, since a search may nest as deep as a base is long."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

_T = TypeVar("_T")
Recursion = Generator["Recursion[Any]", Any, _T]
"""A recursive call. It yields each call that it depends on, and is sent that one's result."""


def unwind(call: Recursion[_T]) -> _T:
    """The result of a recursive call."""
    stack: list[Recursion[Any]] = [call]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    return result


def reachable(roots: Iterable[_T], successors: Callable[[_T], Iterable[_T]]) -> list[_T]:
    """The roots and all that they lead to, each once, nearest first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        for other in successors(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
