"""A LaTeX table laid out like Black & Hunter's Tables 2 to 4."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from math import ceil

from ...protocols import Move
from ...protocols.explain.text import printable
from ..analysis.review import Review
from ..logs.phrases import caveat_mark, mishap
from ..logs.transcript import Transcript
from .typesetting import Typesetter, as_set, as_tuple, escaped, width

# An `article` page holds 57 lines of \footnotesize, and a ragged line about 72 characters.
_PAGE, _ROW, _LINE = 45, 20, 72


def to_latex(transcript: Transcript) -> str:
    """A table of moves for each dialogue."""
    mark = caveat_mark(transcript)
    return "\n".join(_Table(*named).text(mark) for named in transcript.by_dialogue.items())


class _Table:
    """One dialogue's moves, with a column for each store and for each set that its paper shows."""

    def __init__(self, name: str | None, part: Transcript) -> None:
        self._name, self._part = name, part
        self._agents = list(part.header.participants)
        self._type, state = Typesetter(Review(part)), part.state
        self._notation = [state.notation(move) for move in part.moves]
        self._sets = list({title: None for _, sets in self._notation for title in sets})

    def text(self, mark: str) -> str:
        stores = [f"$CS^t_{{\\mbox{{\\scriptsize {escaped(agent)}}}}}$" for agent in self._agents]
        if len(stores) == 2:
            columns = [(stores[0], 0.17), ("$m_t$", 0.36), (stores[1], 0.17)]
        else:
            columns = [("$m_t$", 0.45), ("speaker's $CS^t$", 0.25)]
        columns += [(f"${escaped(title)}_t$", 0.15) for title in self._sets]
        scale = (0.94 - 0.035 * len(columns)) / sum(share for _, share in columns)
        shares = [share * scale for _, share in columns]
        layout = "".join(f"p{{{share:.3f}\\linewidth}}" for share in shares)
        rows = [row for move in self._part.moves for row in self._rows(move, shares)]
        long = sum(height for _, height in rows) > _PAGE
        kind = "longtable" if long else "tabular"
        lines = [
            *([f"% {printable(self._name)}"] if self._name else []),
            *([r"% Needs \usepackage{longtable}."] if long else []),
            f"{{\\footnotesize\\noindent\\begin{{{kind}}}{{@{{}}r{layout}@{{}}}}",
            *([f"\\multicolumn{{{len(columns) + 1}}}{{@{{}}l}}{{{mark}}} \\\\"] if mark else []),
            r"\hline",
            _row("$t$", (title for title, _ in columns)),
            r"\hline\endhead" if long else r"\hline",
            *(row for row, _ in rows),
            r"\hline",
            f"\\end{{{kind}}}\\par}}\n",
        ]
        return "\n".join(lines)

    def _rows(self, move: Move, shares: Sequence[float]) -> Iterator[tuple[str, int]]:
        """A move's row and its height. No page breaks inside a row, so a tall one is several."""
        cells = map(_pieces, self._cells(move), shares)
        for place, row in enumerate(zip_longest(*cells, fillvalue=("", 1))):
            number = "" if place else str(move.number)
            yield _row(number, (text for text, _ in row)), max(lines for _, lines in row)

    def _cells(self, move: Move) -> list[str]:
        changes = [self._type.content(item) for item in move.gained]
        changes += [f"$-$ {self._type.content(item)}" for item in move.lost]
        store, said = r"\newline ".join(changes), self._move(move)
        if len(self._agents) > 2:
            cells = [said, store]
        else:
            cells = [store, said, ""] if move.speaker == self._agents[0] else ["", said, store]
        for title in self._sets:
            items = [*map(self._type.formula, self._notation[move.number - 1][1].get(title, ()))]
            cells.append(f"${escaped(title)}_{{{move.number}}} =$ {as_set(items)}" if items else "")
        return cells

    def _move(self, move: Move) -> str:
        fields = [escaped(move.speaker), escaped(move.act)]
        if move.content is not None:
            form = self._notation[move.number - 1][0] or "{}"
            fields.append(self._type.content(move.content).join(map(_italic, form.split("{}"))))
        said, fate = as_tuple(fields), mishap(move, self._part.losses)
        if len(move.hearers) < len(self._agents) - 1:
            said += f" to {escaped(', '.join(move.hearers))}"
        return f"{said} ({escaped(fate)})" if fate else said


def _italic(text: str) -> str:
    pieces = enumerate(map(escaped, re.split(r"\*(\w+)\*", text)))
    return "".join(f"\\textit{{{piece}}}" if place % 2 else piece for place, piece in pieces)


def _pieces(cell: str, share: float) -> Iterator[tuple[str, int]]:
    """A cell in parts of at most `_ROW` lines, each with about how many it takes."""
    piece, lines, room = "", 0.0, share * _LINE
    for word in re.split(r"(?<= )(?!=\$)", cell):
        if lines >= _ROW:
            yield piece.removesuffix(r"\newline "), ceil(lines)
            piece, lines = "", 0.0
        piece, lines = piece + word, lines + width(word) / room
        lines = ceil(lines) if word.endswith(r"\newline ") else lines
    yield piece, max(1, ceil(lines))


def _row(number: str, cells: Iterable[str]) -> str:
    ragged = (cell and f"\\raggedright {cell}" for cell in cells)
    return " & ".join([number, *ragged]) + r" \tabularnewline"
