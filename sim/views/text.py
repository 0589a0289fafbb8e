"""Users' text, made safe to print, and the phrases that the views share."""

import re
from typing import Protocol

from ...protocols import Move
from ..logs.records import Header

# Control characters, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
PARTIAL = "This is partial: the dialogue is unfinished or was cut off."
TURNS_ONLY = (
    "Only the turn rules and other rules that a log can hold were checked, and not the user's"
    " own code, so the verdict is unconfirmed."
)


class Result(Protocol):
    """Anything that is worked out from a log."""

    @property
    def finished(self) -> bool: ...
    @property
    def rules_checked(self) -> bool: ...


def caveats(*results: Result) -> list[str]:
    """What a reader must be told along with these results."""
    finished, checked = all(r.finished for r in results), all(r.rules_checked for r in results)
    return [PARTIAL] * (not finished) + [TURNS_ONLY] * (not checked)


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def heading(header: Header, titled: bool = True) -> str:
    if titled and header.title:
        return header.title
    return "a society" if header.dialogues else f"{header.protocol} on {header.topic}"


def changes(move: Move) -> list[str]:
    """What a move added to its speaker's store, and what it took out."""
    return [f"+ {item}" for item in move.gained] + [f"- {item}" for item in move.lost]
