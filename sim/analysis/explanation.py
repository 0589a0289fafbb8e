"""Why a dialogue came out as it did, in plain words. Every view opens with this."""

import re
from collections.abc import Iterator

from ...protocols import LimitReached, Protocol
from ...protocols.explain.narration import Narrator, counted, few
from ...protocols.explain.trees import MARKS
from ...protocols.logic import Answer
from ...protocols.moves import shown
from ..logs.transcript import Transcript
from ..views.text import caveats, printable
from .disclosures import Disclosures
from .language import logic_of, protocol_of
from .sources import Source, dialogues_of, transcript_of

_DIALOGUES = 20


def explain(source: Source | Answer) -> str:
    """A few plain sentences on a transcript, a log or a query's answer, a paragraph to a line.

    The first line gives the result, after any warning that the log is partial or unchecked.
    A society gets one line for each dialogue, whose own transcript explains it in full.
    """
    if isinstance(source, Answer):
        return "\n".join(map(printable, source.explain().split("\n")))
    transcript = transcript_of(source)
    return "\n".join(map(printable, [*caveats(transcript), *paragraphs(transcript)]))


def paragraphs(transcript: Transcript) -> Iterator[str]:
    """`explain` without the warnings, and with users' text as they wrote it."""
    yield from _reasons(transcript)
    fates = transcript.losses.values()
    mishaps = {
        "never reached some hearer": sum(1 for fate in fates if fate.missed),
        "came late": sum(1 for fate in fates if fate.late),
    }
    if told := [f"{counted(moves, 'move')} {what}" for what, moves in mishaps.items() if moves]:
        note = " The verdict counts every move, heard or not." if transcript.finished else ""
        yield f"Over the lossy links, {' and '.join(told)}.{note}"
    if kept := min(transcript.header.resumed, len(transcript.moves)):
        yield f"This run began with {counted(kept, 'move')} kept from an earlier one."


def _reasons(transcript: Transcript) -> Iterator[str]:
    parts = transcript.dialogues
    if crowd := transcript.header.population:
        rounds, agents = counted(crowd.rounds, "round"), len(transcript.header.participants)
        held = f"{counted(len(parts), 'dialogue')} with {counted(len(transcript.moves), 'move')}"
        yield f"In a run of {rounds}, {agents:,} agents held {held}."
    elif parts:
        yield f"This run has {counted(len(parts), 'dialogue')}, and no verdict of its own."
        yield from few(list(parts.items()), _first_line, "dialogue", _DIALOGUES)
    elif not transcript.finished:
        yield transcript.outcome.reason
    else:
        yield from _told_by_protocol(transcript)


def _first_line(named: tuple[str, Transcript]) -> str:
    name, part = named
    return f"{name}: {next(paragraphs(part), part.outcome.reason)}"


def _told_by_protocol(transcript: Transcript) -> list[str]:
    header, outcome, state = transcript.header, transcript.outcome, transcript.state
    disclosed = Disclosures(state, transcript.moves)

    def speaker(belief: str) -> str | None:
        return found.speaker if (found := disclosed.of(belief)) else None

    logic = logic_of(transcript)
    words = Narrator(logic, transcript.glossary, transcript.moves, speaker, title=header.title)
    said: list[str] = []
    try:
        said += state.explain(outcome, words)
    except LimitReached as limit:
        said.append(f"{outcome} The rest is left out, because the explanation {limit}.")
    return said


def speaking_state(transcript: Transcript) -> Protocol:
    """A state that can say how to show the moves. Replaying a cut-off run could hit its limit."""
    return transcript.state if transcript.finished else transcript.state_after(0)


def legend(transcript: Transcript) -> dict[str, str]:
    """What each act, symbol and technical term that occurs in a transcript means."""
    found: dict[str, str] = {}
    for part in dialogues_of(transcript).values():
        rows = [row for tree in part.trees() for row in tree]
        texts = {
            *(text for move in part.moves for text in (move.act, shown(move.content))),
            *(text for row in rows for text in (row.mark, row.relation)),
            *(part.outcome.verdict, *protocol_of(part).verdicts),
            str(part.outcome.details),
        }
        text = "\n".join(texts)
        marks = {row.mark for row in rows}
        terms = {**protocol_of(part).terms, **logic_of(part).terms}
        meanings = {t: meaning for t, meaning in terms.items() if _occurs(t, text)}
        meanings |= {mark: f"{MARKS[mark].capitalize()}." for mark in MARKS if mark in marks}
        for term, meaning in meanings.items():
            if meaning not in found.setdefault(term, meaning):
                found[term] += f" In {part.header.protocol}: {meaning}"
    return found


def _occurs(term: str, text: str) -> bool:
    whole = rf"(?<![\w-]){re.escape(term)}(?![\w-])"
    return term in text and (not term[0].isalpha() or re.search(whole, text) is not None)
