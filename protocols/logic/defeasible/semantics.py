"""DeLP's own semantics, and the choice between that and grounded ASPIC+."""

from collections.abc import Iterator, Sequence
from math import inf

from ...limits import Limits
from ...trees import Tree
from ..aspic.semantics import Grounded
from ..literals import complement
from .beliefs import Argument
from .common_ground import CommonGround
from .decisions import Decision, Semantics
from .derivations import Derivations, argument_of, flaw_of
from .forest import whole_forest
from .lines import Opening
from .program import ANY_LEVEL, Clause, Program
from .verdicts import reason_for
from .warrant import Attempt, decide
from .witnesses import narrowed


class Marking(Decision):
    """The result of DeLP's marking game."""

    def __init__(self, attempt: Attempt, program: Program) -> None:
        self._attempt, self._program = attempt, program
        self.claim = attempt.opening.claim.literal
        self.won, self.argued = attempt.won, bool(attempt.plays)

    @property
    def reason(self) -> str:
        first_only = self._attempt.opening.within is not None
        return reason_for(self._attempt, self._program, first_only)

    @property
    def warrant(self) -> Argument | None:
        return argument_of(self._attempt.plays[0][0]) if self.won else None

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self._attempt.trees()

    def weak_points(self) -> Iterator[tuple[str, float]]:
        """These are enough only in Black & Hunter's fragment, where `Program.plain` holds."""
        if not self.won:
            yield self.claim, inf
        for _, attempt, derivation in self._attempt.walk():
            if attempt.won:
                # Only a proper defeater answers a blocking one.
                margin = attempt.opening.blocking
                for point, (level, _) in derivation.items():
                    yield complement(point.literal), self._program.level_of(level) - margin


class Delp(Semantics):
    """Minimal, consistent arguments, and García & Simari's dialectical trees."""

    has_lines = True

    def decide(self, program: Program, claim: str, every_instance: bool = False) -> Decision:
        program = program if every_instance else narrowed(program, claim)
        return Marking(decide(program, Opening(program.node(claim))), program)

    def caveat(self, program: Program, claim: str) -> str:
        return ""

    def forest(self, program: Program, claim: str, nodes: int | None = None) -> tuple[Tree, ...]:
        return whole_forest(program, Opening(program.node(claim)), nodes)

    def flaw(self, argument: Argument, limits: Limits, ground: CommonGround) -> str | None:
        return flaw_of(argument, limits, ground)

    def arguments(self, program: Program, last: Sequence[Clause]) -> Iterator[Argument]:
        return map(argument_of, Derivations(program, last[0].head, ANY_LEVEL, last=last))


_SEMANTICS = {"delp": Delp(), "grounded": Grounded()}


def semantics_of(ground: CommonGround) -> Semantics:
    """The semantics that a common ground names."""
    return _SEMANTICS[ground.semantics]


def decision_on(program: Program, claim: str) -> Decision:
    """Whether a literal is warranted, under the semantics of the program's common ground."""
    return semantics_of(program.ground).decide(program, claim)
