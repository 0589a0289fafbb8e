"""From a run to its row. This is the part that workers carry out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from math import isfinite
from numbers import Integral, Real
from pathlib import Path
from sys import float_info
from time import perf_counter

from ...agents.strategies.notes import COUNTS
from ...protocols import BadInput, LimitReached
from ...protocols.outcomes import stopped_by
from ..analysis.measuring import LISTS, Scalar, metrics
from ..logs.transcript import Transcript
from ..populations.opinions import MEASURES, Opinions
from ..runtime.running import simulate
from ..scenario import Scenario
from .cells import Cell
from .rows import Row
from .settings import Keys, native
from .user_code import fingerprint
from .work import Result, RunId, Runner, error_text, notes_of, written_notes

Metric = Callable[[Transcript, Scenario], object]

_BLANK: Row = {
    **dict.fromkeys(("protocol", "topic", "status", "error", "limit"), ""),
    **dict.fromkeys(("verdict", "claim", "plan", "pooled_verdict", "pooled_claim"), ""),
    **dict.fromkeys(("agrees", "seconds", "moves", "turns", "depth", "disclosed", *LISTS)),
}
COLUMNS = ("run", "instance", "repetition", "seed", "variant", *_BLANK)
"""Beside these, a row has the settings, counts by agent and by act, and the user's metrics."""
OF_A_POPULATION = (*MEASURES, "dialogues")
"""A population's row has these too. A measure is also given by round, as in `consensus.5`."""
TEXT = ("run", "instance", "variant", *(column for column in _BLANK if _BLANK[column] == ""))


@dataclass(frozen=True)
class Job:
    """An experiment as the `Work` of a batch: its cells, and what to measure in each run."""

    cells: Mapping[str, Cell]
    metrics: Mapping[str, Metric]
    verdicts: Sequence[str]
    """Every verdict that a run can reach, or none if that is not known."""
    columns: Sequence[str]
    """The columns that the runs' families add."""
    repetitions: int

    @property
    def labels(self) -> list[str]:
        """The columns of the settings that tell the cells apart."""
        return list(next(iter(self.cells.values())).labels)

    def inputs(self) -> Iterator[tuple[str, str, str]]:
        yield "metrics", fingerprint(self.metrics), "the code of a metric"
        for source in {cell.source.id: cell.source for cell in self.cells.values()}.values():
            scenario = "the scenario, a belief file or its code"
            yield source.id, source.digest, "the generator" if source.generator else scenario
        for cell in self.cells.values():
            what = f"a setting, belief file or code{f' behind {cell}' if cell.labels else ''}"
            yield cell.id, fingerprint(dict(sorted(cell.settings.items()))), what

    def opened(self) -> nullcontext[Runner]:
        return nullcontext(partial(self._result, {}))

    def failure(self, run: RunId, error: str) -> Result:
        return Result(run, self._blank(run) | {"status": "failed", "error": error})

    def _blank(self, run: RunId) -> Row:
        about = self.cells[run.cell].about(run.repetition)
        # `about` comes first for the order of the columns, and again so that its values win.
        return about | _BLANK | about | dict.fromkeys(self.metrics)

    def _result(self, latest: dict[str, Keys], run: RunId, log: Path | None) -> Result:
        """Carry out a run. `latest` holds the last instance, which the next cell may meet too."""
        cell, row, notes = self.cells[run.cell], self._blank(run), b""
        try:
            name = f"{row['instance']} {cell.settings.get('protocol')}"
            instance = latest.get(name) or cell.instance(run.repetition)
            latest.clear()
            latest[name] = instance
            scenario, start = cell.scenario(instance), perf_counter()
            transcript = simulate(scenario, log=log, warn=False)
            row["seconds"] = round(perf_counter() - start, 6)
            row |= _figures(transcript, scenario) | _counts(transcript) | cell.labels
            notes = written_notes(transcript) if log else notes
            if transcript.outcome.limit == "thinking_time" and _asks_outside(scenario):
                # A silent server is an outage, and only a row that has failed is run again.
                row |= {"status": "failed", "error": transcript.outcome.reason}
            if transcript.finished:
                for column, metric in self.metrics.items():
                    row[column] = _scalar(column, metric(transcript, scenario))
        except (Exception, SystemExit) as error:
            row |= {"status": "failed", "error": error_text(error)}
        return Result(run, row, notes)


