"""Blocks as plain text in a terminal. rich's own tables take milliseconds a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest
from operator import itemgetter
from typing import Any, TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ...protocols.explain.text import printable
from .blocks import Block, Grid, Lines, Picture, Section, Span, TableCell

_GAP = "  "
_NARROWEST, _HANGING = 8, 4
_BATCH = 2000
"""The lines that are printed at once."""
_WORD = re.compile(" *[^ ]+")
# Where there is room, a name stays on a line with the brackets and the level that follow it.
_UNIT = re.compile(r" *(?:(?<=\w)\([^()]{0,200}\)|[^ ])+(?: @\w+)?")


class Screen:
    """Whatever it is given is printed as text, never read as markup or as a control code.

    Lines wrap between words. A name that is wider than its place sticks out, whole.
    """

    def __init__(self, file: TextIO | None = None) -> None:
        styling: dict[str, Any] = {"color_system": None, "force_jupyter": False} if file else {}
        self._console = Console(file=file, markup=False, emoji=False, highlight=False, **styling)
        self._width = self._console.width

    def draw(self, block: Block) -> None:
        match block:
            case Lines(lines, hanging):
                safe = ([(printable(text), style) for text, style in line] for line in lines)
                self._write(row for line in safe for row in _restyled(line, self._width, hanging))
            case Grid():
                self._table(*block)
            case Section(title, blocks):
                for inner in (Lines([[(title, "bold underline")]]), *blocks):
                    self.draw(inner)
            case Picture():
                pass

    def _table(
        self, columns: Sequence[str], rows: Iterable[Sequence[TableCell]], stacking: bool
    ) -> None:
        head = [[TableCell(column, "bold") for column in columns]] if columns else []
        table = [
            [TableCell(printable(cell.text), *cell[1:]) for cell in row] for row in (*head, *rows)
        ]
        across = list(zip(*table, strict=True))
        widths = [max(cell.indent + _size(cell.text) for cell in column) for column in across]
        room = self._width - len(_GAP) * (len(widths) - 1)
        if sum(widths) > room:
            least = [_widest_word(column) for column in across]
            if head and stacking and sum(least) > room:
                for row in table[1:]:
                    pairs = zip(head[0], row, strict=True)
                    self.draw(Grid((), [[name, cell] for name, cell in pairs if cell.text]))
                    self.draw(Lines([[]]))
                return
            widths = _shared(widths, least, room)
        if head:
            rule = "-" if self._console.options.ascii_only else "─"
            table.insert(1, [TableCell(rule * width, "dim") for width in widths])
        self._write(line for row in table for line in _laid_out(row, widths, self._width))

    def _write(self, lines: Iterator[list[Span]]) -> None:
        styled = self._console.color_system is not None
        while batch := list(islice(lines, _BATCH)):
            if styled:
                spans = (span for line in batch for span in (*line, ("\n", "")))
                segments = [Segment(text, Style.parse(style)) for text, style in spans]
            else:
                text = "".join("".join(text for text, _ in line) + "\n" for line in batch)
                segments = [Segment(text)]
            self._console.print(Segments(segments), crop=False)


def _size(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _widest_word(column: Iterable[TableCell]) -> int:
    words = {word for cell in column for word in cell.text.split(" ")}
    return max(map(_size, words), default=0)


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


def _laid_out(row: Sequence[TableCell], widths: Sequence[int], edge: int) -> Iterator[list[Span]]:
    indents = [min(cell.indent, width // 2) for cell, width in zip(row, widths, strict=True)]
    columns = [
        _wrapped(" " * indent + cell.text, width, 2)
        for cell, width, indent in zip(row, widths, indents, strict=True)
    ]
    for place, pieces in enumerate(zip_longest(*columns, fillvalue="")):
        spans: list[Span] = []
        owed = 0  # Padding is written only when more text follows it.
        for cell, piece, width, indent in zip(row, pieces, widths, indents, strict=True):
            if piece:
                lead = 0 if place or not cell.lead else indent + cell.lead
                if not spans:  # A long name that has a line to itself may start further left.
                    owed = max(min(owed, edge - _size(piece)), 0)
                spans += (" " * owed, ""), (piece[:lead], "bold"), (piece[lead:], cell.style)
                owed = -_size(piece)
            owed = max(owed + width, 0) + len(_GAP)
        yield spans


def _restyled(line: list[Span], width: int, hanging: int) -> Iterator[list[Span]]:
    """A line in pieces that fit, each character in the style that it had."""
    text = "".join(text for text, _ in line)
    if _size(text) <= width:
        yield line
        return
    styles, at = [style for text, style in line for _ in text], 0
    for piece in _wrapped(text, width, hanging):
        words = piece.lstrip(" ")
        start = text.index(words, at)
        at = start + len(words)
        runs = groupby(zip(words, styles[start:at], strict=True), key=itemgetter(1))
        spans = (("".join(letter for letter, _ in run), style) for style, run in runs)
        yield [(piece[: len(piece) - len(words)], ""), *spans]


def _wrapped(line: str, width: int, hanging: int) -> list[str]:
    if _size(line) <= width:
        return [line]
    indent = len(line) - len(line.lstrip(" "))
    pieces: list[str] = []
    for unit in _UNIT.findall(line):
        for word in [unit] if _size(unit) <= width - indent - hanging else _WORD.findall(unit):
            if pieces and _size(pieces[-1]) + _size(word) <= width:
                pieces[-1] += word
            else:
                word = word.lstrip(" ")
                # A long name may use the room of the indent.
                wanted = indent + hanging if pieces else indent
                pieces.append(" " * max(min(wanted, width - _size(word)), 0) + word)
    return pieces
