"""Generalised specificity (García & Simari, Def. 3.5)."""

from collections.abc import Collection

from .derivations import Derivation, Derivations
from .program import ANY_LEVEL, CERTAIN, Clause, Node, Program

_TRUE = Node("true")
_Steps = dict[Node, list[list[Node]]]
"""For each literal, the premises of each rule that leads to it."""


def more_specific(program: Program, one: Derivation, other: Derivation) -> bool:
    """Whether all that activates one argument activates the other, and not the other way round.

    Taken literally, the definition cannot tell apart arguments that rest on presumptions, since
    anything activates them. So it is also tried with each presumption resting on a premise `true`.
    """
    presumes = any(not clause.body for d in (one, other) for _, clause in d.values())
    for presumed in [[], [_TRUE]] if presumes else [[]]:
        first, second = (_Activation(program, d, presumed) for d in (one, other))
        if not first.can_be_alone(second) and second.can_be_alone(first):
            return True
    return False


class _Activation:
    """An argument, seen as the sets of literals from which its rules lead to its claim."""

    def __init__(self, program: Program, derivation: Derivation, presumed: list[Node]) -> None:
        self._program = program
        self._derivation = derivation
        self._claim = next(iter(derivation))
        self._steps = _steps(self._claim, {clause for _, clause in derivation.values()}, presumed)
        self._strict_steps = _steps(self._claim, (), presumed)

    def can_be_alone(self, other: "_Activation") -> bool:
        """Whether some literals activate this argument, non-trivially, and not the other."""

        def allowed(given: frozenset[Node]) -> bool:
            trivial = self._derives(given, self._strict_steps)
            return not (trivial or other._derives(given, other._steps))

        if not allowed(frozenset()):
            return False
        # Each literal that is needed is either given, or derived by one of its rules.
        stack = [(frozenset[Node](), frozenset[Node](), [self._claim])]
        while stack:
            given, derived, needed = stack.pop()
            needed = [node for node in needed if node not in given and node not in derived]
            if not needed:
                if self._derives(given, self._steps):
                    return True
                continue
            node = needed.pop()
            harmless = node not in other._steps and node not in self._strict_steps
            available = self._is_available(node)
            if not (harmless and available):
                stack += [(given, derived | {node}, needed + body) for body in self._steps[node]]
            if available and (harmless or allowed(given | {node})):
                stack.append((given | {node}, derived, needed))
            self._program.budget.spend()
        return False

    def _is_available(self, node: Node) -> bool:
        """Whether a literal has an argument. A mere derivation cannot come out in a dialogue."""
        if node is _TRUE or node in self._derivation:
            return True
        return any(Derivations(self._program, node, ANY_LEVEL))

    def _derives(self, given: Collection[Node], steps: _Steps) -> bool:
        known = set(given)
        while self._claim not in known:
            before = len(known)
            for head in reversed(steps):
                if any(known.issuperset(body) for body in steps[head]):
                    known.add(head)
            self._program.budget.spend(len(steps))
            if len(known) == before:
                return False
        return True


def _steps(claim: Node, own: Collection[Clause], presumed: list[Node]) -> _Steps:
    """The strict rules and an argument's own that lead to its claim. Facts take no part."""
    steps: _Steps = {}
    pending = [claim]
    for node in pending:
        if node not in steps:
            steps[node] = [
                clause.body or presumed
                for clause in node.clauses
                if (clause.level == CERTAIN or clause in own)
                and (clause.body or clause.belief.level)
            ]
            pending += [premise for body in steps[node] for premise in body]
    return steps