def _asks_outside(scenario: Scenario) -> bool:
    """Whether some strategy waits on a server."""
    parts = scenario.by_dialogue.values()
    return any(maker.sends_out for part in parts for maker in part.strategies.values())


def _counts(transcript: Transcript) -> Row:
    kept = [notes.counts for _, notes in notes_of(transcript)]
    return {name: sum(c[name] for c in kept) for name in COUNTS if any(name in c for c in kept)}


def _figures(transcript: Transcript, scenario: Scenario) -> Row:
    row = {
        "protocol": transcript.header.protocol,
        "topic": transcript.header.topic,
        "status": "finished" if transcript.finished else "cut-off",
        "limit": transcript.outcome.limit or "",
    }
    if transcript.opinions:
        return row | _course(transcript, transcript.opinions)
    # This drops `finished`, which `status` covers, and `rules_checked`, which is always true here.
    row |= {k: v for k, v in metrics(transcript).row().items() if k in _BLANK or "." in k}
    if scenario.dialogues:  # A society has no verdict of its own to compare or to score.
        return row
    row |= _agreement(transcript, scenario)
    return row | _scores(transcript, scenario) if transcript.finished else row


def _agreement(transcript: Transcript, scenario: Scenario) -> Row:
    """What the pooled beliefs conclude, and whether the dialogue came to the same."""
    try:
        if not (pooled := scenario.judge()):
            return {}
    except LimitReached as limit:
        pooled = stopped_by(limit)
    row: Row = {"pooled_verdict": pooled.verdict, "pooled_claim": str(pooled.claim or "")}
    if transcript.finished and pooled.verdict != "cut-off":
        outcome, protocol = transcript.outcome, scenario.family.protocol
        open_ended = {outcome.verdict, pooled.verdict} <= set(protocol.inconclusive)
        row["agrees"] = open_ended or protocol.result_of(outcome) == protocol.result_of(pooled)
    return row


def _scores(transcript: Transcript, scenario: Scenario) -> Row:
    """Who won, and the family's own columns. Those need the beliefs, which a child keeps."""
    row: Row = {}
    if scenario.dialogue().state.is_contest:
        winner = transcript.state.who_won()
        row = {f"won.{name}": name == winner for name in scenario.taking_part}
    if (family := scenario.family).score and not scenario.commands:
        profiles = {name: scenario.agents[name].sayable() for name in scenario.taking_part}
        scores = family.score(transcript.state, profiles)
        row |= {column: _scalar(column, scores[column]) for column in family.columns}
    return row


def _course(transcript: Transcript, opinions: Opinions) -> Row:
    """A population's figures: at its end, and after each tenth of its rounds."""
    rounds = opinions.measures(opinions.tenths())
    return {
        "verdict": transcript.outcome.verdict,
        "pooled_verdict": opinions.pooled,
        "moves": len(transcript.moves),
        "dialogues": len(transcript.dialogues),
        "lies": sum(len(agent.lies) for agent in transcript.private.values()),
        **{name: rounds[-1][name] for name in MEASURES},
        **{f"{name}.{row['round']}": row[name] for name in MEASURES for row in rounds},
    }


def _scalar(metric: str, value: object) -> Scalar:
    """NumPy's scalars become Python's, and a number that is not finite becomes a gap."""
    if (value := native(value)) is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral):
        if abs(int(value)) > float_info.max:
            raise BadInput("this number is too large to summarise", key=("metrics", metric))
        return int(value)
    if isinstance(value, Real):
        return float(value) if isfinite(value) else None
    raise BadInput("expected a number, text, a truth value or None", key=("metrics", metric))
