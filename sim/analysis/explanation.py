"""Why a dialogue came out as it did, in plain words. Every view opens with this."""

import re
from collections.abc import Iterator
from contextlib import nullcontext

from ...protocols import LimitReached, Protocol
from ...protocols.logic import Answer
from ...protocols.logic.editions import first_edition
from ...protocols.moves import shown
from ...protocols.narration import Narrator, counted
from ...protocols.trees import MARKS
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
    missed, late = sum(bool(f.missed) for f in fates), sum(bool(f.late) for f in fates)
    if missed or late:
        told = [f"{counted(missed, 'move')} never reached some hearer"] * bool(missed)
        told += [f"{counted(late, 'move')} came late"] * bool(late)
        note = " The verdict counts every move, heard or not." * transcript.finished
        yield f"Over the lossy links, {' and '.join(told)}.{note}"
    if kept := min(transcript.header.resumed, len(transcript.moves)):
        yield f"This run began with {counted(kept, 'move')} kept from an earlier one."


def _reasons(transcript: Transcript) -> Iterator[str]:
    outcome, parts = transcript.outcome, transcript.dialogues
    if crowd := transcript.header.population:
        held = counted(len(parts), "dialogue"), counted(len(transcript.moves), "move")
        agents, rounds = len(transcript.header.participants), counted(crowd.rounds, "round")
        yield f"In a run of {rounds}, {agents:,} agents held {held[0]} with {held[1]}."
    elif parts:
        yield f"This run has {counted(len(parts), 'dialogue')}, and no verdict of its own."
        for name, part in list(parts.items())[:_DIALOGUES]:
            yield f"{name}: {next(paragraphs(part), part.outcome.reason)}"
        if len(parts) > _DIALOGUES:
            yield f"This leaves out {counted(len(parts) - _DIALOGUES, 'more dialogue')}."
    elif not transcript.finished:
        yield outcome.reason
    else:
        state = transcript.state
        disclosed = Disclosures(state, transcript.moves)

        def speaker(belief: str) -> str | None:
            return found.speaker if (found := disclosed.of(belief)) else None

        logic, title, said = logic_of(transcript), transcript.header.title, list[str]()
        words = Narrator(logic, transcript.glossary, transcript.moves, speaker, title=title)
        try:
            with first_edition() if transcript.header.version == 1 else nullcontext():
                said += state.explain(outcome, words)
        except LimitReached as limit:
            said.append(f"{outcome} The rest is left out, because the explanation {limit}.")
        yield from said


def speaking_state(transcript: Transcript) -> Protocol:
    """The state to ask how to show a dialogue. One that was cut off could reach a limit again."""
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
        text, marks = "\n".join(texts), {row.mark for row in rows}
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
