"""DeLP's own semantics, and the choice between that and grounded ASPIC+."""

from collections.abc import Iterator, Sequence

from ....explain.trees import Tree
from ....limits import Limits
from ...aspic.semantics import Grounded
from ..decisions import Decision, Semantics
from ..language.beliefs import Argument
from ..public.common_ground import CommonGround
from ..search.derivations import Derivations, argument_of, flaw_of
from ..search.program import ANY_LEVEL, Clause, Program
from .forest import whole_forest
from .lines import LineOpening
from .marking import Marking
from .witnesses import shortcut


class Delp(Semantics):
    """Minimal, consistent arguments, and García & Simari's dialectical trees."""

    has_lines = True

    def decide(self, program: Program, claim: str, every_instance: bool = False) -> Decision:
        def marking(program: Program) -> Marking:
            return Marking(program, LineOpening(program.node(claim)))

        return marking(program) if every_instance else shortcut(program, claim, marking)

    def caveat(self, program: Program, claim: str) -> str:
        return ""

    def forest(self, program: Program, claim: str, nodes: int | None = None) -> tuple[Tree, ...]:
        return whole_forest(program, LineOpening(program.node(claim)), nodes)

    def flaw(self, argument: Argument, limits: Limits, ground: CommonGround) -> str | None:
        return flaw_of(argument, limits, ground)

    def arguments(self, program: Program, last: Sequence[Clause]) -> Iterator[Argument]:
        return map(argument_of, Derivations(program, last[0].head, ANY_LEVEL, last=last))


_SEMANTICS = {"delp": Delp(), "grounded": Grounded()}


def semantics_of(ground: CommonGround) -> Semantics:
    """The semantics that a common ground names."""
    return _SEMANTICS[ground.semantics]
