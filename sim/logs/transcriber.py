"""From a run's records to its transcript, for a live run and a replay alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...protocols import Move, Outcome
from ...protocols.referee.events import Conclusion, Failure, Made, Refusal, Request
from ...protocols.referee.network import Losses
from .proceedings import Aside
from .records import Header
from .transcript import Transcript


@dataclass
class _Draft:
    """One dialogue's transcript, as far as it has gone."""

    blank: Transcript
    moves: list[Move] = field(default_factory=list[Move])
    losses: dict[int, Losses] = field(default_factory=dict[int, Losses])
    glossary: dict[str, str] = field(default_factory=dict[str, str])
    asides: list[tuple[int, Aside]] = field(default_factory=list[tuple[int, Aside]])
    outcome: Outcome | None = None

    def transcript(self, otherwise: Outcome) -> Transcript:
        return replace(
            self.blank,
            moves=tuple(self.moves),
            outcome=self.outcome or otherwise,
            glossary=dict(self.glossary),
            losses=dict(self.losses),
            asides=tuple(self.asides),
        )


class Transcriber:
    """Gathers the records of a run's dialogues."""

    def __init__(self) -> None:
        self._moves: list[Move] = []
        self._drafts: dict[str | None, _Draft] = {}

    def begin(self, dialogue: str | None, blank: Callable[[], Transcript]) -> None:
        """Start on a dialogue. `blank` gives its transcript with no moves."""
        self._drafts[dialogue] = _Draft(blank())

    def add(
        self, record: Made | Aside | Failure, glossary: Mapping[str, str] | None = None
    ) -> None:
        """Take in a record, with the entries of the glossary that it is the first to call for."""
        if isinstance(record, Made):
            move, draft = record.move, self._drafts[record.move.dialogue]
            self._moves.append(move)
            draft.moves.append(move if move.dialogue is None else move._replace(dialogue=None))
            draft.glossary |= glossary or {}
            if record.losses and any(record.losses):
                draft.losses[move.number] = record.losses
        elif draft := self._drafts.get(record.dialogue):
            if isinstance(record, Conclusion):
                draft.outcome = record.outcome
            if isinstance(record, Request | Conclusion) or (
                isinstance(record, Refusal) and record.goes_on
            ):
                draft.asides.append((len(self._moves), record))

    def transcript(self, header: Header, outcome: Outcome) -> Transcript:
        """The whole run. A dialogue that has not ended gets the `outcome` of the whole."""
        parts = {name: draft.transcript(outcome) for name, draft in self._drafts.items()}
        if lone := parts.get(None):
            return replace(lone, header=header)
        return Transcript(
            header,
            tuple(self._moves),
            outcome,
            {key: words for part in parts.values() for key, words in part.glossary.items()},
            dialogues={str(name): part for name, part in parts.items()},
            rules_checked=all(part.rules_checked for part in parts.values()),
        )
