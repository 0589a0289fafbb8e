"""Keeping a live run's records: in its log, for the application's logger, and as a transcript."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from ...agents.registry import is_registered
from ...agents.wording.glossary import entries_for, uttered
from ...protocols import BadInput, Move, Outcome
from ...protocols.logic import logic_named
from ...protocols.outcomes import cut_off
from ...protocols.referee.events import Conclusion, Made, Record, Refusal
from ...protocols.referee.meeting import Meeting
from ..logs.encoding import header_data, move_data, outcome_data
from ..logs.population import UnreadDialogues, UnreadMoves
from ..logs.proceedings import function_settings
from ..logs.records import Encounter, Header
from ..logs.replaying import replay
from ..logs.transcriber import Transcriber
from ..logs.transcript import Transcript, blank_transcript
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
        kept_in: Path | None = None,
    ) -> None:
        """If the run is `kept_in` a log, its moves are let go, and read from there when needed."""
        self._scenario, self._header, self._writers = scenario, header, list(writers)
        self._log = kept_in and _LogFile(kept_in, scenario, header)
        self._transcriber = None if kept_in else Transcriber()
        parts = scenario.by_dialogue.items() if self._writers else ()
        self._rules = {name: part.dialogue().state for name, part in parts}
        """States that write each dialogue's content. A population's dialogues all have one."""
        self._words: dict[str | None, _Words] = {}
        """Those of each open dialogue whose scenario has a glossary."""
        self._glossary: dict[str, str] = {}
        self._outcome = cut_off("unfinished", "the run is still going on")
        self._moves = self._dialogues = 0
        self.moves_before: dict[str | None, int] = {}
        """For each dialogue in which someone may lie, how many moves the run had had."""
        if self._writers:
            self._write("header", None, header_data(header))
        for name, part in scenario.parts.items() if self._transcriber else ():
            self._begin(name, part, part.setup.participants, part.seed)

    def add(self, record: Record) -> None:
        words = None
        if isinstance(record, Meeting):
            return self._meet(record)
        if isinstance(record, Made):
            self._moves += 1
            words = self._first_uttered(record.move) if self._words else None
        elif isinstance(record, Conclusion):
            self._words.pop(record.dialogue, None)
            self._outcome = self._outcome if record.dialogue else record.outcome
        if self._writers:
            self._write(*self._line(record, words))
        return self._transcriber and self._transcriber.add(record, words)

    def transcript(self) -> Transcript:
        """The run as far as it has gone."""
        if self._transcriber:
            return self._transcriber.transcript(self._header, self._outcome)
        assert self._log
        return self._log.transcript(self._outcome, self._glossary, self._moves, self._dialogues)

    def _meet(self, meeting: Meeting) -> None:
        name, agents = meeting.name, meeting.setup.participants
        part = self._scenario.by_dialogue.get(name, self._scenario)
        self._dialogues += 1
        if part.glossary:
            self._words[name] = _Words(part)
        if not all(part.members[agent].sincere for agent in agents):
            self.moves_before[name] = self._moves
        if self._transcriber:
            self._begin(name, part, agents, meeting.seed)
        if self._header.population:  # Any other header lists its dialogues.
            self._write("meeting", name, Encounter.named(str(name), agents, meeting.seed)._asdict())

    def _begin(self, name: str | None, part: Scenario, agents: tuple[str, ...], seed: int) -> None:
        assert self._transcriber
        header = self._header.of_dialogue(name, agents, seed)
        self._transcriber.begin(name, blank_transcript(header, part.family.protocol, part.setup))

    def _first_uttered(self, move: Move) -> dict[str, str]:
        own = self._words.get(move.dialogue)
        words = own.first_uttered(move) if own else {}
        self._glossary |= words
        return words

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


class _LogFile:
    """The log that a long run's dialogues are read back from."""

    def __init__(self, path: Path, scenario: Scenario, header: Header) -> None:
        rules, settings = scenario.family.protocol, scenario.setup.settings
        keys = {key: getattr(settings, key) for key in function_settings(header)}
        own = None if is_registered(rules) else rules
        self._path, self._header = path, header
        self._replay = partial(replay, path, protocol=own, limits=scenario.limits, **keys)

    def transcript(
        self, outcome: Outcome, glossary: dict[str, str], moves: int, dialogues: int
    ) -> Transcript:
        """One whose moves and dialogues are read when they are first needed."""
        read = cache(partial(self._read, self._ending()))
        unread = cast(Any, UnreadMoves(moves, lambda: read().moves))
        parts = UnreadDialogues(dialogues, lambda: read().dialogues)
        return Transcript(self._header, unread, outcome, glossary, dialogues=parts)

    def _read(self, ending: bytes | None) -> Transcript:
        if ending is None or self._ending() != ending:
            reason = "this run's dialogues are read from its log, which has been moved or changed"
            raise BadInput(reason, str(self._path))
        return self._replay()

    def _ending(self) -> bytes | None:
        """Its last bytes, which hold a checksum of the whole."""
        try:
            with self._path.open("rb") as file:
                file.seek(-32, 2)
                return file.read()
        except OSError:
            return None
