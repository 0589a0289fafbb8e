"""The instances of beliefs that a literal rests on, made on demand."""

from collections.abc import Collection, Iterator, Sequence
from math import inf

from ....forking import Forkable
from ....limits import Budget
from ...syntax.literals import complement
from ..language.beliefs import Belief
from ..language.index import Index
from .tabling import Tables


class Instances(Forkable, shallow="_about"):
    """The instances of the beliefs in some indexes that do not change, by their heads."""

    def __init__(
        self, sources: Sequence[Index], budget: Budget, constants: Collection[str] | None
    ) -> None:
        self.tables = Tables(sources, budget, constants=constants)
        self._sources, self._budget = list(sources), budget
        self._about: dict[str, Collection[Belief]] = {}

    def about(self, literal: str) -> Collection[Belief]:
        """The instances with this head, but for some whose premises cannot be derived."""
        if literal not in self._about:
            self._about[literal] = tuple(dict.fromkeys(self._made(literal)))
        return self._about[literal]

    def are_few(self, literal: str, steps: int) -> bool:
        """Whether all that a literal and its attackers rest on takes about this many steps."""
        floor, needed, seen = self._budget.available - steps, [literal], {literal}
        for goal in needed:
            if goal not in self._about:
                made = tuple(dict.fromkeys(self._made(goal, floor)))
                if self._budget.available < floor:
                    return False
                self._about[goal] = made
            for instance in self._about[goal]:
                linked = (*instance.body, *instance.absent, complement(goal))
                needed += [one for one in linked if one not in seen]
                seen.update(linked)
        return True

    def _made(self, literal: str, floor: float = -inf) -> Iterator[Belief]:
        for source in self._sources:
            for belief, binding in source.fitting(literal):
                self._budget.spend()
                rule = belief.bound(binding)
                needs_search = rule.general or rule.comparisons
                yield from self.tables.instances(rule, floor=floor) if needs_search else [rule]
