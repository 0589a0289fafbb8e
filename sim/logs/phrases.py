"""The phrases that every account of a log shares: its heading, verdict and caveats."""

from collections.abc import Mapping
from typing import Protocol

from ...protocols import Move, Outcome
from ...protocols.referee.network import Losses
from .records import Header

PARTIAL = "This is partial: the dialogue is unfinished or was cut off."
TURNS_ONLY = (
    "Only the turn rules and other rules that a log can hold were checked, and not the user's"
    " own code, so the verdict is unconfirmed."
)
_CAVEATS = {"finished": PARTIAL, "rules_checked": TURNS_ONLY}
_MARKS = {
    "finished": "PARTIAL: the run did not finish.",
    "rules_checked": "UNCHECKED: some of the rules were not checked.",
}


class Finding(Protocol):
    """Anything that is worked out from a log."""

    @property
    def finished(self) -> bool: ...
    @property
    def rules_checked(self) -> bool: ...


def flags(*results: Finding) -> dict[str, bool]:
    """The two keys by which plain data says whether these results can be relied on."""
    return {
        "finished": all(result.finished for result in results),
        "rules_checked": all(result.rules_checked for result in results),
    }


def caveats(*results: Finding) -> list[str]:
    """What a reader must be told along with these results."""
    return [_CAVEATS[flag] for flag, holds in flags(*results).items() if not holds]


def caveat_mark(result: Finding) -> str:
    """The caveats as an export carries them: one short line of ASCII, which may be empty."""
    return " ".join(_MARKS[flag] for flag, holds in flags(result).items() if not holds)


def heading(header: Header, titled: bool = True) -> str:
    if titled and header.title:
        return header.title
    if header.population:
        return f"a population in {header.protocol} on {header.topic}"
    return "a society" if header.dialogues else f"{header.protocol} on {header.topic}"


def verdict_label(outcome: Outcome) -> str:
    """The verdict with what it is for, since `accepted p` and `accepted ~p` differ."""
    if other := outcome.details.get("instead"):
        return f"{outcome.verdict}, but {other} holds"
    subject = outcome.plan or outcome.claim
    return f"{outcome.verdict} {subject}" if subject else outcome.verdict


def mishap(move: Move, losses: Mapping[int, Losses]) -> str:
    """Who missed a move or heard it late. Empty if its links carried it at once."""
    missed, late, _ = losses.get(move.number, Losses())
    fates = {"never reached": missed, "late to": late}
    return "; ".join(f"{fate} {', '.join(names)}" for fate, names in fates.items() if names)
