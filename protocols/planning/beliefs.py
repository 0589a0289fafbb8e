"""Beliefs about a planning problem. Each is its text, such as `coach requires {ticket} @2`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import inf
from typing import Annotated, Self

from pydantic import AfterValidator, ValidationInfo

from ..errors import BadInput, suggestion
from ..forking import Frozen
from ..logic.syntax.editions import LATEST, edition_in
from ..logic.syntax.formulas import Reader
from ..logic.syntax.literals import atom_of, is_variable, take_apart

Key = tuple[str, str]
"""An aspect and its subject. A `World` holds one belief for each key."""

# An agent's own ends are not evidence about the world, so nobody else takes them over.
ENDS = ("is-wanted", "comes-first")
CAUSES = ("causes", "also-causes")
SPECIFICATION = ("requires", *CAUSES, "ends-when")
OUTLINE = ("consists-of", "promotes", "demotes")
NORMS = ("permits", "forbids", "avoids", "obliges")
_OWN_ASPECT = (*SPECIFICATION, *OUTLINE, "harms", "excludes")
_LISTING = dict.fromkeys(NORMS, "norm") | {verb: verb for verb in _OWN_ASPECT}
"""The verbs that take a list, each with its aspect. Beliefs about one aspect are rivals."""
_BARE = {"is-valid": "validity", "is-invalid": "validity", "has-expired": "norm"}
_ASPECTS = _BARE | {verb: verb for verb in ENDS} | _LISTING


class Belief(Frozen, str):
    """A subject, a verb and its objects. A fact is a literal alone, and its verb is empty."""

    subject: str
    verb: str
    items: tuple[str, ...]
    level: int | None
    """The strength of the evidence: lower is stronger. None where no evidence is given."""
    key: Key
    statement: str
    """The text without the level."""

    def __new__(
        cls, subject: str, verb: str = "", items: Iterable[str] = (), level: int | None = None
    ) -> Self:
        items = tuple(items if verb == "consists-of" else sorted(set(items)))
        statement = f"{subject} {verb}" if verb else subject
        if verb in _LISTING:
            statement += f" {{{', '.join(items)}}}"
        self = super().__new__(cls, statement if level is None else f"{statement} @{level}")
        self.subject, self.verb, self.items, self.level = subject, verb, items, level
        self.key = (_ASPECTS[verb], subject) if verb else ("fact", atom_of(subject))
        self.statement = statement
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Belief, (self.subject, self.verb, self.items, self.level)

    def at(self, level: int | None) -> "Belief":
        return Belief(self.subject, self.verb, self.items, level)

    @property
    def weakness(self) -> float:
        return inf if self.level is None else self.level

    def contradicts(self, other: "Belief") -> bool:
        return self.key == other.key and self.statement != other.statement

    def overturns(self, other: "Belief") -> bool:
        return self.contradicts(other) and self.weakness < other.weakness


class World(Frozen):
    """One agent's view of the planning problem. Iterate over it for its beliefs."""

    def __init__(self, beliefs: Iterable[Belief] = ()) -> None:
        """A later belief replaces an earlier one about the same thing."""
        self._beliefs = {belief.key: belief for belief in beliefs}

    def get(self, aspect: str, subject: str) -> Belief | None:
        return self._beliefs.get((aspect, subject))

    def items(self, aspect: str, subject: str) -> tuple[str, ...]:
        belief = self._beliefs.get((aspect, subject))
        return belief.items if belief else ()

    def find(self, verb: str, item: str | None = None) -> Sequence[Belief]:
        """The beliefs with this verb and, if one is given, this among their objects."""
        return self._index.get((verb, item), ())

    @cached_property
    def _index(self) -> dict[tuple[str, str | None], list[Belief]]:
        index: dict[tuple[str, str | None], list[Belief]] = {}
        for belief in self:
            for item in (None, *dict.fromkeys(belief.items)):
                index.setdefault((belief.verb, item), []).append(belief)
        return index

    def __iter__(self) -> Iterator[Belief]:
        return iter(self._beliefs.values())

    def __len__(self) -> int:
        return len(self._beliefs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self._beliefs == other._beliefs

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __str__(self) -> str:
        return "\n".join(self)

    def __repr__(self) -> str:
        return f"<World of {len(self)} beliefs>"


@lru_cache(maxsize=1 << 14)
def read_belief(text: str, edition: int = LATEST) -> Belief:
    reader = Reader(text, edition=edition)
    subject, verb, level = _literal(reader), "", None
    items: list[str] = []
    if (word := reader.tokens[reader.at])[:1].isalpha():
        if word not in _ASPECTS:
            raise reader.error(f"there is no verb `{word}`{suggestion(word, _ASPECTS)}")
        reader.expect(verb := word)
    if verb in _LISTING:
        reader.expect("{")
        while not reader.accept("}"):
            if items:
                reader.expect(",")
            items.append(_literal(reader))
    if reader.accept("@"):
        word = reader.tokens[reader.at]
        if not (word.isdecimal() and len(word) <= 15 and (level := int(word))):
            raise reader.unexpected("a level (a whole number from 1)")
        reader.expect(word)
    reader.end()
    return Belief(subject, verb, items, level)


@lru_cache(maxsize=1 << 14)
def read_conditions(text: str, edition: int = LATEST) -> tuple[str, ...]:
    """Literals joined by `&`."""
    reader = Reader(text, edition=edition)
    literals = [_literal(reader)]
    while reader.accept("&"):
        literals.append(_literal(reader))
    reader.end()
    return tuple(literals)


def _literal(reader: Reader) -> str:
    literal = "~" + reader.atom() if reader.accept("~") else reader.atom()
    if any(map(is_variable, take_apart(literal)[1])):
        raise reader.error(f"`{literal}` has a variable, and plans are ground")
    return literal


def _condition(text: str, info: ValidationInfo) -> str:
    # pydantic adds the key to a ValueError.
    try:
        first, *rest = read_conditions(text, edition_in(info.context))
    except BadInput as error:
        raise ValueError(error.reason) from None
    if rest:
        raise ValueError("expected one literal; list them separately")
    return first


def _name(text: str, info: ValidationInfo) -> str:
    if (name := _condition(text, info))[0] == "~":
        raise ValueError("expected a name, which cannot be negated")
    return name


Condition = Annotated[str, AfterValidator(_condition)]
Name = Annotated[str, AfterValidator(_name)]
