"""Steps that can be forked in mid-course, although a generator cannot be copied.

A frame notes what its generator was sent and what the game told it. A copy gives a new generator
those same notes, and so brings it to the same place without touching the game.
"""

from collections.abc import Callable, Generator
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar, cast

_F = TypeVar("_F", bound=Callable[..., Generator[Any, Any, Any]])


class Call(NamedTuple):
    """Steps that have yet to start, without the game that they will run in."""

    function: Callable[..., Generator[Any, Any, Any]]
    args: tuple[Any, ...]
    keys: dict[str, Any]


def forkable(steps: _F) -> _F:
    """Mark steps that change the game only by calling its methods, and keep no part of it."""

    @wraps(steps)
    def call(game: object, *args: Any, **keys: Any) -> Call:
        return Call(steps, args, keys)

    return cast(_F, call)


class Place(NamedTuple):
    """How far some steps had gone. Nothing changes it, so forks of a game share it."""

    call: Call
    sent: tuple[object, ...] = ()
    told: tuple[object, ...] = ()


class Frame:
    """Steps that are running in a game."""

    def __init__(self, place: Place, game: object) -> None:
        self._call, self._sent, self._told = place.call, [*place.sent], [*place.told]
        function, args, keys = place.call
        self._steps = function(_Game(game, self._told), *args, **keys)
        for earlier in place.sent:
            self._steps.send(earlier)

    def place(self) -> Place:
        return Place(self._call, tuple(self._sent), tuple(self._told))

    def send(self, value: object) -> Any:
        self._sent.append(value)
        return self._steps.send(value)


class _Game:
    """Answers from the notes while they last, and from then on asks the game and adds to them."""

    __slots__ = ("_game", "_read", "_told")

    def __init__(self, game: object, told: list[object]) -> None:
        self._game, self._told, self._read = game, told, 0

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._game, name)
        return partial(self._ask, value) if callable(value) else self._ask(lambda: value)

    def _ask(self, method: Callable[..., object], *args: object) -> object:
        if self._read == len(self._told):
            self._told.append(method(*args))
        self._read += 1
        return self._told[self._read - 1]
