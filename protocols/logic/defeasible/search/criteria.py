"""Which of two arguments is better, under the criteria other than levels."""

from ....errors import ArgusimError, BadInput
from ...recursion import reachable
from ..language.beliefs import STRICT, Argument
from ..language.index import instances_as
from ..public.common_ground import Priority
from .derivations import Derivation, argument_of
from .program import Node, Program
from .specificity import more_specific


class Preference:
    """A comparison of arguments under a program's criterion. It remembers its results."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[tuple[Argument, Argument], bool] = {}

    def prefers(self, one: Derivation, other: Derivation) -> bool:
        """Whether the first argument is strictly better."""
        pair = argument_of(one), argument_of(other)
        if pair not in self._known:
            self._known[pair] = self._decide(one, other, *pair)
        return self._known[pair]

    def _decide(
        self, one: Derivation, other: Derivation, first: Argument, second: Argument
    ) -> bool:
        ground = self._program.ground
        if STRICT in (first.level, second.level):
            # An agent's own facts outrank every defeasible argument, whatever the criterion.
            return first.level < second.level
        if ground.criterion == "specificity":
            return more_specific(self._program, one, other)
        if ground.criterion == "last-link":
            return _last_link(one) < _last_link(other)
        if isinstance(ground.criterion, str):
            # García & Simari, Def. 3.7.
            ranks = ground.priorities
            self._program.budget.spend(len(ranks))
            return _outranks(first, second, ranks) and not _outranks(second, first, ranks)
        try:
            return bool(ground.criterion(first, second) and not ground.criterion(second, first))
        except ArgusimError:
            raise
        except Exception as error:
            raise BadInput(f"the criterion raised {type(error).__name__}: {error}") from error


def _last_link(derivation: Derivation) -> int:
    """The weakest of the defeasible beliefs that are nearest to the claim."""

    def premises(node: Node) -> list[Node]:
        last = derivation[node][1]
        return [p for p in last.body if p in derivation] if last.belief.level == STRICT else []

    nearest = reachable([next(iter(derivation))], premises)
    return max(derivation[node][1].belief.level for node in nearest)


def _outranks(one: Argument, other: Argument, priorities: tuple[Priority, ...]) -> bool:
    return any(
        True
        for higher, lower in priorities
        for ours in one.support
        for binding in instances_as(higher, ours, {})
        for theirs in other.support
        for _ in instances_as(lower, theirs, binding)
    )
