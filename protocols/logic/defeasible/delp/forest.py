"""Whole dialectical trees (Black & Hunter, Def. 12), and whether new beliefs add to them."""

from collections.abc import Collection
from typing import NamedTuple

from ....explain.trees import Row, Tree
from ....limits import Budget
from ...recursion import Recursion, reachable, unwind
from ..language.beliefs import Argument, Belief
from ..search.derivations import argument_of
from ..search.program import Node, Program
from .lines import Line, LineOpening


class _Branch(NamedTuple):
    """A node of a dialectical tree, with its mark and the branches below it."""

    argument: Argument
    relation: str
    undefeated: bool
    children: list["_Branch"]


def whole_forest(program: Program, root: LineOpening, most: int | None = None) -> tuple[Tree, ...]:
    """The marked tree of every root argument. Siblings are sorted, so forests can be compared."""
    limits = program.limits.model_copy(update={"nodes": most}) if most else program.limits
    line, nodes = Line(program), Budget(limits, "nodes")

    def grow(opening: LineOpening) -> Recursion[list[_Branch]]:
        branches: list[_Branch] = []
        for derivation in line.continuations(opening):
            nodes.spend()
            children: list[_Branch] = []
            line.push(derivation)
            for reply in line.openings(derivation, opening.blocking):
                children += yield grow(reply)
            line.pop()
            undefeated = not any(child.undefeated for child in children)
            branches.append(
                _Branch(argument_of(derivation), opening.relation, undefeated, children)
            )
        return branches

    def last_first(branches: list[_Branch], depth: int) -> list[tuple[int, _Branch]]:
        branches.sort(key=lambda b: (b.argument.level, b.argument.claim, b.argument.beliefs))
        return [(depth, branch) for branch in reversed(branches)]

    rows: list[Row] = []
    stack = last_first(unwind(grow(root)), 0)
    while stack:
        depth, (argument, relation, undefeated, children) = stack.pop()
        rows.append(Row(depth, argument, "U" if undefeated else "D", relation))
        stack += last_first(children, depth + 1)
    return Tree.split(rows)


def uses_any(program: Program, root: LineOpening, beliefs: Collection[Belief]) -> bool:
    """Whether some node of the forest uses one of these beliefs. Stops at the first that does."""
    line = Line(program)
    leads = _leads(program, root, beliefs) if program.plain else {}
    # Working out the leads compiles all that is in reach, so only now do we know if they hold.
    guided = program.plain

    def search(opening: LineOpening) -> Recursion[bool]:
        for derivation in line.continuations(opening):
            if any(clause.belief in beliefs for _, clause in derivation.values()):
                return True
            line.push(derivation)
            replies = list(line.openings(derivation, opening.blocking))
            if guided:
                replies = [reply for reply in replies if (reply.claim, reply.blocking) in leads]
                replies.sort(key=lambda reply: leads[reply.claim, reply.blocking])
            for reply in replies:
                if (yield search(reply)):
                    return True
            line.pop()
        return False

    if guided and (root.claim, False) not in leads:
        return False
    return unwind(search(root))


_Place = tuple[Node, bool]
"""A literal within an argument, and whether that argument is a blocking defeater."""


def _leads(program: Program, root: LineOpening, beliefs: Collection[Belief]) -> dict[_Place, int]:
    """The places from which a line might reach one of the beliefs, ranked nearest first.

    This follows levels and ignores consistency, so it may overstate but never misses one.
    """
    reached: dict[_Place, int] = {}
    before: dict[_Place, dict[_Place, None]] = {}
    found: list[_Place] = []
    pending: list[tuple[_Place, int, _Place | None]] = [((root.claim, False), root.levels, None)]
    for place, levels, source in pending:
        node, blocking = place
        if not (levels := levels & node.levels):
            continue
        if source:
            before.setdefault(place, {})[source] = None
        if not levels & ~reached.get(place, 0):
            continue
        reached[place] = reached.get(place, 0) | levels
        for clause in node.clauses:
            if shared := clause.levels & levels:
                if clause.belief in beliefs:
                    found.append(place)
                upto = (1 << shared.bit_length()) - 1
                pending += [((premise, blocking), upto, place) for premise in clause.body]
        if rival := program.rival(node):
            pending.append(((rival, False), (1 << levels.bit_length() - 1) - 1, place))
            if not blocking:
                pending.append(((rival, True), levels, place))
    program.budget.spend(len(pending) >> 1)
    leads = reachable(found, lambda place: before.get(place, ()))
    return {place: rank for rank, place in enumerate(leads)}
