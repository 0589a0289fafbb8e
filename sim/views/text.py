"""Users' text, made safe to print, and the phrases that the views share."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, cast

from ... import protocols
from ...protocols import Move
from ...protocols.logic.interface import Logic, Step
from ...protocols.moves import shown
from ..logs.records import Header

# Control characters, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHORT = 20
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


def telling(moves: Sequence[Move], state: protocols.Protocol) -> Sequence[Move]:
    """All the moves of a short dialogue, or those of a long one that say something."""
    return moves if len(moves) <= _SHORT else [*filter(state.says_something, moves)]


def laid_out(content: object, logic: Logic, caption: Callable[[str], str]) -> list[tuple[str, str]]:
    """Content as a first line and those under it, each with the belief or other item it shows.

    An argument is its claim over its steps, in the order in which they build on one another.
    """
    steps, text = logic.steps(content), shown(content)
    if steps and not any(step.premises for step in steps):
        return [(fact := next(iter(steps[0].beliefs), steps[0].claim), fact)]
    if steps:
        words = {item: word for step in steps[::-1] for item, word in _uses(step)}
        return [(steps[0].claim, ""), *((f"{word} {item}", item) for item, word in words.items())]
    # A set of grounds is a tuple with a class of its own. A user's list or record is left whole.
    if isinstance(content, tuple) and type(cast(object, content)) is not tuple:
        items = cast(tuple[object, ...], content)
        if items and not hasattr(items, "_fields"):
            lines = [(str(item), str(item)) for item in items]
            return [("", ""), *lines] if len(lines) > 1 else [(text, lines[0][1])]
    return [(caption(text), text)]


def signed_lines(move: Move, logic: Logic, caption: Callable[[str], str]) -> list[tuple[str, str]]:
    """A move's lines, each with `+` or `-` if its item entered or left the speaker's store."""
    signs = {str(item): "+" for item in move.gained} | {str(item): "-" for item in move.lost}
    lines = [(signs.pop(item, ""), line) for line, item in laid_out(move.content, logic, caption)]
    lines[0] = lines[0][0], f"{move.act} {lines[0][1]}".rstrip()
    return [*lines, *((sign, item) for item, sign in signs.items())]


def _uses(step: Step) -> list[tuple[str, str]]:
    return [
        *((belief, "from") for belief in step.beliefs),
        *[(step.rule or "", "by")] * bool(step.rule),
    ]
