"""A belief with a table's columns among its arguments, such as `age({id}, {age}) @2`."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ...errors import BadInput
from .literals import take_apart

_COLUMN = re.compile(r"""(["']?)\{\s*([^{}\s][^{}]*?)\s*\}\1""")
_MARK = re.compile(r'"<column (\d+)>"')


class Column(NamedTuple):
    """A column that a `Template` names."""

    name: str
    """Its heading."""
    is_text: bool
    """Whether it stands in quotes, so that its cells are never numbers."""


class Template(NamedTuple):
    """A pattern such as `age({id}, {age})`, which makes a belief from each row of a table."""

    columns: tuple[Column, ...]
    """The columns that it names, in order."""
    trial: object
    """The belief as it reads with a mark in place of each column."""
    fill: Callable[[Sequence[str]], object]
    """From a constant for each column, to the belief."""


def columns_in(text: str) -> tuple[Column, ...]:
    return tuple(Column(name, bool(quote)) for quote, name in _COLUMN.findall(text))


def column_of(term: str, fact: str, trial: str) -> int | None:
    """Which of a template's columns gave a constant to one of its facts."""
    for ours, mark in zip(take_apart(fact)[1], take_apart(trial)[1], strict=False):
        if ours == term and (found := _MARK.fullmatch(mark)):
            return int(found[1])
    return None


def template(text: str, read: Callable[[str], Iterable[Any]]) -> Template:
    """The template for a belief that names columns in braces.

    It is first read with quoted text for each column, which shows that no cell can become syntax.
    """
    columns = columns_in(text)
    if not columns:
        raise BadInput(f"`{text}` names no column; write each in braces, as in `age({{id}}, 40)`")
    marks = [f'"<column {place}>"' for place in range(len(columns))]
    unused = iter(marks)
    advice = "each column must be a whole argument of one belief, as in `age({id}, {age}) @2`"
    try:
        trial = list(read(_COLUMN.sub(lambda _: next(unused), text)))
    except BadInput as error:
        reason = _MARK.sub(lambda m: f"{{{columns[int(m[1])].name}}}", error.reason)
        raise BadInput(f"`{text}`: {reason} ({advice})") from None
    if len(trial) != 1 or not all(mark in str(trial[0]) for mark in marks):
        raise BadInput(f"`{text}`: {advice}")
    filled = form(str(trial[0]))

    def fill(constants: Sequence[str]) -> object:
        return next(iter(read(filled(*constants))))

    return Template(columns, trial[0], fill)


def form(canonical: str) -> Callable[..., str]:
    """The function that puts constants in place of the marks in some of a trial's text."""
    escaped = canonical.replace("{", "{{").replace("}", "}}")
    return _MARK.sub(r"{\1}", escaped).format
