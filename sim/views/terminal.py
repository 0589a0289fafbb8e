"""Blocks as plain text in a terminal. rich's own tables take milliseconds a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import islice, zip_longest
from typing import Any, TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ...protocols.explain.blocks import (
    Block,
    DrawnNode,
    Grid,
    Line,
    Lines,
    Outline,
    Picture,
    Section,
    Span,
)
from ...protocols.explain.layout import WHOLE, Room
from ...protocols.explain.tables import Table
from ...protocols.explain.text import printable
from ..logs.transcript import Transcript
from .layout import RunLayout

_HINT = " (--all shows them)"
_BRIEF = Room(60, 60, steps=8, length=600, moves=40, dialogues=8, glossary=False, hint=_HINT)
_COLOURS = {True: "bold green", False: "bold red", None: "bold"}
_GAP = "  "
_NARROWEST, _DEEPEST = 8, 12
_BATCH = 2000
"""The lines that are printed at once."""
_WORD = re.compile(" *[^ ]+")
# Where there is room, a name stays on a line with the brackets and the level that follow it.
_UNIT = re.compile(r" *(?:(?<=\w)\([^()]{0,200}\)|[^ ])+(?: @\w+)?")


class Terminal(RunLayout):
    """A layout that is printed as it is made. It is cut short unless `everything` is asked for.

    Users' text is never read as markup or as a control code. Lines wrap between words, and a name
    that is wider than its place sticks out, whole.
    """

    def __init__(self, everything: bool = False, file: TextIO | None = None) -> None:
        super().__init__(WHOLE if everything else _BRIEF)
        styling: dict[str, Any] = {"color_system": None, "force_jupyter": False} if file else {}
        self._console = Console(file=file, markup=False, emoji=False, highlight=False, **styling)
        self._width = self._console.width

    def draw(self, block: Block) -> None:
        inner: Sequence[Block] = ()
        match block:
            case Lines(lines, hanging):
                wrapped = (_wrapped(_safe(line), self._width, hanging) for line in lines)
                self._write(piece for pieces in wrapped for piece in pieces)
            case Grid():
                self._table(block)
            case Outline(nodes):
                inner = [Lines([line for node in nodes for line in _lines_of(node)])]
            case Section(title, blocks):
                inner = [Lines([[(title, "bold underline")]]), *blocks]
            case Picture(_, stand_in):
                inner = stand_in
        for part in inner:
            self.draw(part)

    def _table(self, grid: Grid) -> None:
        if grid.title:
            self.line((grid.title, "bold"))
        table = [list(map(_safe, row)) for row in grid.cells()]
        across = [list(map(_text, column)) for column in zip(*table, strict=True)]
        widths = [max(map(_size, column)) for column in across]
        room = self._width - len(_GAP) * (len(widths) - 1)
        if sum(widths) > room:
            least = [max(map(_size, {*" ".join(column).split(" ")})) for column in across]
            if grid.columns and grid.stacking and sum(least) > room:
                for row in table[1:]:
                    pairs = zip(table[0], row, strict=True)
                    self._table(Grid((), [(name, cell) for name, cell in pairs if _text(cell)]))
                    self.line()
                return
            widths = _shared(widths, least, room)
        if grid.columns:
            rule = "-" if self._console.options.ascii_only else "─"
            table.insert(1, [[(rule * width, "dim")] for width in widths])
        self._write(line for row in table for line in _side_by_side(row, widths, self._width))

    def _write(self, lines: Iterator[Line]) -> None:
        while batch := list(islice(lines, _BATCH)):
            spans = [span for line in batch for span in (*line, ("\n", ""))]
            if self._console.color_system is None:
                segments = [Segment(_text(spans))]
            else:
                segments = [Segment(text, Style.parse(style)) for text, style in spans]
            self._console.print(Segments(segments), crop=False)


def show_transcript(transcript: Transcript, everything: bool = False) -> None:
    Terminal(everything).transcript(transcript, transcript.opinions)


def as_text(tables: Iterable[Table], *notes: str) -> str:
    """Tables and the notes that follow them, as `print` should show them."""
    Terminal(everything=True, file=(text := StringIO())).tables(tables, *notes)
    return text.getvalue().removesuffix("\n")


def _lines_of(node: DrawnNode) -> Iterator[Line]:
    indent = "  " * min(node.depth, _DEEPEST)
    mark, note = node.mark and f"[{node.mark}] ", node.relation and f" ({node.relation})"
    yield [(indent + mark, _COLOURS[node.stands]), (node.head, ""), (note, "dim")]
    yield from ([(f"{indent}    {step}", "")] for step in node.steps)


def _safe(line: Line) -> Line:
    return [(printable(text), style) for text, style in line]


def _text(line: Line) -> str:
    return "".join([text for text, _ in line])


def _size(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _shared(wanted: list[int], least: list[int], room: int) -> list[int]:
    """Each column gets its widest word. Narrow ones get what they want, and wide ones the rest."""
    # The last column gives way, because what sticks out of it pushes nothing aside.
    widths = [*least[:-1], max(min(least[-1], room - sum(least[:-1])), _NARROWEST)]
    spare = room - sum(widths)
    for done, column in enumerate(sorted(range(len(wanted)), key=lambda c: wanted[c] - widths[c])):
        more = max(min(wanted[column] - widths[column], spare // (len(wanted) - done)), 0)
        widths[column] += more
        spare -= more
    return widths


def _side_by_side(row: Sequence[Line], widths: Sequence[int], edge: int) -> Iterator[Line]:
    """The lines of one row of a table."""
    columns = [_wrapped(cell, width, 2) for cell, width in zip(row, widths, strict=True)]
    for pieces in zip_longest(*columns, fillvalue=()):
        spans: list[Span] = []
        owed = 0  # Padding is written only when more text follows it.
        for piece, width in zip(pieces, widths, strict=True):
            if size := _size(_text(piece)):
                if not spans:  # A long name that has a line to itself may start further left.
                    owed = max(min(owed, edge - size), 0)
                spans += (" " * owed, ""), *piece
                owed = -size
            owed = max(owed + width, 0) + len(_GAP)
        yield spans


def _wrapped(line: Line, width: int, hanging: int) -> list[Line]:
    """A line in pieces that fit. All but the first are indented by `hanging` more."""
    if _size(text := _text(line)) <= width:
        return [line]
    indent = min(len(text) - len(text.lstrip(" ")), width // 2)
    pieces: list[list[Span]] = []
    end = used = 0
    for unit in _UNIT.findall(text):
        for word in [unit] if _size(unit) <= width - indent - hanging else _WORD.findall(unit):
            end += len(word)
            if not pieces or used + _size(word) > width:
                word, wanted = word.lstrip(" "), indent + hanging if pieces else indent
                used = max(min(wanted, width - _size(word)), 0)  # A long name may use the indent.
                pieces.append([(" " * used, "")])
            pieces[-1] += _between(line, end - len(word), end)
            used += _size(word)
    return list(pieces)


def _between(line: Line, start: int, end: int) -> Iterator[Span]:
    """Some of a line's characters, each in the style that it had."""
    for text, style in line:
        if start < len(text) and end > 0:
            yield text[max(start, 0) : end], style
        start, end = start - len(text), end - len(text)
