"""The paragraphs that every view opens with, and the legend of its terms."""

import re
from collections.abc import Iterator
from itertools import islice

from ...protocols import LimitReached, Protocol
from ...protocols.explain.narration import Narrator, counted, few
from ...protocols.explain.trees import MARKS
from ...protocols.logic.abstract.drawing import LOOKS
from ...protocols.moves import shown
from ..logs.proceedings import Proceedings
from .disclosures import Disclosures, attested
from .language import logic_of, protocol_of

_DIALOGUES = 20


def paragraphs(transcript: Proceedings) -> Iterator[str]:
    """Why a run came out as it did, with users' text as they wrote it."""
    yield from _reasons(transcript)
    yield from _attestations(transcript) if transcript.header.attests else ()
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


def _reasons(transcript: Proceedings) -> Iterator[str]:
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


def _attestations(transcript: Proceedings) -> Iterator[str]:
    """Who attested the facts that the outcome rests on."""
    state = transcript.state_after(0)
    facts = attested(transcript, Disclosures(state, transcript.moves).behind(transcript.outcome))
    words = _narrator(transcript, state)
    for name in dict.fromkeys(fact.speaker for fact in facts):
        said = words.all_of([fact.belief for fact in facts if fact.speaker == name])
        yield f"It was {name} who attested that {said}. Nobody else could examine the grounds."


def _first_line(named: tuple[str, Proceedings]) -> str:
    name, part = named
    return f"{name}: {next(paragraphs(part), part.outcome.reason)}"


def deciding_reason(transcript: Proceedings) -> str:
    """One sentence on the rule that decides a dialogue, or else on what was lacking."""
    outcome, state = transcript.outcome, transcript.state_after(0)
    words = _narrator(transcript, state)
    if transcript.finished and (sentence := words.deciding(outcome, state.marks)):
        return sentence
    # The first paragraph only states the result.
    return [*islice(_reasons(transcript), 2)][-1]


def _narrator(transcript: Proceedings, state: Protocol) -> Narrator:
    disclosed = Disclosures(state, transcript.moves)

    def speaker(belief: str) -> str | None:
        return found.speaker if (found := disclosed.of(belief)) else None

    logic, title = logic_of(transcript), transcript.header.title
    return Narrator(logic, transcript.glossary, transcript.moves, speaker, title=title)


def _told_by_protocol(transcript: Proceedings) -> list[str]:
    outcome, state = transcript.outcome, transcript.state
    words = _narrator(transcript, state)
    said: list[str] = []
    try:
        said += state.explain(outcome, words)
    except LimitReached as limit:
        said.append(f"{outcome} The rest is left out, because the explanation {limit}.")
    return said


def speaking_state(transcript: Proceedings) -> Protocol:
    """A state that can say how to show the moves. Replaying a cut-off run could hit its limit."""
    return transcript.state if transcript.finished else transcript.state_after(0)


def legend(transcript: Proceedings) -> dict[str, str]:
    """What each act, symbol and technical term that occurs in a transcript means."""
    found: dict[str, str] = {}
    for part in transcript.by_dialogue.values():
        rows = [row for tree in part.trees() for row in tree]
        semantics = part.rules.graph_semantics
        texts = {
            *(text for move in part.moves for text in (move.act, shown(move.content))),
            *(text for row in rows for text in (row.mark, row.relation)),
            *(part.outcome.verdict, *protocol_of(part).verdicts),
            str(part.outcome.details),
            *((part.header.protocol, semantics, *LOOKS) if semantics else ()),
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
