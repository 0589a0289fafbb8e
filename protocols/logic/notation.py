"""The part of a logic that follows from the belief syntax alone."""

import re
from collections.abc import Callable, Iterable

from ..explain.wording import Case
from .hints.near_misses import mentions, unknown_individual
from .interface import Logic
from .syntax.formulas import Compound, Formula, formula_in, premises_of
from .syntax.literals import LITERAL, QUOTED, complement, is_variable, names_in, take_apart
from .wording.prose import Prose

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


class BeliefNotation(Prose, Logic):
    """A logic that reads text as beliefs where it can, and leaves other text as it stands."""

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

    def weak_points(self, argument: Case) -> Iterable[tuple[str | None, str]]:
        """Its claim and premises, each rule's head and name, and whatever a rule assumes absent."""
        yield from super().weak_points(argument)
        for rule in map(formula_in, map(self.statement, argument.support)):
            if isinstance(rule, Compound) and rule.operator == ":":
                yield from _denials(rule.parts)
                rule = rule.parts[1]
            if isinstance(rule, Compound) and rule.operator == "->":
                yield from _denials(rule.parts[1:])
                for premise in premises_of(rule):
                    if isinstance(premise, Compound) and premise.operator == "not":
                        yield from ((p, f"not {p}") for p in premise.parts if isinstance(p, str))

    def in_latex(self, text: str, escape: Callable[[str], str]) -> str:
        return "".join(_SYMBOLS.get(token) or escape(token) for token in _TOKENS.split(text))


def _denials(parts: Iterable[Formula]) -> list[tuple[str, str]]:
    return [(complement(part), part) for part in parts if isinstance(part, str)]
