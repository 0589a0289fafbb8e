"""Whether a claim is warranted (Black & Hunter, Def. 14), without building its trees.

Marking a tree is a game, and one undefeated argument wins it. A defeat depends on little of the
defeated argument: the level at the point attacked, and whichever of its literals kept its own side
from replying. More literals only hamper a side, so every argument that shares those falls too and
is skipped unbuilt.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ....explain.trees import Row, Tree
from ...recursion import Recursion
from ..search.derivations import Derivation, Derivations, argument_of
from ..search.program import Node
from .lines import ASSUMPTION, Line, LineOpening

_NONE = frozenset[Node]()


class Attempt(NamedTuple):
    """The search for an undefeated argument at one opening."""

    opening: LineOpening
    won: bool
    plays: list[tuple[Derivation, list["Attempt"]]]
    """The winner with the failed attempts on it, or else each loser with what beat it."""
    obstacles: set[Node]
    """The literals of the losing side that its loss depends on."""
    denied: frozenset[Node]
    """The assumptions of the losing side that were attacked further down, with success."""

    def walk(self) -> Iterator[tuple[int, "Attempt", Derivation]]:
        """The arguments that decide the matter, in reading order, with their depths."""
        stack = [(0, self, play) for play in reversed(self.plays)]
        while stack:
            depth, attempt, (derivation, replies) = stack.pop()
            yield depth, attempt, derivation
            stack += [(depth + 1, r, play) for r in replies[::-1] for play in r.plays[::-1]]

    def trees(self) -> tuple[Tree, ...]:
        return Tree.split(
            Row(depth, argument_of(found), "U" if attempt.won else "D", attempt.opening.relation)
            for depth, attempt, found in self.walk()
        )


def attempt_at(opening: LineOpening, line: Line) -> Recursion[Attempt]:
    """Try each argument that may extend the line here, until one survives every reply."""
    losers: list[tuple[Derivation, list[Attempt]]] = []
    candidates = line.candidates(opening)
    obstacles, denied = candidates.obstacles, _NONE
    for derivation in candidates:
        if (objection := line.objection(opening, derivation, candidates)) is not None:
            obstacles.update(objection)
            continue
        replies: list[Attempt] = []
        for reply in line.openings(derivation, opening.blocking):
            if not replies:
                line.push(derivation)
            replies.append((yield attempt_at(reply, line)))
            if replies[-1].won:
                break
        if replies:
            line.pop()
        if not (replies and replies[-1].won):
            theirs = {node for reply in replies for node in reply.obstacles}
            denied = _NONE.union(*[reply.denied for reply in replies]) if replies else _NONE
            return Attempt(opening, True, [(derivation, replies)], theirs, denied)
        defeat = replies[-1]
        losers.append((derivation, [defeat]))
        obstacles |= defeat.obstacles
        denied |= defeat.denied
        if defeat.opening.relation is ASSUMPTION:
            denied |= {defeat.opening.claim}
        _learn_from(defeat, derivation, candidates, line)
    return Attempt(opening, False, losers, obstacles and obstacles & line.side.keys(), denied)


def _learn_from(defeat: Attempt, loser: Derivation, candidates: Derivations, line: Line) -> None:
    """Have the candidates skip every argument that this defeat would bring down too."""
    point = defeat.opening.point
    assert point is not None
    picks = [node for node in defeat.obstacles if node in loser]
    picks += line.cause_of_defeat(loser, defeat.opening, defeat.plays[0][0])
    # An attack on an assumption is not allowed if it is part of an earlier argument.
    if defeat.denied and not defeat.denied.isdisjoint(candidates.within_reach):
        picks += loser
    if defeat.opening.relation is ASSUMPTION:
        user = next(n for n, (_, last) in loser.items() if point.literal in last.belief.absent)
        if picks:
            candidates.reject([user, *picks])
        else:
            candidates.deny(point, user)
    elif picks:
        candidates.reject([point, *picks] if point in loser else picks)
    else:
        candidates.rule_out(point, loser[point][0])
