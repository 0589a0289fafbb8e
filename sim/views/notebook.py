"""Transcripts in a notebook: plain HTML, which also shows where scripts do not run."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import islice

from ...protocols import Move, Protocol
from ...protocols.explain.narration import counted
from ...protocols.explain.tables import (
    NOTEBOOK_ROWS,
    Table,
    block_html,
    paragraphs_html,
    table_html,
)
from ...protocols.logic import logic_named
from ...protocols.referee.network import Losses
from ..analysis.paragraphs import paragraphs, speaking_state
from ..logs.proceedings import Proceedings
from ..populations import Opinions
from .text import caveats, heading, mishap, signed_lines, telling

_DIALOGUES = 20


def transcript_html(transcript: Proceedings, opinions: Opinions | None = None) -> str:
    """The explanation, then the moves or a society's dialogues, and then the outcome."""
    parts = [
        f"<h4>{escape(heading(transcript.header))}</h4>",
        paragraphs_html([*caveats(transcript), *paragraphs(transcript)]),
    ]
    listed = dict[str, Proceedings]() if transcript.header.population else transcript.dialogues
    for name, part in islice(listed.items(), _DIALOGUES):
        parts.append(_folded(f"{name}: {part.outcome.verdict}", transcript_html(part)))
    if len(listed) > _DIALOGUES:
        parts.append(f"<p>... {len(listed) - _DIALOGUES:,} more dialogues</p>")
    if opinions:
        parts.append(table_html(opinions.table()))
    if not (transcript.dialogues or transcript.header.population):
        parts += _moves(transcript)
        if transcript.glossary:
            table = Table("", (), list(transcript.glossary.items()))
            parts.append(_folded("Glossary", table_html(table)))
    logic = logic_named(transcript.header.logic)
    return block_html(*parts, transcript.outcome._repr_html_(logic))  # pyright: ignore[reportPrivateUsage]


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>"


def _moves(transcript: Proceedings) -> Iterator[str]:
    state, moves = speaking_state(transcript), transcript.moves
    kept = telling(moves, state)
    yield _table(kept, state, transcript.losses)
    if len(kept) < len(moves):
        yield _folded(f"All {counted(len(moves), 'move')}", _table(moves, state, transcript.losses))


def _table(moves: Sequence[Move], state: Protocol, losses: Mapping[int, Losses]) -> str:
    rows: list[tuple[str, ...]] = []
    for move in moves[:NOTEBOOK_ROWS]:
        speaker = move.speaker
        if len(move.hearers) < len(state.participants) - 1:
            speaker += f" to {', '.join(move.hearers)}"
        if fate := mishap(move, losses):
            speaker += f" ({fate})"
        signed = signed_lines(move, logic_named(state.logic), state.caption)
        lines = [f"{line} ({sign})" if sign else line for sign, line in signed]
        indent = "\N{EM SPACE}" * 2 * min(move.depth, 8)
        rows.append((str(move.number), speaker, indent + f"\n{indent}\N{EM SPACE}".join(lines)))
    rows += [()] * (len(moves) - len(rows))  # Those that are not drawn are still counted.
    return table_html(Table("", ("#", "speaker", "move (+ commits, - withdraws)"), rows))
