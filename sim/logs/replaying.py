"""Replay: every move of a log is checked again, and the outcome is worked out again."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from typing import Any

from ...agents.files import StrPath
from ...agents.registry import family_of
from ...protocols import (
    BadInput,
    Dialogue,
    IllegalMove,
    LimitReached,
    Limits,
    Move,
    Outcome,
    Protocol,
)
from ...protocols.limits import DEFAULT_LIMITS, Budget
from ...protocols.outcomes import cut_off
from ..scenario.blame import blaming_users_code
from .encoding import move_of, outcome_of
from .lines import Line, read_log
from .population import Tally, header_for
from .recorded import Recorded
from .records import (
    Encounter,
    Entry,
    FailureRecord,
    Header,
    MeetingRecord,
    MoveRecord,
    OutcomeRecord,
    RefusalRecord,
)
from .society import summary
from .transcript import (
    Losses,
    Transcript,
    dialogue_of,
    function_settings,
    society_transcript,
    step_again,
    transcript_from,
)

_EFFECT = attrgetter("target", "hearers", "turn", "number", "depth", "gained", "lost")


def replay(
    log: StrPath,
    *,
    protocol: type[Protocol] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **functions: Callable[..., Any] | None,
) -> Transcript:
    """Check a log and return its transcript. See `Replay` for the other parameters."""
    stream = Replay(log, protocol=protocol, limits=limits, **functions)
    header, moves = stream.header, list[Move]()

    def part(name: str | None, header: Header, moves: Iterable[Move]) -> Transcript:
        outcome, state = stream.outcomes[name], stream.dialogues[name].state
        glossary, losses = stream.glossaries.get(name, {}), stream.losses.get(name)
        made = transcript_from(header, moves, outcome, glossary, state, losses)
        return replace(made, rules_checked=_checked(header, state))

    if header.population:
        held: dict[str, Transcript] = {}

        def keep(name: str, header: Header) -> None:
            held[name] = part(name, header, (move._replace(dialogue=None) for move in moves))
            every.extend(moves)
            moves.clear()

        every, stream.on_leaving = list[Move](), keep
        for move in stream:
            moves.append(move)
        whole = society_transcript(header, tuple(every), stream.outcome, held)
        return replace(whole, rules_checked=stream.rules_checked)
    moves += stream
    if not header.dialogues:
        return part(None, header, moves)
    made: dict[str | None, list[Move]] = {name: [] for name in header.dialogues}
    for move in moves:
        made[move.dialogue].append(move._replace(dialogue=None))
    parts = {name: part(name, each, made[name]) for name, each in header.dialogues.items()}
    return society_transcript(header, tuple(moves), stream.outcome, parts)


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
        self._file, self._limits = str(log), limits
        self._lines = read_log(log, limits)
        first = next(self._lines, None)
        if first is None or not isinstance(header := first.record, Header):
            raise BadInput("a log begins with a header record", self._file, first and first.number)
        self._line = first.number
        self.dialogues: dict[str | None, Dialogue] = {}
        """Each dialogue as it stands, a lone one under None. `outcomes` and `glossaries` match."""
        parts: dict[Any, Header] = {}
        agents, given = set(header.participants), {k: f for k, f in functions.items() if f}
        with self._placed():
            lone = _sample(header) if header.population else header
            for name, part in header.dialogues.items() or [(None, lone)]:
                if part.dialogues or not agents.issuperset(part.participants):
                    raise _altered(f"the dialogue {name} is not held among this society's agents")
                rules = _rules(part, given)
                if protocol and (
                    name is None or (not part.built_in and part.protocol == protocol.name)
                ):
                    rules = protocol
                self.dialogues[name] = dialogue = dialogue_of(part, rules, given, limits)
                parts[name] = part.model_copy(
                    update={"logic": dialogue.state.logic}
                )  # Not in format 1.
            _verify(first)
        self.header = parts.get(None) or header.model_copy(update={"dialogues": parts})
        """What was public before the first move."""
        self.rules_checked = all(_checked(parts[n], d.state) for n, d in self.dialogues.items())
        """False if it is read without some of the user's code that the log was made under."""
        self.on_leaving: Callable[[str, Header], None] | None = None
        """A population's dialogues are let go one by one. This is first given each."""
        self._given, self._tally = given, Tally()
        self._met: tuple[str, Header] | None = None
        self._round, self._openers = 1, set[str]()
        if header.population:
            self.header, self._rules = header, type(self.dialogues.pop(None).state)
        self.glossaries: dict[str | None, dict[str, str]] = {}
        """The glossary entries read so far, by dialogue. A lone dialogue is under None."""
        self.losses: dict[str | None, dict[int, Losses]] = {}
        """What lossy links did to the moves read so far, by dialogue and then by number."""
        self.outcome: Outcome = _unfinished("it has not been read to its end")
        """The outcome of the run. It is `cut-off` until the log has been read to its end."""
        self.outcomes = dict.fromkeys(self.dialogues, self.outcome)
        """The outcome of each dialogue."""

    @property
    def finished(self) -> bool:
        """Whether the log has been read to the end of a run that was not cut off."""
        return self.outcome.verdict != "cut-off"

    def __iter__(self) -> Iterator[Move]:
        endings: dict[str | None, Outcome] = {}
        stop: Outcome | None = None
        moves = Budget(self._limits, "moves")
        with self._placed():
            for line in self._lines:
                self._line, record = line.number, line.record
                if None in endings or isinstance(record, Header) or record.dialogue in endings:
                    raise _altered("no record belongs here")
                move = None
                try:
                    if isinstance(record, MoveRecord):
                        moves.spend()
                        move = self._step(record)
                    elif isinstance(record, MeetingRecord):
                        self._meet(record, endings)
                        moves = Budget(self._limits, "moves")
                    elif isinstance(record, RefusalRecord) and record.goes_on:
                        self._check_refusal(record)
                    else:
                        endings[record.dialogue] = ending = self._ending(record, endings)
                        if not isinstance(record, OutcomeRecord):
                            endings[None] = ending
                except LimitReached as limit:
                    stop = self._stopped_by(limit)
                    break
                _verify(line)
                if move:
                    yield move
        last = self._limits.moves - moves.left
        last = f"{last} of the dialogue {self._met[0]}" if self._met else last
        self.outcome = stop or endings.get(None) or _unfinished(f"it stops after move {last}")
        self.outcomes = {name: endings.get(name, self.outcome) for name in self.dialogues}
        self._leave(self.outcomes)

    def _meet(self, record: MeetingRecord, endings: dict[str | None, Outcome]) -> None:
        header, met = self.header, Encounter(record.round, record.participants, record.seed)
        if not header.population or (self._met and self._met[0] not in endings):
            raise _altered("no dialogue can begin here")
        self._leave(endings)
        endings.clear()
        if met.round > self._round:
            self._round, self._openers = met.round, set[str]()
        agents = met.participants
        if not (
            met.round == self._round <= header.population.rounds
            and len(agents) == len({*agents}) == header.population.size
            and all(agent in header.strategies for agent in agents)
            and agents[0] not in self._openers
            and record.dialogue == met.name
        ):
            raise _altered("this population could not have held such a dialogue")
        self._openers.add(agents[0])
        own = header_for(header, met)
        self.dialogues[met.name] = dialogue_of(own, self._rules, self._given, self._limits)
        self._met = met.name, own

    def _leave(self, endings: Mapping[str | None, Outcome]) -> None:
        """Let go of a population's latest dialogue."""
        if self._met:
            (name, header), self._met = self._met, None
            self.outcomes[name] = outcome = endings[name]
            self._tally.add(name, outcome, self.dialogues[name].turn_manager.moves)
            if self.on_leaving:
                self.on_leaving(name, header)
            for kept in (self.dialogues, self.outcomes, self.glossaries, self.losses):
                kept.pop(name, None)

    def _stopped_by(self, limit: LimitReached) -> Outcome:
        if limit.value == getattr(self._limits, limit.limit, None):
            limit.advice = f", which `--limit {limit.limit}=N` (limits=) raises"
        return cut_off(limit.limit, f"checking the log {limit}")

    def _dialogue_in(self, record: Entry) -> Dialogue:
        if record.dialogue not in self.dialogues:
            raise _altered("the record belongs to no dialogue that the header names")
        return self.dialogues[record.dialogue]

    def _step(self, record: MoveRecord) -> Move:
        dialogue = self._dialogue_in(record)
        if record.number != (due := dialogue.turn_manager.moves + 1):
            raise _altered(f"move {due} is due here, not move {record.number}")
        move = step_again(dialogue, move_of(record))
        if _EFFECT(move) != _EFFECT(record):
            raise _altered(f"move {due} does not have the effect that is recorded")
        if record.missed or record.late or record.after_silence:
            self._note_losses(record)
        if record.glossary:
            self.glossaries.setdefault(record.dialogue, {}).update(record.glossary)
        return move if record.dialogue is None else move._replace(dialogue=record.dialogue)

    def _note_losses(self, record: MoveRecord) -> None:
        losses = Losses(record.missed, record.late or {}, record.after_silence)
        header = self.header.dialogues.get(record.dialogue or "", self.header)
        if not (header.network and {*losses.missed, *losses.late} <= {*record.hearers}):
            raise _altered(f"move {record.number} had no such delivery to lose or delay")
        self.losses.setdefault(record.dialogue, {})[record.number] = losses

    def _check_refusal(self, record: RefusalRecord) -> None:
        dialogue = self._dialogue_in(record)
        due = dialogue.turn_manager.moves + 1
        if record.number != due or record.speaker not in dialogue.state.participants:
            raise _altered("no such move could have been refused here")

    def _ending(
        self,
        record: OutcomeRecord | RefusalRecord | FailureRecord,
        endings: Mapping[str | None, Outcome],
    ) -> Outcome:
        if isinstance(record, OutcomeRecord) and record.trees and record.trees[0][0] != 0:
            raise _altered("a tree begins at depth 0")
        names = self.header.dialogues
        if self.header.population and record.dialogue is None and isinstance(record, OutcomeRecord):
            if self._met and self._met[0] not in endings:
                raise _altered("an outcome is recorded before every dialogue has ended")
            self._leave(endings)
            return _confirmed(self._tally.outcome(), record)
        if names and record.dialogue is None and isinstance(record, OutcomeRecord):
            if len(endings) < len(names):
                raise _altered("an outcome is recorded before every dialogue has ended")
            return _confirmed(summary({name: endings[name] for name in names}), record)
        dialogue = self._dialogue_in(record)
        if isinstance(record, RefusalRecord):
            return _unfinished(f"move {record.number} by {record.speaker} broke {record.rule}")
        if isinstance(record, FailureRecord):
            return _unfinished(f"{record.speaker} failed at move {record.number}")
        if record.verdict == "cut-off" or isinstance(dialogue.state, Recorded):
            return outcome_of(record)
        if not dialogue.may_end:
            raise _altered("an outcome is recorded before the dialogue has ended")
        return _confirmed(dialogue.state.outcome(), record)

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


