"""A Mermaid sequence diagram."""

import re
from collections import Counter
from collections.abc import Iterator

from ...protocols.explain.text import printable
from ...protocols.moves import shown
from ..analysis.nesting import nests
from ..logs.phrases import caveat_mark, mishap, verdict_label
from ..logs.transcript import Transcript

# All else that is ASCII is syntax somewhere: to the parser, to HTML, to Markdown or to KaTeX.
_SYNTAX = re.compile(r"[^A-Za-z0-9 (),.~@!?/=+\-\x80-\U0010ffff]")
_ARROWS = 4


def to_mermaid(transcript: Transcript) -> str:
    parts = transcript.by_dialogue
    names = {name: None for part in parts.values() for name in part.header.participants}
    # Names are only labels, so that none is read as a keyword such as `end`.
    ids = {name: f"p{place}" for place, name in enumerate(names, 1)}
    lines = [f"participant {ids[name]} as {_text(name)}" for name in names]
    if mark := caveat_mark(transcript):
        lines.append(f"Note over p1,p{len(ids)}: {_text(mark)}")
    for name, part in parts.items():
        lines += _dialogue(name, part, ids)
    return "sequenceDiagram\n" + "".join(f"  {line}\n" for line in lines)


def _dialogue(name: str | None, part: Transcript, ids: dict[str, str]) -> Iterator[str]:
    seats = sorted((ids[agent] for agent in part.header.participants), key=lambda id: int(id[1:]))
    across = f"Note over {seats[0]},{seats[-1]}"
    if name:
        yield f"{across}: {_text(name)}"
    nested = nests(part.moves)
    ending = Counter(nested.values())
    for move in part.moves:
        if move.number in nested:
            yield "rect rgba(128, 128, 128, 0.12)"
        speaker, hearers = ids[move.speaker], [ids[hearer] for hearer in move.hearers]
        said = _text(f"{move.number}. {move.act} {shown(move.content)}".rstrip())
        if fate := mishap(move, part.losses):
            said += f" ({_text(fate)})"
        if len(hearers) > _ARROWS:
            whom = "all" if len(hearers) == len(seats) - 1 else _text(", ".join(move.hearers))
            yield f"{speaker}->>{speaker}: {said} (to {whom})"
        else:
            yield f"{speaker}->>{hearers[0]}: {said}"
            yield from (f"{speaker}-->>{hearer}: {move.number}." for hearer in hearers[1:])
        yield from ["end"] * ending[move.number]
    yield f"{across}: {_text(verdict_label(part.outcome))}"


def _text(words: str) -> str:
    return _SYNTAX.sub(lambda match: f"#{ord(match[0])};", printable(words))
