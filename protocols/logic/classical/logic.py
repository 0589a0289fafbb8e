"""Stratified classical logic as a `Logic`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, reduce
from random import Random
from typing import Self

from ...errors import BadInput
from ...explain.wording import Case
from ...limits import DEFAULT_LIMITS, Limits
from ..defeasible.language.marks import matcher as literal_matcher
from ..hints.premises import Inventory, Usage, likeliest
from ..hints.slips import Slip
from ..interface import Attack
from ..notation import BeliefNotation
from ..syntax.editions import LATEST
from ..syntax.formulas import formula_in
from ..theory import Theory
from .formulas import Belief, Formula
from .reading import read_beliefs, read_formula
from .theory import ClassicalTheory

_DEEPEST = Limits.model_construct(nesting=200)


class ClassicalLogic(BeliefNotation):
    """Propositional formulas in strata, whose arguments attack by undercutting."""

    name = "classical"
    relations = {  # noqa: RUF012
        "defeater": "an argument that is at least as strong",
        "defender": "an argument that is at least as strong",
        "defeater, in a stand-off": "an argument that is in a stand-off, so neither is accepted",
    }
    _edition = LATEST

    def in_edition(self, edition: int) -> Self:
        earlier = copy(self)
        earlier._edition = edition
        return earlier

    def read(self, text: str, limits: Limits, suffix: str = "") -> list[Belief]:
        return read_beliefs(text, limits, self._edition)

    def theory(self, beliefs: Iterable[str], limits: Limits) -> ClassicalTheory:
        return ClassicalTheory(beliefs, limits)

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> Formula:
        return read_formula(text, limits, self._edition)

    def contrary(self, claim: str) -> Formula:
        return ~self._formula(claim)

    def equivalent(self, one: str, other: str) -> bool:
        if one == other:
            return True
        both = Formula.of("<->", self._formula(one), self._formula(other))
        return ClassicalTheory().knowledge().support(both) is not None

    def clause(self, text: str, glossary: Mapping[str, str]) -> str:
        if self._edition == 1 or not ("true" in text or "false" in text):
            return super().clause(text, glossary)
        words = {"true": "a tautology holds", "false": "a contradiction follows", **glossary}
        if (bare := self.statement(text)).startswith("true -> ") and bare not in glossary:
            return f"in any case {super().clause(bare.removeprefix('true -> '), words)}"
        return super().clause(text, words)

    def rule_parts(self, belief: str) -> tuple[str, tuple[str, ...]]:
        """A rule that has `true` among its premises is shown whole, since that is no reason."""
        head, premises = super().rule_parts(belief)
        return (self.statement(belief), ()) if "true" in premises else (head, premises)

    def matcher(self, mark: str) -> Callable[[str], bool]:
        """A literal matches formulas that could help to prove it. Others match equivalents."""
        wanted = literal_matcher(mark) if isinstance(formula_in(mark), str) else self.claim(mark)

        def matches(text: str) -> bool:
            if not (formula := self._stated(text)):
                return False
            if not isinstance(wanted, Formula):
                return any(map(wanted, _affirmed(formula)))
            return {*wanted.atoms()} == {*formula.atoms()} and self.equivalent(wanted, formula)

        return matches

    def slips(self, theories: Sequence[Theory], given: Iterable[str]) -> Iterable[Slip]:
        """Slips among atoms. Signs are ignored, since a conditional works in both directions."""
        facts, rules = list[str](), list[Usage]()
        for holder, beliefs in (*enumerate(theories), (None, given)):
            for formula in filter(None, map(self._stated, beliefs)):
                *body, head = formula.split_at("->")
                if body:
                    rules.append(Usage([*head.atoms()], [*body[0].atoms()], holder))
                else:
                    facts += head.atoms()
        return likeliest(Inventory(facts, rules).slips()) if rules else ()

    def weak_points(self, argument: Case) -> list[tuple[Formula, str]]:
        """An undercut denies a premise (Def. 2), and a rebuttal the claim."""
        points = (argument.claim, *map(self.statement, argument.support))
        return [(self.contrary(point), point) for point in points]

    def attacks(self, arguments: Sequence[Case], beliefs: Collection[str]) -> Iterator[Attack]:
        """Any claim that is equivalent to a denial attacks. A sample of models rules most out."""
        sample, equivalent = cache(_sample), cache(self.equivalent)
        alike: dict[int, list[int]] = {}
        for place, argument in enumerate(arguments):
            alike.setdefault(sample(self._formula(argument.claim)), []).append(place)
        for target, argument in enumerate(arguments):
            for denial, point in self.weak_points(argument):
                for place in alike.get(sample(denial), ()):
                    if equivalent(arguments[place].claim, denial):
                        yield Attack(place, target, point)

    def _stated(self, text: str) -> Formula | None:
        """The formula of a belief or a claim. None for text that is neither."""
        try:
            return text.formula if isinstance(text, Belief) else self._formula(self.statement(text))
        except BadInput:
            return None

    def _formula(self, text: str) -> Formula:
        """The formula of canonical text, which may be nested deeper than the default limit."""
        return text if isinstance(text, Formula) else self.claim(text, _DEEPEST)


def _affirmed(formula: Formula, positive: bool = True) -> Iterator[str]:
    """Its literals, each with the sign that it has in the negation normal form."""
    operator = formula.operator
    if not operator:
        yield formula if positive else ~formula
    for place, part in enumerate(formula.parts):
        if operator == "<->":
            yield from (side for atom in part.atoms() for side in (atom, f"~{atom}"))
        else:
            yield from _affirmed(part, positive != (operator in ("~", "->") and not place))


def _sample(formula: Formula) -> int:
    """Its truth in 64 fixed models, a bit for each. Equivalent formulas get the same number."""
    if not formula.operator:
        bits = Random(formula.removeprefix("~")).getrandbits(64) - (1 << 63)
        return ~bits if formula.startswith("~") else bits
    parts = list(map(_sample, formula.parts))
    match formula.operator:
        case "true" | "false":
            return -(formula == "true")
        case "~":
            return ~parts[0]
        case "->":
            return ~parts[0] | parts[1]
        case "<->":
            return ~(parts[0] ^ parts[1])
        case operator:
            return reduce(int.__and__ if operator == "&" else int.__or__, parts)


CLASSICAL = ClassicalLogic()
