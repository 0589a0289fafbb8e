"""The items of an offer, in which an agent says what kinds of record it has or lacks.

`billed(_0) ~64` says that it has about 64 unsaid records that fit, `billed(_0) ~0` asks who has
any, and `billed(_0)` answers that it has some. `individual?(_0)` counts the individuals that it
knows of and nobody has named, and `individual?(ann)` names one.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from ..language.reading import read_literal
from ..language.unification import pattern_of

PAST_TIES = "ties?"
"""Asks the others to go on from literals that an equal argument blocks."""
MANY = 1 << 20
"""The count of an agent that has too many records to count."""
_INDIVIDUAL = "individual"
_COUNTED = re.compile(r"(.+?) +~(\d{1,18})", re.S)


def written(counts: Mapping[str, int | None]) -> tuple[str, ...]:
    """The items for some patterns, with their counts if they have any."""
    items = ((_INDIVIDUAL * p.startswith("?") + p, count) for p, count in counts.items())
    return tuple(sorted(text if count is None else f"{text} ~{count}" for text, count in items))


def is_more_than_a_literal(text: str) -> bool:
    text = text.strip()
    return text.startswith((PAST_TIES, f"{_INDIVIDUAL}?")) or bool(_COUNTED.fullmatch(text))


def counts_in(items: Iterable[str]) -> Iterator[tuple[str, int]]:
    """The pattern and the count of each item."""
    for item in items:
        found = _COUNTED.fullmatch(item)
        text, count = (found[1], int(found[2])) if found else (item, 1)
        yield text.removeprefix(_INDIVIDUAL) if text.startswith(f"{_INDIVIDUAL}?") else text, count


def read_item(text: str, edition: int) -> str:
    """An item as it is logged. Raises `BadInput` if it is none."""
    found = _COUNTED.fullmatch(text := text.strip())
    if (item := found[1] if found else text) != PAST_TIES:
        mark = "?" * item.startswith(f"{_INDIVIDUAL}?(")
        literal = read_literal(item.replace(mark, "", 1), general=True, edition=edition)
        item = pattern_of(literal).replace("(", f"{mark}(", 1)
    return f"{item} ~{int(found[2])}" if found else item
