"""Rules, beliefs and arguments (Black & Hunter, Defs. 1, 2 and 6)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ...forking import Frozen
from ..literals import complement
from .unification import is_ground, substitute

STRICT = 0
"""The level of strict rules and of facts: stronger than any that can be written as a number."""
NOT = "not "


class Rule(Frozen, str):
    """A rule, or with no premises a fact. It equals its canonical text."""

    __slots__ = ("absent", "body", "general", "head")
    head: str
    body: tuple[str, ...]
    absent: tuple[str, ...]
    """The literals that it assumes cannot be shown: its `not` premises."""
    general: bool
    """Whether it has variables."""

    def __new__(cls, head: str, premises: Iterable[str] = (), suffix: str = "") -> Self:
        body, absent = tuple(sorted(set(premises))), ()
        text = f"{' & '.join(body)} -> {head}" if body else head
        if NOT in text:
            absent = tuple([p.removeprefix(NOT) for p in body if p.startswith(NOT)])
            body = tuple([p for p in body if not p.startswith(NOT)])
        rule = super().__new__(cls, text + suffix)
        rule.head, rule.body, rule.absent = head, body, absent
        rule.general = "(" in text and not all(map(is_ground, (head, *body, *absent)))
        return rule

    @property
    def premises(self) -> tuple[str, ...]:
        return (*self.body, *(NOT + literal for literal in self.absent))

    @property
    def is_fact(self) -> bool:
        return not (self.body or self.absent)

    def instance(self, binding: Mapping[str, str]) -> "Rule":
        """The rule, without any level, with these variables replaced."""
        premises = [substitute(premise, binding) for premise in self.premises]
        return Rule(substitute(self.head, binding), premises)

    def __reduce__(self) -> tuple[object, ...]:
        return Rule, (self.head, self.premises)


class Belief(Rule):
    """A rule or fact with a level, where lower is stronger."""

    __slots__ = ("level",)
    level: int

    def __new__(cls, head: str, premises: Iterable[str] = (), level: int = 1) -> Self:
        belief = super().__new__(cls, head, premises, f" @{level or 'strict'}")
        belief.level = level
        return belief

    @property
    def rule(self) -> Rule:
        return Rule(self.head, self.premises if self.absent else self.body)

    def bound(self, binding: Mapping[str, str]) -> "Belief":
        """The belief with these variables replaced."""
        if not binding:
            return self
        rule = self.instance(binding)
        return Belief(rule.head, rule.premises, self.level)

    def __reduce__(self) -> tuple[object, ...]:
        return Belief, (self.head, self.premises, self.level)


@dataclass(frozen=True, slots=True)
class Argument(Frozen):
    """A claim with the beliefs that support it."""

    support: frozenset[Belief]
    claim: str
    strict: frozenset[Belief] = field(default=frozenset(), compare=False)
    """The strict rules that lead from the support to the claim. They are no part of it."""

    @property
    def level(self) -> int:
        """That of the weakest belief (Def. 9)."""
        return max((belief.level for belief in self.support), default=STRICT)

    @property
    def beliefs(self) -> list[Belief]:
        """The support in a fixed order, facts first."""
        return sorted(sorted(self.support), key=lambda belief: bool(belief.body))

    def conflicts_with(self, other: "Argument") -> bool:
        """Def. 7."""
        return self.claim == complement(other.claim)

    def subarguments(self) -> Iterator["Argument"]:
        """One for each literal on the way to the claim, this argument among them."""
        by_head = {belief.head: belief for belief in [*sorted(self.strict), *self.beliefs]}
        for claim in by_head:
            used, needed = set[Belief](), [claim]
            for literal in needed:
                if (belief := by_head.get(literal)) and belief not in used:
                    used.add(belief)
                    needed += belief.body
            yield Argument(self.support & used, claim, self.strict & used)

    def to_dict(self) -> dict[str, Any]:
        """As it stands in a log."""
        return {"support": list(map(str, self.beliefs)), "claim": self.claim}

    def __str__(self) -> str:
        return f"<{{{'; '.join(self.beliefs)}}}, {self.claim}>"

    def __repr__(self) -> str:
        return f"Argument({self})"
