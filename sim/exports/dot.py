"""Graphviz DOT: the trees of a dialogue, or its moves and what each replies to."""

from collections.abc import Callable, Iterable, Iterator
from textwrap import wrap

from ...protocols.explain.blocks import MARKS
from ...protocols.explain.text import printable
from ...protocols.explain.trees import parents
from ...protocols.moves import shown
from ..analysis.review import Review, reviews
from ..logs.phrases import caveat_mark, heading, verdict_label
from ..logs.transcript import Transcript

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_WIDTH = 60


def to_dot(transcript: Transcript) -> str:
    """The trees, with who contributed each belief. A dialogue without trees shows its moves."""
    return _graph(transcript, lambda review, id: list(_trees(review, id)) or _moves(review, id))


def moves_to_dot(transcript: Transcript) -> str:
    return _graph(transcript, _moves)


def _graph(transcript: Transcript, draw: Callable[[Review, str], Iterable[str]]) -> str:
    lines = ["digraph dialogue {", "  labelloc=t; node [shape=box]; edge [dir=back];"]
    if mark := caveat_mark(transcript):
        lines.append(f"  label={quoted(mark)};")
    for place, (name, review) in enumerate(reviews(transcript).items(), 1):
        title = quoted(name or heading(review.part.header), verdict_label(review.part.outcome))
        lines += [f"  subgraph cluster_{place} {{", f"    label={title};"]
        lines += [f"    {line};" for line in draw(review, f"d{place}_")]
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _trees(review: Review, prefix: str) -> Iterator[str]:
    rows = [row for tree in review.trees() for row in tree]
    for number, (row, parent) in enumerate(zip(rows, parents(rows), strict=True), 1):
        words = [shown(row.content)]
        if argument := review.logic.argument(row.content):
            sources = ((belief, review.source(belief)) for belief in argument.support)
            words = [argument.claim, *(f"{b} ({by})" if by else b for b, by in sources)]
        if row.mark:
            words[0] = f"{MARKS.get(row.mark, row.mark)}: {words[0]}"
        style = "solid" if review.marks.get(row.mark, True) else "dashed"
        yield f"{prefix}{number} [label={quoted(*words)}, style={style}]"
        if parent is not None:
            yield f"{prefix}{parent + 1} -> {prefix}{number} [label={quoted(row.relation)}]"


def _moves(review: Review, prefix: str) -> Iterator[str]:
    for move in review.moves:
        label = quoted(f"{move.number}. {move.speaker}: {move.act}", shown(move.content))
        yield f"{prefix}{move.number} [label={label}, style=rounded]"
        if move.target:
            yield f"{prefix}{move.target} -> {prefix}{move.number}"


def quoted(*lines: str) -> str:
    """Lines of text as one DOT string."""
    pieces = [
        piece.translate(_ESCAPES)
        for line in map(printable, filter(None, lines))
        for piece in ([line] if len(line) <= _WIDTH else wrap(line, _WIDTH))
    ]
    # Graphviz limits the length of one quoted string, but not of a sum of them.
    return '"' + ('\\n" + "' if len(pieces) > 20 else "\\n").join(pieces) + '"'
