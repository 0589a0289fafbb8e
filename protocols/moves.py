"""What is said in a dialogue, and what saying it does."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast


class Move(NamedTuple):
    """A dialogue move (Amgoud et al., Def. 3).

    A speaker gives the first three fields, and `target` and `hearers` where the protocol leaves
    a choice. The referee fills in the rest.
    """

    speaker: str
    """The name of the agent that makes it."""
    act: str
    """The kind of move, such as `assert`."""
    content: Any = None
    """What the act is about. Its type depends on the protocol and the act."""
    target: int | None = None
    """The number of the move that this one replies to."""
    hearers: tuple[str, ...] = ()
    """Left empty, these are all the other participants."""
    turn: int | None = None
    """The turn that it is in. None leaves that to the rules."""
    number: int = 0
    """The place in the dialogue, from 1."""
    depth: int = 0
    """How many dialogues enclose the one that this move belongs to."""
    gained: tuple[str, ...] = ()
    """What entered the speaker's commitment store."""
    lost: tuple[str, ...] = ()
    """What the move took out of its speaker's store."""
    dialogue: str | None = None
    """In a society, the dialogue that the move belongs to and is numbered within."""

    def having(self, depth: int, gained: tuple[str, ...], lost: tuple[str, ...]) -> "Move":
        """The same move with this effect."""
        said = self.speaker, self.act, self.content, self.target, self.hearers
        return Move(*said, self.turn, self.number, depth, gained, lost, self.dialogue)

    def __deepcopy__(self, memo: object) -> "Move":
        return self

    def __str__(self) -> str:
        content = "" if self.content is None else f" {self.content}"
        return f"{self.speaker}: {self.act}{content}"


def shown(content: object) -> str:
    """Content as text. A list of values reads the same from a run and from its log."""
    if type(content) in (list, tuple):
        return ", ".join(map(str, cast(Iterable[object], content)))
    return "" if content is None else str(content)


class Effect(NamedTuple):
    """What a move does to its speaker's commitment store, and how deeply it is nested."""

    commits: Iterable[str] = ()
    """What enters the speaker's store."""
    retracts: Iterable[str] = ()
    """What leaves the speaker's store."""
    depth: int = 0
    """How many nested dialogues the move lies inside."""
