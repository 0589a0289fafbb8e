"""Replay: every move of a log is checked again, and the outcome is worked out again."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

from ...agents.files import StrPath
from ...agents.registry import family_of
from ...protocols import BadInput, IllegalMove, LimitReached, Limits, Move, Outcome, Protocol
from ...protocols.blame import blaming_users_code
from ...protocols.limits import DEFAULT_LIMITS, Budget
from ...protocols.outcomes import cut_off, unfinished
from ...protocols.referee.events import Conclusion, Made, Refusal, Request
from .checking import CheckedDialogue, confirmed
from .lines import LogLine, read_log
from .proceedings import Aside, function_settings
from .programme import programme_of
from .recorded import Recorded
from .records import (
    BodyRecord,
    Ending,
    Header,
    MeetingRecord,
    MoveRecord,
    OutcomeRecord,
    RefusalRecord,
    RequestRecord,
    altered,
)
from .transcriber import Transcriber
from .transcript import Transcript


def replay(
    log: StrPath,
    *,
    protocol: type[Protocol] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **functions: Callable[..., Any] | None,
) -> Transcript:
    """Check a log and return its transcript. See `Replay` for the other parameters."""
    return Replay(log, protocol=protocol, limits=limits, **functions).transcript()


class Replay:
    """A log as a stream of checked moves, of which it keeps none. `outcome` is set at the end."""

    def __init__(
        self,
        log: StrPath,
        *,
        protocol: type[Protocol] | None = None,
        limits: Limits = DEFAULT_LIMITS,
        **functions: Callable[..., Any] | None,
    ) -> None:
        """`protocol` is the user's class that the log was made under, if any, and `functions` are
        the settings that were the user's functions. Without them only the turn rules are checked.
        `limits` bounds the work, whatever limits the log itself states."""
        if odd := [key for key, value in functions.items() if value and not callable(value)]:
            raise TypeError(f"`{odd[0]}` is neither a parameter nor a function")
        self._reader = _Reader(log, protocol, limits, {k: f for k, f in functions.items() if f})
        reader = self._reader
        with reader.placed():
            self._programme = programme_of(reader.header)
            begun = {name: reader.begin(part) for name, part in self._programme.patterns.items()}
            reader.line.verify()
        self.rules_checked = all(each.rules_checked for each in begun.values())
        """Whether it is read with all the user's code that the log was made under."""
        self.dialogues = {name: begun[name] for name in reader.header.listed}
        """The dialogues in memory: all that the header lists, or else the latest."""
        self.header = reader.header.relisting({n: d.header for n, d in self.dialogues.items()})
        """What was public before the first move."""
        self.outcome: Outcome = unfinished("it has not been read to its end")
        """The outcome of the run. It is `cut-off` until the log has been read to its end."""
        self.outcomes = dict.fromkeys(self.dialogues, self.outcome)
        """The outcome of each dialogue."""
        self._endings: dict[str | None, Outcome] = {}
        """The outcomes that have been read. That of the whole run is under None."""

    @property
    def finished(self) -> bool:
        """Whether the log has been read to the end of a run that was not cut off."""
        return self.outcome.verdict != "cut-off"

    def __iter__(self) -> Iterator[Move]:
        return (record.move for _, record in self._records() if isinstance(record, Made))

    def transcript(self) -> Transcript:
        """Read a log that has not been iterated over, and keep all of it."""
        transcriber = Transcriber()
        for name, dialogue in self.dialogues.items():
            transcriber.begin(name, dialogue.blank)
        for entry, record in self._records():
            if isinstance(entry, MeetingRecord):
                transcriber.begin(entry.dialogue, self.dialogues[entry.dialogue].blank)
            elif record:
                transcriber.add(record, entry.glossary if isinstance(entry, MoveRecord) else None)
        whole = transcriber.transcript(self.header, self.outcome)
        return replace(whole, rules_checked=self.rules_checked)

    def _records(self) -> Iterator[tuple[BodyRecord, Made | Aside | None]]:
        """Each line once it is checked, with the record that a live run would have had for it."""
        reader, endings, stop = self._reader, self._endings, None
        moves, within = Budget(reader.limits, "moves"), ""
        with reader.placed():
            for line in reader:
                entry = line.record
                if None in endings or isinstance(entry, Header) or entry.dialogue in endings:
                    raise altered("no record belongs here")
                if isinstance(entry, MeetingRecord):
                    moves = Budget(reader.limits, "moves")
                    within = f" of the dialogue {entry.dialogue}"
                try:
                    record = self._check(entry, moves)
                except LimitReached as limit:
                    stop = reader.stopped_by(limit)
                    break
                line.verify()
                yield entry, record
        where = f"move {reader.limits.moves - moves.left}{within}"
        self.outcome = stop or endings.get(None) or unfinished(f"it stops after {where}")
        self.outcomes = {name: endings.get(name, self.outcome) for name in self.outcomes}

    def _check(self, entry: BodyRecord, moves: Budget) -> Made | Aside | None:
        if isinstance(entry, MoveRecord):
            moves.spend()
            return self._dialogue_in(entry).step(entry)
        if isinstance(entry, MeetingRecord):
            return self._meet(entry)
        if isinstance(entry, RequestRecord):
            self._dialogue_in(entry).check_attempt(entry)
            if entry.opens not in self.header.listed:
                raise altered("the request is for no dialogue that the header names")
            return Request(entry.dialogue, entry.number, entry.speaker, entry.opens)
        if isinstance(entry, RefusalRecord) and entry.goes_on:
            self._dialogue_in(entry).check_attempt(entry)
            return Refusal(entry.dialogue, entry.number, entry.speaker, entry.rule, goes_on=True)
        return self._end(cast(Ending, entry))

    def _meet(self, record: MeetingRecord) -> None:
        if not self._all_ended():
            raise altered("no dialogue can begin here")
        # The last dialogue is let go, so that memory does not grow.
        self.dialogues = {record.dialogue: self._reader.begin(self._programme.admit(record))}
        self._endings.clear()

    def _end(self, record: Ending) -> Conclusion | None:
        endings, name = self._endings, record.dialogue
        if not isinstance(record, OutcomeRecord):  # A refusal or a failure ends the whole run.
            endings[name] = endings[None] = self._dialogue_in(record).ending(record)
            return None
        if record.trees and record.trees[0][0] != 0:
            raise altered("a tree begins at depth 0")
        if name is not None or None in self.dialogues:
            endings[name] = self._dialogue_in(record).ending(record)
            self._programme.add(name, endings[name])
        elif self._all_ended():
            endings[None] = confirmed(self._programme.outcome(), record)
        else:
            raise altered("an outcome is recorded before every dialogue has ended")
        return Conclusion(name, endings[name])

    def _all_ended(self) -> bool:
        return self._endings.keys() >= self.dialogues.keys()

    def _dialogue_in(self, record: BodyRecord) -> CheckedDialogue:
        if record.dialogue not in self.dialogues:
            raise altered("the record belongs to no dialogue that the header names")
        return self.dialogues[record.dialogue]


