"""Conclusions that an agent works out in private, and says as facts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from ..protocols.logic.defeasible import Belief, Rule
from ..protocols.logic.defeasible.conclusions import Conclusions
from ..protocols.logic.defeasible.language.index import Index
from ..protocols.logic.defeasible.language.unification import (
    Binding,
    Signature,
    is_ground,
    most_general,
    pattern_of,
    signature,
)
from ..protocols.logic.defeasible.public.offers import MANY

_FEW = 64
"""To count facts is to decide them, so more than a few are only said to be many."""


class Attesting(Index):
    """Some beliefs, and beside them a fact for each warranted conclusion that is attested.

    But for its `levels`, it tells nothing of a conclusion's grounds, nor of an unwarranted one.
    """

    def __init__(
        self,
        plain: Index,
        conclusions: Conclusions,
        predicates: Sequence[Signature],
        attests: Callable[[str], bool],
    ) -> None:
        """`attests` picks from the literals that have these `predicates`."""
        super().__init__()
        self._plain, self._conclusions = plain, conclusions
        self._predicates, self._attests = predicates, attests
        self.general, self.assumed = plain.general, plain.assumed
        self.levels = plain.levels | conclusions.held.levels

    def _facts(self, goal: str) -> Iterator[Belief]:
        if signature(goal) in self._predicates:
            found = [goal] if is_ground(goal) else self._conclusions.derivable(pattern_of(goal))
            wanted = (literal for literal in found if self._attests(Rule(literal)))
            yield from filter(None, map(self._conclusions.fact, wanted))

    def _all_facts(self) -> Iterator[Belief]:
        return chain.from_iterable(map(self._facts, map(most_general, self._predicates)))

    def about(self, literal: str) -> Sequence[Belief]:
        return (*self._plain.about(literal), *(self._facts(literal) if is_ground(literal) else ()))

    def argues_for(self, literal: str) -> bool:
        return self._plain.argues_for(literal) or bool(self.about(literal))

    def fitting(self, goal: str) -> Iterator[tuple[Belief, Binding]]:
        yield from self._plain.fitting(goal)
        yield from ((fact, {}) for fact in self._facts(goal))

    def rules_for(self, goal: str) -> Iterator[tuple[Belief, Binding]]:
        return self._plain.rules_for(goal)

    def has_records(self, goal: str) -> bool:
        return signature(goal) in self._predicates or self._plain.has_records(goal)

    def estimate(self, goal: str) -> int:
        count = len(list(islice(self._facts(goal), _FEW + 1)))
        return self._plain.estimate(goal) + count if count <= _FEW else MANY

    def holds(self, rule: Rule) -> bool:
        return self._plain.holds(rule) or (
            rule.is_fact and any(rule in (fact, fact.rule) for fact in self.about(rule.head))
        )

    @property
    def constants(self) -> list[str]:
        attested = (name for fact in self._all_facts() for name in fact.individuals)
        return list({*self._plain.constants, *attested})

    def __contains__(self, belief: object) -> bool:
        if belief in self._plain:
            return True
        return isinstance(belief, Belief) and belief.is_fact and belief in self.about(belief.head)

    def __iter__(self) -> Iterator[Belief]:
        return chain(self._plain, self._all_facts())

    def __len__(self) -> int:
        return sum(1 for _ in self)
