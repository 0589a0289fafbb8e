"""The moves of one dialogue on their way over lossy links."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

from ..protocols import Move
from ..protocols.forking import Forkable
from ..transport.lossy import LossyLinks


class Losses(NamedTuple):
    """What lossy links did to one move."""

    missed: tuple[str, ...] = ()
    """The hearers whom it never reached."""
    late: Mapping[str, int] = {}
    """The hearers whom it reached late, and after how many more moves at most."""
    after_silence: bool = False
    """Whether it was made only once everyone had passed, and so all late moves had arrived."""

    def data(self) -> dict[str, Any]:
        """As a move's record holds it."""
        return {key: value for key, value in self._asdict().items() if value}


class Post(Forkable, shared="kept", shallow="losses"):
    """Says which deliveries arrive after each move, and keeps a record of those that did not."""

    def __init__(self, loss: float, delay: int, seed: int) -> None:
        self._rng = Random(f"{seed} network")
        self.links = LossyLinks[tuple[str, Move, bool]](loss, delay, self._rng)
        self.losses: dict[int, Losses] = {}
        self.kept: Mapping[int, Losses] = {}
        """In a resumed run, the fate of the moves that are kept. It replaces the draws."""
        self.after_silence = False

    def reseed(self, seed: int) -> None:
        self._rng.seed(f"{seed} network")

    def awaits_silence(self, number: int) -> bool:
        """Whether a kept move came only after a silence had let the late ones arrive."""
        kept = self.kept.get(number)
        return kept is not None and kept.after_silence and not self.after_silence

    def send(self, move: Move, deliveries: Iterable[tuple[str, Move]], reliable: bool) -> Losses:
        """Draw the fate of a move's deliveries. A speaker always knows what it has said."""
        missed, late, kept = list[str](), dict[str, int](), self.kept.get(move.number)
        for name, heard in deliveries:
            delay = 0 if reliable or name == move.speaker else self.links.draw()
            if kept is not None:
                delay = None if name in kept.missed else kept.late.get(name, 0)
            if delay is None:
                missed.append(name)
            else:
                self.links.send((name, heard, heard is move), delay)
                late |= {name: delay} if delay else {}
        losses, self.after_silence = Losses(tuple(missed), late, self.after_silence), False
        if any(losses):
            self.losses[move.number] = losses
        return losses
