"""Literals with variables. Arguments are never nested, so there is no occurs check."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from ...syntax.literals import is_variable, put_together, take_apart, variables

Binding = Mapping[str, str]
Signature = tuple[str, int]
# Most facts have no term that begins like this, and so need not be taken apart.
_MAYBE_VARIABLE = re.compile(r"[\s,(][^\sa-z0-9\"-]")


def signature(literal: str) -> Signature:
    """The predicate, with its sign, and the number of arguments."""
    predicate, terms = take_apart(literal)
    return predicate, len(terms)


def constants_in(literal: str) -> list[str]:
    return [term for term in take_apart(literal)[1] if not is_variable(term)]


def is_ground(literal: str) -> bool:
    return literal[-1] != ")" or not _MAYBE_VARIABLE.search(literal) or not variables(literal)


def substitute(literal: str, binding: Binding) -> str:
    predicate, terms = take_apart(literal)
    return put_together(predicate, [binding.get(term, term) for term in terms])


@lru_cache(maxsize=1 << 14)
def pattern_of(literal: str) -> str:
    """One spelling for all the literals that differ only in the names of their variables."""
    if literal[-1] != ")":
        return literal
    names = dict.fromkeys(variables(literal))
    return substitute(literal, {name: f"_{place}" for place, name in enumerate(names)})


def most_general(signature: Signature) -> str:
    """The pattern that every literal with this predicate and number of arguments fits."""
    predicate, arity = signature
    return put_together(predicate, [f"_{place}" for place in range(arity)])


def match(pattern: str, literal: str, binding: Binding | None = None) -> Binding | None:
    """Extend a binding so that the pattern becomes the literal, if that can be done."""
    if signature(pattern) != signature(literal):
        return None
    bound = dict(binding or {})
    for term, value in zip(take_apart(pattern)[1], take_apart(literal)[1], strict=True):
        if (bound.setdefault(term, value) if is_variable(term) else term) != value:
            return None
    return bound


def match_all(
    patterns: Sequence[str], literals: Collection[str], binding: Binding
) -> Iterator[Binding]:
    """Each extension of a binding under which the patterns become exactly these literals."""
    stack = [(0, binding)]
    while stack:
        place, binding = stack.pop()
        if place < len(patterns):
            matches = (match(patterns[place], literal, binding) for literal in literals)
            stack += [(place + 1, bound) for bound in matches if bound is not None]
        elif len({substitute(pattern, binding) for pattern in patterns}) == len(literals):
            yield binding


def specialise(head: str, goal: str) -> Binding | None:
    """The least binding of a head's variables that makes it an instance of the goal."""
    if signature(head) != signature(goal):
        return None
    bound: dict[str, str] = {}
    met: dict[str, str] = {}

    def value(term: str) -> str:
        while term in bound:
            term = bound[term]
        return term

    for ours, theirs in zip(take_apart(head)[1], take_apart(goal)[1], strict=True):
        # A variable of the goal stands for whichever of our terms it first meets.
        theirs = met.setdefault(theirs, ours) if is_variable(theirs) else theirs
        one, other = value(ours), value(theirs)
        if one != other:
            if not is_variable(one):
                one, other = other, one
            if not is_variable(one):
                return None
            bound[one] = other
    return {name: value(name) for name in bound}


def next_premise(premises: Sequence[str], linked: Collection[str]) -> int:
    """Which premise to look into first: the one most tied to the individuals already in play.

    This keeps a search, and a dialogue's questions, away from everyone else's records.
    """

    def looseness(place: int) -> tuple[bool, bool, bool, bool, int]:
        terms = take_apart(premises[place])[1]
        free = sum(map(is_variable, terms))
        ties = [term in linked and not is_variable(term) for term in terms]
        return free > 0, not any(ties), not any(ties[:1]), free == len(terms), free

    return min(range(len(premises)), key=looseness) if len(premises) > 1 else 0
