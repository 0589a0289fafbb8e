"""Extensions of the part of a graph that grounded semantics leaves open, by SAT."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from ...limits import Budget
from ..sat import Solver
from .graphs import Graph, Labelling, upstream


class Search:
    """The admissible, complete or stable sets among the undecided arguments that bear on `roots`.

    Each extension of the graph is the grounded one joined to an extension of what that leaves
    undecided. Except under stable semantics, an argument depends only on those upstream of it.
    A search keeps what it has ruled out, so it serves one question.
    """

    def __init__(
        self, graph: Graph, settled: Labelling, roots: Iterable[int], kind: str, budget: Budget
    ) -> None:
        accepted, defeated = settled
        members, part = upstream(
            (root for root in roots if root not in accepted and root not in defeated),
            lambda member: [attacker for attacker in graph[member] if attacker not in defeated],
        )
        self._settled, self._size = settled, len(part)
        if kind == "stable":
            literals = _stable_literals(part)
            variables = max(literals, default=1)
            self._solver = Solver(variables, _stable(part, literals), budget)
            # Accepting an argument settles all of its neighbours, and rejecting it seldom does.
            self._solver.prefer(range(1, variables + 1))
        else:
            literals = range(1, len(part) + 1)
            encode = _admissible if kind == "admissible" else _complete
            self._solver = Solver(max(1, 2 * len(part)), encode(part), budget)
        self._in = dict(zip(members, literals, strict=True))
        """The literal that says of each argument that it is in."""

    def find(
        self, accepting: Collection[int] = (), defeating: Collection[int] = ()
    ) -> set[int] | None:
        """The open part of such a set that holds some roots and attacks others."""
        accepted, defeated = self._settled
        if any(one in defeated for one in accepting) or not accepted.isdisjoint(defeating):
            return None
        attacked = [self._in[one] + self._size for one in defeating if one not in defeated]
        return self._solve(
            [*(self._in[one] for one in accepting if one not in accepted), *attacked]
        )

    def without(self, root: int) -> set[int] | None:
        """The open part of an extension that lacks a root."""
        if root in self._settled.accepted:
            return None
        return self._solve([-self._in[root]] if root in self._in else [])

    def each(self) -> Iterator[set[int]]:
        while (found := self._solve([])) is not None:
            yield found
            self._solver.add([-v if member in found else v for member, v in self._in.items()])

    def each_maximal(self) -> Iterator[set[int]]:
        while (found := self._solve([])) is not None:
            yield self.maximal(found)

    def maximal(self, found: set[int]) -> set[int]:
        """A preferred extension that includes this set. Its subsets are then ruled out."""
        self._solver.prefer(list(self._in.values()))
        while True:
            self._solver.add([v for member, v in self._in.items() if member not in found])
            if (larger := self._solve([self._in[member] for member in sorted(found)])) is None:
                return found
            found = larger

    def maximal_without(self, root: int) -> set[int] | None:
        """An admissible set such that no preferred extension that includes it holds the root."""
        if self.find([root]) is None:
            return set()
        if (hostile := self.find(defeating=[root])) is not None:
            return hostile
        while (found := self.without(root)) is not None:
            if root not in (found := self.maximal(found)):
                return found
        return None

    def _solve(self, assumptions: Sequence[int]) -> set[int] | None:
        if not self._solver.solve(assumptions):
            return None
        model = self._solver.model()
        return {member for member, v in self._in.items() if model[abs(v) - 1] == v}


def _admissible(graph: Graph) -> Iterator[list[int]]:
    """Variable n + 1 says that argument n is in, and that plus the size says that it is out."""
    size = len(graph)
    for accepted, attackers in enumerate(graph, 1):
        yield [-accepted, -accepted - size]
        yield [-accepted - size, *[attacker + 1 for attacker in attackers]]
        for attacker in attackers:
            yield [-accepted, attacker + 1 + size]


def _complete(graph: Graph) -> Iterator[list[int]]:
    yield from _admissible(graph)
    size = len(graph)
    for accepted, attackers in enumerate(graph, 1):
        yield [accepted, *[-attacker - 1 - size for attacker in attackers]]
        for attacker in attackers:
            yield [accepted + size, -attacker - 1]


def _stable_literals(graph: Graph) -> list[int]:
    """An argument with one attacker is in just when that is not, so the two can share a variable.

    They do unless the attacker has one attacker too, which keeps cycles out of the sharing.
    """
    literals, fresh = [0] * len(graph), count(1)
    for number, attackers in enumerate(graph):
        if len(attackers) != 1 or len(graph[attackers[0]]) == 1:
            literals[number] = next(fresh)
    return [own or -literals[attackers[0]] for own, attackers in zip(literals, graph, strict=True)]


def _stable(graph: Graph, literals: Sequence[int]) -> Iterator[list[int]]:
    for accepted, attackers in zip(literals, graph, strict=True):
        threats = [literals[attacker] for attacker in attackers]
        yield [accepted, *threats]
        for threat in threats:
            yield [-accepted, -threat]
