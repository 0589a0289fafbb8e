"""Rules, beliefs and arguments (Black & Hunter, Defs. 1, 2 and 6)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from ....errors import BadValue
from ....forking import Frozen
from ...recursion import reachable
from ...syntax.literals import complement, is_variable, variables
from ...syntax.sums import Sum, replaced, terms_in
from .arithmetic import constant_of, evaluate
from .comparisons import Comparison
from .unification import constants_in, is_ground, substitute

STRICT = 0
"""The level of strict rules and of facts: stronger than any that can be written as a number."""
NOT = "not "
_NONE = frozenset[str]()


class Rule(Frozen, str):
    """A rule, or with no premises a fact. It equals its canonical text."""

    __slots__ = ("absent", "body", "comparisons", "general", "head", "name")
    head: str
    """The literal that it concludes."""
    body: tuple[str, ...]
    """The literals that must be shown."""
    absent: tuple[str, ...]
    """The literals that it assumes cannot be shown: its `not` premises, and its name negated."""
    comparisons: tuple[Comparison, ...]
    """The premises that are evaluated, such as `A > 65`."""
    name: str | None
    """The atom whose negation undercuts it."""
    general: bool
    """Whether it has variables."""

    def __new__(
        cls,
        head: str,
        premises: Iterable[str] = (),
        comparisons: Iterable[Comparison] = (),
        name: str | None = None,
        suffix: str = "",
    ) -> Self:
        body = tuple(sorted(set(premises))) if premises else ()
        tests = tuple(sorted(set(comparisons))) if comparisons else ()
        conditions, absent = (*body, *map(str, tests)) if tests else body, ()
        text = f"{' & '.join(conditions)} -> {head}" if conditions else head
        if NOT in text:
            absent = tuple([p.removeprefix(NOT) for p in body if p.startswith(NOT)])
            body = tuple([p for p in body if not p.startswith(NOT)])
        if name:
            text, absent = f"{name}: {text}", (*absent, complement(name))
        rule = super().__new__(cls, text + suffix)
        rule.head, rule.body, rule.absent = head, body, absent
        rule.comparisons, rule.name = tests, name
        rule.general = "(" in text and not all(map(is_ground, (head, *body, *absent)))
        if tests and any(test.variables for test in tests):
            rule.general = True
        return rule

    @property
    def premises(self) -> tuple[str, ...]:
        """The literals before the arrow, each with its `not`. Comparisons are not among them."""
        written = self.absent[:-1] if self.name else self.absent
        return (*self.body, *(NOT + literal for literal in written)) if written else self.body

    @property
    def variables(self) -> list[str]:
        """Each occurrence of a variable."""
        names = [name for part in (self.head, *self.body, *self.absent) for name in variables(part)]
        return names + [name for test in self.comparisons for name in test.variables]

    @property
    def individuals(self) -> list[str]:
        """Each occurrence of a constant in its literals."""
        literals = (self.head, *self.body, *self.absent) if "(" in self else ()
        return [name for literal in literals for name in constants_in(literal)]

    @property
    def computed(self) -> frozenset[str]:
        """The variables that a `=` binds, as `M = W * 1.5` does once `W` is bound."""
        return frozenset(name for name, _ in self._definitions()) if self.comparisons else _NONE

    def _definitions(self) -> Sequence[tuple[str, str]]:
        equations = tuple(pair for test in self.comparisons for pair in test.definitions)
        return _in_order(equations, self.body) if equations else ()

    def solved(self, binding: Mapping[str, str]) -> Mapping[str, str]:
        """The binding with each computed variable whose value follows from it."""
        while self.comparisons and (more := self._next_value(binding)):
            binding = {**{name: more.get(term, term) for name, term in binding.items()}, **more}
        return binding

    def _next_value(self, binding: Mapping[str, str]) -> dict[str, str]:
        for name, side in self._definitions():
            if is_variable(name := binding.get(name, name)):
                with suppress(BadValue):  # It is an error only once the other premises hold.
                    if (value := evaluate(side := replaced(side, binding))) is not None:
                        return {name: constant_of(value) if isinstance(side, Sum) else side}
        return {}

    @property
    def unbound(self) -> tuple[str, ...]:
        """The variables that no premise binds, which range over every individual."""
        if not self.general:
            return ()
        bound = {name for premise in self.body for name in variables(premise)} | self.computed
        loose = (name for part in (self.head, *self.absent) for name in variables(part))
        return tuple(dict.fromkeys(name for name in loose if name not in bound))

    @property
    def is_fact(self) -> bool:
        """Whether it has no premises of any kind."""
        return not (self.body or self.absent or self.comparisons)

    @property
    def is_void(self) -> bool:
        """Whether one of its comparisons is false, so that it can never be used."""
        return any(test.truth is False for test in self.comparisons)

    def check_comparisons(self, source: "Rule | None" = None) -> None:
        """Refuse a value that a comparison cannot use. `source` is what this is an instance of."""
        for test in self.comparisons:
            try:
                test.evaluate()
            except BadValue as error:
                reason = f"`{(source or self).rule}` cannot evaluate `{test}`: {error.reason}"
                raise BadValue(reason, terms=error.terms, premises=self.body) from None

    @property
    def rule(self) -> "Rule":
        """The rule or fact without its level."""
        return _without_level(self, *map(type, self.comparisons))

    def instance(self, binding: Mapping[str, str]) -> "Rule":
        """The rule, without any level, with these variables replaced."""
        return Rule(*self._parts(binding))

    def _parts(
        self, binding: Mapping[str, str]
    ) -> tuple[str, list[str], list[Comparison], str | None]:
        binding = self.solved(binding)
        return (
            substitute(self.head, binding),
            [substitute(premise, binding) for premise in self.premises],
            [test.bound(binding) for test in self.comparisons],
            self.name and substitute(self.name, binding),
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Rule, (self.head, self.premises, self.comparisons, self.name)


@lru_cache(maxsize=1024)
def _in_order(
    equations: tuple[tuple[str, str], ...], body: tuple[str, ...]
) -> Sequence[tuple[str, str]]:
    """Each computed variable with the side that gives its value, after those that it needs."""
    known = {name for premise in body for name in variables(premise)}
    found: list[tuple[str, str]] = []
    # Several instants equal one date. So if a premise has the variable, `=` binds only a number.
    waiting = [(name, side) for name, side in equations if name not in known or _is_numeric(side)]
    while ready := [
        (name, side)
        for name, side in waiting
        if known.issuperset(filter(is_variable, terms_in(side)))
    ]:
        found += ready
        known.update(name for name, _ in ready)
        waiting = [pair for pair in waiting if pair not in ready]
    return found


@lru_cache(maxsize=1 << 12)
def _without_level(rule: Rule, *_kinds: type) -> Rule:
    """The kinds of its comparisons are in the key, since an old log's have the same text."""
    return Rule(rule.head, rule.premises, rule.comparisons, rule.name)


