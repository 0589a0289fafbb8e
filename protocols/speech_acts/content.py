"""What the performatives carry. A literal is a claim, and a belief with its level is a ground."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Self, cast

from ..errors import BadInput
from ..forking import Frozen
from ..limits import Limits
from ..logic.defeasible import Belief, read_beliefs, read_literal
from ..logic.defeasible.language.unification import pattern_of
from ..logic.defeasible.public.offers import is_more_than_a_literal, read_item

# Agents say the same few claims again and again.
_literal = lru_cache(maxsize=1 << 14)(read_literal)


class Grounds(Frozen, tuple[Belief, ...]):
    """The content of a `justify`: a set of beliefs, facts first."""

    __slots__ = ()

    def __new__(cls, beliefs: Iterable[Belief]) -> Self:
        return super().__new__(cls, sorted(set(beliefs), key=lambda b: (bool(b.body), b)))

    def __str__(self) -> str:
        return f"{{{'; '.join(self)}}}"


class Patterns(Frozen, tuple[str, ...]):
    """The content of an `ask` or an `advertise`: literals that may have variables."""

    __slots__ = ()

    def __new__(cls, literals: Iterable[str]) -> Self:
        return super().__new__(cls, sorted(set(map(pattern_of, literals))))

    def __str__(self) -> str:
        return f"{{{'; '.join(self)}}}"


def read_patterns(act: str, content: object, limits: Limits, edition: int) -> Patterns:
    if type(content) is Patterns:
        return content
    wrong = BadInput(f"`{act}` takes literals, such as `{{ward(ann, _); mrsa(_)}}`")
    if (lines := _lines(() if content is None else content)) is None:
        raise wrong
    items: list[str] = []
    for line in lines:
        if is_more_than_a_literal(line):
            items.append(read_item(line, edition))
            continue
        for fact in read_beliefs(line, limits, pattern=True, edition=edition):
            if not fact.is_fact:
                raise wrong
            items.append(fact.head)
    return Patterns(items)


def _lines(content: object) -> Sequence[str] | None:
    listed = isinstance(content, list | tuple | set | frozenset)
    lines = cast(Sequence[Any], content if listed else [content])
    return lines if all(isinstance(line, str) for line in lines) else None


def read_grounds(content: object, limits: Limits, edition: int) -> Grounds:
    if type(content) is Grounds and content and all(b.level or not b.body for b in content):
        return content
    if lines := _lines(content):
        beliefs: list[Belief] = []
        for line in lines:
            beliefs += (
                [line] if isinstance(line, Belief) else read_beliefs(line, limits, edition=edition)
            )
        if strict := [belief for belief in beliefs if belief.body and not belief.level]:
            raise BadInput(f"`{strict[0].rule}` is strict, and only the scenario can state those")
        if beliefs:
            return Grounds(beliefs)
    raise BadInput("`justify` takes one or more beliefs, such as `{a; a -> b @2}`")


def read_commitment(act: str, content: object, limits: Limits, edition: int) -> str:
    """A claim, or else a ground."""
    if isinstance(content, Belief):
        return content
    if isinstance(content, str):
        try:
            return _literal(content, edition=edition)
        except BadInput:
            if len(beliefs := read_beliefs(content, limits, pattern=True, edition=edition)) == 1:
                return beliefs[0]
    raise BadInput(f"`{act}` takes one literal or belief")


def read_claim(act: str, content: object, limits: Limits, edition: int) -> str:
    """A literal. To doubt a fact is to doubt its literal, whatever the level."""
    item = read_commitment(act, content, limits, edition)
    if not isinstance(item, Belief):
        return item
    if not item.is_fact or act == "assert":
        raise BadInput(f"`{act}` takes a literal; rules and levels are given with `justify`")
    return item.head
