"""Replay: every move of a log is checked again, and the outcome is worked out again."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...agents.files import StrPath
from ...agents.registry import family_of
from ...protocols import BadInput, IllegalMove, LimitReached, Limits, Move, Outcome, Protocol
from ...protocols.limits import DEFAULT_LIMITS, Budget
from ...protocols.outcomes import cut_off
from ..scenario.blame import blaming_users_code
from .checking import CheckedDialogue, confirmed, unfinished
from .lines import read_log
from .population import Schedule, Tally
from .recorded import Recorded
from .records import (
    Entry,
    FailureRecord,
    Header,
    MeetingRecord,
    MoveRecord,
    OutcomeRecord,
    RefusalRecord,
    altered,
)
from .society import summary
from .transcript import Transcript, function_settings, society_transcript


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
        self._file, self._limits, self._protocol = str(log), limits, protocol
        self._functions = {key: function for key, function in functions.items() if function}
        self._lines = read_log(log, limits)
        first = next(self._lines, None)
        if first is None or not isinstance(header := first.record, Header):
            raise BadInput("a log begins with a header record", self._file, first and first.number)
        self._line = first.number
        self.dialogues: dict[str | None, CheckedDialogue] = {}
        """Those that are in memory: a lone one under None, a society's, or a population's last."""
        with self._placed():
            self._schedule = Schedule(header) if header.population else None
            lone = self._schedule.sample if self._schedule else header
            agents = set(header.participants)
            for name, part in header.dialogues.items() or [(None, lone)]:
                if part.dialogues or not agents.issuperset(part.participants):
                    raise altered(f"the dialogue {name} is not held among this society's agents")
                self.dialogues[name] = self._begin(part, in_society=name is not None)
            first.verify()
        self.rules_checked = all(each.rules_checked for each in self.dialogues.values())
        """False if it is read without some of the user's code that the log was made under."""
        if header.population:
            self.dialogues.clear()
        elif header.dialogues:
            parts = {name: each.header for name, each in self.dialogues.items()}
            header = header.model_copy(update={"dialogues": parts})
        else:
            header = self.dialogues[None].header
        self.header = header
        """What was public before the first move."""
        self.outcome: Outcome = unfinished("it has not been read to its end")
        """The outcome of the run. It is `cut-off` until the log has been read to its end."""
        self.outcomes = dict.fromkeys(self.dialogues, self.outcome)
        """The outcome of each dialogue."""
        self._endings: dict[str | None, Outcome] = {}
        """The outcomes that have been read. That of the whole run is under None."""
        self._tally = Tally()
        self._on_leaving: Callable[[str | None, Outcome], None] | None = None

    @property
    def finished(self) -> bool:
        """Whether the log has been read to the end of a run that was not cut off."""
        return self.outcome.verdict != "cut-off"

    def __iter__(self) -> Iterator[Move]:
        endings, moves = self._endings, Budget(self._limits, "moves")
        stop: Outcome | None = None
        with self._placed():
            for line in self._lines:
                self._line, record = line.number, line.record
                if None in endings or isinstance(record, Header) or record.dialogue in endings:
                    raise altered("no record belongs here")
                move = None
                try:
                    if isinstance(record, MoveRecord):
                        moves.spend()
                        move = self._dialogue_in(record).step(record)
                    elif isinstance(record, MeetingRecord):
                        self._meet(record)
                        moves = Budget(self._limits, "moves")
                    elif isinstance(record, RefusalRecord) and record.goes_on:
                        self._dialogue_in(record).check_refusal(record)
                    else:
                        self._end(record)
                except LimitReached as limit:
                    stop = self._stopped_by(limit)
                    break
                line.verify()
                if move:
                    name = record.dialogue
                    yield move if name is None else move._replace(dialogue=name)
        where = f"move {self._limits.moves - moves.left}"
        if self._schedule and self.dialogues:
            where += f" of the dialogue {next(iter(self.dialogues))}"
        self.outcome = stop or endings.get(None) or unfinished(f"it stops after {where}")
        if self._schedule:
            self._leave()
        self.outcomes = {name: endings.get(name, self.outcome) for name in self.dialogues}

    def transcript(self) -> Transcript:
        """Read a log that has not been iterated over, and keep all of it."""
        moves: list[Move] = []
        own = defaultdict[str | None, list[Move]](list)
        parts: dict[Any, Transcript] = {}

        def keep(name: str | None, outcome: Outcome) -> None:
            parts[name] = self.dialogues[name].transcript(own.pop(name, []), outcome)

        self._on_leaving = keep
        lone = None in self.dialogues
        for move in self:
            moves.append(move)
            own[move.dialogue].append(move if lone else move._replace(dialogue=None))
        for name, outcome in self.outcomes.items():
            keep(name, outcome)
        if lone:
            return parts[None]
        whole = society_transcript(self.header, tuple(moves), self.outcome, parts)
        return replace(whole, rules_checked=self.rules_checked)

    def _begin(self, header: Header, in_society: bool = False) -> CheckedDialogue:
        """Under the fullest rules that can be had without running any code that the log names."""
        known = header.built_in and self._functions.keys() >= set(function_settings(header))
        rules = family_of(header.protocol).protocol if known else Recorded
        own = self._protocol
        if own and (not in_society or (not header.built_in and header.protocol == own.name)):
            rules = own
        return CheckedDialogue(header, rules, self._functions, self._limits)

    def _meet(self, record: MeetingRecord) -> None:
        if not (self._schedule and self._all_ended()):
            raise altered("no dialogue can begin here")
        self._leave()
        self.dialogues[record.dialogue] = self._begin(self._schedule.admit(record))

    def _leave(self) -> None:
        """Count a population's last dialogue and let go of it, so that memory does not grow."""
        for name, dialogue in self.dialogues.items():
            outcome = self._endings.pop(name, self.outcome)
            self._tally.add(str(name), outcome, dialogue.length)
            if self._on_leaving:
                self._on_leaving(name, outcome)
        self.dialogues.clear()

    def _end(self, record: OutcomeRecord | RefusalRecord | FailureRecord) -> None:
        endings, name = self._endings, record.dialogue
        if not isinstance(record, OutcomeRecord):  # A refusal or a failure ends the whole run.
            endings[name] = endings[None] = self._dialogue_in(record).ending(record)
        elif record.trees and record.trees[0][0] != 0:
            raise altered("a tree begins at depth 0")
        elif name is not None or None in self.dialogues:
            endings[name] = self._dialogue_in(record).ending(record)
        elif not self._all_ended():
            raise altered("an outcome is recorded before every dialogue has ended")
        elif self._schedule:
            self._leave()
            endings[None] = confirmed(self._tally.outcome(), record)
        else:
            outcomes = {part: endings[part] for part in self.header.dialogues}
            endings[None] = confirmed(summary(outcomes), record)

    def _all_ended(self) -> bool:
        return self._endings.keys() >= self.dialogues.keys()

    def _stopped_by(self, limit: LimitReached) -> Outcome:
        if limit.value == getattr(self._limits, limit.limit, None):
            limit.advice = f", which `--limit {limit.limit}=N` (limits=) raises"
        return cut_off(limit.limit, f"checking the log {limit}")

    def _dialogue_in(self, record: Entry) -> CheckedDialogue:
        if record.dialogue not in self.dialogues:
            raise altered("the record belongs to no dialogue that the header names")
        return self.dialogues[record.dialogue]

    @contextmanager
    def _placed(self) -> Generator[None]:
        try:
            with blaming_users_code():
                yield
        except (BadInput, IllegalMove) as error:
            if error.file is None:
                error.file, error.line = self._file, self._line
                if isinstance(error, BadInput):
                    error.column = None
            raise
