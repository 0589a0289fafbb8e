"""The closes and offers since anything was last opened or asserted."""

from collections.abc import Hashable, Iterable

from ..forking import Forkable
from ..moves import Move


class Lull(Forkable, shallow="latest", nested="offered"):
    """How agents find out that nobody has a better move, before one of them says more."""

    def __init__(self) -> None:
        self.number = 0
        """It goes up with each new lull."""
        self.latest: dict[str, Move] = {}
        """Each speaker's last move in it, the most recent last."""
        self.rounds: dict[str, int] = {}
        """How many offers each has made."""
        self.offered: dict[str, set[str]] = {}
        """The premises that each has said it can speak to."""
        self.spent: set[str] = set()
        """Who has closed, or made an offer of nothing."""
        self.holding_back: set[str] = set()
        """Who has ever made an offer of nothing. This outlasts a lull."""
        self.pressed = False
        """Whether anyone has offered the topic's complement. This outlasts a lull too."""

    def note(self, move: Move) -> None:
        """Take in a close or an offer in the outermost dialogue."""
        speaker = move.speaker
        if move.act == "offer":
            if not move.content and speaker not in self.holding_back:
                # This is news, on which those who have closed may have more to say.
                self.holding_back.add(speaker)
                self.end()
            self.rounds[speaker] = self.rounds.get(speaker, 0) + 1
            self.offered.setdefault(speaker, set()).update(move.content or ())
        if move.act == "close" or not move.content:
            self.spent.add(speaker)
        self.latest.pop(speaker, None)
        self.latest[speaker] = move

    def has_heard(self, agents: Iterable[str]) -> bool:
        """Whether each of these has closed or made an offer in it."""
        return all(name in self.latest for name in agents)

    def end(self) -> None:
        """Something has been said."""
        self.number += 1
        if self.latest:
            self.latest, self.rounds, self.offered, self.spent = {}, {}, {}, set()

    def position(self) -> Hashable:
        """What `Protocol.position` needs of it, beyond who has closed."""
        offers = frozenset((name, frozenset(said)) for name, said in self.offered.items())
        return offers, frozenset(self.rounds.items()), frozenset(self.holding_back), self.pressed
