"""The offers of the floor, round by round, in a form that can be forked."""

from collections.abc import Iterator
from random import Random
from typing import Any

from ..protocols import Dialogue
from .family import Family, Offer


class Offers:
    """A round's offers come from a generator, which cannot be copied.

    So a fork starts another from the same draws, and takes as many offers from it.
    """

    def __init__(self, family: Family, rng: Random | None) -> None:
        self._family, self._rng = family, rng
        self._start: tuple[Any, ...] = ()
        """The state of `_rng` as the round began."""
        self._round: Iterator[Offer] | None = None
        self._taken = 0

    def __deepcopy__(self, memo: object) -> "Offers":
        other = Offers(self._family, None)
        other._start, other._taken = self._start if self._taken else self.draws(), self._taken
        return other

    def draws(self) -> tuple[Any, ...]:
        return self._rng.getstate() if self._rng else self._start

    def next(self, dialogue: Dialogue, may_fork: bool) -> Offer | None:
        if may_fork and not self._taken:
            self._start = self.draws()
        offers = self._round or self._begin(dialogue)
        self._taken += 1
        return next(offers, None)

    def end(self, dialogue: Dialogue) -> None:
        """End the round. Call this before the dialogue changes."""
        if self._taken and not self._round:
            self._begin(dialogue)  # The next round's draws follow this one's.
        self._round, self._taken = None, 0

    def _begin(self, dialogue: Dialogue) -> Iterator[Offer]:
        if self._rng is None:
            self._rng = Random(0)
            self._rng.setstate(self._start)
        self._round = iter(self._family.offers(dialogue, self._rng))
        for _ in range(self._taken):
            next(self._round, None)
        return self._round
