"""A dialogue's final trees as TikZ pictures that fit the line's width."""

from collections.abc import Iterator, Mapping, Sequence

from ...protocols import Row, Tree
from ...protocols.explain.trees import parents
from ..analysis.review import reviews
from ..logs.phrases import caveat_mark
from ..logs.transcript import Transcript
from .typesetting import Typesetter, escaped, width

# A tree with more leaves, or lines of text from root to leaf, than these is set as an outline.
_LEAVES, _LINES = 3, 45
# The characters in a line, and the most in a box that fits a page.
_LINE, _NODE = 72, 2000
_BOX = "draw, rounded corners"


def to_tikz(transcript: Transcript) -> str:
    """A picture of each small tree. A large one is an outline, which breaks across pages."""
    lines = [r"% Needs \usepackage{tikz}.", r"{\footnotesize"]
    if mark := caveat_mark(transcript):
        lines.append(f"\\noindent {mark}\\par")
    for name, review in reviews(transcript).items():
        typesetter = Typesetter(review)
        if name:
            lines.append(f"\\noindent\\textbf{{{escaped(name)}}}\\par\\nobreak")
        for tree in (trees := review.trees()):
            labels = [_label(row, typesetter) for row in tree]
            lines += [*_picture(tree, labels, review.marks), r"\bigskip"]
        if not trees:
            lines.append(r"\noindent This dialogue has no trees.\par")
    return "\n".join([*lines, "}\n"])


def _label(row: Row, typesetter: Typesetter) -> str:
    mark = f"\\textbf{{{escaped(row.mark)}}}\\quad " if row.mark else ""
    return mark + typesetter.content(row.content)


def _picture(tree: Tree, labels: Sequence[str], marks: Mapping[str, bool]) -> Iterator[str]:
    rows = list(tree)
    depths = [*(row.depth for row in rows), 0]
    leaves = [place for place, row in enumerate(rows) if depths[place + 1] <= row.depth]
    styles = [_BOX + (", dashed" if marks.get(row.mark) is False else "") for row in rows]
    share = min(0.6, 1 / len(leaves))
    above = list(parents(rows))
    heights: list[float] = []
    for label, parent in zip(labels, above, strict=True):
        top = 0 if parent is None else heights[parent]
        heights.append(top + 5 + width(label) / (0.9 * share * _LINE))
    if len(leaves) > _LEAVES or max(heights) > _LINES:
        yield from map(_outlined, rows, labels, styles)
        return
    yield r"\noindent\hfil\begin{tikzpicture}"
    for place, row in enumerate(rows):
        end = next(later for later in range(place + 1, len(depths)) if depths[later] <= row.depth)
        slots = [slot for slot, leaf in enumerate(leaves) if place <= leaf < end]
        x = f"{share * sum(slots) / len(slots):.3f}\\linewidth, 0"
        at = f"[yshift=-9mm]n{above[place]}.south -| {x}" if row.depth else x
        label, box = labels[place], ""
        if width(label) > 0.6 * share * _LINE:  # A shorter one takes only the room that it needs.
            box = f", align=flush center, text width={share:.3f}\\linewidth-12pt"
            label = label.replace("\\quad ", "\\\\", 1)
        yield f"  \\node[{styles[place]}, anchor=north{box}] (n{place}) at ({at}) {{{label}}};"
        if row.depth:
            note = f"\\scriptsize {escaped(row.relation)}"
            note = f" node[pos=0.35, fill=white, inner sep=1pt] {{{note}}}" if row.relation else ""
            yield f"  \\draw[-latex] (n{place}.north) --{note} (n{above[place]});"
    yield r"\end{tikzpicture}\par"


def _outlined(row: Row, label: str, style: str) -> str:
    indent = f"{1.5 * min(row.depth, 10)}em"
    arrow = r"\llap{$\hookrightarrow$\,}" if row.depth else ""
    text = f"{label}\\quad\\textit{{{escaped(row.relation)}}}" if row.relation else label
    if width(label) > _NODE:
        return f"{{\\raggedright\\leftskip={indent}{arrow}{text}\\par}}"
    box = f"{style}, align=flush left, text width=\\linewidth-{indent}-8pt"
    return (
        f"\\noindent\\hspace*{{{indent}}}{arrow}"
        f"\\tikz[baseline=(n.base)]\\node[{box}] (n) {{{text}}};\\par\\smallskip"
    )
