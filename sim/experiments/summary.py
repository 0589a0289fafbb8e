"""An experiment's rows, grouped by setting and compared on the same instances."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ...agents.strategies.notes import COUNTS
from ...protocols.explain.narration import counted
from ...protocols.explain.tables import Table, block_html, paragraphs_html, table_html
from ..analysis.measuring import Scalar
from ..populations.opinions import MEASURES
from .cells import Row, shown
from .experiment import Experiment
from .intervals import Sample, agresti_min, student, wilson
from .measures import Measure
from .plot import figure_of
from .runs import Job
from .tables import columns_of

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
        self.cells = cells = experiment.job.cells
        """The combinations of settings, each of which has a line in every table."""
        self._places = {cell.id: place for place, cell in enumerate(cells)}
        firsts: dict[str, int] = {}
        self._baselines = [firsts.setdefault(c.source.id, place) for place, c in enumerate(cells)]
        self._statuses = [Counter[Scalar]() for _ in cells]
        self._kinds = defaultdict(set[type], columns_of(rows))
        self.first_fault: Row | None = None
        """The first row that failed, or else the first that was cut off."""
        verdicts = self._survey(rows)
        self.missing = experiment.repetitions * len(cells) - sum(s.total() for s in self._statuses)
        """How many runs have no row, as in an unfinished batch from another release."""
        ours = ("agrees", *MEASURES, "moves", "disclosed", *COUNTS)
        usual = dict.fromkeys((*ours, *experiment.job.columns, *experiment.metrics))
        self.measures = list(measures or experiment.measures) or [
            *(f"verdict={verdict}" for verdict in verdicts if len(verdicts) > 1 or len(cells) == 1),
            *(c for c in usual if self._kinds[c] - {type(None)} and str not in self._kinds[c]),
        ]
        """The names of the measures that it shows."""
        readings = [Measure(measure, experiment.job) for measure in self.measures]
        columns = sorted(column for column, kinds in self._kinds.items() if kinds)
        for row in _finished(rows):
            for reading in readings:
                reading.note(row)
        if self.count("finished"):
            for reading in readings:
                reading.settle(columns)
        self.rows = list(self._lines(rows, self.measures, readings))
        """A flat row for each measure and each combination of settings."""
        self._courses = self._by_round(rows, columns, experiment.job)

    def count(self, status: str) -> int:
        """How many runs are `finished`, `failed` or `cut-off`."""
        return sum(statuses[status] for statuses in self._statuses)

    def is_share(self, measure: str) -> bool:
        """Whether a measure is a share of the runs, and not a mean."""
        return "=" in measure or self._kinds[measure] - {type(None)} == {bool}

    def _place(self, row: Row) -> int:
        return self._places[str(row["run"]).partition("-")[0]]

    def _survey(self, rows: Iterable[Row]) -> list[str]:
        """Count the statuses, and return the verdicts that were reached."""
        verdicts: set[str] = set()
        firsts: dict[Scalar, Row] = {}
        for row in rows:
            self._statuses[self._place(row)][row["status"]] += 1
            firsts.setdefault(row["status"], row)
            if row["status"] == "finished":
                verdicts.add(str(row["verdict"]))
        self.first_fault = firsts.get("failed") or firsts.get("cut-off")
        return sorted(verdicts)

    def _by_round(
        self, rows: Iterable[Row], columns: Iterable[str], job: Job
    ) -> dict[str, dict[int, list[Row]]]:
        """For each measure of a population, the lines of its columns such as `consensus.5`."""
        stems = "|".join(measure for measure in MEASURES if measure in self.measures)
        wanted = [column for column in columns if re.fullmatch(rf"({stems})\.\d+", column)]
        courses: dict[str, dict[int, list[Row]]] = {}
        if wanted:
            for line in self._lines(rows, wanted, [Measure(column, job) for column in wanted]):
                measure, _, number = str(line["measure"]).partition(".")
                courses.setdefault(measure, {}).setdefault(int(number), []).append(line)
        return courses

    def _lines(
        self, rows: Iterable[Row], measures: Sequence[str], readings: Sequence[Measure]
    ) -> Iterator[Row]:
        samples = [[(Sample(), Sample()) for _ in readings] for _ in self.cells]
        for _, group in groupby(_finished(rows), lambda row: row["repetition"]):
            values = {self._place(row): [r.of(row) for r in readings] for row in group}
            for place, own in values.items():
                baseline = self._baselines[place]
                others = values.get(baseline) if baseline != place else None
                for index, (sample, differences) in enumerate(samples[place]):
                    if (value := own[index]) is not None:
                        sample.add(value)
                        if others and (other := others[index]) is not None:
                            differences.add(value - other)
        for index, measure in enumerate(measures):
            share = self.is_share(measure)
            for cell, statuses, sampled in zip(self.cells, self._statuses, samples, strict=True):
                sample, differences = sampled[index]
                paired = (agresti_min if share else student)(differences)
                yield {
                    "measure": measure,
                    **cell.labels,
                    "n": sample.count,
                    "failed": statuses["failed"],
                    "cut_off": statuses["cut-off"],
                    **(wilson if share else student)(sample)._asdict(),
                    "method": "Wilson" if share else "Student's t",
                    "pairs": differences.count,
                    "difference": paired.mean,
                    "difference_low": paired.low,
                    "difference_high": paired.high,
                    "difference_method": "Agresti-Min" if share else "paired Student's t",
                }

    def lines_of(self, measure: str) -> list[Row]:
        """The rows that are about one measure."""
        return [line for line in self.rows if line["measure"] == measure]

    def tables(self) -> Iterator[Table]:
        """A table of text for each measure."""
        settings = list(self.cells[0].labels)
        # To fit a terminal, leave out what says nothing.
        short = [setting.removeprefix("agents.*.") for setting in settings]
        titles = short if len({*short}) == len(short) else settings
        faults = [status for status in ("failed", "cut-off") if self.count(status)]
        counts = ["n", *(status.replace("-", "_") for status in faults)]
        for measure in self.measures:
            lines, share = self.lines_of(measure), self.is_share(measure)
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
        panels = [(m, self.is_share(m), self.lines_of(m)) for m in self.measures]
        return figure_of(self.title, self.cells, panels, self._courses)

    def to_latex(self) -> str:
        """The same tables, for a paper to `\\input`."""
        from ..exports.summary_table import summary_in_latex

        return summary_in_latex(self.tables(), " ".join(self._notes()))

    def _repr_html_(self) -> str:
        return block_html(*map(table_html, self.tables()), paragraphs_html(self._notes()))

    def __str__(self) -> str:
        from ..views.terminal import as_text

        return as_text(self.tables(), *self._notes())

    def _notes(self) -> list[str]:
        return [METHODS, f"{self.tally}."] if self.measures else [f"{self.tally}."]

    @property
    def tally(self) -> str:
        """How many runs there were, and how many of them finished."""
        counts = {status: self.count(status) for status in ("finished", "failed", "cut-off")}
        parts = (f"{count:,} {status.replace('-', ' ')}" for status, count in counts.items())
        total = sum(counts.values())
        lacking = f". This is partial: it lacks {self.missing:,} more" if self.missing > 0 else ""
        return f"{counted(total, 'run')}: {', '.join(parts)}{lacking}"

    def __repr__(self) -> str:
        return f"<Summary of {self.tally}>"


def _finished(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row["status"] == "finished")


def _interval(share: bool, sign: str, *figures: Any) -> str:
    known: list[float] = [figure for figure in figures if figure is not None]
    small = 0 < max(map(abs, known), default=0) < 0.1
    style = f"{sign}z{'.1%' if share else '.2g' if small else ',.2f'}"
    mean, *ends = [format(figure, style) for figure in known] or [""]
    return f"{mean} [{', '.join(ends)}]" if ends else mean
