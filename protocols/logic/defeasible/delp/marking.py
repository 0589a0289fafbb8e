"""DeLP's decision on a claim: its reason, and where a new argument could change it."""

from collections.abc import Iterator
from math import inf

from ....explain.trees import Tree
from ...recursion import unwind
from ...syntax.literals import complement
from ..decisions import Decision
from ..language.beliefs import NOT, Argument
from ..public.follow_ups import threats
from ..search.bounds import Bound
from ..search.consequences import closure
from ..search.derivations import Derivation, argument_of
from ..search.program import Node, Program
from .lines import ASSUMPTION, PROPER, Line, LineOpening
from .warrant import Attempt, attempt_at


class Marking(Decision):
    """The result of DeLP's marking game."""

    def __init__(self, program: Program, root: LineOpening) -> None:
        self._program = program
        self._attempt = attempt = unwind(attempt_at(root, Line(program)))
        self.claim, self.won, self.argued = root.claim.literal, attempt.won, bool(attempt.plays)

    @property
    def reason(self) -> str:
        claim, attempt = self.claim, self._attempt
        if not self.argued:
            return f"There is no argument for {claim}."
        derivation, replies = attempt.plays[0]
        if self.won:
            if not argument_of(derivation).support:
                return f"The strict knowledge alone gives {claim}."
            contested = any(reply.plays for reply in replies)
            how = "each of its defeaters is itself defeated" if contested else "has no defeater"
            return f"An argument for {claim} stands and {how}."
        how = self._in_words(replies[0])
        if attempt.opening.within is not None:
            return f"The first argument for {claim}, the only one examined, is defeated: {how}."
        if len(attempt.plays) > 1:
            how = f"against the first, {how}"
        return f"No argument for {claim} survives: {how}."

    @property
    def warrant(self) -> Argument | None:
        return argument_of(self._attempt.plays[0][0]) if self.won else None

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self._attempt.trees()

    def weak_points(self, bar_ties: bool = False) -> Iterator[tuple[str, Bound]]:
        if not self.won:
            barred = self._barred(self._attempt, bar_ties)
            yield self.claim, Bound(self._worth_trying(), frozenset(barred))
        for attempt, derivation, replies in self._winners():
            bars: dict[str, list[str]] = {}
            for reply in replies:
                bars.setdefault(reply.opening.claim.literal, []).extend(
                    self._barred(reply, bar_ties)
                )
            for literal, level in self._attacks_on(derivation, attempt.opening.blocking):
                yield literal, Bound(level, frozenset(bars.get(literal, ())))

    def ties(self) -> Iterator[tuple[str, int]]:
        level_of = self._program.level_of
        replies = (reply for _, _, replies in self._winners() for reply in replies)
        for lost in replies if self.won else (self._attempt, *replies):
            for opening, point, level in self._sweeping_defeats(lost):
                if opening.blocking:
                    yield point.literal, level_of(level)
                    if lost.opening.relation is PROPER:
                        # A weaker argument here might only block, and a tie does not answer that.
                        yield lost.opening.claim.literal, level_of(lost.opening.levels)

    def _in_words(self, defeat: Attempt) -> str:
        """How an argument for the claim is defeated. It tells a tie from a proper defeat."""
        opening, criterion = defeat.opening, self._program.ground.criterion
        assert opening.point is not None
        rival, point = opening.claim.literal, opening.point.literal
        if opening.relation is ASSUMPTION:
            return f"it assumes `not {rival}`, and an argument for {rival} stands"
        level = argument_of(defeat.plays[0][0]).level
        target = "it" if point == self.claim else f"it at {point}"
        named = f"level {level or 'strict'}"
        if opening.blocking:
            tie = f"at {named}" if criterion == "levels" else "as neither is preferred"
            return f"an argument for {rival} blocks {target} (a tie, {tie})"
        if criterion == "levels":
            levels = f"{named} against {self._program.level_of(opening.levels + 1)}"
            return f"a stronger argument for {rival} properly defeats {target} ({levels})"
        better = "more specific" if criterion == "specificity" and level else "preferred"
        return f"a {better} argument for {rival} properly defeats {target}"

    def _winners(self) -> Iterator[tuple[Attempt, Derivation, list[Attempt]]]:
        """Each undefeated argument, with the attempts on it."""
        return ((one, *one.plays[0]) for _, one, _ in self._attempt.walk() if one.won)

    def _barred(self, lost: Attempt, ties: bool) -> Iterator[str]:
        """The literals and assumptions that would bring down any argument tried here."""
        for opening, point, _ in self._sweeping_defeats(lost):
            if ties or not opening.blocking:
                yield NOT + point.literal if opening.relation is ASSUMPTION else point.literal

    def _sweeping_defeats(self, lost: Attempt) -> Iterator[tuple[LineOpening, Node, int]]:
        """The defeats that any known argument for the point attacked would suffer too.

        Each comes with that point and the winner's level. A new argument that is strong enough to
        escape would be at a weak point of the winner.
        """
        ground = self._program.ground
        for loser, (defeat,) in lost.plays:
            opening, point = defeat.opening, defeat.opening.point
            if not point or defeat.denied or not defeat.obstacles.isdisjoint(loser):
                continue
            in_play = (node.literal for _, _, found in defeat.walk() for node in found)
            if ground.has_rules and any(map(ground.rules_mention, [point.literal, *in_play])):
                continue  # With other premises, strict rules could give the defeat another course.
            level = defeat.plays[0][0][opening.claim][0]
            falls = point.levels == level if opening.blocking else not point.levels & 2 * level - 1
            if opening.relation is ASSUMPTION or (ground.criterion == "levels" and falls):
                yield opening, point, level

    def _worth_trying(self) -> float:
        """The weakest level at which a new argument for the claim could survive.

        An undefeated argument against the claim itself defeats all that are no stronger than it.
        """
        program, root, bound = self._program, self._attempt, inf
        for _, (defeat,) in root.plays if program.plain and not program.ground.strict else ():
            opening = defeat.opening
            direct = opening.point is root.opening.claim and opening.relation is PROPER
            if direct and not defeat.obstacles:
                bound = min(bound, program.level_of(defeat.plays[0][0][opening.claim][0]) - 1)
        return bound

    def _attacks_on(self, derivation: Derivation, blocking: bool) -> Iterator[tuple[str, float]]:
        """Each literal that could defeat an argument, with the weakest level that would do."""
        program, ground = self._program, self._program.ground
        levels = {point: program.level_of(bit) for point, (bit, _) in derivation.items()}
        if ground.has_rules:
            # Strict rules may give a point other subarguments, and lead on to other points.
            levels = dict.fromkeys(closure(program, derivation), max(levels.values()))
        for point, level in levels.items():
            bound = level if ground.criterion == "levels" else inf
            # Only a proper defeater answers a blocking one.
            yield complement(point.literal), bound - blocking
            if ground.has_rules:
                yield from ((one, bound) for one in threats(ground, point.literal, program.budget))
        for _, clause in derivation.values() if program.assumed else ():
            yield from ((assumed, inf) for assumed in clause.belief.absent)