def _sample(header: Header) -> Header:
    """The header of a dialogue that a population could hold."""
    assert header.population
    size = header.population.size
    if size > len(header.participants) or {*header.participants} != header.strategies.keys():
        raise _altered("the header does not list this population's agents")
    return header_for(header, Encounter(1, header.participants[:size], 0))


def _rules(header: Header, functions: Mapping[str, object]) -> type[Protocol]:
    """The rules that a log can be checked under without running any code that it names."""
    complete = header.built_in and functions.keys() >= set(function_settings(header))
    return family_of(header.protocol).protocol if complete else Recorded


def _checked(header: Header, state: Protocol) -> bool:
    return not isinstance(state, Recorded) and "function" not in dict(header.turns or ()).values()


def _confirmed(outcome: Outcome, record: OutcomeRecord) -> Outcome:
    # Wording, and the choice of deciding trees, may differ between releases.
    same = Protocol.result_of(outcome) == Protocol.result_of(outcome_of(record))
    if not same and (verdict := outcome.verdict) != "cut-off":
        raise _altered(f"the recorded outcome is not the one that the moves give, `{verdict}`")
    return outcome


def _verify(line: Line) -> None:
    if not line.intact:
        reason = "the checksum shows that this record is not as it was written"
        if isinstance(line.record, Header) and line.record.version == 1:
            reason += " (in format 1, even the order of its keys counts)"
        raise _altered(reason)


def _altered(reason: str) -> IllegalMove:
    return IllegalMove("log.altered", reason)


def _unfinished(why: str) -> Outcome:
    return cut_off("unfinished", f"the log is unfinished, as {why}")
