"""Blocks as plain HTML, for notebooks and the report. It needs no script and no style sheet."""

from collections.abc import Callable, Iterable
from html import escape

from ...protocols.explain.tables import block_html
from ...protocols.explain.text import printable
from .blocks import Block, Grid, Lines, Picture, Section, Span, TableCell
from .layout import ROOMY, Layout

_STYLES = {
    "bold": "font-weight:bold",
    "dim": "opacity:.7",
    "green": "color:#1f9254",
    "red": "color:#d9483b",
}
_CELL = "text-align:left;vertical-align:top;white-space:pre-wrap"


def html_of(lay_out: Callable[[Layout], None]) -> str:
    """All that a function lays out."""
    blocks: list[Block] = []
    lay_out(Layout(blocks.append, ROOMY))
    return block_html(*map(_html, blocks))


def _html(block: Block) -> str:
    match block:
        case Lines(lines):
            text = "\n".join(_spans(line) for line in lines if line)
            return text and f'<p style="white-space:pre-wrap">{text}</p>'
        case Grid(columns, rows):
            head = f"<thead>{_row('th', map(TableCell, columns))}</thead>" if columns else ""
            return f"<table>{head}<tbody>{''.join(_row('td', row) for row in rows)}</tbody></table>"
        case Section(title, blocks):
            inside = "".join(map(_html, blocks))
            return f"<details><summary>{_spans([(title, '')])}</summary>{inside}</details>"
        case Picture(html):
            return html()


def _row(tag: str, cells: Iterable[TableCell]) -> str:
    texts = (
        _spans([(" " * 2 * indent, ""), (text[:lead], "bold"), (text[lead:], style)])
        for text, style, indent, lead in cells
    )
    return "<tr>" + "".join(f'<{tag} style="{_CELL}">{text}</{tag}>' for text in texts) + "</tr>"


def _spans(spans: Iterable[Span]) -> str:
    html = ""
    for text, style in spans:
        text, css = escape(printable(text)), ";".join(_STYLES.get(s, "") for s in style.split())
        html += f'<span style="{css}">{text}</span>' if text and css else text
    return html
