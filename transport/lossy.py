"""Links that lose or delay what is sent, by seeded draws. Time is counted in ticks."""

from random import Random
from typing import Generic, TypeVar

_T = TypeVar("_T")


class LossyLinks(Generic[_T]):
    """Decides the fate of each delivery, and holds back those that are late."""

    def __init__(self, loss: float, delay: int, rng: Random) -> None:
        self._loss, self._delay, self._rng = loss, delay, rng
        self._now = 0
        self.in_flight: dict[int, list[_T]] = {}
        """What is on its way, by the tick at which it arrives."""

    def draw(self) -> int | None:
        """How many ticks late a delivery is, or None if it is lost."""
        # Both are always drawn, so that runs which differ only in `loss` meet the same draws.
        chance, late = self._rng.random(), self._rng.randint(0, self._delay)
        return None if chance < self._loss else late

    def send(self, item: _T, late: int) -> None:
        """Have an item arrive at the next tick, or that many ticks after it."""
        self.in_flight.setdefault(self._now + 1 + late, []).append(item)

    def tick(self) -> list[_T]:
        """What arrives now, in the order in which it was sent."""
        self._now += 1
        return self.in_flight.pop(self._now, [])

    def flush(self) -> list[_T]:
        """All that is still on its way, in the order in which it would arrive."""
        return [item for tick in sorted(self.in_flight) for item in self.in_flight.pop(tick)]
