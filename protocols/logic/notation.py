"""What follows from the belief syntax alone, for the logics that share it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..limits import DEFAULT_LIMITS, Limits
from .hints.near_misses import mentions, unknown_individual
from .hints.premises import premise_slips
from .hints.slips import Slip
from .interface import Case
from .syntax.formulas import Compound, formula_in
from .syntax.literals import LITERAL, QUOTED, complement, is_variable, names_in, take_apart
from .theory import Theory
from .wording.prose import Prose

_LEVEL = re.compile(r" @([0-9]+|strict)$")
_SYMBOLS = {
    "~": r"$\neg$",
    " & ": r" $\wedge$ ",
    " | ": r" $\vee$ ",
    " -> ": r" $\rightarrow$ ",
    " <-> ": r" $\leftrightarrow$ ",
    " < ": " $<$ ",
    " > ": " $>$ ",
    " <= ": r" $\leq$ ",
    " >= ": r" $\geq$ ",
    " != ": r" $\neq$ ",
}
_TOKENS = re.compile(f"({'|'.join([QUOTED, *map(re.escape, _SYMBOLS)])})")


class BeliefNotation(Prose):
    """Reads what it can of any text as beliefs, and leaves the rest as it stands."""

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        return formula if isinstance(formula := formula_in(text), str) else text

    def contrary(self, claim: str) -> str:
        if re.fullmatch(LITERAL, claim):
            return complement(claim)
        formula = formula_in(claim) if claim.startswith("~(") else None
        negated = isinstance(formula, Compound) and formula.operator == "~"
        return claim[2:-1] if negated else f"~({claim})"

    def split(self, belief: str) -> tuple[str, str]:
        level = "@" in belief and _LEVEL.search(belief)
        return (belief[: level.start()], level[1]) if level else (belief, "")

    def atoms(self, text: str) -> Iterable[str]:
        return [key for name in names_in(text) for key in (name, f"~{name}")]

    def individuals(self, text: str) -> Iterable[str]:
        names = names_in(text) if "(" in text else ()
        return [term for name in names for term in take_apart(name)[1] if not is_variable(term)]

    def near_miss(self, question: str, beliefs: Iterable[str]) -> str | None:
        if not formula_in(question):
            return None
        return super().near_miss(question, beliefs) or unknown_individual(question, beliefs)

    def mentions(self, beliefs: str, key: str) -> bool:
        return all(mentions(beliefs, literal) for literal in re.findall(LITERAL, key))

    def slips(self, theories: Sequence[Theory], given: Iterable[str]) -> Iterable[Slip]:
        return premise_slips(theories, given)

    def argument(self, content: Any) -> Case | None:
        """Facts come before rules."""
        found = super().argument(content)
        return found and Case(found.claim, tuple(sorted(found.support, key=lambda b: " -> " in b)))

    def weak_points(self, argument: Case) -> Iterable[tuple[str | None, str]]:
        """Its claim and premises, each rule's head and name, and whatever a rule assumes absent."""
        yield from super().weak_points(argument)
        for rule in map(formula_in, map(self.statement, argument.support)):
            if isinstance(rule, Compound) and rule.operator == ":":
                name, rule = rule.parts
                if isinstance(name, str):
                    yield complement(name), name
                if isinstance(rule, str):
                    yield complement(rule), rule
            if isinstance(rule, Compound) and rule.operator == "->":
                body, head = rule.parts
                if isinstance(head, str):
                    yield complement(head), head
                pending = [body]
                for part in pending:
                    match part:
                        case Compound("&", parts, _):
                            pending += parts
                        case Compound("not", (str(absent),), _):
                            yield absent, f"not {absent}"
                        case _:
                            pass

    def in_latex(self, text: str, escape: Callable[[str], str]) -> str:
        return "".join(_SYMBOLS.get(token) or escape(token) for token in _TOKENS.split(text))
