"""A summary as a figure: a dot for each mean, and a bar for its interval."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from ...protocols.explain.text import printable
from ...protocols.extras import extra
from ..populations.opinions import MEASURES
from .cells import Cell
from .rows import Row, shown

_ACROSS = 4


def figure_of(
    title: str, cells: Sequence[Cell], measures: Mapping[str, bool], found: Mapping[str, list[Row]]
) -> Any:
    """A panel for each of the `measures`, which says whether it is a share.

    `found` has each one's line for each cell. It has those of a population by round too.
    """
    courses: dict[str, dict[int, list[Row]]] = {}
    for column, lines in found.items():
        measure, _, number = column.partition(".")
        if measure in MEASURES and measure in measures and number.isdecimal():
            courses.setdefault(measure, {})[int(number)] = lines
    across, down = min(_ACROSS, max(1, len(measures))), max(1, ceil(len(measures) / _ACROSS))
    width, height = 3 + 2.6 * across, min(200, 0.6 + down * (1.1 + 0.3 * len(cells)))
    if courses:
        whole = _figure(max(8, width), height + 3.2)
        figure, below = whole.subfigures(2, height_ratios=(height, 3.2))
        _draw_courses(below, cells, courses)
    else:
        whole = figure = _figure(width, height)
    panels = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    for panel, (measure, share) in zip(panels, measures.items(), strict=False):
        for place, line in enumerate(lines := found[measure]):
            if line["low"] is not None:
                panel.plot([line["low"], line["high"]], [place, place], color="C0")
            if line["mean"] is not None:
                panel.plot(line["mean"], place, "o", color="C0")
        # Without `parse_math`, text between dollar signs would be typeset.
        panel.set_yticks(range(len(cells)), map(_name, cells, lines), parse_math=False)
        panel.set_ylim(len(cells) - 0.5, -0.5)
        panel.set_title(printable(measure), parse_math=False)
        panel.set_xlabel(f"{'share' if share else 'mean'}, 95% interval")
        panel.grid(alpha=0.3)
    for unused in panels[len(measures) :]:
        unused.set_axis_off()
    figure.supylabel(printable(", ".join(cells[0].labels)), parse_math=False, size="medium")
    figure.suptitle(printable(title), parse_math=False)
    return whole


def _name(cell: Cell, line: Row) -> str:
    name = ", ".join(map(shown, cell.labels.values()))
    if line["failed"] or line["cut_off"]:
        name += f" ({line['failed']} failed, {line['cut_off']} cut off)"
    return printable(name)


def _draw_courses(
    figure: Any, cells: Sequence[Cell], courses: Mapping[str, Mapping[int, list[Row]]]
) -> None:
    panels = figure.subplots(1, len(courses), squeeze=False)[0]
    for panel, (measure, rounds) in zip(panels, courses.items(), strict=True):
        for place, cell in enumerate(cells):
            lines = {n: rounds[n][place] for n in sorted(rounds) if rounds[n][place]["n"]}
            means = [line["mean"] for line in lines.values()]
            (drawn,) = panel.plot(list(lines), means, label=printable(str(cell)) or "mean")
            if bounded := {n: line for n, line in lines.items() if line["low"] is not None}:
                band = ([line[end] for line in bounded.values()] for end in ("low", "high"))
                panel.fill_between(list(bounded), *band, color=drawn.get_color(), alpha=0.2)
        panel.set(xlabel="round", title=measure)
        panel.grid(alpha=0.3)
    for text in panels[0].legend(fontsize="x-small").get_texts():
        text.set_parse_math(False)


def _figure(width: float, height: float) -> Any:
    return extra("matplotlib.figure", "plot").Figure((width, height), layout="constrained")
