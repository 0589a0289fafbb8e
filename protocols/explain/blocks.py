"""The blocks that every result is laid out as. The terminal, notebooks and the report draw them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

MARKS = {"U": "undefeated", "D": "defeated"}
"""The marks of a dialectical tree, in words."""
Span = tuple[str, str]
"""Some text and its style, which is `bold`, `dim` or empty."""
Line = Sequence[Span]


class Lines(NamedTuple):
    """Lines of text. What does not fit on one goes on below, indented by `hanging` more."""

    lines: Sequence[Line]
    hanging: int = 4


class Grid(NamedTuple):
    """A table whose cells are lines. With no columns named, it has no head."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]
    title: str = ""
    chosen: int | None = None
    """Where the rows are rivals, the place of the one that the verdict picks."""
    stacking: bool = True
    """Whether each row may become a block of its own where the words do not fit."""

    def cells(self) -> list[Sequence[Line]]:
        """The head, if there is one, and the rows. A first column says which row was chosen."""
        head: list[Sequence[Line]] = [[[(column, "bold")] for column in self.columns]]
        rows = [*head, *self.rows] if self.columns else [*self.rows]
        if self.chosen is None:
            return rows
        places = range(len(self.rows) - len(rows), len(self.rows))
        flags = ([("chosen" if place == self.chosen else "", "")] for place in places)
        return [[flag, *row] for flag, row in zip(flags, rows, strict=True)]


class DrawnNode(NamedTuple):
    """A node of a tree as it is drawn: a head, such as a claim, over the steps that lead to it."""

    depth: int
    content: Any
    mark: str
    relation: str
    stands: bool | None
    """Whether it stands, or None if its mark does not say."""
    head: str
    steps: Sequence[str]


class Outline(NamedTuple):
    """The nodes of some trees, in reading order."""

    nodes: Sequence[DrawnNode]


class Section(NamedTuple):
    """Blocks under a title, which HTML shows folded."""

    title: str
    blocks: Sequence["Block"]


class Picture(NamedTuple):
    """A drawing, which is made only if it is shown as HTML. The terminal shows its stand-in."""

    html: Callable[[], str]
    stand_in: Sequence["Block"] = ()


Block = Lines | Grid | Outline | Section | Picture
