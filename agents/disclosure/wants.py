"""Which literals are wanted now: some weak points, and all that those lead to."""

from collections import Counter, OrderedDict
from collections.abc import Iterable

from ...protocols.forking import Forkable
from ...protocols.logic.defeasible.public.weak_points import Want
from .questions import Question


class Wants(Forkable, shallow="stale _reasons _open"):
    """Each want counts its reasons, so that a move costs only as much as it changes.

    Counts miss a cycle of rules that nothing leads to any more. That does no harm until the points
    change, and then a new `Wants` takes over.
    """

    def __init__(self, points: Iterable[Want] = ()) -> None:
        self.questions: dict[Want, Question] = {}
        """For each want that has been followed, what was found."""
        self.stale: OrderedDict[Want, None] = OrderedDict()
        """The wants that must be followed, for the first time or again. Take the oldest first: it
        may drop a want whose whole chain of premises would otherwise be followed in vain."""
        self._reasons: Counter[Want] = Counter()
        self._open: Counter[Want] = Counter()
        self.add(points)

    def __contains__(self, want: Want) -> bool:
        return want in self._reasons

    def is_open(self, want: Want) -> bool:
        """Whether it is wanted for anything but the agent's own unfinished rules."""
        return self._open[want] > 0

    def add(self, points: Iterable[Want]) -> None:
        for want in points:
            self._count(want, True, 1)

    def extend(self, want: Want, rule: str) -> None:
        """Want a newly asked rule for a literal, without following the literal again."""
        if (question := self.questions.get(want)) and rule not in question.premises:
            question.premises[rule] = is_open = self.is_open(want)
            self._count((rule, want[1]), is_open, 1)

    def update(self, want: Want, question: Question) -> None:
        """Put what a want now makes wanted in the place of what it did."""
        dropped = [(want, self.questions.pop(want, None))]
        self.questions[want] = question
        for premise, is_open in question.premises.items():
            self._count((premise, want[1]), is_open, 1)
        for (_, bound), old in dropped:
            for premise, is_open in old.premises.items() if old else ():
                if not self._count(below := (premise, bound), is_open, -1):
                    dropped.append((below, self.questions.pop(below, None)))

    def _count(self, want: Want, is_open: bool, change: int) -> int:
        """Count one reason more or less, and return how many are left."""
        before = want in self, self.is_open(want)
        self._reasons[want] += change
        self._open[want] += change * is_open
        if not (left := self._reasons[want]):
            del self._reasons[want], self._open[want]
            self.stale.pop(want, None)
        elif before != (True, self.is_open(want)):
            self.stale[want] = None
        return left
