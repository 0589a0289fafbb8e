"""Conclusions that an agent works out in private, and says as facts."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from weakref import WeakKeyDictionary

from ..protocols import BadInput, Limits
from ..protocols.errors import BadValue
from ..protocols.logic.defeasible import Belief, Rule
from ..protocols.logic.defeasible.delp.semantics import semantics_of
from ..protocols.logic.defeasible.language.index import Index
from ..protocols.logic.defeasible.language.unification import (
    Binding,
    Signature,
    is_ground,
    most_general,
    pattern_of,
    signature,
)
from ..protocols.logic.defeasible.public.common_ground import CommonGround
from ..protocols.logic.defeasible.public.offers import MANY
from ..protocols.logic.defeasible.search.program import Program
from ..protocols.logic.defeasible.theory import DefeasibleTheory

_FEW = 64
"""To count facts is to decide them, so more than a few are only said to be many."""


class Conclusions:
    """What all of one agent's beliefs warrant. Each is worked out when it is first asked for."""

    def __init__(self, held: Index, ground: CommonGround, limits: Limits) -> None:
        self.held, self.ground, self.limits = held, ground, limits
        rules = chain(*held.general.values(), *ground.strict.general.values())
        self._sweeps = any(rule.unbound for rule in rules)
        self.fact = lru_cache(1 << 16)(self._fact)
        self.derivable = lru_cache(1 << 8)(self._derivable)

    def _fact(self, literal: str) -> Belief | None:
        """The literal at the level of its best warrant, unless it has none or is common ground."""
        # Such a rule holds of any name at all, but the facts must not depend on who is asked about.
        if self._sweeps and literal not in self.derivable(most_general(signature(literal))):
            return None
        with self._program() as program:
            # A short cut finds some warrant, but not always the strongest.
            decision = semantics_of(self.ground).decide(program, literal, every_instance=True)
            warrant = decision.warrant
        return Belief(literal, level=warrant.level) if warrant and warrant.support else None

    def _derivable(self, pattern: str) -> dict[str, None]:
        """A pattern's derivable instances, sorted so as not to show which rule gave each."""
        with self._program() as program:
            return dict.fromkeys(sorted(program.answers(pattern)))

    @contextmanager
    def _program(self) -> Generator[Program]:
        program = Program(self.held, limits=self.limits, ground=self.ground)
        try:
            yield program
        except BadValue:
            # The error goes to whoever runs the dialogue, and would quote the rule and the value.
            raise BadInput(
                "a private ground of an attested conclusion has a value that its rule cannot use; "
                "query the agent's own beliefs for that conclusion to see which"
            ) from None
        finally:
            program.close()


_LATEST = WeakKeyDictionary[DefeasibleTheory, Conclusions]()


def conclusions_of(theory: DefeasibleTheory, ground: CommonGround, limits: Limits) -> Conclusions:
    """They follow from these alone, so one case after another can use the same."""
    known = _LATEST.get(theory)
    if known is None or known.ground is not ground or known.limits is not limits:
        known = _LATEST[theory] = Conclusions(theory.index, ground, limits)
    return known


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
