"""Transcripts in a notebook: plain HTML, which also shows where scripts do not run."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice

from ...protocols import Move, Outcome
from ...protocols.details import Table, block_html, table_html
from ...protocols.moves import shown
from ..logs.records import Header
from .text import changes, heading

_DIALOGUES = 20


def transcript_html(
    header: Header,
    moves: Sequence[Move],
    outcome: Outcome,
    glossary: Mapping[str, str],
    dialogues: Iterable[tuple[str, str, str]],
    notes: Iterable[str],
) -> str:
    """`dialogues` gives the name, verdict and HTML of each dialogue of a society."""
    parts = [f"<h4>{escape(heading(header))}</h4>", *(f"<p>{escape(n)}</p>" for n in notes)]
    for name, verdict, html in islice(dialogues, _DIALOGUES):
        parts.append(f"<details><summary>{escape(f'{name}: {verdict}')}</summary>{html}</details>")
    if len(header.dialogues) > _DIALOGUES:
        parts.append(f"<p>... {len(header.dialogues) - _DIALOGUES:,} more dialogues</p>")
    if not header.dialogues:
        parts.append(table_html(_moves(moves, len(header.participants) - 1)))
        if glossary:
            parts.append(table_html(Table("", (), list(glossary.items()))))
    return block_html(*parts, outcome._repr_html_())  # pyright: ignore[reportPrivateUsage]


def _moves(moves: Sequence[Move], others: int) -> Table:
    rows = [
        (
            str(move.number),
            move.speaker + (f" to {', '.join(move.hearers)}" if len(move.hearers) < others else ""),
            "\N{EM SPACE}" * 2 * min(move.depth, 8) + f"{move.act} {shown(move.content)}",
            "; ".join(changes(move)),
        )
        for move in moves
    ]
    return Table("", ("#", "speaker", "move", "speaker's store"), rows)
