"""Agents for a protocol that a scenario declares. They play the generic strategies."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from ...protocols import Move
from ...protocols.custom import Custom
from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Argument
from ..beliefs import BeliefBase
from ..family import Family
from ..mind import Mind


class _Repertoire(Forkable, Collection[str], shared="_beliefs", shallow="_arguments"):
    """A belief base that builds each claim's arguments once, as every target asks for them."""

    def __init__(self, beliefs: BeliefBase, budget: Budget) -> None:
        self._base, self._beliefs, self._budget = beliefs, sorted(beliefs), budget
        self._arguments: dict[str, tuple[Argument, ...]] = {}

    def arguments(self, claim: str) -> tuple[Argument, ...]:
        if claim not in self._arguments:
            self._arguments[claim] = found = self._base.arguments(claim)
            self._budget.spend(sum(len(argument.support) for argument in found))
        return self._arguments[claim]

    def __contains__(self, belief: object) -> bool:
        return belief in self._beliefs

    def __iter__(self) -> Iterator[str]:
        return iter(self._beliefs)

    def __len__(self) -> int:
        return len(self._beliefs)


class CustomMind(Mind):
    """A mind that charges the options of a declared protocol to its budget."""

    @cached_property
    def _budget(self) -> Budget:
        return Budget(self.state.setup.limits)

    @cached_property
    def _repertoire(self) -> _Repertoire:
        return _Repertoire(self.profile.beliefs, self._budget)

    def candidates(self) -> Iterable[Move]:
        options = list(self.state.options(self.name, self._repertoire, self.heard))
        self._budget.spend(len(self.heard) + 2 * len(options))
        return self._unmarked(options)

    def _uttered(self, move: Move) -> list[str]:
        """An act that takes its target's content may repeat an argument."""
        repeated = move.content.beliefs if isinstance(move.content, Argument) else ()
        return [*super()._uttered(move), *repeated]


CUSTOM = Family(Custom, mind=CustomMind)
