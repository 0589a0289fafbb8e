"""A summary as a figure: a dot for each mean, and a bar for its interval."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from ..views.text import printable
from .cells import Cell, Row, shown
from .extras import extra

_ACROSS = 4


def figure_of(
    title: str, cells: Sequence[Cell], measures: Sequence[tuple[str, bool, list[Row]]]
) -> Any:
    """Each measure comes as its name, whether it is a share, and a line for each cell."""
    across, down = min(_ACROSS, max(1, len(measures))), max(1, ceil(len(measures) / _ACROSS))
    size = (3 + 2.6 * across, min(200, 0.6 + down * (1.1 + 0.3 * len(cells))))
    figure = extra("matplotlib.figure", "plot").Figure(size, layout="constrained")
    panels = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    for panel, (measure, share, lines) in zip(panels, measures, strict=False):
        for place, line in enumerate(lines):
            if line["low"] is not None:
                panel.plot([line["low"], line["high"]], [place, place], color="C0")
            if line["mean"] is not None:
                panel.plot(line["mean"], place, "o", color="C0")
        names = [
            ", ".join(map(shown, cell.labels.values()))
            + bool(line["failed"] or line["cut_off"])
            * f" ({line['failed']} failed, {line['cut_off']} cut off)"
            for cell, line in zip(cells, lines, strict=True)
        ]
        # Without `parse_math`, text between dollar signs would be typeset.
        panel.set_yticks(range(len(cells)), map(printable, names), parse_math=False)
        panel.set_ylim(len(cells) - 0.5, -0.5)
        panel.set_title(printable(measure), parse_math=False)
        panel.set_xlabel(f"{'share' if share else 'mean'}, 95% interval")
        panel.grid(alpha=0.3)
    for unused in panels[len(measures) :]:
        unused.set_axis_off()
    figure.supylabel(printable(", ".join(cells[0].labels)), parse_math=False, size="medium")
    figure.suptitle(printable(title), parse_math=False)
    return figure
