"""One dialogue's records, checked against its rules as they are read."""

from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from ...protocols import Limits, Outcome, Protocol
from ...protocols.outcomes import unfinished
from ...protocols.referee.events import Made
from ...protocols.referee.network import Losses
from .encoding import move_of, outcome_of
from .proceedings import dialogue_of, step_again
from .recorded import Recorded
from .records import (
    Ending,
    FailureRecord,
    Header,
    MoveRecord,
    OutcomeRecord,
    RefusalRecord,
    RequestRecord,
    altered,
)
from .transcript import Transcript, blank_transcript

_EFFECT = attrgetter("target", "hearers", "turn", "number", "depth", "gained", "lost")


class CheckedDialogue:
    """A logged dialogue, as far as it has been read."""

    def __init__(
        self, header: Header, rules: type[Protocol], functions: Mapping[str, object], limits: Limits
    ) -> None:
        self.dialogue = dialogue_of(header, rules, functions, limits)
        self.state = state = self.dialogue.state
        self.header = header.model_copy(update={"logic": state.logic})  # Format 1 names none.
        turns = dict(header.turns or ()).values()
        self.rules_checked = rules is not Recorded and "function" not in turns

    @property
    def length(self) -> int:
        return self.dialogue.turn_manager.moves

    def step(self, record: MoveRecord) -> Made:
        if record.number != (due := self.length + 1):
            raise altered(f"move {due} is due here, not move {record.number}")
        move = step_again(self.dialogue, move_of(record))
        if _EFFECT(move) != _EFFECT(record):
            raise altered(f"move {due} does not have the effect that is recorded")
        if record.dialogue is not None:
            move = move._replace(dialogue=record.dialogue)
        if not (record.missed or record.late or record.after_silence):
            return Made(move)
        losses = Losses(record.missed, record.late or {}, record.after_silence)
        if not (self.header.network and {*losses.missed, *losses.late} <= {*record.hearers}):
            raise altered(f"move {due} had no such delivery to lose or delay")
        return Made(move, losses)

    def check_attempt(self, record: RefusalRecord | RequestRecord) -> None:
        if record.number != self.length + 1 or record.speaker not in self.state.participants:
            raise altered(f"there could have been no such {record.event} here")

    def ending(self, record: Ending) -> Outcome:
        if isinstance(record, RefusalRecord):
            return unfinished(f"move {record.number} by {record.speaker} broke {record.rule}")
        if isinstance(record, FailureRecord):
            return unfinished(f"{record.speaker} failed at move {record.number}")
        if record.verdict == "cut-off" or isinstance(self.state, Recorded):
            return outcome_of(record)
        if not self.dialogue.may_end:
            raise altered("an outcome is recorded before the dialogue has ended")
        return confirmed(self.state.outcome(), record)

    def blank(self) -> Transcript:
        """Its transcript before the first move."""
        blank = blank_transcript(self.header, type(self.state), self.state.setup)
        return replace(blank, rules_checked=self.rules_checked)


def confirmed(outcome: Outcome, record: OutcomeRecord) -> Outcome:
    """The outcome that the moves give, if the record agrees with it."""
    # Wording, and the choice of deciding trees, may differ between releases.
    same = Protocol.result_of(outcome) == Protocol.result_of(outcome_of(record))
    if not same and (verdict := outcome.verdict) != "cut-off":
        raise altered(f"the recorded outcome is not the one that the moves give, `{verdict}`")
    return outcome
