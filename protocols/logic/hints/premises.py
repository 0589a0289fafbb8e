"""Premises that nearly match what some belief supplies. One that matches nothing is normal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..syntax.literals import atom_of, complement, is_variable, take_apart, variables
from .slips import Slip
from .spellings import Spellings

_BUILT_INS = {
    1: "atom atomic integer nonvar",
    2: "less greater less_equal greater_equal leq geq lt gt eq neq equal equals dif is succ",
    3: "between plus",
}

Place = tuple[str, int, int]
"""A predicate, its number of arguments, and the place of one of them."""


class Usage(NamedTuple):
    """The literals that one rule concludes and needs."""

    conclusions: Sequence[str]
    premises: Sequence[str]
    holder: int | None
    """The place of the rule's theory, as in a `Slip`."""
    undercut: str | None = None
    """The rule's name negated, which counts among its premises."""


class Inventory:
    """The literals that some beliefs supply and those that their rules want, by predicate."""

    def __init__(self, facts: Sequence[str], rules: Sequence[Usage]) -> None:
        self.facts, self.rules = facts, rules
        self.supplied = _by_predicate([*facts, *(c for rule in rules for c in rule.conclusions)])
        self.wanted = _by_predicate(dict.fromkeys(p for rule in rules for p in rule.premises))
        self.undercuts = {rule.undercut for rule in rules}
        self._columns: dict[Place, dict[str, str]] = {}
        self._terms: dict[Place, Spellings] = {}

    def slips(self) -> Iterator[Slip]:
        """The premises that seem mistyped. If one comes twice, the later reason is likelier."""
        for name, premises in self.wanted.items():
            if near := self.near(name):
                if name in self.supplied:  # Then only the facts that nobody wants are suspect.
                    near = [n for n in near if n in self.stated and n not in self.wanted]
                examples = [head for other in near for head in self.supplied[other]]
                for premise in premises:
                    yield from self._nearly(premise, examples, "its name is spelt otherwise")
        yield from self._built_ins()
        for name, premises in self.wanted.items():
            heads = self.supplied.get(name, [])
            has_arguments = premises != [name] or heads.count(name) < len(heads)
            if heads and has_arguments:
                yield from self._other_arities(heads, premises)
                yield from self._other_constants(heads, premises)

    def near(self, name: str) -> list[str]:
        """The supplied predicates that are nearly this one."""
        return self._spellings.near(name)

    def near_terms(self, place: Place, term: str) -> list[str]:
        """The constants that are supplied in one place, and are nearly this one."""
        if place not in self._terms:
            self._terms[place] = Spellings(t for t in self.column(place) if not is_variable(t))
        return self._terms[place].near(term)

    def rows(self, name: str, arity: int) -> Iterator[tuple[str, Sequence[str]]]:
        """Each supplied literal of this predicate and arity, with its arguments."""
        start = len(name) + 1
        for literal in self.supplied.get(name, ()):
            # Only quoted text needs the slow way.
            terms = take_apart(literal)[1] if '"' in literal else literal[start:-1].split(", ")
            if len(terms) == arity and terms[0]:
                yield literal, terms

    def column(self, place: Place) -> dict[str, str]:
        """Each term that is supplied in one place, with the first literal that has it."""
        if place not in self._columns:
            name, arity, at = place
            self._columns[place] = column = dict[str, str]()
            for literal, terms in self.rows(name, arity):
                column.setdefault(terms[at], literal)
        return self._columns[place]

    def rival(self, literal: str, near: Iterable[str]) -> str | None:
        """The first of the near literals that is in no rule together with this one.

        Two that stand in one rule are meant to differ.
        """
        rules = self.using.get(literal, ())
        beside = {_shape(other) for rule in rules for other in (*rule.conclusions, *rule.premises)}
        beside.discard(_shape(literal))
        return next((other for other in near if rules and _shape(other) not in beside), None)

    def slip(self, literal: str, reason: str) -> Slip:
        """A slip in the first rule that has this literal."""
        return Slip(reason, literal, self.using[literal][0].holder)

    @cached_property
    def stated(self) -> set[str]:
        """The predicates of the facts."""
        return {fact.partition("(")[0] for fact in self.facts}

    @cached_property
    def using(self) -> dict[str, list[Usage]]:
        """The rules that have each literal."""
        using: dict[str, list[Usage]] = {}
        for rule in self.rules:
            for literal in (*rule.premises, *rule.conclusions):
                using.setdefault(literal, []).append(rule)
        return using

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.supplied)

    def _built_ins(self) -> Iterator[Slip]:
        reason = "no belief supplies it, and there are no built-in predicates"
        advice = "write a comparison such as `N < 18`"
        for arity, names in _BUILT_INS.items():
            for name in set(names.split()).difference(self.supplied):
                for premise in self.wanted.get(name, ()):
                    if arity_of(premise) == arity:
                        yield self.slip(premise, f"`{premise}`: {reason}; {advice}")

    def _other_arities(self, heads: list[str], premises: list[str]) -> Iterator[Slip]:
        examples = dict(zip(map(arity_of, heads), heads, strict=True))
        asked = set(map(arity_of, premises))
        if asked == examples.keys():
            return
        unused = [head for n, head in examples.items() if n not in asked and head not in self.using]
        for premise in premises:
            others = unused if arity_of(premise) in examples else list(examples.values())
            yield from self._nearly(premise, others, "it has another number of arguments")

    def _other_constants(self, heads: list[str], premises: list[str]) -> Iterator[Slip]:
        constants = {premise: constants_by_place(premise) for premise in premises}
        asked = set[tuple[Place, str]]().union(*constants.values())
        met = set(premises).intersection(heads if asked else ())
        for premise in (p for p in constants if p not in met or variables(p)):
            for place, term in constants[premise]:
                column, near = self.column(place), self.near_terms(place, term)
                # Two spellings that are each supplied and each asked for are meant to differ.
                near = [t for t in near if term not in column or (place, t) not in asked]
                examples = [column[other] for other in near]
                yield from self._nearly(premise, examples, "an argument is spelt otherwise")

    def _nearly(self, premise: str, near: Sequence[str], how: str) -> Iterator[Slip]:
        if premise in self.undercuts:
            if near and (other := self.rival(premise, filter(self._is_idle, near))):
                reason = f"`{other}` does not undercut the rule `{premise[1:]}`: {how}"
                yield self.slip(premise, reason)
        elif near and (other := self.rival(premise, near)):
            yield self.slip(premise, f"the premise `{premise}` does not match `{other}`: {how}")

    def _is_idle(self, head: str) -> bool:
        """Whether no premise needs a literal, and no belief conflicts with it."""
        name = head.partition("(")[0]
        others = (*self.wanted.get(name, ()), *self.supplied.get(complement(name), ()))
        return arity_of(head) not in map(arity_of, others)


def likeliest(slips: Iterable[Slip]) -> list[Slip]:
    """The last slip about each literal, which is the likeliest, in the order of the literals."""
    latest = {slip.excerpt: slip for slip in slips}
    return [latest[literal] for literal in sorted(latest)]


def constants_by_place(literal: str) -> list[tuple[Place, str]]:
    name, terms = take_apart(literal)
    return [((name, len(terms), at), t) for at, t in enumerate(terms) if not is_variable(t)]


def arity_of(literal: str) -> int:
    if '"' in literal:
        return len(take_apart(literal)[1])
    return literal.count(",") + 1 if "(" in literal else 0


def _by_predicate(literals: Iterable[str]) -> dict[str, list[str]]:
    named = defaultdict[str, list[str]](list)
    for literal in literals:
        named[literal.partition("(")[0]].append(literal)
    return dict(named)


def _shape(literal: str) -> tuple[str, int]:
    return atom_of(literal).partition("(")[0], arity_of(literal)
