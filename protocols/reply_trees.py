"""Reply trees, in which each move is in or out (Prakken 2005)."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from .explain.text import counted
from .explain.trees import Row, Tree, in_reading_order
from .forking import Forkable

__all__ = ["ReplyTree"]

MARKS: Mapping[str, bool] = {"in": True, "out": False}
"""The `Protocol.marks` of a protocol whose trees are reply trees."""
_MOST_TOLD = 12
Force = Literal["attacks", "surrenders", ""]
"""What a reply does to its target. One that does neither leaves every status as it was."""


def without_failures(rows: Iterable[Row]) -> Iterator[Row]:
    """A tree's rows without those that decide nothing: failed attacks on moves that are out."""
    marks, skipped = list[str](), None
    for row in rows:
        if skipped is None or row.depth <= skipped:
            marks[row.depth :] = [row.mark]
            skipped = row.depth if marks[-2:] == ["out", "out"] else None
            if skipped is None:
                yield row


class Reply(NamedTuple):
    """A move as a node of a reply tree."""

    target: int | None
    force: Force
    content: Any
    """What a reader is shown."""


class ReplyTree(Forkable, shared="_threats _relevant", shallow="replies surrendered"):
    """The moves of a dispute, each under its target.

    A move is in if it has been surrendered to, or if every reply that attacks it is out.

    Statuses are worked out in one pass over the moves, and kept until the next is added. A line of
    relevant attacks needs no pass, since each flips move 1 and is itself a relevant target.
    """

    def __init__(self) -> None:
        self.replies: dict[int, Reply] = {}
        """The moves by number, oldest first."""
        self.surrendered: set[int] = set()
        """The numbers of the moves that have been surrendered to."""
        self._threats: dict[int | None, int] | None = None
        self._relevant: frozenset[int] | None = None
        self._decisive: int | None = None
        """The latest move, if it is move 1 or is known to have flipped the status of move 1."""
        self._first_is_in = False
        """The status of move 1. It is valid only while `_decisive` is set."""

    def add(self, number: int, target: int | None, force: Force, content: Any) -> None:
        """Take in a move. Its target may be one that this copy of the dialogue did not hear."""
        hits = target is not None and (target == self._decisive or target in (self._relevant or ()))
        if (number == 1 and not self.replies) or (force == "attacks" and hits):
            self._first_is_in, self._decisive = not self.is_in(), number
        else:
            self._decisive = None
        self.replies[number] = Reply(target, force, content)
        if force == "surrenders" and target is not None:
            self.surrendered.add(target)
        self._threats = self._relevant = None

    def is_in(self, number: int = 1) -> bool:
        """The dialogical status of a move. The opener is winning while move 1 is in."""
        if number == 1 and self._decisive:
            return self._first_is_in
        return number in self.replies and not self._attackers_in().get(number)

    def is_relevant(self, target: int) -> bool:
        """Whether this move is one of the `relevant_targets`."""
        return target == self._decisive or target in self.relevant_targets()

    def relevant_targets(self) -> frozenset[int]:
        """The moves on which one more attack would flip the status of move 1.

        A surrender is relevant if an attack on the same target would be.
        """
        if self._relevant is not None:
            return self._relevant
        threats, deciding = self._attackers_in(), set[int]()
        for number, (target, force, _) in self.replies.items():
            rivals = threats.get(target, 0) - (number not in threats)
            passes_up = force == "attacks" and target in deciding and not rivals
            if (number == 1 or passes_up) and number not in self.surrendered:
                deciding.add(number)
        self._relevant = frozenset(deciding.difference(threats))
        return self._relevant

    def line(self, number: int | None) -> Iterator[int]:
        """A move, its target, and so on back to the move that began the line."""
        while number in self.replies:
            yield number
            number = self.replies[number].target

    def drawn_later(self, draw: Callable[["ReplyTree"], Iterable[Row]]) -> tuple[Tree, ...]:
        """The tree as it is now, drawn only on demand, since few outcomes' trees are read."""
        count = len(self.replies)

        def rows() -> Iterable[Row]:
            earlier = ReplyTree()
            for number, reply in list(self.replies.items())[:count]:
                earlier.add(number, *reply)
            return draw(earlier)

        return (Tree(rows),) if count else ()

    def trees(self) -> tuple[Tree, ...]:
        """Every move under its target. Only opening moves and attacks are marked in or out."""
        rows: list[Row] = []
        for depth, number in self.in_reading_order():
            _, force, content = self.replies[number]
            mark = "in" if self.is_in(number) else "out"
            rows.append(Row(depth, content, mark if force == "attacks" or not depth else "", force))
        return Tree.split(rows)

    def account(self, told: Callable[[int], str]) -> Iterator[str]:
        """A paragraph for each line of replies. `told` gives a move's sentence, or empty text.

        Of a long dispute, only the line that leads to the last attack is told.
        """
        order = everything = [n for _, n in self.in_reading_order() if self.replies[n].target]
        if len(order) > _MOST_TOLD:
            # The winner's last attack and what led to it say most about the result.
            last = max(n for n in order if self.replies[n].force == "attacks" or n == order[0])
            order = list(self.line(last))[:-1][::-1]
        left = len(everything) - min(len(order), _MOST_TOLD)
        if len(order) > _MOST_TOLD:
            yield " ".join(filter(None, map(told, order[: _MOST_TOLD // 2])))
            yield "The exchange went on in that line."
            order = order[-_MOST_TOLD // 2 :]
        answered = {reply.target for reply in self.replies.values() if reply.force == "attacks"}
        sentences: list[str] = []
        for number in order:
            sentences += filter(None, [told(number)])
            if number not in answered:
                unanswered = self.replies[number].force == "attacks"
                yield " ".join(sentences) + (" That was not countered." if unanswered else "")
                sentences = []
        if sentences:
            yield " ".join(sentences)
        if left:
            yield f"This leaves out {counted(left, 'more move')}."

    def in_reading_order(self) -> Iterator[tuple[int, int]]:
        """The depth and number of each move, with its replies straight after it."""
        return in_reading_order({number: reply.target for number, reply in self.replies.items()})

    def _attackers_in(self) -> Mapping[int | None, int]:
        """For each move that is out, how many of its attackers are in."""
        if self._threats is None:
            threats: dict[int | None, int] = {}
            for number, (target, force, _) in reversed(self.replies.items()):
                if force == "attacks" and number not in threats and target not in self.surrendered:
                    threats[target] = threats.get(target, 0) + 1
            self._threats = threats
        return self._threats
