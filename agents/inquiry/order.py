"""The order in which moves are picked (Black & Hunter, Defs. 31 and 32)."""

from collections.abc import Sequence
from functools import cached_property

from ...protocols.forking import Frozen
from ...protocols.logic.defeasible import Argument, Rule
from ...protocols.logic.syntax.literals import atom_of

Digit = tuple[int, str, bool]
Number = tuple[int, tuple[Digit, ...]]
Rank = tuple[list[Number], list[tuple[Number, int]]]


class Order(Frozen):
    """The registration functions μ and λ. The least value is picked."""

    def __init__(self, first: Sequence[str] = ()) -> None:
        self._places = {literal: place for place, literal in enumerate(first)}
        self._last = len(first)
        self._numbers: dict[str, Number] = {}

    def of_rule(self, rule: Rule) -> Number:
        """μ: a digit for each literal, so a shorter rule is a smaller number."""
        number = self._numbers.get(rule)
        if number is None:
            digits = (
                *sorted(map(self.of_literal, rule.premises if rule.absent else rule.body)),
                self.of_literal(rule.head),
            )
            number = self._numbers[rule] = len(digits), digits
        return number

    def of_argument(self, argument: Argument) -> Rank:
        """λ, with levels to break the ties that it leaves."""
        beliefs = sorted((self.of_rule(belief), belief.level) for belief in argument.support)
        claim: Number = 1, (self.of_literal(argument.claim),)
        return sorted([claim, *(number for number, _ in beliefs)]), beliefs

    def of_literal(self, literal: str) -> Digit:
        atom = atom_of(literal)
        place = self._places.get(literal, self._places.get(atom, self._last))
        return place, atom, atom != literal


class Ranked(Frozen):
    """An argument that sorts by λ, which is worked out only if there is another to compare with."""

    def __init__(self, argument: Argument, order: Order) -> None:
        self.argument = argument
        self._order = order

    @cached_property
    def rank(self) -> Rank:
        return self._order.of_argument(self.argument)

    def __lt__(self, other: "Ranked") -> bool:
        return self.rank < other.rank
