"""Transcripts in a notebook: plain HTML, which also shows where scripts do not run."""

from collections.abc import Iterator
from html import escape
from itertools import islice

from ...protocols.details import NOTEBOOK_ROWS, Table, block_html, paragraphs_html, table_html
from ...protocols.logic import logic_named
from ...protocols.narration import counted
from ..analysis.explanation import paragraphs, speaking_state
from ..logs.transcript import Transcript
from .text import caveats, heading, mishap, signed_lines, telling

_DIALOGUES = 20


def transcript_html(transcript: Transcript) -> str:
    """The explanation, then the moves or a society's dialogues, and then the outcome."""
    parts = [
        f"<h4>{escape(heading(transcript.header))}</h4>",
        paragraphs_html([*caveats(transcript), *paragraphs(transcript)]),
    ]
    listed = dict[str, Transcript]() if transcript.header.population else transcript.dialogues
    for name, part in islice(listed.items(), _DIALOGUES):
        parts.append(_folded(f"{name}: {part.outcome.verdict}", transcript_html(part)))
    if len(listed) > _DIALOGUES:
        parts.append(f"<p>... {len(listed) - _DIALOGUES:,} more dialogues</p>")
    if transcript.opinions:
        parts.append(table_html(transcript.opinions.table()))
    if not (transcript.dialogues or transcript.header.population):
        parts += _moves(transcript)
        if transcript.glossary:
            table = Table("", (), list(transcript.glossary.items()))
            parts.append(_folded("Glossary", table_html(table)))
    logic = logic_named(transcript.header.logic)
    return block_html(*parts, transcript.outcome._repr_html_(logic))  # pyright: ignore[reportPrivateUsage]


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>"


def _moves(transcript: Transcript) -> Iterator[str]:
    state, others = speaking_state(transcript), len(transcript.header.participants) - 1
    logic, every = logic_named(state.logic), transcript.moves
    kept = telling(every, state)
    for moves in (kept, every) if len(kept) < len(every) else (every,):
        rows: list[tuple[str, ...]] = []
        for move in moves[:NOTEBOOK_ROWS]:
            to = f" to {', '.join(move.hearers)}" if len(move.hearers) < others else ""
            to += f" ({fate})" if (fate := mishap(move, transcript.losses)) else ""
            lines = [
                f"{line} ({s})" if s else line
                for s, line in signed_lines(move, logic, state.caption)
            ]
            indent = "\N{EM SPACE}" * 2 * min(move.depth, 8)
            said = indent + f"\n{indent}\N{EM SPACE}".join(lines)
            rows.append((str(move.number), move.speaker + to, said))
        # The rows that are not drawn are still counted.
        rows += [()] * (len(moves) - len(rows))
        html = table_html(Table("", ("#", "speaker", "move (+ commits, - withdraws)"), rows))
        whole = moves is every and len(kept) < len(every)
        yield _folded(f"All {counted(len(every), 'move')}", html) if whole else html
