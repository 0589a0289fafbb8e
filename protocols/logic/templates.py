"""A belief with a table's columns among its arguments, such as `age({id}, {age}) @2`."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

from ..errors import BadInput

_COLUMN = re.compile(r"""(["']?)\{\s*([^{}\s][^{}]*?)\s*\}\1""")


class Column(NamedTuple):
    name: str
    is_text: bool
    """Whether it stands in quotes, so that its cells are never numbers."""


class Template(NamedTuple):
    columns: tuple[Column, ...]
    fill: Callable[[Sequence[str]], object]
    """From a constant for each column, to the belief."""


def template(text: str, read: Callable[[str], Iterable[Any]]) -> Template:
    """A trial reading, with quoted text for each column, shows that no cell can become syntax."""
    columns = tuple(Column(name, bool(quote)) for quote, name in _COLUMN.findall(text))
    if not columns:
        raise BadInput(f"`{text}` names no column; write each in braces, as in `age({{id}}, 40)`")
    marks = [f'"<column {place}>"' for place in range(len(columns))]
    unused = iter(marks)
    advice = "each column must be a whole argument of one belief, as in `age({id}, {age}) @2`"
    try:
        trial = list(read(_COLUMN.sub(lambda _: next(unused), text)))
    except BadInput as error:
        reason = re.sub(
            r'"<column (\d+)>"', lambda m: f"{{{columns[int(m[1])].name}}}", error.reason
        )
        raise BadInput(f"`{text}`: {reason} ({advice})") from None
    if len(trial) != 1 or not all(mark in str(trial[0]) for mark in marks):
        raise BadInput(f"`{text}`: {advice}")

    def form(canonical: str) -> Callable[..., str]:
        canonical = canonical.replace("{", "{{").replace("}", "}}")
        for place, mark in enumerate(marks):
            canonical = canonical.replace(mark, f"{{{place}}}")
        return canonical.format

    belief = trial[0]
    make = cast(Callable[..., object], belief.__class__)
    # A fact is its head and its level, so it needs no second reading.
    is_fact = getattr(belief, "is_fact", False) and belief == make(belief.head, (), belief.level)
    filled = form(belief.head if is_fact else str(belief))

    def fill(constants: Sequence[str]) -> object:
        text = filled(*constants)
        return make(text, (), belief.level) if is_fact else next(iter(read(text)))

    return Template(columns, fill)
