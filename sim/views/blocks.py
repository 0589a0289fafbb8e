"""What every result is laid out as. The terminal draws these as text, and the rest as HTML."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Span = tuple[str, str]
"""Some text and its style, such as `bold` or `dim`."""


class Lines(NamedTuple):
    """Lines of text. What does not fit on one goes on below, indented by `hanging` more."""

    lines: Sequence[Sequence[Span]]
    hanging: int = 4


class TableCell(NamedTuple):
    text: str = ""
    style: str = ""
    indent: int = 0
    lead: int = 0
    """How many of its first characters are bold."""


class Grid(NamedTuple):
    """A table. With no columns named, it has no head."""

    columns: Sequence[str]
    rows: Sequence[Sequence[TableCell]]
    stacking: bool = True
    """Whether each row may become a block of its own where the words do not fit."""


class Section(NamedTuple):
    """Blocks under a title, which HTML shows folded."""

    title: str
    blocks: Sequence["Block"]


class Picture(NamedTuple):
    """What only HTML can show. It is made when it is drawn, and may be empty."""

    html: Callable[[], str]


Block = Lines | Grid | Section | Picture
