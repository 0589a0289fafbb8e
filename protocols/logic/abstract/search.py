"""Extensions of the part of a graph that grounded semantics leaves open, by SAT."""

from collections.abc import Collection, Iterable, Iterator, Sequence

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
        self._members, part = upstream(
            (root for root in roots if root not in accepted and root not in defeated),
            lambda member: [attacker for attacker in graph[member] if attacker not in defeated],
        )
        self._settled, self._size = settled, len(part)
        self._in = {member: variable for variable, member in enumerate(self._members, 1)}
        encode = {"admissible": _admissible, "complete": _complete, "stable": _stable}[kind]
        variables = len(part) * (1 if kind == "stable" else 2)
        self._solver = Solver(max(1, variables), encode(part), budget)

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
        signs = zip(self._members, self._solver.model(), strict=False)
        return {member for member, sign in signs if sign > 0}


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


def _stable(graph: Graph) -> Iterator[list[int]]:
    for accepted, attackers in enumerate(graph, 1):
        yield [accepted, *[attacker + 1 for attacker in attackers]]
        for attacker in attackers:
            yield [-accepted, -attacker - 1]
