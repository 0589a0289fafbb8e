"""Attack graphs: a dialogue's for solvers, and a framework's as a picture."""

from collections.abc import Iterable

from ...protocols import BadInput
from ...protocols.errors import known_name
from ...protocols.explain.text import printable
from ...protocols.logic.abstract.drawing import LOOKS, Drawing
from ...protocols.logic.abstract.framework import Framework
from ...protocols.moves import shown
from ..analysis.attacks import graph_of
from ..analysis.review import reviews
from ..logs.phrases import caveat_mark
from ..logs.transcript import Transcript
from .dot import quoted
from .typesetting import escaped

_DOT_SHAPES = {
    "in": 'shape=box, style="filled,rounded"',
    "out": "shape=box, style=filled",
    "undecided": "shape=hexagon, style=filled",
}
_TIKZ_SIGNS = {"in": r"$\surd$", "out": r"$\times$", "undecided": "?"}
_TEX_LONGEST = 16_000


def to_af(transcript: Transcript) -> str:
    """The format of ICCMA 2023. Comments say what each argument is."""
    labels, attacks = _numbered(transcript)
    lines = [f"p af {len(labels)}"]
    if mark := caveat_mark(transcript):
        lines.append(f"# {mark}")
    lines += [f"# {number}: {printable(label)}" for number, label in enumerate(labels, 1)]
    lines += [f"{attacker} {target}" for attacker, target in attacks]
    return "\n".join(lines) + "\n"


def to_apx(transcript: Transcript) -> str:
    """ASPARTIX's format, with no space or comment, since some readers take neither."""
    labels, attacks = _numbered(transcript)
    lines = [f"arg(a{number}).\n" for number in range(1, len(labels) + 1)]
    return "".join(lines + [f"att(a{attacker},a{target}).\n" for attacker, target in attacks])


def draw(framework: Framework, to: str, extension: Iterable[object] | None = None) -> str:
    """A framework as `svg`, `dot` or `tikz`, labelled by a set. The default is the grounded one."""
    writers = {"svg": Drawing.svg, "dot": _dot, "tikz": _tikz}
    return writers[known_name(to, writers, "format for a framework")](framework.drawing(extension))


def _dot(drawing: Drawing) -> str:
    """The same nodes and attacks, for Graphviz to lay out."""
    lines = ["digraph framework {", "  rankdir=BT;"]
    for place, (node, box) in enumerate(zip(drawing.nodes, drawing.boxes, strict=True)):
        look, (first, *rest) = LOOKS[node.label], box.name or [""]
        style = f'{_DOT_SHAPES[node.label]}, fillcolor="{look.colour}"'
        lines.append(f"  {place} [label={quoted(f'{look.sign} {first}', *rest)}, {style}];")
    lines += [f"  {attacker} -> {target};" for attacker, target in drawing.curves]
    return "\n".join([*lines, "}\n"])


def _tikz(drawing: Drawing) -> str:
    """The same picture as the SVG, which shrinks to fit the line and the page."""
    if max(drawing.width, drawing.height) > _TEX_LONGEST:
        raise BadInput("this graph is too large for TeX to draw; export it as svg or dot")
    fit = rf"min(0.75, \linewidth/{drawing.width}, 0.9*\textheight/{drawing.height})"
    lines = [
        r"% Needs \usepackage{tikz}.",
        rf"\noindent\pgfmathsetmacro\graphscale{{{fit}}}%",
        r"\begin{tikzpicture}[x=1pt, y=-1pt, scale=\graphscale, transform shape,",
        r"  font=\fontsize{12}{16}\ttfamily, text height=9pt, text depth=2pt]",
        *(
            rf"  \definecolor{{{name}}}{{HTML}}{{{look.colour[1:]}}}"
            for name, look in LOOKS.items()
        ),
    ]
    for curve in drawing.curves.values():
        start, first, second, tip = map(_point, curve)
        lines.append(rf"  \draw[-latex] {start} .. controls {first} and {second} .. {tip};")
    for node, box in zip(drawing.nodes, drawing.boxes, strict=True):
        look = LOOKS[node.label]
        style = rf"fill={node.label}, rounded corners={look.rounding}*\graphscale"
        outline = " -- ".join(map(_point, box.outline(look.bevel)))
        lines.append(rf"  \draw[{style}] {outline} -- cycle;")
        lines.append(rf"  \node at {_point(box.sign())} {{{_TIKZ_SIGNS[node.label]}}};")
        lines += [rf"  \node at {_point(at)} {{{escaped(text)}}};" for at, text, _ in box.lines()]
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


def _point(point: complex) -> str:
    return f"({point.real:.0f},{point.imag:.0f})"


def _numbered(transcript: Transcript) -> tuple[list[str], list[tuple[int, int]]]:
    labels: list[str] = []
    attacks: list[tuple[int, int]] = []
    for name, review in reviews(transcript).items():
        graph, first = graph_of(review), len(labels) + 1
        labels += [f"{name}: {shown(a)}" if name else shown(a) for a in graph.arguments]
        attacks += [(first + attacker, first + target) for attacker, target in graph.attacks]
    return labels, attacks
