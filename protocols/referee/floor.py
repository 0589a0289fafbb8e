"""The order in which the floor is offered for one move."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from ..protocol import Protocol
from ..turns import FloorOffer, drawn


class FloorOffers:
    """The offers of the floor since the last move, made one at a time.

    Their order follows from the seed and the move's number alone. So a fork, or a resumed run,
    comes to the same order whatever was drawn before.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.draws = 0
        """How many times chance has decided the order."""
        self._key = ""
        self._made = 0
        self._rest: Iterator[FloorOffer] | None = None

    def __deepcopy__(self, memo: object) -> "FloorOffers":
        """A generator cannot be copied, so the copy starts its own when it needs one."""
        other = FloorOffers(self.seed)
        other.draws, other._key, other._made = self.draws, self._key, self._made
        return other

    def next(self, state: Protocol) -> FloorOffer | None:
        """The next offer, or None if everyone has passed."""
        if self._rest is None:
            if not self._made:
                self._key = f"{self.seed} floor {state.turn_manager.moves}"
            self._rest = islice(state.floor_offers(self._shuffled), self._made, None)
        self._made += 1
        return next(self._rest, None)

    def restart(self) -> None:
        """Begin again with the first offer."""
        self._made, self._rest = 0, None

    def _shuffled(self, names: Sequence[str]) -> Iterator[str]:
        self.draws += 1
        return drawn(names, Random(self._key))
