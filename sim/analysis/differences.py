"""How two runs differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...protocols import Move, Protocol
from ...protocols.moves import shown
from ..logs.phrases import caveats, flags, verdict_label
from ..logs.transcript import Transcript
from .sources import Source, transcript_of


@dataclass(frozen=True)
class Diff:
    """The differences between two runs, as pairs with the first run first. False if none."""

    header: dict[str, tuple[Any, Any]]
    """The keys that differ, such as `seed` or `as_published`."""
    parts_at: int | None
    """The place, from 1, of the first move that is not the same in both."""
    moves: tuple[list[Move], list[Move]]
    """What was said in one run and not in the other, at whatever point."""
    commitments: dict[str, tuple[list[str], list[str]]]
    """What an agent's final store holds in one run alone."""
    verdicts: tuple[str, str] | None
    """Both verdicts, or None if they are the same."""
    finished: bool
    """Whether both runs finished."""
    rules_checked: bool
    """Whether every rule was checked in both runs."""

    def __bool__(self) -> bool:
        return bool(self.header or self.parts_at or self.commitments or self.verdicts)

    def __str__(self) -> str:
        lines = [f"{key}: {old!r} -> {new!r}" for key, (old, new) in self.header.items()]
        if self.parts_at:
            lines.append(f"the runs part at move {self.parts_at}")
        for sign, moves in zip("-+", self.moves, strict=True):
            lines += [f"{sign} {move.number} {move}" for move in moves]
        for agent, sides in self.commitments.items():
            for sign, items in zip("-+", sides, strict=True):
                lines += [f"{sign} {agent}'s store: {item}" for item in items]
        if self.verdicts:
            lines.append(f"verdict: {' -> '.join(self.verdicts)}")
        return "\n".join((lines or ["no difference"]) + caveats(self))


def diff(first: Source, second: Source) -> Diff:
    """Compare two transcripts or logs, in time linear in their length."""
    a, b = transcript_of(first), transcript_of(second)
    ours, theirs = a.header.model_dump(mode="json"), b.header.model_dump(mode="json")
    said = list(_said(a)), list(_said(b))
    same = 0
    for (key, move), (other_key, other) in zip(*said, strict=False):
        if (key, move.target, move.turn) != (other_key, other.target, other.turn):
            break
        same += 1
    stores, others = _stores(a), _stores(b)
    commitments: dict[str, tuple[list[str], list[str]]] = {}
    for agent in stores | others:
        old, new = stores.get(agent, set[str]()), others.get(agent, set[str]())
        if old != new:
            commitments[agent] = sorted(old - new), sorted(new - old)
    results = [{n: Protocol.result_of(p.outcome) for n, p in t.by_dialogue.items()} for t in (a, b)]
    return Diff(
        {k: (ours.get(k), theirs.get(k)) for k in ours | theirs if ours.get(k) != theirs.get(k)},
        None if same == len(said[0]) == len(said[1]) else same + 1,
        (_unmatched(said[0], said[1]), _unmatched(said[1], said[0])),
        commitments,
        None if results[0] == results[1] else (_verdict(a), _verdict(b)),
        **flags(a, b),
    )


_Said = tuple[tuple[object, ...], Move]


def _said(transcript: Transcript) -> Iterator[_Said]:
    for name, part in transcript.by_dialogue.items():
        for move in part.moves:
            yield (name, move.speaker, frozenset(move.hearers), move.act, shown(move.content)), move


def _unmatched(ours: list[_Said], theirs: list[_Said]) -> list[Move]:
    left = Counter(key for key, _ in theirs)
    moves: list[Move] = []
    for key, move in ours:
        left[key] -= 1
        if left[key] < 0:
            moves.append(move)
    return moves


def _stores(transcript: Transcript) -> dict[str, set[str]]:
    return {
        f"{name}/{agent}" if name else agent: set(map(str, store))
        for name, part in transcript.by_dialogue.items()
        for agent, store in part.commitments.items()
    }


def _verdict(transcript: Transcript) -> str:
    parts = transcript.by_dialogue.items()
    return "; ".join(f"{name or ''} {verdict_label(p.outcome)}".lstrip() for name, p in parts)
