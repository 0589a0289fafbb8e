"""All that each speaker gave away, and to whom, for a privacy officer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...protocols import Move
from ...protocols.explain.text import printable
from ...protocols.logic.defeasible.public.offers import MANY
from ...protocols.moves import shown
from ..logs.phrases import caveats
from .review import Review, reviews
from .sources import Source, transcript_of

_HEADINGS = {
    "fact": "It stated these facts:",
    "attested": "It attested these conclusions, without giving their grounds:",
    "rule": "It stated these rules:",
    "claim": "It made these other moves:",
    "offer": "It offered records that would show this:",
    "sign": "It gave these signs:",
    "question": "It asked about this:",
    "unanswered": "It was asked about this, and gave no answer:",
    "individual": "It named these individuals and values:",
}
_ASKING = ("Pure Questioning", "Challenging")
"""The forces of the acts that call for a reply."""


@dataclass(frozen=True)
class Audit:
    """What each speaker let its hearers know. `str` gives that in plain words."""

    rows: list[dict[str, Any]]
    """One for each thing that a speaker first let some hearers know, in the order of the moves."""
    caveats: tuple[str, ...] = ()
    """Why the rows may not be all, as when the log stops short."""

    def __str__(self) -> str:
        groups: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
        for row in self.rows:
            groups.setdefault((row["dialogue"], row["speaker"], row["hearers"]), []).append(row)
        lines = list(self.caveats)
        for (dialogue, speaker, hearers), rows in groups.items():
            where = f" in {dialogue}" if dialogue else ""
            lines += ["", f"What {speaker} let {hearers.replace('; ', ' and ')} know{where}"]
            for kind, heading in _HEADINGS.items():
                items: dict[object, str] = {}  # A rule reads the same with and without its level.
                for row in (row for row in rows if row["kind"] == kind):
                    items.setdefault((row["words"], row["about"]), f"    {_line(row)}")
                lines += [f"  {heading}", *items.values()] if items else ()
        return "\n".join(map(printable, lines)).strip() or "Nothing was disclosed."


def audit(source: Source) -> Audit:
    """What each speaker stated, offered, asked, left unanswered and named, from a log alone."""
    transcript = transcript_of(source)
    parts = reviews(transcript).items()
    rows = [{"dialogue": name or ""} | row for name, part in parts for row in _Auditor(part).rows()]
    return Audit(rows, tuple(caveats(transcript)))


def _line(row: dict[str, Any]) -> str:
    about = row["about"]
    count = "" if about is None else "many, " if about >= MANY else f"about {about:,}, "
    first = f", first said by {row['first_from']}" if row["first_from"] else ""
    return f"{row['words']} ({count}move {row['move']}{first})"


class _Auditor:
    """The audit of one dialogue. A move counts for all whom it was sent to, even if lost."""

    def __init__(self, review: Review) -> None:
        self._moves, self._state, self._logic = review.moves, review.start, review.logic
        self._source, self._words = review.source, review.narrator()
        self._attested = {(one.speaker, one.belief) for one in review.attested(review.said)}
        self._replies = set[tuple[str, int | None]]()
        self._given: dict[tuple[str, str], dict[str, None]] = {}
        """For each speaker and atom, the conclusions about it that the speaker gave or offered."""
        for move in review.moves:
            stated = *self._state.beliefs_in(move), *self._state.claims_in(move)
            if any(self._state.beliefs_in(move)) or self._state.says_something(move):
                self._replies.add((move.speaker, move.target))
            for item in (*stated, *self._state.enquiry(move).offers):
                head = self._logic.rule_parts(item)[0]
                for atom in self._logic.atoms(head):
                    self._given.setdefault((move.speaker, atom), {})[head] = None

    def rows(self) -> list[dict[str, Any]]:
        rows: dict[object, dict[str, Any]] = {}
        for move in self._moves:
            for speaker, kind, item, about in self._entries(move):
                present = move.speaker, *move.hearers
                hearers = "; ".join(sorted(name for name in present if name != speaker))
                first = self._source(item) if kind in ("fact", "rule") else None
                row: dict[str, Any] = {"speaker": speaker, "hearers": hearers, "kind": kind}
                row |= {"item": item, "words": self._worded(move, kind, item), "about": about}
                source = first if first and first != speaker else ""
                rows.setdefault((*row.values(),), row | {"move": move.number, "first_from": source})
        return list(rows.values())

    def _worded(self, move: Move, kind: str, item: str) -> str:
        if kind == "sign":
            return self._state.enquiry(move).admits[item]
        words = item if kind == "individual" else self._words.clause(item)
        return f"{move.act}: {words}" if kind == "claim" else words

    def _entries(self, move: Move) -> Iterator[tuple[str, str, str, int | None]]:
        """Who gave what kind of thing away, the thing, and a count of records."""
        state, logic = self._state, self._logic
        _, offers, admits = state.enquiry(move)
        asks, silent = self._questions(move)
        beliefs = sorted(map(str, state.beliefs_in(move)))
        claims = (c for c in map(str, state.claims_in(move)) if c not in (*beliefs, *asks))
        said = [(self._kind(move.speaker, belief), belief) for belief in beliefs]
        others = {"claim": claims, "offer": offers, "question": asks, "sign": admits}
        said += [(kind, item) for kind, items in others.items() for item in items]
        if not said and move.content not in (None, ()) and state.says_something(move):
            said = [("claim", shown(move.content))]
        said += [("individual", name) for _, item in said for name in logic.individuals(item)]
        for kind, item in said:
            yield move.speaker, kind, str(item), offers[item] if kind == "offer" else None
        yield from ((name, "unanswered", str(item), None) for name, item in silent)

    def _kind(self, speaker: str, belief: str) -> str:
        if (speaker, belief) in self._attested:
            return "attested"
        return "rule" if self._logic.rule_parts(belief)[1] else "fact"

    def _questions(self, move: Move) -> tuple[Sequence[str], list[tuple[str, str]]]:
        """What a move asks, and each hearer with a question that it never answered."""
        if self._state.forces.get(move.act) in _ASKING and move.content is not None:
            ask, before = shown(move.content), self._moves[move.target - 1] if move.target else move
            asked = [before.speaker] if before.speaker in move.hearers else move.hearers
            return [ask], [(one, ask) for one in asked if (one, move.number) not in self._replies]
        asks = self._state.enquiry(move).asks
        return asks, [(one, a) for a in asks for one in move.hearers if not self._answers(one, a)]

    def _answers(self, name: str, asked: str) -> bool:
        """Whether an agent ever gave or offered something for this pattern, or against it.

        It must be about the same individuals, since an offer of any record at all is no answer.
        """
        logic, sides = self._logic, list(filter(None, (asked, self._logic.contrary(asked))))
        near = [self._given.get((name, atom), {}) for atom in logic.atoms(asked)]
        if any(side in heads for side in sides for heads in near):
            return True
        named = set(logic.individuals(asked))
        fitting = (h for heads in near for h in heads if named.issubset(logic.individuals(h)))
        return any(logic.matcher(side)(head) for head in fitting for side in sides)
