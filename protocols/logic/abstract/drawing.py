"""The drawing of a labelled attack graph, for files, notebooks and the report.

Each argument stands in the row of its distance from the first one. So an attack stays in its row
or joins two neighbouring rows, and no arrow has to pass through an argument.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape
from itertools import chain, filterfalse
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from ...explain.text import printable

Edge = tuple[int, int]
"""An attacker and its target, as places in a list of nodes."""

# Lengths are in pixels, and a point is a complex number. The font has a fixed width.
_LETTER, _CORNER, _GAP, _DROP, _LETTERS, _WIDTH = 8, 12, 20, 56, 20, 900
_LINE = 16


class Look(NamedTuple):
    """How a label is shown."""

    sign: str
    colour: str
    rounding: int = 0
    """The radius of the corners."""
    bevel: int = 0
    """How far the corners are cut back, which makes a hexagon."""


LOOKS = {
    "in": Look("✓", "#B5E8C0", rounding=_CORNER),
    "out": Look("✗", "#F8C4BF"),
    "undecided": Look("?", "#E4E4E4", bevel=_CORNER),
}
_SHOWN = ",".join(f".attack-graph .{label}>[data-label={label}]" for label in LOOKS)
_STYLE = f"<style>.attack-graph [data-label]{{display:none}}{_SHOWN}{{display:inline}}</style>"


class Vertex(NamedTuple):
    """An argument, as it is drawn."""

    name: str
    label: str
    """`in`, `out` or `undecided`."""
    caption: str = ""
    """Words under the name, such as who put the argument forward."""


class Box:
    """The room that a node takes, and its text in lines."""

    def __init__(self, node: Vertex) -> None:
        self.name, self.caption = (wrap(printable(t), _LETTERS) for t in (node.name, node.caption))
        lines = [*self.name, *self.caption] or [""]
        letters = max(sum(1 + (east_asian_width(c) in "WF") for c in line) for line in lines)
        self.width = _LETTER * letters + 4 * _CORNER
        self.height = _LINE * (len(lines) + 1)
        self.corner = 0j
        """Its top left corner."""

    def outline(self, bevel: int) -> list[complex]:
        """The corners of its shape, clockwise."""
        wide, high = self.width, self.height * 1j
        points = [bevel, wide - bevel, wide + high / 2, wide + high - bevel, high + bevel, high / 2]
        return [
            self.corner + point for point in (points if bevel else [0, wide, wide + high, high])
        ]

    def sign(self) -> complex:
        """The middle of the label's sign."""
        return self.corner + complex(1.3 * _CORNER, self.height / 2)

    def lines(self) -> Iterator[tuple[complex, str, bool]]:
        """The middle of each line, its text, and whether it is part of the caption."""
        lines = [*self.name, *self.caption]
        top = complex((self.width + _CORNER) / 2, (self.height - _LINE * (len(lines) - 1)) / 2)
        for place, line in enumerate(lines):
            yield self.corner + top + place * _LINE * 1j, line, place >= len(self.name)


class Drawing:
    """An attack graph, laid out. The `unspoken` attacks are dashed."""

    def __init__(
        self, nodes: Sequence[Vertex], attacks: Iterable[Edge], unspoken: Collection[Edge] = ()
    ) -> None:
        self.nodes, self._unspoken = nodes, set(unspoken)
        self.boxes = list(map(Box, nodes))
        edges = list(dict.fromkeys(chain(attacks, unspoken)))
        _arrange(self.boxes, edges)
        self.curves = _curves(self.boxes, edges)
        """The four points of each attack's Bézier curve."""
        far = [box.corner + complex(box.width, box.height) for box in self.boxes]
        far += [(curve[1] + curve[2]) / 2 for curve in self.curves.values()]
        self.width = _GAP + round(max((point.real for point in far), default=0))
        self.height = _GAP + round(max((point.imag for point in far), default=0))

    def svg(self) -> str:
        """An `<svg>` with no script and no ids, so that a page may hold several.

        A node is `g[data-node=PLACE]`, and changing its class to another label redraws it.
        An attack is `g[data-attacker=PLACE][data-target=PLACE]`, and may have the class `unspoken`.
        """
        shapes = [*map(self._arrow, self.curves), *map(self._node, range(len(self.nodes)))]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="attack-graph" width="{self.width}" '
            f'viewBox="0 0 {self.width} {self.height}" style="max-width:100%;height:auto" '
            f'height="{self.height}" font-family="monospace" font-size="13" '
            f'text-anchor="middle">{_STYLE}\n{"".join(shapes)}</svg>\n'
        )

    def _arrow(self, edge: Edge) -> str:
        start, first, second, tip = self.curves[edge]
        back = (second - tip) / abs(second - tip)
        head = _xy(tip, tip + back * (9 + 4j), tip + back * (9 - 4j))
        kind = ' class="unspoken" stroke-dasharray="4"' if edge in self._unspoken else ""
        return (
            f'<g data-attacker="{edge[0]}" data-target="{edge[1]}"{kind}><path fill="none" '
            f'stroke="currentColor" d="M{_xy(start)} C{_xy(first, second, tip + 8 * back)}"/>'
            f'<polygon fill="currentColor" points="{head}"/></g>\n'
        )

    def _node(self, place: int) -> str:
        node, box = self.nodes[place], self.boxes[place]
        parts = [f"<title>{escape(printable(node.name))}</title>"]
        for label, look in LOOKS.items():
            shape = f'polygon points="{_xy(*box.outline(look.bevel))}"'
            if look.rounding:
                size = f'width="{box.width}" height="{box.height}" rx="{look.rounding}"'
                shape = f'rect transform="translate({_xy(box.corner)})" {size}'
            # Some viewers drop the style sheet, so an attribute hides the other labels too.
            hidden = "" if label == node.label else ' display="none"'
            parts.append(
                f'<g data-label="{label}" role="img" aria-label="{label}"{hidden}><{shape} '
                f'fill="{look.colour}" stroke="#555"/>{_text(box.sign(), look.sign)}</g>'
            )
        parts += [_text(*line) for line in box.lines()]
        return f'<g data-node="{place}" class="{node.label}">{"".join(parts)}</g>\n'


