"""Formulas as clauses, in linear size (Plaisted & Greenbaum's encoding)."""

from ...forking import Forkable
from ..syntax.literals import atom_of
from .formulas import Formula

Clause = tuple[int, ...]
_Signed = tuple[Formula, bool]


class Encoder(Forkable, shallow="atoms _variables _clauses"):
    """A translator of formulas into clauses. It numbers atoms as it meets them."""

    def __init__(self) -> None:
        self.atoms: list[str] = [""]
        """By variable. It is empty where the variable stands for a part of a formula."""
        self._variables: dict[str, int] = {}
        self._clauses: dict[Formula, tuple[Clause, ...]] = {}

    def clauses(self, formula: Formula) -> tuple[Clause, ...]:
        if (clauses := self._clauses.get(formula)) is None:
            clauses = self._clauses[formula] = self._encode(formula)
        return clauses

    def _encode(self, formula: Formula) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        names: dict[_Signed, int] = {}
        # Each task is a disjunction: some literals, and some formulas still to be encoded.
        tasks: list[tuple[Clause, list[_Signed]]] = [((), [(formula, True)])]
        for given, alternatives in tasks:
            literals, conjunctions = list(given), list[_Signed]()
            for part, sign in alternatives:
                if not part.operator:
                    literals.append(self._literal(part) if sign else -self._literal(part))
                elif len(conjuncts := _conjuncts(part, sign)) == 1:
                    alternatives += conjuncts[0]
                else:
                    conjunctions.append((part, sign))
            # One conjunction beside one literal is multiplied out. Otherwise each gets a name.
            if len(conjunctions) == 1 and len(literals) <= 1 and not given:
                tasks += [(tuple(literals), choice) for choice in _conjuncts(*conjunctions[0])]
                continue
            for signed in conjunctions:
                if signed not in names:
                    names[signed] = self._fresh("")
                    tasks += [((-names[signed],), choice) for choice in _conjuncts(*signed)]
                literals.append(names[signed])
            clause = dict.fromkeys(literals)
            if not any(-literal in clause for literal in clause):
                clauses.append(tuple(clause))
        return tuple(clauses)

    def _literal(self, literal: str) -> int:
        atom = atom_of(literal)
        if (variable := self._variables.get(atom)) is None:
            variable = self._variables[atom] = self._fresh(atom)
        return -variable if literal[0] == "~" else variable

    def _fresh(self, atom: str) -> int:
        self.atoms.append(atom)
        return len(self.atoms) - 1


def _conjuncts(formula: Formula, sign: bool) -> list[list[_Signed]]:
    """A compound, or with a false sign its negation, as a conjunction of disjunctions."""
    if not formula.parts:
        return [] if (formula == "true") == sign else [[]]
    first, last = formula.parts[0], formula.parts[-1]
    if formula.operator == "~":
        return [[(first, not sign)]]
    if formula.operator == "<->":
        return [[(first, False), (last, sign)], [(first, True), (last, not sign)]]
    parts = [(part, sign) for part in formula.parts]
    if formula.operator == "->":
        parts[0] = (first, not sign)
    return [[part] for part in parts] if (formula.operator == "&") == sign else [parts]
