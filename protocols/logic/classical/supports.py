"""The search for supports (Def. 1) among some formulas, which may contradict each other."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from ...limits import Budget
from ..sat import Solver
from .clauses import Clause


class Supports:
    """One search for supports: a solver guesses consistent sets, and another checks entailment.

    Formulas are numbered from 1. A formula's number is also the variable that switches it on.
    """

    def __init__(
        self, formulas: Sequence[Sequence[Clause]], denial: Sequence[Clause], budget: Budget
    ) -> None:
        """`denial` is the negation of the claim."""
        self._budget = budget
        self._all = list(range(1, len(formulas) + 1))
        self._denial = denied = len(formulas) + 1
        variables: dict[int, int] = {}

        def local(literal: int) -> int:
            variable = variables.setdefault(abs(literal), denied + len(variables) + 1)
            return variable if literal > 0 else -variable

        self._clauses = [
            (number, tuple(map(local, clause)))
            for number, clauses in enumerate([*formulas, denial], 1)
            for clause in clauses
        ]
        self._size = denied + len(variables)
        self._checker = self._solver()
        self._checker.prefer(range(-denied, 0))
        self._obstacles: dict[tuple[int, Clause], int] = {}

    def flaw(self) -> str | None:
        """How the whole set fails to be a support, if it does."""
        if not self._entails(self._all):
            return "underived"
        if not self._checker.solve(self._all):
            return "inconsistent"
        return "not-minimal" if len(self._shrink(self._all)) < len(self._all) else None

    def any(self) -> list[int] | None:
        if not self._entails(self._all):
            return None
        core = self._core()
        return self._shrink(core) if self._checker.solve(core) else next(self.every(), None)

    def every(self) -> Iterator[list[int]]:
        guesser = self._guesser
        guesser.prefer(self._all)
        while guesser.solve():
            guess = guesser.model()
            if self._stands(guess):
                support = self._shrink(self._core())
                yield support
                guesser.add([-number for number in support])

    def least(self) -> list[int]:
        """The smallest support, and of those the first in order. There must be one."""
        guesser = self._guesser
        consistent = self._checker.solve(self._all)
        # Each wish leaves one formula out. Wishes that clash are relaxed until a support fits.
        wishes = [-number for number in self._all]
        while (best := self._fitting(wishes, consistent)) is None:
            wishes = self._relax(wishes, guesser.core())
        for number in self._all:
            if number > max(best, default=0):
                break
            if number not in best:
                best = self._fitting([*wishes, number], consistent) or best
            guesser.add([number if number in best else -number])
        return best

    @cached_property
    def _guesser(self) -> Solver:
        return self._solver()

    @cached_property
    def _occurrences(self) -> dict[int, list[tuple[int, Clause]]]:
        """Clauses by literal. Those of the denial are under 0."""
        found: dict[int, list[tuple[int, Clause]]] = {}
        for number, clause in self._clauses:
            for literal in (0,) if number == self._denial else clause:
                found.setdefault(literal, []).append((number, clause))
        return found

    def _solver(self) -> Solver:
        return Solver(self._size, [(-n, *clause) for n, clause in self._clauses], self._budget)

    def _entails(self, numbers: Iterable[int]) -> bool:
        return not self._checker.solve([self._denial, *numbers])

    def _core(self) -> list[int]:
        return [number for number in self._checker.core() if number != self._denial]

    def _chosen(self, guess: list[int]) -> list[int]:
        return [literal for literal in islice(guess, len(self._all)) if literal > 0]

    def _shrink(self, numbers: list[int]) -> list[int]:
        needed, rest = list[int](), list(numbers)
        while rest:
            number = rest.pop()
            if self._entails(needed + rest):
                core = set(self._core())
                rest = [other for other in rest if other in core]
            else:
                needed.append(number)
        return sorted(needed)

    def _stands(self, guess: list[int]) -> bool:
        """Whether the guessed set entails the claim. If not, rule out all that fail as it did.

        The checker finds a least change to the guesser's model that denies the claim. In any
        later guess something must obstruct that change. This speaks only of the clauses that the
        change touches, so conflicts elsewhere do not multiply the guesses.
        """
        values = guess[self._denial : self._size]
        self._checker.prefer(values)
        if self._entails(self._chosen(guess)):
            return True
        change = set(self._checker.model()[self._denial : self._size]).difference(values)
        touched = (self._occurrences.get(-literal, ()) for literal in (0, *sorted(change)))
        obstacles = [
            self._obstacle(number, tuple(other for other in clause if -other not in change))
            for clauses in touched
            for number, clause in clauses
            if change.isdisjoint(clause)
        ]
        self._budget.spend(len(change) + 2 * len(obstacles))
        self._guesser.add(obstacles)
        return False

    def _obstacle(self, number: int, rest: Clause) -> int:
        """A variable which says that this formula is in play, and the rest of its clause false."""
        if (variable := self._obstacles.get((number, rest))) is None:
            variable = self._obstacles[number, rest] = self._guesser.fresh()
            self._guesser.add([-variable, variable if number == self._denial else number])
            for literal in rest:
                self._guesser.add([-variable, -literal])
        return variable

    def _fitting(self, wishes: list[int], consistent: bool) -> list[int] | None:
        """A support that grants the wishes, as a hitting set of the correction sets."""
        while self._guesser.solve(wishes):
            guess = self._guesser.model()
            chosen = self._chosen(guess)
            if self._entails(chosen) if consistent else self._stands(guess):
                return chosen
            self._guesser.add(self._correction())
        return None

    def _correction(self) -> list[int]:
        """A minimal set of formulas whose removal loses the claim, by the last model."""
        checker = self._checker
        while True:
            self._budget.spend(len(self._clauses) // 4)
            true = set(checker.model())
            lost = {number for number, clause in self._clauses if true.isdisjoint(clause)}
            more = checker.fresh()
            checker.add([-more, *sorted(lost)])
            maximal = self._entails([more, *(n for n in self._all if n not in lost)])
            checker.add([-more])
            if maximal:
                return sorted(lost)

    def _relax(self, wishes: list[int], clash: list[int]) -> list[int]:
        """Wishes that allow one failure more among the clash (MaxRes: Narodytska & Bacchus)."""
        guesser, dropped = self._guesser, set(clash)
        relaxed = [wish for wish in wishes if wish not in dropped]
        all_so_far = clash[0]
        for wish in clash[1:]:
            either, both = guesser.fresh(), guesser.fresh()
            for clause in ([-either, wish, all_so_far], [-both, wish], [-both, all_so_far]):
                guesser.add(clause)
            relaxed.append(either)
            all_so_far = both
        return relaxed
