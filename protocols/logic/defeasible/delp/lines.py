"""Defeat, and acceptable argumentation lines (Black & Hunter, Defs. 10 and 11)."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from ..language.beliefs import Belief
from ..search.consequences import clash_in, clashes_above, closure, disagreeing
from ..search.criteria import Preference
from ..search.derivations import Derivation, Derivations, argument_of
from ..search.program import ANY_LEVEL, Node, Program

PROPER, BLOCKING, ASSUMPTION = "proper defeater", "blocking defeater", "attack on an assumption"


class LineOpening(NamedTuple):
    """A place where a line can go on: arguments for `claim` at these levels may extend it."""

    claim: Node
    levels: int = ANY_LEVEL
    relation: str = ""
    point: Node | None = None
    """The literal under attack. A root attacks nothing."""
    targets: tuple[Derivation, ...] = ()
    """Outside the plain fragment, the subarguments that the claim disagrees with."""
    within: frozenset[Belief] | None = None
    """If only one argument is examined at a root: its support."""

    @property
    def blocking(self) -> bool:
        return self.relation is BLOCKING


class Line:
    """An acceptable line, which a search extends and takes back as it goes."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._arguments: list[Derivation] = []
        # For the supporting and the interfering side: each literal, with the arguments using it.
        self._sides: tuple[dict[Node, list[Derivation]], ...] = ({}, {})
        self._disagreeing: dict[Node, list[Node]] = {}

    @property
    def side(self) -> dict[Node, list[Derivation]]:
        """The literals of the side that moves next."""
        return self._sides[len(self._arguments) & 1]

    def push(self, derivation: Derivation) -> None:
        side = self.side
        for node in derivation:
            side.setdefault(node, []).append(derivation)
        self._arguments.append(derivation)

    def pop(self) -> None:
        derivation = self._arguments.pop()
        side = self.side
        for node in derivation:
            users = side[node]
            users.pop()
            if not users:
                del side[node]

    def candidates(self, opening: LineOpening) -> Derivations:
        """The arguments at an opening that do not flatly contradict their own side."""
        return Derivations(self.program, opening.claim, opening.levels, self.side, opening.within)

    def objection(
        self, opening: LineOpening, candidate: Derivation, candidates: Derivations
    ) -> Collection[Node] | None:
        """The literals of its own side that bar a candidate, or None if it extends the line."""
        program, side = self.program, self.side
        if program.plain:
            # Condition 3. A subargument of the other side's would contradict the point attacked.
            for earlier in side.get(opening.claim, ()):
                if candidate.items() <= earlier.items():
                    return candidate.keys()
            return None
        if opening.targets and self._relation(candidate, opening) is not opening.relation:
            return ()
        support = argument_of(candidate).support
        for earlier in self._arguments:
            if support <= argument_of(earlier).support:
                return [node for node, (_, last) in earlier.items() if last.belief in support]
        if side and (clash := clash_in(program, side | candidate)):
            candidates.avoid([node for node in clash if node not in side])
            return [node for node in clash if node in side]
        return None

    def continuations(self, opening: LineOpening) -> Iterator[Derivation]:
        """Every argument that acceptably extends the line at an opening."""
        candidates = self.candidates(opening)
        return (one for one in candidates if self.objection(opening, one, candidates) is None)

    def openings(self, derivation: Derivation, blocking: bool) -> Iterator[LineOpening]:
        """Where an argument can be defeated, premises first.

        After a blocking defeater no other blocking one may follow (condition 4).
        """
        if not self.program.plain:
            yield from self._openings_in_full(derivation, blocking)
            return
        rival_of = self.program.rival
        for point, (level, _) in reversed(derivation.items()):
            if rival := rival_of(point, (level if blocking else 2 * level) - 1):
                if rival.levels & (level - 1):
                    yield LineOpening(rival, level - 1, PROPER, point)
                if rival.levels & level and not blocking:
                    yield LineOpening(rival, level, BLOCKING, point)

    def cause_of_defeat(
        self, loser: Derivation, opening: LineOpening, winner: Derivation
    ) -> Collection[Node]:
        """The loser's literals that the defeat depends on, apart from the point's level.

        Any argument that derives them in the same way is open to the same defeat.
        """
        program, point = self.program, opening.point
        if program.plain or opening.relation is ASSUMPTION:
            return ()
        if not opening.targets or (opening.blocking and self._may_do_more_than_block(winner)):
            return loser.keys()
        if point and point in loser and program.ground.criterion == "levels":
            theirs, ours = winner[opening.claim][0], loser[point][0]
            if theirs == ours if opening.blocking else theirs < ours:
                return ()
        return [node for target in opening.targets for node in target if node in loser]

    def _may_do_more_than_block(self, blocker: Derivation) -> bool:
        """Whether a blocker might properly defeat another argument, or attack its assumption."""
        program, (claim, (level, _)) = self.program, next(iter(blocker.items()))
        if claim.literal in program.assumed:
            return True
        if not program.ground.has_rules:
            return False
        weakest = max(point.levels for point in self._disagreeing_with(claim))
        return program.ground.criterion != "levels" or weakest >= 2 * level

    def _disagreeing_with(self, point: Node) -> list[Node]:
        if point not in self._disagreeing:
            self._disagreeing[point] = disagreeing(self.program, point)
        return self._disagreeing[point]

    def _openings_in_full(self, derivation: Derivation, blocking: bool) -> Iterator[LineOpening]:
        """The openings under strict rules, default negation, or a criterion other than levels."""
        program, argument = self.program, argument_of(derivation)
        assumed = {program.node(literal): None for b in argument.beliefs for literal in b.absent}
        for node in assumed:
            if node.levels:
                yield LineOpening(node, ANY_LEVEL, ASSUMPTION, node)
        points = closure(program, derivation)
        attacks: dict[Node, list[Derivation]] = {}
        for point in reversed(points) if clashes_above(program, points) else ():
            if claims := [claim for claim in self._disagreeing_with(point) if claim not in assumed]:
                targets = list(Derivations(program, point, ANY_LEVEL, within=argument.support))
                for claim in claims:
                    attacks.setdefault(claim, []).extend(targets)
        for claim, targets in attacks.items():
            point, (level, _) = max((next(iter(t.items())) for t in targets), key=lambda p: p[1][0])
            by_level = program.ground.criterion == "levels"
            stronger, equal = (level - 1, level) if by_level else (ANY_LEVEL, ANY_LEVEL)
            yield LineOpening(claim, stronger, PROPER, point, tuple(targets))
            if not blocking:
                yield LineOpening(claim, equal, BLOCKING, point, tuple(targets))

    def _relation(self, candidate: Derivation, opening: LineOpening) -> str | None:
        if self.program.ground.criterion == "levels":
            return opening.relation
        prefers = self._preference.prefers
        if any(prefers(candidate, target) for target in opening.targets):
            return PROPER
        return None if all(prefers(target, candidate) for target in opening.targets) else BLOCKING

    @cached_property
    def _preference(self) -> Preference:
        return Preference(self.program)
