"""Steps that can be forked in mid-course, although a generator cannot be copied.

A frame notes the values that its generator was sent, and the results of its calls on the game. A
fork feeds the same notes to a new generator, which so reaches the same place without changing the
game. Only the open sub-dialogues are run again, so a fork does not cost a replay of every move.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, TypeVar, cast

from ..forking import Forkable, Frozen

_F = TypeVar("_F", bound=Callable[..., Generator[Any, Any, Any]])


@dataclass(frozen=True)
class Bookmark(Frozen):
    """Steps at rest: how to start them in any game, and the notes that bring them up to date."""

    start: Callable[[object], Generator[Any, Any, Any]]
    sent: tuple[object, ...] = ()
    told: tuple[object, ...] = ()


def forkable(steps: _F) -> _F:
    """Mark steps that change the game only by calling its methods, and keep no part of it."""

    @wraps(steps)
    def bookmark(_: object, *args: Any, **keys: Any) -> Bookmark:
        return Bookmark(lambda game: steps(game, *args, **keys))

    return cast(_F, bookmark)


class Frame:
    """Steps that are running in a game. A fork of the game gets their `Bookmark`."""

    def __init__(self, bookmark: Bookmark, game: object) -> None:
        self._start, self._sent, self._told = bookmark.start, [*bookmark.sent], [*bookmark.told]
        self._asked = 0
        self._steps = bookmark.start(_StandIn(game, self._ask))
        for earlier in bookmark.sent:
            self._steps.send(earlier)

    def send(self, value: object) -> Any:
        self._sent.append(value)
        return self._steps.send(value)

    def _ask(self, method: Callable[..., object], *args: object) -> object:
        """Answer from the notes while they last. After that, ask the game and add to them."""
        if self._asked == len(self._told):
            self._told.append(method(*args))
        self._asked += 1
        return self._told[self._asked - 1]

    def __deepcopy__(self, memo: object) -> Bookmark:
        return Bookmark(self._start, tuple(self._sent), tuple(self._told))


class _StandIn:
    """The game, or a part of it, as steps see it. All that they ask goes through their frame."""

    def __init__(self, target: object, ask: Callable[..., object]) -> None:
        self._target, self._ask = target, ask

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target, name)
        if isinstance(value, Forkable):
            return _StandIn(value, self._ask)
        return partial(self._ask, value) if callable(value) else self._ask(lambda: value)
