"""An experiment's rows, grouped by setting and compared on the same instances."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from ...agents.strategies.notes import COUNTS
from ...protocols.explain.layout import Layout
from ...protocols.explain.tables import Table
from ...protocols.explain.text import counted
from ..exports.summary_table import summary_in_latex
from ..populations.opinions import MEASURES
from .experiment import Experiment
from .intervals import Sample, agresti_min, student, wilson
from .measures import Measure
from .plot import figure_of
from .rows import Row, columns_of, shown

METHODS = (
    "Means are over the n finished runs. Each difference is paired by instance, and taken from the "
    "first line that met the same instances. Intervals are 95%: Student's t for means and their "
    "differences, Wilson's for shares, and Agresti and Min's for differences of shares."
)


class Summary:
    """An experiment's measures, by setting. It reads the rows several times, and keeps none."""

    def __init__(
        self, experiment: Experiment, rows: Iterable[Row], measures: Sequence[str] = ()
    ) -> None:
        self.title = experiment.title
        """The experiment's title."""
        self._job = job = experiment.job
        self._kinds = defaultdict(set[type], columns_of(rows))
        self._statuses = {cell: Counter[str]() for cell in job.cells}
        verdicts, firsts = set[str](), dict[str, Row]()
        for row in rows:
            self._statuses[_cell_of(row)][row["status"]] += 1
            firsts.setdefault(row["status"], row)
            if row["status"] == "finished":
                verdicts.add(str(row["verdict"]))
        self.first_fault = firsts.get("failed") or firsts.get("cut-off")
        """The first row that failed, or else the first that was cut off."""
        found = sum(self._statuses.values(), Counter[str]())
        self.counts = {status: found[status] for status in ("finished", "failed", "cut-off")}
        """How many runs have each status."""
        self.missing = job.repetitions * len(job.cells) - found.total()
        """How many runs have no row, as in an unfinished batch from another release."""
        self.measures = list(measures or experiment.measures) or self._usual(sorted(verdicts))
        """The names of the measures that it shows."""
        self._lines = self._lines_by_measure(rows)
        self.rows = [line for measure in self.measures for line in self._lines[measure]]
        """A flat row for each measure and each combination of settings."""

    def _usual(self, verdicts: Sequence[str]) -> list[str]:
        """The measures to show when none is asked for."""
        job, kinds = self._job, self._kinds
        shares = verdicts if len(verdicts) > 1 or len(job.cells) == 1 else ()
        usual = ("agrees", *MEASURES, "moves", "disclosed", *COUNTS, *job.columns, *job.metrics)
        numeric = (name for name in usual if kinds[name] - {type(None)} and str not in kinds[name])
        return [*(f"verdict={verdict}" for verdict in shares), *dict.fromkeys(numeric)]

    def _is_share(self, measure: str) -> bool:
        return "=" in measure or self._kinds[measure] - {type(None)} == {bool}

    def _lines_by_measure(self, rows: Iterable[Row]) -> dict[str, list[Row]]:
        """Each measure's line for each cell. For the plot, this adds rounds, as `consensus.5`."""
        columns = sorted(column for column, kinds in self._kinds.items() if kinds)
        stems = tuple(f"{measure}." for measure in MEASURES if measure in self.measures)
        names = [*self.measures, *(column for column in columns if column.startswith(stems))]
        measures = {name: Measure(name, self._job) for name in names}
        for row in _finished(rows):
            for measure in measures.values():
                measure.note(row)
        if self.counts["finished"]:
            for measure in measures.values():
                measure.settle(columns)
        samples = self._samples(rows, measures)
        cells = self._job.cells
        return {m: [self._line(m, cell, *samples[m, cell]) for cell in cells] for m in measures}

    def _samples(
        self, rows: Iterable[Row], measures: Mapping[str, Measure]
    ) -> Mapping[tuple[str, str], tuple[Sample, Sample]]:
        """For each measure and cell: its values, and their differences from its baseline's."""
        cells, firsts = self._job.cells.values(), dict[str, str]()
        baselines = {cell.id: firsts.setdefault(cell.source.id, cell.id) for cell in cells}
        samples = defaultdict[tuple[str, str], tuple[Sample, Sample]](lambda: (Sample(), Sample()))
        for _, group in groupby(_finished(rows), lambda row: row["repetition"]):
            by_cell = {_cell_of(row): row for row in group}
            for name, measure in measures.items():
                values = {cell: measure.of(row) for cell, row in by_cell.items()}
                for cell, value in values.items():
                    if value is not None:
                        own, differences = samples[name, cell]
                        own.add(value)
                        if baselines[cell] != cell and values.get(baselines[cell]) is not None:
                            differences.add(value - values[baselines[cell]])
        return samples

    def _line(self, measure: str, cell: str, own: Sample, differences: Sample) -> Row:
        share = self._is_share(measure)
        paired = (agresti_min if share else student)(differences)
        return {
            "measure": measure,
            **self._job.cells[cell].labels,
            "n": own.count,
            "failed": self._statuses[cell]["failed"],
            "cut_off": self._statuses[cell]["cut-off"],
            **(wilson if share else student)(own)._asdict(),
            "method": "Wilson" if share else "Student's t",
            "pairs": differences.count,
            "difference": paired.mean,
            "difference_low": paired.low,
            "difference_high": paired.high,
            "difference_method": "Agresti-Min" if share else "paired Student's t",
        }

    def tables(self) -> Iterator[Table]:
        """A table of text for each measure."""
        settings = self._job.labels
        # To fit a terminal, leave out what says nothing.
        short = [setting.removeprefix("agents.*.") for setting in settings]
        titles = short if len({*short}) == len(short) else settings
        counts = ["n", *(s.replace("-", "_") for s in ("failed", "cut-off") if self.counts[s])]
        for measure in self.measures:
            lines, share = self._lines[measure], self._is_share(measure)
            columns = [*titles, *(name.replace("_", " ") for name in counts)]
            columns.append("share" if share else "mean")
            rows = [
                [
                    *(shown(line[setting]) for setting in settings),
                    *(f"{line[count]:,}" for count in counts),
                    _interval(share, "", line["mean"], line["low"], line["high"]),
                ]
                for line in lines
            ]
            if any(line["pairs"] for line in lines):
                columns.append("difference")
                for row, line in zip(rows, lines, strict=True):
                    ends = line["difference_low"], line["difference_high"]
                    row.append(_interval(share, "+", line["difference"], *ends))
            yield Table(measure, columns, rows)

    def plot(self) -> Any:
        """A matplotlib figure, with a panel for each measure."""
        shares = {measure: self._is_share(measure) for measure in self.measures}
        return figure_of(self.title, list(self._job.cells.values()), shares, self._lines)

    def to_latex(self) -> str:
        """The same tables, for a paper to `\\input`."""
        return summary_in_latex(self.tables(), " ".join(self._notes()))

    def _repr_html_(self) -> str:
        return Layout().tables(self.tables(), *self._notes()).html()

    def __str__(self) -> str:
        from ..views.terminal import as_text

        return as_text(self.tables(), *self._notes())

    def _notes(self) -> list[str]:
        return [METHODS, f"{self.tally}."] if self.measures else [f"{self.tally}."]

    @property
    def tally(self) -> str:
        """How many runs there were, and how many of them finished."""
        parts = (f"{count:,} {status.replace('-', ' ')}" for status, count in self.counts.items())
        lacking = f". This is partial: it lacks {self.missing:,} more" if self.missing > 0 else ""
        return f"{counted(sum(self.counts.values()), 'run')}: {', '.join(parts)}{lacking}"

    def __repr__(self) -> str:
        return f"<Summary of {self.tally}>"


def _cell_of(row: Row) -> str:
    return row["run"].partition("-")[0]


def _finished(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row["status"] == "finished")


def _interval(share: bool, sign: str, *figures: Any) -> str:
    known: list[float] = [figure for figure in figures if figure is not None]
    small = 0 < max(map(abs, known), default=0) < 0.1
    style = f"{sign}z{'.1%' if share else '.2g' if small else ',.2f'}"
    mean, *ends = [format(figure, style) for figure in known] or [""]
    return f"{mean} [{', '.join(ends)}]" if ends else mean
