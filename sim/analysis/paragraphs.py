"""The paragraphs that every view opens with, and the legend of its terms."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ...protocols import LimitReached
from ...protocols.explain.blocks import MARKS
from ...protocols.explain.narration import few
from ...protocols.explain.text import counted
from ...protocols.logic.abstract.drawing import LOOKS
from ...protocols.moves import shown
from ..logs.proceedings import Proceedings
from .review import Review

_DIALOGUES = 20


def paragraphs(review: Review) -> Iterator[str]:
    """Why a run or one of its dialogues came out as it did, with users' text as they wrote it."""
    run = review.part
    yield from _reasons(review)
    yield from _attestations(review) if run.header.attests else ()
    mishaps = {
        "never reached some hearer": sum(1 for fate in run.losses.values() if fate.missed),
        "came late": sum(1 for fate in run.losses.values() if fate.late),
    }
    if told := [f"{counted(moves, 'move')} {what}" for what, moves in mishaps.items() if moves]:
        note = " The verdict counts every move, heard or not." if run.finished else ""
        yield f"Over the lossy links, {' and '.join(told)}.{note}"
    if kept := min(run.header.resumed, len(run.moves)):
        yield f"This run began with {counted(kept, 'move')} kept from an earlier one."


def deciding_reason(transcript: Proceedings) -> str:
    """One sentence on the rule that decides a dialogue, or else on what was lacking."""
    review = Review(transcript)
    sentence = transcript.finished and review.narrator().deciding(transcript.outcome, review.marks)
    # The first paragraph only states the result.
    return sentence or [*islice(_reasons(review), 2)][-1]


def _reasons(review: Review) -> Iterator[str]:
    run, parts = review.part, review.part.dialogues
    if crowd := run.header.population:
        rounds, agents = counted(crowd.rounds, "round"), len(run.header.participants)
        held = f"{counted(len(parts), 'dialogue')} with {counted(len(run.moves), 'move')}"
        yield f"In a run of {rounds}, {agents:,} agents held {held}."
    elif parts:
        yield f"This run has {counted(len(parts), 'dialogue')}, and no verdict of its own."
        yield from few(list(parts.items()), _first_line, "dialogue", _DIALOGUES)
    elif not run.finished:
        yield run.outcome.reason
    else:
        state = review.end
        try:
            yield from state.explain(run.outcome, review.narrator())
        except LimitReached as limit:
            yield f"{run.outcome} The rest is left out, because the explanation {limit}."


def _attestations(review: Review) -> Iterator[str]:
    """Who attested the facts that the outcome rests on."""
    facts, words = review.attested(review.said.behind(review.part.outcome)), review.narrator()
    for name in dict.fromkeys(fact.speaker for fact in facts):
        said = words.all_of([fact.belief for fact in facts if fact.speaker == name])
        yield f"It was {name} who attested that {said}. Nobody else could examine the grounds."


def _first_line(named: tuple[str, Proceedings]) -> str:
    name, part = named
    return f"{name}: {next(paragraphs(Review(part)), part.outcome.reason)}"


def legend(reviews: Iterable[Review]) -> dict[str, str]:
    """What each act, symbol and technical term that occurs in some dialogues means."""
    found: dict[str, str] = {}
    for review in reviews:
        part, protocol = review.part, review.protocol
        rows = [row for tree in review.trees() for row in tree]
        semantics = protocol.graph_semantics
        texts = {
            *(text for move in part.moves for text in (move.act, shown(move.content))),
            *(text for row in rows for text in (row.mark, row.relation)),
            *(part.outcome.verdict, *protocol.verdicts),
            str(part.outcome.details),
            *((part.header.protocol, semantics, *LOOKS) if semantics else ()),
        }
        text = "\n".join(texts)
        marks = {row.mark for row in rows}
        terms = {**protocol.terms, **review.logic.terms}
        meanings = {t: meaning for t, meaning in terms.items() if _occurs(t, text)}
        meanings |= {mark: f"{MARKS[mark].capitalize()}." for mark in MARKS if mark in marks}
        for term, meaning in meanings.items():
            if meaning not in found.setdefault(term, meaning):
                found[term] += f" In {part.header.protocol}: {meaning}"
    return found


def _occurs(term: str, text: str) -> bool:
    if term not in text or not term[0].isalpha():
        return term in text
    return re.search(rf"(?<![\w-]){re.escape(term)}(?![\w-])", text) is not None
