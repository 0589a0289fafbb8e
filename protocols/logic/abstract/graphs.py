"""What can be settled about an attack graph in linear time. Arguments are numbered from 0."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ..recursion import reachable

Graph = Sequence[Sequence[int]]
"""The attackers of each argument."""
_T = TypeVar("_T", bound=Hashable)


class Settled(NamedTuple):
    """The accepted and the defeated arguments of a graph. The rest are undecided."""

    accepted: set[int]
    defeated: dict[int, int]
    """Each with the accepted argument that first attacked it."""


def grounded(graph: Graph, assumed: Iterable[int] = ()) -> Settled:
    """The least complete labelling that accepts `assumed`, which must be admissible."""
    targets: list[list[int]] = [[] for _ in graph]
    for target, attackers in enumerate(graph):
        for attacker in attackers:
            targets[attacker].append(target)
    standing = list(map(len, graph))
    accepted = [*assumed, *(argument for argument, count in enumerate(standing) if not count)]
    defeated: dict[int, int] = {}
    for argument in accepted:
        for target in targets[argument]:
            if target not in defeated:
                defeated[target] = argument
                for relieved in targets[target]:
                    standing[relieved] -= 1
                    if not standing[relieved]:
                        accepted.append(relieved)
    return Settled(set(accepted), defeated)


def connected(graph: Graph, members: Iterable[int], root: int) -> list[int]:
    """The members that attacks among them join to the root, in either direction."""
    neighbours = {member: list[int]() for member in members}
    for target in neighbours:
        for attacker in filter(neighbours.__contains__, graph[target]):
            neighbours[target].append(attacker)
            neighbours[attacker].append(target)
    return reachable([root], neighbours.__getitem__)


def upstream(
    roots: Iterable[_T], attackers: Callable[[_T], Iterable[_T]]
) -> tuple[list[_T], Graph]:
    """The arguments from which attacks lead to the roots, and their graph, numbered anew.

    The roots come first.
    """
    members = list(dict.fromkeys(roots))
    numbers = {member: number for number, member in enumerate(members)}
    graph: list[list[int]] = []
    for member in members:
        graph.append(row := list[int]())
        for attacker in attackers(member):
            if attacker not in numbers:
                numbers[attacker] = len(members)
                members.append(attacker)
            row.append(numbers[attacker])
    return members, graph
