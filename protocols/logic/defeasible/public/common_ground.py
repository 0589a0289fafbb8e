"""What arguments take for granted: the strict knowledge, and how arguments are compared."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ....errors import BadInput, known_name, listing
from ....forking import Frozen
from ....limits import DEFAULT_LIMITS, Budget, Limits
from ...syntax.literals import atom_of, complement
from ..language.beliefs import STRICT, Argument, Belief, Rule
from ..language.index import Index
from ..language.unification import (
    Binding,
    Signature,
    is_ground,
    match,
    most_general,
    signature,
    specialise,
)
from ..language.variables import well_formed
from ..search.tabling import Tables

Criterion = str | Callable[[Argument, Argument], bool]
"""A name, or a function that says whether its first argument is strictly better than its second."""

_CRITERIA = {
    "levels": "levels",
    "last-link": "last-link",
    "specificity": "specificity",
    "priorities": "priorities",
    # The Prolog interpreter's names.
    "more-specific": "specificity",
    "rules-priorities": "priorities",
    "lab-comparison": "levels",
}


def criterion_named(name: str) -> str:
    plain = known_name(name, _CRITERIA, "criterion", listing)
    return _CRITERIA[plain]


def semantics_named(name: str) -> str:
    return known_name(name, ("delp", "grounded"), "semantics", listing)


class Priority(NamedTuple):
    higher: Rule
    lower: Rule

    def __str__(self) -> str:
        return f"has_priority(({self.higher}), ({self.lower}))"


class CommonGround(Frozen):
    """DeLP's Π, a criterion and a semantics. Contradictory strict knowledge is refused."""

    def __init__(
        self,
        strict: Iterable[Belief] = (),
        criterion: Criterion = "levels",
        priorities: Iterable[Priority] = (),
        limits: Limits = DEFAULT_LIMITS,
        semantics: str = "delp",
        transposed: bool = False,
    ) -> None:
        """If `transposed`, the strict rules are joined by their transpositions."""
        if semantics == "grounded" and criterion not in ("levels", "last-link"):
            given = f"`{criterion}`" if isinstance(criterion, str) else "a function"
            reason = f"grounded semantics compares by `levels` or `last-link`, and not by {given}"
            raise BadInput(reason)
        if transposed and semantics != "grounded":
            raise BadInput("`transpose` is for grounded semantics; DeLP has no need of it")
        self.semantics, self.transposed = semantics, transposed
        self.strict = Index(chain.from_iterable(map(_transposed, strict)) if transposed else strict)
        self.criterion = criterion
        self.priorities = tuple(sorted(set(priorities)))
        if self.priorities and criterion in ("levels", "last-link"):
            raise BadInput("rule priorities have no effect unless the criterion is `priorities`")
        self._by_premise: dict[str | Signature, list[tuple[Belief, str]]] = {}
        self._signatures = {signature(belief.head) for belief in self.strict}
        self._check(Tables([self.strict], Budget(limits)))
        for rule in self.strict:
            for premise in rule.body:
                key = premise if is_ground(premise) else signature(premise)
                self._by_premise.setdefault(key, []).append((rule, premise))
                self._signatures.add(signature(premise))

    @property
    def has_rules(self) -> bool:
        return bool(self._by_premise)

    def mentions(self, literal: str) -> bool:
        """Whether its predicate, with this sign, occurs in the strict knowledge."""
        return signature(literal) in self._signatures

    def rules_mention(self, literal: str) -> bool:
        """Whether its predicate, with either sign, occurs in a strict rule."""
        return signature(atom_of(literal)) in self._in_rules

    def using(self, literal: str) -> Iterator[tuple[Belief, Binding]]:
        """The strict rules that have a premise this literal fits, with what it binds in each."""
        exact = is_ground(literal)
        for key in (literal, signature(literal)) if exact else self._by_premise:
            for rule, premise in self._by_premise.get(key, ()):
                if (binding := (match if exact else specialise)(premise, literal)) is not None:
                    yield rule, binding

    def may_clash(self, rule: Belief) -> bool:
        """Whether strict rules lead from this one's head to a predicate that has both signs."""
        return signature(rule.head) in self._clashing

    @cached_property
    def sweeps(self) -> bool:
        """Whether a strict rule concludes something of every individual."""
        return any(rule.unbound for rules in self.strict.general.values() for rule in rules)

    @cached_property
    def _in_rules(self) -> set[Signature]:
        rules = (belief for belief in self.strict if belief.body)
        return {signature(atom_of(one)) for rule in rules for one in (rule.head, *rule.body)}

    @cached_property
    def _clashing(self) -> set[Signature]:
        premises: dict[Signature, list[Signature]] = {}
        for rule in self.strict:
            premises.setdefault(signature(rule.head), []).extend(map(signature, rule.body))
        found = [signature(b.head) for b in self.strict if self.mentions(complement(b.head))]
        for head in found:
            found += premises.pop(head, ())
        return set(found)

    def _check(self, certain: Tables) -> None:
        for predicate, arity in sorted(self._signatures):
            if predicate[0] == "~" and (atom_of(predicate), arity) in self._signatures:
                goal = most_general((predicate, arity))
                for literal in list(certain.answers(goal)):
                    if certain.answers(atom := complement(literal)):
                        raise BadInput(
                            f"the strict knowledge is contradictory: {_proof(atom, certain)}, "
                            f"and {_proof(literal, certain)}"
                        )


def _transposed(rule: Belief) -> Iterator[Belief]:
    """A strict rule, and for each premise the rule that denies it if the head is denied."""
    yield rule
    for premise in rule.body:
        others = [complement(rule.head), *(other for other in rule.body if other != premise)]
        try:
            yield well_formed(Belief(complement(premise), others, STRICT, rule.comparisons))
        except BadInput:
            reason = f"`{rule.rule}` cannot be transposed: it compares what only `{premise}` binds"
            raise BadInput(reason) from None


def _proof(literal: str, certain: Tables) -> str:
    used = certain.derivation([literal])[:20]
    return f"{literal} follows from `{'; '.join(belief.rule for belief in used)}`"


NO_GROUND = CommonGround()
