"""Graphviz DOT: the trees of a dialogue, or its moves and what each replies to."""

from collections.abc import Callable, Iterable, Iterator
from textwrap import wrap

from ...protocols.explain.text import printable
from ...protocols.explain.trees import MARKS, parents
from ...protocols.moves import shown
from ..analysis.attacks import marks_of
from ..analysis.disclosures import Disclosures
from ..analysis.language import logic_of
from ..logs.phrases import caveat_mark, heading, verdict_label
from ..logs.transcript import Transcript

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_WIDTH = 60


def to_dot(transcript: Transcript) -> str:
    """The trees, with who contributed each belief. A dialogue without trees shows its moves."""
    return _graph(transcript, lambda part, id: list(_trees(part, id)) or _moves(part, id))


def moves_to_dot(transcript: Transcript) -> str:
    return _graph(transcript, _moves)


def _graph(transcript: Transcript, draw: Callable[[Transcript, str], Iterable[str]]) -> str:
    lines = ["digraph dialogue {", "  labelloc=t; node [shape=box]; edge [dir=back];"]
    if mark := caveat_mark(transcript):
        lines.append(f"  label={quoted(mark)};")
    for place, (name, part) in enumerate(transcript.by_dialogue.items(), 1):
        title = quoted(name or heading(part.header), verdict_label(part.outcome))
        lines += [f"  subgraph cluster_{place} {{", f"    label={title};"]
        lines += [f"    {line};" for line in draw(part, f"d{place}_")]
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _trees(part: Transcript, prefix: str) -> Iterator[str]:
    said, logic = Disclosures(part.state_after(0), part.moves), logic_of(part)
    marks = marks_of(part)
    rows = [row for tree in part.trees() for row in tree]
    for number, (row, parent) in enumerate(zip(rows, parents(rows), strict=True), 1):
        words = [shown(row.content)]
        if argument := logic.argument(row.content):
            sources = ((belief, said.of(belief)) for belief in argument.support)
            words = [argument.claim, *(f"{b} ({by.speaker})" if by else b for b, by in sources)]
        if row.mark:
            words[0] = f"{MARKS.get(row.mark, row.mark)}: {words[0]}"
        style = "solid" if marks.get(row.mark, True) else "dashed"
        yield f"{prefix}{number} [label={quoted(*words)}, style={style}]"
        if parent is not None:
            yield f"{prefix}{parent + 1} -> {prefix}{number} [label={quoted(row.relation)}]"


def _moves(part: Transcript, prefix: str) -> Iterator[str]:
    for move in part.moves:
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
