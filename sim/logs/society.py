"""Several dialogues in one run (Panisson et al.'s D). Each keeps its own rules and stores."""

from collections.abc import Mapping

from pydantic import JsonValue

from ...protocols.commitments import Commitments
from ...protocols.moves import Effect, Move
from ...protocols.outcomes import Outcome, cut_off


def commit(stores: Commitments, move: Move) -> None:
    """Enter a move in the stores of a society, where each item names its dialogue."""
    tag = f"[d({move.dialogue})]"
    gained, lost = [f"{item}{tag}" for item in move.gained], [f"{item}{tag}" for item in move.lost]
    stores.apply(move.speaker, Effect(gained, lost))


def summary(outcomes: Mapping[str, Outcome]) -> Outcome:
    """A society has no verdict of its own, so it lists those of its dialogues."""
    for name, outcome in outcomes.items():
        if outcome.verdict == "cut-off":
            return cut_off(outcome.limit or "unfinished", f"the dialogue {name} was cut off")
    rows: list[JsonValue] = [
        {
            "dialogue": name,
            "verdict": outcome.verdict,
            "on": str(outcome.claim or outcome.plan or ""),
        }
        for name, outcome in outcomes.items()
    ]
    return Outcome("ended", "Every dialogue has ended.", details={"dialogues": rows})