def _is_numeric(side: str) -> bool:
    return isinstance(side, Sum) and side.operator not in ("min", "max")


class Belief(Rule):
    """A rule or fact with a level, where lower is stronger."""

    __slots__ = ("level",)
    level: int
    """The number after `@`."""

    def __new__(
        cls,
        head: str,
        premises: Iterable[str] = (),
        level: int = 1,
        comparisons: Iterable[Comparison] = (),
        name: str | None = None,
    ) -> Self:
        belief = super().__new__(cls, head, premises, comparisons, name, f" @{level or 'strict'}")
        belief.level = level
        return belief

    def bound(self, binding: Mapping[str, str]) -> "Belief":
        """The belief with these variables replaced, and those that can then be computed."""
        if not (binding or (self.general and self.comparisons)):
            return self
        head, premises, comparisons, name = self._parts(binding)
        return Belief(head, premises, self.level, comparisons, name)

    def __reduce__(self) -> tuple[object, ...]:
        return Belief, (self.head, self.premises, self.level, self.comparisons, self.name)


@dataclass(frozen=True, slots=True)
class Argument(Frozen):
    """A claim with the beliefs that support it."""

    support: frozenset[Belief]
    """The beliefs that derive the claim."""
    claim: str
    """The literal that it argues for."""
    strict: frozenset[Belief] = field(default=frozenset(), compare=False)
    """The strict rules that lead from the support to the claim. They are no part of it."""

    @property
    def level(self) -> int:
        """The level of its weakest belief (Def. 9)."""
        return max((belief.level for belief in self.support), default=STRICT)

    @property
    def beliefs(self) -> list[Belief]:
        """The support in a fixed order, facts first."""
        return sorted(sorted(self.support), key=lambda belief: bool(belief.body))

    def subarguments(self) -> Iterator["Argument"]:
        """An argument for each literal on the way to the claim, this one among them."""
        by_head = {belief.head: belief for belief in [*sorted(self.strict), *self.beliefs]}
        premises = {head: [p for p in b.body if p in by_head] for head, b in by_head.items()}
        for claim in by_head:
            used = {by_head[head] for head in reachable([claim], premises.__getitem__)}
            yield Argument(self.support & used, claim, self.strict & used)

    def to_dict(self) -> dict[str, Any]:
        """The argument as it stands in a log."""
        return {"support": list(map(str, self.beliefs)), "claim": self.claim}

    def __str__(self) -> str:
        return f"<{{{'; '.join(self.beliefs)}}}, {self.claim}>"

    def __repr__(self) -> str:
        return f"Argument({self})"
