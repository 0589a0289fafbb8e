"""Formulas, beliefs, supports and arguments. Each formula and belief equals its canonical text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from ...forking import Frozen
from ..syntax.formulas import CONNECTIVES
from ..syntax.literals import atom_of, complement

_BINDING = {**CONNECTIVES, "~": 5, "": 6, "true": 6, "false": 6}


class Formula(Frozen, str):
    """A literal, which has no operator and no parts, or a compound. `Formula.of` builds those.

    The constants `true` and `false` are their own operators, and have no parts.
    """

    __slots__ = ("operator", "parts")
    operator: str
    """Its main connective, which is empty for a literal."""
    parts: tuple["Formula", ...]
    """The formulas that the connective joins."""

    def __new__(cls, text: str, operator: str = "", parts: tuple["Formula", ...] = ()) -> Self:
        formula = super().__new__(cls, text)
        formula.operator, formula.parts = operator, parts
        return formula

    @staticmethod
    def of(operator: str, *parts: "Formula") -> "Formula":
        """Double negations cancel, and `&` and `|` forget order, grouping and repeats."""
        if operator == "~":
            return ~parts[0]
        binding = _BINDING[operator]
        if operator in ("&", "|"):
            parts = tuple(sorted({inner for part in parts for inner in part.split_at(operator)}))
            if len(parts) == 1:
                return parts[0]
        # Arrows group to the right.
        bindings = [*[binding + 1] * (len(parts) - 1), binding]
        texts = (
            part if _BINDING[part.operator] >= needed else f"({part})"
            for part, needed in zip(parts, bindings, strict=True)
        )
        return Formula(f" {operator} ".join(texts), operator, parts)

    def __invert__(self) -> "Formula":
        if not self.operator:
            return Formula(complement(self))
        if not self.parts:
            return CONSTANTS["~" + self]
        return self.parts[0] if self.operator == "~" else Formula(f"~({self})", "~", (self,))

    def split_at(self, operator: str) -> tuple["Formula", ...]:
        """The parts if the formula has this operator, else the formula itself."""
        return self.parts if self.operator == operator else (self,)

    def atoms(self) -> Iterator[str]:
        """The atoms that occur in it."""
        formulas: list[Formula] = [self]
        for formula in formulas:
            formulas += formula.parts
            if not formula.operator:
                yield atom_of(formula)

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (str(self), self.operator, self.parts)


TRUE, FALSE = Formula("true", "true"), Formula("false", "false")
CONSTANTS = {"true": TRUE, "~false": TRUE, "false": FALSE, "~true": FALSE}


class Belief(Frozen, str):
    """A formula with the number of its stratum, where lower is stronger."""

    __slots__ = ("formula", "level")
    formula: Formula
    """What is believed."""
    level: int
    """The number of its stratum."""

    def __new__(cls, formula: Formula, level: int = 1) -> Self:
        belief = super().__new__(cls, f"{formula} @{level}")
        belief.formula, belief.level = formula, level
        return belief

    def __reduce__(self) -> tuple[object, ...]:
        return Belief, (self.formula, self.level)


class Support(Frozen, tuple[Belief, ...]):
    """A set of beliefs, in the order of their formulas' text."""

    __slots__ = ()

    def __new__(cls, beliefs: Iterable[Belief] = ()) -> Self:
        return super().__new__(cls, sorted(set(beliefs), key=lambda b: (b.formula, b.level)))

    @property
    def level(self) -> int:
        """That of the weakest belief. The empty support is stronger than any other."""
        return max((belief.level for belief in self), default=0)

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """The beliefs without their levels."""
        return tuple(belief.formula for belief in self)

    def __str__(self) -> str:
        return f"{{{'; '.join(self)}}}"


class Argument(NamedTuple):
    """A claim with a minimal consistent set of beliefs that entails it (Def. 1)."""

    support: Support
    """The beliefs that entail the claim."""
    claim: Formula
    """The formula that it argues for."""

    @property
    def level(self) -> int:
        """The level of its weakest belief."""
        return self.support.level

    def __str__(self) -> str:
        return f"<{self.support}, {self.claim}>"
