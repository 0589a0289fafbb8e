"""Keeping a live run's records: in its log, for the application's logger, and as a transcript."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from ...agents.wording.glossary import entries_for, uttered
from ...protocols import Move
from ...protocols.logic import logic_named
from ...protocols.outcomes import cut_off
from ...protocols.referee.events import Conclusion, Made, Record, Refusal
from ...protocols.referee.meeting import Meeting
from ..logs.encoding import header_data, move_data, outcome_data
from ..logs.records import Encounter, Header
from ..logs.transcriber import Transcriber
from ..logs.transcript import Transcript, blank_transcript
from ..logs.unread import LazyTranscriber
from ..scenario import Scenario

Write = Callable[[str, dict[str, Any]], object]
"""Takes the event and the data of one line of a log."""


class Recorder:
    """Takes a run's records in their order."""

    def __init__(
        self,
        scenario: Scenario,
        header: Header,
        writers: Iterable[Write] = (),
        transcriber: Transcriber | LazyTranscriber | None = None,
    ) -> None:
        self._scenario, self._header, self._writers = scenario, header, list(writers)
        self._transcriber = transcriber or Transcriber()
        parts = scenario.by_dialogue.items() if self._writers else ()
        self._rules = {name: part.dialogue().state for name, part in parts}
        """States that write each dialogue's content. Those that are not listed all have one."""
        self._words: dict[str | None, _Words] = {}
        """The glossary of each open dialogue whose scenario has one."""
        self._outcome = cut_off("unfinished", "the run is still going on")
        self._moves = 0
        self.moves_before: dict[str | None, int] = {}
        """For each dialogue in which someone may lie, how many moves the run had had."""
        if self._writers:
            self._write("header", None, header_data(header))
        for name, part in header.listed.items():
            self._begin(name, part.participants, part.seed)

    def add(self, record: Record) -> None:
        words = None
        if isinstance(record, Meeting):
            return self._meet(record)
        if isinstance(record, Made):
            self._moves += 1
            if own := self._words.get(record.move.dialogue):
                words = own.first_uttered(record.move)
        elif isinstance(record, Conclusion):
            self._words.pop(record.dialogue, None)
            self._outcome = self._outcome if record.dialogue else record.outcome
        if self._writers:
            self._write(*self._line(record, words))
        return self._transcriber.add(record, words)

    def transcript(self) -> Transcript:
        """The run as far as it has gone."""
        return self._transcriber.transcript(self._header, self._outcome)

    def _meet(self, meeting: Meeting) -> None:
        name, agents = meeting.name, meeting.setup.participants
        part = self._scenario.by_dialogue.get(name, self._scenario)
        if part.glossary:
            self._words[name] = _Words(part)
        if not all(part.members[agent].sincere for agent in agents):
            self.moves_before[name] = self._moves
        if name not in self._header.listed:
            self._begin(name, agents, meeting.seed)
            self._write("meeting", name, Encounter.named(str(name), agents, meeting.seed)._asdict())

    def _begin(self, name: str | None, agents: tuple[str, ...], seed: int) -> None:
        def blank() -> Transcript:
            part = self._scenario.by_dialogue.get(name, self._scenario)
            header = self._header.of_dialogue(name, agents, seed)
            return blank_transcript(header, part.family.protocol, part.setup)

        self._transcriber.begin(name, blank)

    def _line(self, record: Record, words: Any) -> tuple[str, str | None, dict[str, Any]]:
        """The event, the dialogue and the rest of a record's line."""
        if isinstance(record, Made):
            data = move_data(
                record.move, self._rules.get(name := record.move.dialogue) or self._rules[None]
            )
            data |= record.losses.data() if record.losses else ()
            return "move", name, data | {"glossary": words} if words else data
        if isinstance(record, Conclusion):
            rules = self._rules.get(record.dialogue) or self._rules.get(None)
            return "outcome", record.dialogue, outcome_data(record.outcome, rules)
        data = cast(Any, record)._asdict()
        if isinstance(record, Refusal) and not record.goes_on:
            del data["goes_on"]
        return type(record).__name__.lower(), data.pop("dialogue"), data

    def _write(self, event: str, dialogue: str | None, data: dict[str, Any]) -> None:
        for write in self._writers:
            write(event, data if dialogue is None else {"dialogue": dialogue} | data)


class _Words:
    """One dialogue's glossary. An entry could betray a belief, so it waits to be uttered."""

    def __init__(self, part: Scenario) -> None:
        self._glossary, self._logic = part.glossary, logic_named(part.family.protocol.logic)
        self._looked_up, self._given = set[str](), set[str]()

    def first_uttered(self, move: Move) -> dict[str, str]:
        texts = [text for text in uttered(move, self._logic) if text not in self._looked_up]
        self._looked_up.update(texts)
        called_for = entries_for(self._glossary, texts, self._logic)
        words = {key: text for key, text in called_for.items() if key not in self._given}
        self._given.update(words)
        return words
