"""Text, tables and trees as blocks, cut to the room that a view has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from sys import maxsize
from typing import Any, NamedTuple, Self, TypeVar, cast

from ..moves import shown
from .blocks import Block, DrawnNode, Grid, Lines, Outline, Span
from .markup import html_of
from .tables import Table
from .text import counted
from .wording import Wording

DIALECTICAL: Mapping[str, bool] = {"U": True, "D": False}
"""The marks that any tree may bear, each with whether its node stands."""
_Rows = Iterable[tuple[int, Any, str, str]]
"""The rows of a `Tree`. Its module imports this one, so the class cannot be named here."""
_T = TypeVar("_T")


class Room(NamedTuple):
    """The most that a view shows of each thing that can be long."""

    rows: int = maxsize
    """The rows of a table, and the nodes of some trees."""
    lines: int = maxsize
    """The lines that some trees take up, counting the steps under each node."""
    steps: int = maxsize
    """The lines under one move or node."""
    length: int = maxsize
    """The characters in a line."""
    moves: int = maxsize
    dialogues: int = maxsize
    glossary: bool = True
    hint: str = ""
    """The end of each note about what is left out, which says how to see it."""


WHOLE = Room()
NOTEBOOK = Room(rows=300, lines=300, steps=40, length=3000, moves=200, dialogues=40)


class Layout:
    """A builder of blocks. It cuts what is too long for its `Room`, and says what it left out."""

    def __init__(self, room: Room = NOTEBOOK) -> None:
        self.room, self.blocks = room, list[Block]()
        self.logic = Wording()
        self.marks = DIALECTICAL
        self.caption: Callable[[str], str] = str

    def draw(self, block: Block) -> None:
        self.blocks.append(block)

    def html(self) -> str:
        return html_of(self.blocks)

    def line(self, *spans: Span | str) -> None:
        self.draw(Lines([[(span, "") if isinstance(span, str) else span for span in spans]]))

    def lines(self, *lines: str) -> None:
        self.draw(Lines([[(line, "")] for line in lines]))

    def note(self, text: str, style: str = "dim") -> None:
        """A line with a blank one after it."""
        self.draw(Lines([[(text, style)], []]))

    def prose(self, paragraphs: Iterable[str]) -> None:
        for paragraph in paragraphs:
            self.draw(Lines([[(paragraph, "")], []], hanging=0))

    def verdict(self, verdict: str, reason: str) -> None:
        self.line((f"{verdict}: ", "bold"), reason)

    def titled(self, table: Table) -> None:
        rows = [[[(self.short(text), "")] for text in row] for row in table.rows[: self.room.rows]]
        self.draw(Grid(table.columns, rows, table.title, table.chosen))
        self._end(len(table.rows) - len(rows), "row")

    def tables(self, tables: Iterable[Table], *notes: str) -> Self:
        """Tables, and the notes that follow them."""
        for table in tables:
            self.titled(table)
        self.lines(*notes)
        return self

    def trees(self, trees: Iterable[_Rows]) -> None:
        rows, nodes, lines = list(chain.from_iterable(trees)), list[DrawnNode](), 0
        for depth, content, mark, relation in rows[: self.room.rows]:
            head, steps = self.headed(content)
            if (lines := lines + 1 + len(steps)) > self.room.lines:
                break
            stands = self.marks.get(mark)
            nodes.append(DrawnNode(depth, content, mark, relation, stands, head, steps))
        if nodes:
            self.draw(Outline(nodes))
            self._end(len(rows) - len(nodes), "node")

    def grounds(
        self, trees: Sequence[_Rows], arguments: Iterable[object], tables: Iterable[Table]
    ) -> None:
        """What an outcome rests on: its trees, or failing those its arguments, and its tables."""
        self.trees(trees or [[(0, argument, "", "")] for argument in arguments])
        self.tables(tables)

    def headed(self, content: object) -> tuple[str, Sequence[str]]:
        """The first line of a tree's node and the lines under it, cut to fit."""
        (head, _), *steps = self.laid_out(content)
        kept = self.few([line for line, _ in steps], str) if head else ()
        return self.short(head or shown(content)), tuple(map(self.short, kept))

    def laid_out(self, content: object) -> list[tuple[str, str]]:
        """The lines that show some content, each paired with the belief or item on it.

        An argument's first line is its claim. Its steps follow, each after those that it uses.
        """
        steps, text = self.logic.steps(content), shown(content)
        if steps and not any(step.premises for step in steps):
            fact = next(iter(steps[0].beliefs), steps[0].claim)
            return [(fact, fact)]
        if steps:
            words: dict[str, str] = {}
            for step in reversed(steps):
                words |= dict.fromkeys(step.beliefs, "from")
                if step.rule:
                    words[step.rule] = "by"
            return [(steps[0].claim, ""), *((f"{words[item]} {item}", item) for item in words)]
        # A set of grounds is a tuple with a class of its own. A user's list or record stays whole.
        if isinstance(content, tuple) and type(cast(object, content)) is not tuple:
            items = cast(tuple[object, ...], content)
            if items and not hasattr(items, "_fields"):
                lines = [(str(item), str(item)) for item in items]
                return [("", ""), *lines] if len(lines) > 1 else [(text, lines[0][1])]
        return [(self.caption(text), text)]

    def few(self, lines: list[_T], note: Callable[[str], _T]) -> list[_T]:
        """The first lines and the last, since the last step of an argument reaches its claim."""
        if len(lines) <= (most := self.room.steps):
            return lines
        return [*lines[: most - 2], note(f"... {len(lines) - most + 1:,} more"), lines[-1]]

    def short(self, text: str) -> str:
        """The start and the end of a long line. It is cut between words, so no name is cut."""
        if len(text) <= (most := self.room.length):
            return text
        start, end = text.find(" ", most // 2), text.rfind(" ", 0, -most // 2)
        return f"{text[:start]} ...{text[end:]}" if 0 <= start < end else text

    def left_out(self, count: int, thing: str) -> Span:
        return f"... {counted(count, thing)} left out{self.room.hint}", "dim"

    def _end(self, left: int, thing: str) -> None:
        """The blank line after a list, under a note if the list was cut."""
        self.draw(Lines([[self.left_out(left, thing)], []] if left else [[]]))