def _arrange(boxes: Sequence[Box], edges: Iterable[Edge]) -> None:
    """Place each connected part as its breadth-first tree, side by side while they fit."""
    neighbours: list[set[int]] = [set() for _ in boxes]
    for attacker, target in edges:
        neighbours[attacker].add(target)
        neighbours[target].add(attacker)
    left, top, bottom, seen = _GAP, _GAP, _GAP, set[int]()
    for root in filterfalse(seen.__contains__, range(len(boxes))):
        rows, below = [[root]], dict[int, list[int]]()
        seen.add(root)
        for row in rows:
            for one in row:
                below[one] = sorted(neighbours[one] - seen)
                seen.update(below[one])
            if children := [child for one in row for child in below[one]]:
                rows.append(children)
        room: dict[int, float] = {}
        for one in chain.from_iterable(reversed(rows)):
            room[one] = max(boxes[one].width + _GAP, sum(room[child] for child in below[one]))
        if left > _GAP and left + room[root] > _WIDTH:
            left, top = _GAP, bottom
        middles, y = {root: left + (room[root] - _GAP) / 2}, top
        for row in rows:
            height = max(boxes[one].height for one in row)
            for one in row:
                box = boxes[one]
                box.corner, box.height = complex(middles[one] - box.width / 2, y), height
                x = middles[one] - sum(room[child] for child in below[one]) / 2
                for child in below[one]:
                    middles[child], x = x + room[child] / 2, x + room[child]
            y += height + _DROP
        left, bottom = left + room[root], max(bottom, y)


def _curves(boxes: Sequence[Box], edges: Sequence[Edge]) -> dict[Edge, list[complex]]:
    """An attack within a row hangs under it. The ends on one side of a box are spread along it."""
    sides = defaultdict[tuple[int, bool], list[tuple[tuple[float, ...], Edge, int]]](list)
    for edge in edges:
        for end in (0, 1):
            here, there = boxes[edge[end]], boxes[edge[1 - end]]
            way = there.corner - here.corner + (there.width - here.width) / 2
            # In this order the arrows of one box do not cross, and nor do mutual attacks.
            order = (0, way.real, edge[0])
            if not way.imag:
                order = (1, -way.real, edge[0]) if way.real >= 0 else (-1, -way.real, -edge[0])
            sides[edge[end], way.imag >= 0].append((order, edge, end))
    tips = {edge: [0j, 0j] for edge in edges}
    for (place, under), ends in sides.items():
        box = boxes[place]
        for slot, (_, edge, end) in enumerate(sorted(ends)):
            x = _CORNER + (box.width - 2 * _CORNER) * (slot + 0.5) / len(ends)
            tips[edge][end] = box.corner + complex(x, box.height if under else 0)
    return {edge: _curve(*tips[edge]) for edge in edges}


def _curve(start: complex, end: complex) -> list[complex]:
    """It leaves and meets the boxes upright. Within a row, a longer curve hangs lower."""
    way = end - start
    if way.imag:
        return [start, start + 0.6j * way.imag, end - 0.6j * way.imag, end]
    sag = _DROP * 1j * (abs(way) + 60) / (abs(way) + 160)
    return [start, start + sag, end + sag, end]


def _text(middle: complex, text: str, caption: bool = False) -> str:
    look = ' class="caption" font-style="italic" fill="#444"' if caption else ""
    return f'<text x="{middle.real:.0f}" y="{middle.imag + 4:.0f}"{look}>{escape(text)}</text>'


def _xy(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
