"""Blocks as plain HTML, which needs no script and no style sheet."""

from collections.abc import Iterable
from html import escape

from .blocks import MARKS, Block, DrawnNode, Grid, Line, Lines, Outline, Picture, Section
from .text import printable

_STYLES = {"bold": "font-weight:bold", "dim": "opacity:.7"}
_EDGES = {True: "solid #1f9254", False: "dashed #d9483b", None: "solid"}
_CELL = 'style="text-align:left;vertical-align:top;white-space:pre-wrap"'
_DEEPEST = 20


def html_of(blocks: Iterable[Block]) -> str:
    # Without these classes, Jupyter would typeset users' text between dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    match block:
        case Lines(lines):
            text = "\n".join(map(_line, filter(None, lines)))
            return text and f'<p style="white-space:pre-wrap">{text}</p>'
        case Grid(columns, _, title):
            cells, split = block.cells(), 1 if columns else 0
            caption = title and f"<caption>{_text(title)}</caption>"
            head, body = _rows("th", cells[:split]), _rows("td", cells[split:])
            return f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>"
        case Outline(nodes):
            return "".join(map(_node, nodes))
        case Section(title, blocks):
            return f"<details><summary>{_text(title)}</summary>{html_of(blocks)}</details>"
        case Picture(html):
            return html()


def _rows(tag: str, rows: Iterable[Iterable[Line]]) -> str:
    cells = ("".join(f"<{tag} {_CELL}>{_line(cell)}</{tag}>" for cell in row) for row in rows)
    return "".join(f"<tr>{row}</tr>" for row in cells)


def _node(node: DrawnNode) -> str:
    mark = node.mark and f"<b>{_text(MARKS.get(node.mark, node.mark))}</b> "
    note = node.relation and f" <i>({_text(node.relation)})</i>"
    steps = "".join(f"<br/>&#8195;<code>{_text(step)}</code>" for step in node.steps)
    indent, edge = 2 * min(node.depth, _DEEPEST), _EDGES[node.stands]
    style = f"margin:3px 0 3px {indent}em;padding-left:.5em;border-left:{edge}"
    return f'<div style="{style}">{mark}<code>{_text(node.head)}</code>{note}{steps}</div>'


def _line(line: Line) -> str:
    return "".join(
        f'<span style="{_STYLES[style]}">{_text(text)}</span>' if style else _text(text)
        for text, style in line
    )


def _text(text: str) -> str:
    return escape(printable(text))
