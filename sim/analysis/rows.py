"""Flat rows of plain values, for `pandas.DataFrame(rows)` and `polars.DataFrame(rows)`."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from ...protocols import BadInput
from ...protocols.moves import shown
from ...protocols.referee.network import Losses
from ..logs.phrases import flags
from ..logs.recorded import Recorded
from ..logs.transcript import Transcript
from .disclosures import Disclosures
from .measuring import Scalar, metrics
from .sources import Source, transcript_of

MOVE_COLUMNS = (
    *("dialogue", "number", "turn", "speaker", "hearers", "act", "content"),
    *("target", "depth", "gained", "lost", "disclosed", "missed", "late"),
)


def move_rows(*sources: Source) -> list[dict[str, Scalar]]:
    """A row for each move of these transcripts, logs or folders of logs."""
    rows: list[dict[str, Scalar]] = []
    for log, source in _named(sources):
        run = transcript_of(source)
        for values in move_values(run):
            row = {"log": log, **dict(zip(MOVE_COLUMNS, values, strict=True))}
            rows.append(row | flags(run))
    return rows


def metric_rows(*sources: Source) -> list[dict[str, Scalar]]:
    """A row for each of these transcripts and logs, and for each log in these folders."""
    rows: list[dict[str, Scalar]] = []
    for log, source in _named(sources):
        found = metrics(source)
        about = {key: getattr(found.header, key) for key in ("protocol", "topic", "seed")}
        rows.append({"log": log, **about, **found.row()})
    # polars takes its columns from the first rows, so every row has them all.
    blank: dict[str, Scalar] = {column: 0 for row in rows for column in row}
    unknown = blank | {column: None for column in blank if column.startswith("disclosed.")}
    return [(unknown if row["disclosed"] is None else blank) | row for row in rows]


def move_values(transcript: Transcript) -> Iterator[tuple[Scalar, ...]]:
    """The `MOVE_COLUMNS` of each move."""
    parts = transcript.by_dialogue
    said = {name: Disclosures(part.state_after(0)) for name, part in parts.items()}
    for move in transcript.moves:
        name = move.dialogue
        missed, late, _ = parts[name].losses.get(move.number, Losses())
        disclosed = None if parts[name].rules is Recorded else _joined(said[name].add(move))
        yield (
            *(name or "", move.number, move.turn, move.speaker, _joined(move.hearers), move.act),
            *(shown(move.content), move.target or 0, move.depth),
            *(_joined(move.gained), _joined(move.lost), disclosed, _joined(missed), _joined(late)),
        )


def _joined(items: Iterable[object]) -> str:
    return "; ".join(map(str, items))


def _named(sources: tuple[Source, ...]) -> Iterator[tuple[str, Source]]:
    """Each source with its file's name, or a transcript with its place among the sources."""
    for place, source in enumerate(sources, 1):
        if not isinstance(source, str | PathLike):
            yield str(place), source
        elif not Path(source).is_dir():
            yield str(source), source
        elif logs := sorted(Path(source).rglob("*.jsonl")):
            yield from ((str(log), log) for log in logs)
        else:
            raise BadInput("this folder holds no `.jsonl` log", str(source))