class _Reader:
    """A log's lines, with the reader's own code and limits to check them under."""

    def __init__(
        self,
        log: StrPath,
        protocol: type[Protocol] | None,
        limits: Limits,
        functions: Mapping[str, object],
    ) -> None:
        self._file, self._protocol, self._functions = str(log), protocol, functions
        self.limits, self._lines = limits, read_log(log, limits)
        first = next(self._lines, None)
        if first is None or not isinstance(first.record, Header):
            raise BadInput("a log begins with a header record", self._file, first and first.number)
        self.header, self.line = first.record, first

    def __iter__(self) -> Iterator[LogLine]:
        for line in self._lines:
            self.line = line
            yield line

    def begin(self, header: Header) -> CheckedDialogue:
        """Under the fullest rules that can be had without running any code that the log names."""
        known = header.built_in and self._functions.keys() >= set(function_settings(header))
        rules, own = family_of(header.protocol).protocol if known else Recorded, self._protocol
        # The user's class is for the protocol of the whole log, or for those that bear its name.
        is_named = own and not header.built_in and header.protocol == own.name
        if own and (is_named or header.protocol == self.header.protocol):
            rules = own
        return CheckedDialogue(header, rules, self._functions, self.limits)

    def stopped_by(self, limit: LimitReached) -> Outcome:
        if limit.value == getattr(self.limits, limit.limit, None):
            limit.advice = f", which `--limit {limit.limit}=N` (limits=) raises"
        return cut_off(limit.limit, f"checking the log {limit}")

    @contextmanager
    def placed(self) -> Generator[None]:
        """Give any error in the block the place of the line that is being read."""
        try:
            with blaming_users_code():
                yield
        except (BadInput, IllegalMove) as error:
            if error.file is None:
                error.file, error.line = self._file, self.line.number
                if isinstance(error, BadInput):
                    error.column = None
            raise
