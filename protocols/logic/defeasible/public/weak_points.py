"""Where a new argument could turn the verdict on a growing set of beliefs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from ....forking import Forkable
from ....limits import Budget, Limits
from ...syntax.literals import atom_of, complement
from ..decisions import Decision
from ..delp.semantics import semantics_of
from ..language.beliefs import NOT, Belief
from ..language.index import GrowingIndex
from ..language.unification import match
from ..search.bounds import UNBOUNDED, Bound
from ..search.program import Program
from .common_ground import CommonGround

Want: TypeAlias = tuple[str, Bound]
"""A literal, with the bound on a new argument for it. A rule stands for its premises together."""
Sides: TypeAlias = tuple[str, ...]
"""Claims that are decided in turn, until one is warranted."""


class Fallen(Forkable, shallow="guards beliefs _watched _unusable", nested="_users"):
    """The literals that are beaten wherever they are used, and the beliefs that need none of them.

    A literal has fallen if an argument that nothing attacks is stronger than any for it. Leaving
    out all that uses it keeps each verdict as it is, and keeps the work on a verdict small.
    Strict rules open other ways to attack, so nothing falls that one of them bears on.
    """

    def __init__(self, beliefs: Sequence[Belief] = ()) -> None:
        self.beliefs: list[Belief] = []
        """All the beliefs that it was given, live or not."""
        self.literals: dict[str, None] = {}
        """An assumption is among them with its `not`."""
        self.guards: list[Want] = []
        """Where a new argument could raise one of them again."""
        self.live = GrowingIndex()
        self._users: dict[str, list[Belief]] = {}
        self._watched = set[str]()
        """The literals that a fall depends on."""
        self._unusable = set[str]()
        """The premises that would keep a winning argument out of some line."""
        self.add(beliefs)

    def admits(self, belief: Belief) -> bool:
        """Whether all that has fallen stays down if this belief is added."""
        standing = (premise for premise in _premises(belief) if premise not in self.literals)
        return belief.head not in self._watched and self._unusable.isdisjoint(standing)

    def add(self, beliefs: Sequence[Belief]) -> None:
        self.beliefs += beliefs
        live = [belief for belief in beliefs if self.literals.keys().isdisjoint(_premises(belief))]
        for belief in self.live.extend(live):
            for premise in _premises(belief):
                self._users.setdefault(premise, []).append(belief)

    def fell(self, literal: str, winner: Decision, program: Program) -> bool:
        """Leave a literal out if the decision on its rival shows that it has fallen."""
        argument = winner.warrant
        if not argument or any(map(program.ground.rules_mention, program.literals())):
            return False
        guards = list(winner.weak_points())
        for point, bound in guards:
            too_strong = program.up_to(bound.level) if point == literal else -1
            if program.node(point).levels & too_strong:
                return False
        unusable = {argument.claim, *(NOT + belief.head for belief in argument.support)} - {literal}
        if any(user in self.live for one in unusable for user in self._users.get(one, ())):
            return False
        self.literals[literal] = None
        self.guards += guards
        self._watched.update(program.literals())
        self._unusable |= unusable
        self.live.discard([*self.live.about(literal), *self._users.pop(literal, ())])
        return True


class WeakPoints(Forkable, shallow="points changed _unsettled", nested="_readers"):
    """For each claim that is followed, the new arguments that could turn its verdict.

    Once nobody has anything to add at these points, or at the guards of what has fallen, the pooled
    beliefs give the same verdict. Agents that take in the same moves find the same points.
    Call `settle` before you read them.
    """

    def __init__(self, topic: str, ground: CommonGround, limits: Limits, stands_in: bool) -> None:
        """Unless `something` `stands_in` unsaid, a proof that needs someone waits for a name."""
        self.points: dict[Sides, tuple[Want, ...]] = {}
        self.ties: dict[Sides, tuple[tuple[str, int], ...]] = {}
        """The conditions on which those points pass over literals that are merely blocked."""
        self.changed: list[Sides] = []
        """Each claim as its points were set."""
        self.fallen = Fallen()
        """The fallen literals. It is replaced if a new belief may have raised one of them."""
        self._topic, self._ground, self._limits = topic, ground, limits
        self._budget = Budget(limits)
        self._readers: dict[str, dict[Sides, None]] = {}
        """For each atom, the claims whose last decision looked at it."""
        self._unsettled: dict[Sides, None] = {}
        self._bars_ties = False
        self._named: tuple[str, ...] | None = () if stands_in else None

    def follow(self, sides: Sides) -> None:
        """Keep the points of some claims from now on."""
        self._unsettled[sides] = None

    def settle(self) -> None:
        """Work out the points that may have changed."""
        for sides in list(self._unsettled):
            self._settle(sides)
            del self._unsettled[sides]

    def add(self, beliefs: Sequence[Belief]) -> None:
        """Take in the beliefs that one move has made public. They have no variables."""
        if not all(map(self.fallen.admits, beliefs)):
            self.fallen = Fallen([*self.fallen.beliefs, *beliefs])
            return self._follow_again(self.points)
        self.fallen.add(beliefs)
        readers = (self._readers.pop(atom_of(belief.head), ()) for belief in beliefs)
        touched = dict.fromkeys(sides for some in readers for sides in some)
        return self._follow_again(self.points if self._ground.has_rules else touched)

    def meet(self, individuals: Iterable[str]) -> None:
        """Take in newly named individuals, if strict knowledge speaks of anyone at all."""
        if self._ground.sweeps:
            self._named = (*(self._named or ()), *individuals)
            self._follow_again(self.points)

    def bar_ties(self, bars: bool) -> None:
        """Say whether the points may pass over a literal that an equal argument blocks."""
        if bars != self._bars_ties:
            self._bars_ties = bars
            self._follow_again(self.points)

    def _follow_again(self, claims: Iterable[Sides]) -> None:
        self._unsettled |= dict.fromkeys(claims)

    def _settle(self, sides: Sides) -> None:
        points, ties = self._decide(sides)
        while self._leave_out(literal for _, bound in points for literal in sorted(bound.barred)):
            points, ties = self._decide(sides)
        self.ties.pop(sides, None)
        self.ties |= {sides: ties} if ties else {}
        wanted = tuple((point, bound) for point, bound in points if point not in bound.barred)
        if wanted != self.points.get(sides):
            self.points[sides] = wanted
            self.changed.append(sides)

    def _decide(self, sides: Sides) -> tuple[list[Want], tuple[tuple[str, int], ...]]:
        program, ground = self._program(), self._ground
        points, ties = dict[Want, None](), list[tuple[str, int]]()
        for claim in sides:
            decision = semantics_of(ground).decide(program, claim, every_instance=True)
            points |= dict.fromkeys(decision.weak_points(self._bars_ties))
            ties += decision.ties() if self._bars_ties else ()
            if decision.won:
                break
        literals = list(program.literals())
        if ground.criterion == "specificity" and ground.has_rules:
            # A new argument for a premise of a strict rule can change which is more specific.
            points |= {
                (literal, UNBOUNDED): None for literal in literals if ground.mentions(literal)
            }
        self._budget.spend(len(literals))
        for literal in literals:
            self._readers.setdefault(atom_of(literal), {})[sides] = None
        program.close()
        return list(points), tuple(ties)

    def _leave_out(self, barred: Iterable[str]) -> bool:
        """Leave out those of some beaten literals that have fallen, and say whether any had."""
        any_fell = False
        for literal in dict.fromkeys(barred):
            rival = literal.removeprefix(NOT) if literal.startswith(NOT) else complement(literal)
            # Only literals about individuals come in such numbers that it pays to leave them out.
            if rival.endswith(")") and match(atom_of(self._topic), atom_of(rival)) is None:
                program = self._program()
                winner = semantics_of(self._ground).decide(program, rival, every_instance=True)
                any_fell |= self.fallen.fell(literal, winner, program)
                program.close()
        return any_fell

    def _program(self) -> Program:
        return Program(
            self.fallen.live,
            limits=self._limits,
            ground=self._ground,
            budget=self._budget,
            about=self._topic,
            named=self._named,
        )


def _premises(belief: Belief) -> Iterator[str]:
    """Its premises, and its assumptions with their `not`."""
    yield from belief.body
    yield from (NOT + literal for literal in belief.absent)
