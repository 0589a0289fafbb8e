"""A labelled framework for a notebook, as HTML that needs no script and no other program."""

from cmath import pi, rect
from collections import Counter
from collections.abc import Collection, Mapping
from html import escape

from ...explain.tables import Table, block_html, table_html

_MOST_DRAWN, _RADIUS, _LETTERS = 40, 13, 24
_LOOKS = {"in": ("#8fd9a0", "✓"), "out": ("#f4a6a0", "✗"), "undecided": ("#dddddd", "?")}


def drawn(labels: Mapping[str, str], attacks: Collection[tuple[str, str]], caption: str) -> str:
    """A small framework is drawn on a circle, and a large one is listed."""
    counts = Counter(labels.values())
    legend = ", ".join(f"{sign} {counts[label]:,} {label}" for label, (_, sign) in _LOOKS.items())
    heading = f"<p>{escape(caption)} {legend}</p>"
    if len(labels) > _MOST_DRAWN:
        return block_html(heading, table_html(Table("", ["argument", "label"], [*labels.items()])))
    reach = max(60, 9 * len(labels))
    spots = {name: rect(reach, 2 * pi * n / len(labels) + pi) for n, name in enumerate(labels)}
    shapes = [_arrow(spots[attacker], spots[target]) for attacker, target in attacks]
    for name, spot in spots.items():
        (colour, sign), aside = _LOOKS[labels[name]], spot * (1 + 1.7 * _RADIUS / reach)
        short = name if len(name) <= _LETTERS else f"{name[: _LETTERS - 1]}…"
        shapes.append(
            f'<g transform="translate({_xy(spot)})"><title>{escape(name)}: {labels[name]}</title>'
            f'<circle r="{_RADIUS}" fill="{colour}" stroke="currentColor"/>'
            f'<text y="5" text-anchor="middle" fill="#000">{sign}</text></g>'
            f'<text transform="translate({_xy(aside + 5j)})" '
            f'text-anchor="{"end" if spot.real < 0 else "start"}">{escape(short)}</text>'
        )
    wide, high = reach + 30 + 8 * min(_LETTERS, max(map(len, labels), default=0)), reach + 40
    return block_html(
        heading,
        f'<svg role="img" viewBox="{-wide} {-high} {2 * wide} {2 * high}" width="{2 * wide}" '
        f'style="max-width:100%;font:13px sans-serif" fill="currentColor">{"".join(shapes)}</svg>',
    )


def _arrow(start: complex, end: complex) -> str:
    if start == end:
        inward = -start / abs(start)
        way, tip = -inward * rect(1, 0.6), start + inward * rect(_RADIUS, 0.6)
        bends = " ".join(_xy(start + inward * rect(3.5 * _RADIUS, turn)) for turn in (-0.6, 0.6))
        path = f"M{_xy(start)} C{bends} {_xy(tip)}"
    else:
        way = (end - start) / abs(end - start)
        path = f"M{_xy(start)} L{_xy(tip := end - way * _RADIUS)}"
    head = " ".join(map(_xy, (tip, tip - way * (10 + 4j), tip - way * (10 - 4j))))
    return f'<path d="{path}" fill="none" stroke="currentColor"/><polygon points="{head}"/>'


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
