"""Extensions of the part of a graph that grounded semantics leaves open, by SAT."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

from ...limits import Budget
from ..sat import Solver
from .graphs import Graph, Settled, upstream


class SetSearch:
    """The sets of one kind among the unsettled arguments that bear on `roots`.

    The kind is conflict-free, admissible, complete or stable. A complete set is the grounded one
    joined to a complete set of what that leaves undecided. A set's *range* is its members and
    what they attack. Sets are given and returned without their settled members.

    A search keeps what it has ruled out, so it serves one question.
    """

    def __init__(
        self, graph: Graph, settled: Settled, roots: Iterable[int], kind: str, budget: Budget
    ) -> None:
        accepted, defeated = settled
        members, part = upstream(
            (root for root in roots if root not in accepted and root not in defeated),
            lambda member: [attacker for attacker in graph[member] if attacker not in defeated],
        )
        self._settled, self._graph = settled, part
        if kind == "stable":
            literals = _stable_literals(part)
            variables = max(literals, default=1)
            self._solver = Solver(variables, _stable(part, literals), budget)
            # Accepting an argument settles all of its neighbours, and rejecting it seldom does.
            self._solver.prefer(range(1, variables + 1))
        else:
            literals = range(1, len(part) + 1)
            encodings = {"conflict-free": _conflict_free, "admissible": _admissible}
            encode = encodings.get(kind, _complete)
            self._solver = Solver(max(1, 2 * len(part)), encode(part), budget)
        self._in = dict(zip(members, literals, strict=True))
        """The literal that says of each argument that it is in."""

    def find(
        self, accepting: Collection[int] = (), defeating: Collection[int] = ()
    ) -> set[int] | None:
        """A set that holds some roots and attacks others, if there is one."""
        accepted, defeated = self._settled
        if any(one in defeated for one in accepting) or not accepted.isdisjoint(defeating):
            return None
        attacked = [self._in[one] + len(self._graph) for one in defeating if one not in defeated]
        held = [self._in[one] for one in accepting if one not in accepted]
        return self._solve(held + attacked)

    def without(self, root: int) -> set[int] | None:
        """A set that lacks a root, if there is one."""
        if root in self._settled.accepted:
            return None
        return self._solve([-self._in[root]] if root in self._in else [])

    def each(self, assumptions: Sequence[int] = ()) -> Iterator[set[int]]:
        while (found := self._solve(assumptions)) is not None:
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

    def ideal(self) -> set[int]:
        """The largest admissible set that no admissible set attacks."""
        size, seeking = len(self._graph), self._solver.fresh()
        unseen = set(range(size))
        while True:
            # Leaning to the unseen being in, and their targets out, finds many in one call.
            leaning = [n in unseen for n in range(size)]
            leaning += [not unseen.isdisjoint(attackers) for attackers in self._graph]
            self._solver.prefer([v if true else -v for v, true in enumerate(leaning, 1)])
            self._solver.add([-seeking, *(n + 1 for n in sorted(unseen))])
            if (found := self._solve([seeking])) is None:
                break
            unseen -= self._places(found)
        for n, attackers in enumerate(self._graph):
            if n in unseen or not unseen.issuperset(attackers):
                self._solver.add([-n - 1])
        return self.maximal(set())

    def each_widest(self) -> Iterator[set[int]]:
        while (found := self._solve([self._widening])) is not None:
            yield from self.each(self._range(self.widen(found)))

    def widest(self, holding: Iterable[int] = (), lacking: Iterable[int] = ()) -> set[int] | None:
        """A set with a maximal range that holds some open arguments and lacks others."""
        wanted = [*(self._in[one] for one in holding), *(-self._in[one] for one in lacking)]
        while (found := self._solve([self._widening, *wanted])) is not None:
            found = self.widen(found, wanted)
            if self.widen(found) == found:
                return found
        return None

    def widen(self, found: set[int], assumptions: Sequence[int] = ()) -> set[int]:
        """A set whose range is maximal and includes this one's. Ranges within it are ruled out."""
        while True:
            reached = self._range(found)
            self._solver.add([-self._widening, *sorted({*self._reach} - {*reached})])
            if (wider := self._solve([self._widening, *assumptions, *reached])) is None:
                return found
            found = wider

    @cached_property
    def _widening(self) -> int:
        """While this is assumed, the ranges that were ruled out stay out."""
        return self._solver.fresh()

    @cached_property
    def _reach(self) -> list[int]:
        """For each argument, a variable that can be true only if it is in the range."""
        reach = [self._solver.fresh() for _ in self._graph]
        for accepted, (v, attackers) in enumerate(zip(reach, self._graph, strict=True), 1):
            self._solver.add([-v, accepted, *[attacker + 1 for attacker in attackers]])
        self._solver.prefer([*self._in.values(), *reach])
        return reach

    def _places(self, found: set[int]) -> set[int]:
        """Where these arguments stand in the search's own graph."""
        return {place for place, member in enumerate(self._in) if member in found}

    def _range(self, found: set[int]) -> list[int]:
        inside = self._places(found)
        rows = enumerate(zip(self._reach, self._graph, strict=True))
        return [v for place, (v, row) in rows if place in inside or not inside.isdisjoint(row)]

    def _solve(self, assumptions: Sequence[int]) -> set[int] | None:
        if not self._solver.solve(assumptions):
            return None
        model = self._solver.model()
        return {member for member, v in self._in.items() if model[abs(v) - 1] == v}


def _conflict_free(graph: Graph) -> Iterator[list[int]]:
    """Variable n + 1 says that argument n is in."""
    for accepted, attackers in enumerate(graph, 1):
        for attacker in attackers:
            yield [-accepted, -attacker - 1]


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
