"""An experiment's summary as LaTeX tables."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...protocols.explain.tables import Table
from .typesetting import escaped

_ONE_PAGE = 40
_FIGURES = re.compile(r"[-+]?\d[-+\d.,%e \[\]]*")
_SYMBOLS = {"n": "$n$", "difference": r"$\Delta$"}


def summary_in_latex(tables: Iterable[Table], note: str) -> str:
    """A table for each measure, and for each page of its rows, and then the note."""
    lines = [r"% Needs \usepackage{graphicx}.", r"{\footnotesize\setlength{\tabcolsep}{4pt}"]
    for table in tables:
        for start in range(0, len(table.rows), _ONE_PAGE):
            lines += _table(table, table.rows[start : start + _ONE_PAGE])
    return "\n".join([*lines, f"\\noindent {escaped(note)}\\par}}\n"])


def _table(table: Table, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    layout, columns = "", list[list[str]]()
    for title, *cells in zip(table.columns, *rows, strict=True):
        figures = all(_FIGURES.fullmatch(cell) for cell in cells if cell)
        layout += "r" if figures else "l"
        head = _SYMBOLS.get(title) or escaped(title)
        columns.append([head, *map(_figure if figures else escaped, cells)])
    head, *body = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    # A table that is wider than the line shrinks to fit it.
    yield r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield f"\\begin{{tabular}}{{@{{}}{layout}@{{}}}}"
    yield f"\\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\\textbf{{{escaped(table.title)}}}}} \\\\"
    yield from (r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}}\par\medskip")


def _figure(text: str) -> str:
    # In maths a bare comma takes a space after it, which a thousands separator must not.
    maths = re.sub(r",(?=\d)", "{,}", text).replace("%", r"\%").replace(" [", r"\ [")
    maths = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", maths)
    return maths and f"${maths}$"
