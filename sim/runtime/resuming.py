"""Keeping the first moves of an earlier run, so that the agents play on from there."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from os import PathLike
from os.path import exists, samefile
from typing import Any, NamedTuple, cast

from ...agents.conduct import Fault
from ...agents.family import Offer
from ...agents.files import StrPath
from ...agents.messages import Failed, Pass, Question, Recall, Reply, Say
from ...agents.post import Losses
from ...agents.strategies import GENERIC
from ...protocols import BadInput, IllegalMove, LimitReached, Move, Outcome
from ...protocols.errors import under
from ..logs.encoding import header_of
from ..logs.records import Header
from ..logs.replaying import replay
from ..logs.transcript import Transcript, function_settings
from ..scenario import Scenario
from .referee import Referee
from .rounds import Rounds
from .session import Session
from .watching import Record

After = StrPath | Transcript | Sequence[Move]
"""Where the moves to keep come from: a log, a transcript or a list of moves."""
ANOTHER = "the log is not of this scenario"
_PUBLIC = {"protocol", "topic", "participants", "as_published", "turns", "replies"}


class Kept(NamedTuple):
    """The moves that a run begins with."""

    moves: Sequence[Move]
    logs: Mapping[str | None, Transcript]
    """Each dialogue as it went before, if that is known. A lone one is under None."""
    resumed: bool
    """Whether the earlier run had itself kept moves."""


def kept_for(
    scenario: Scenario, log: StrPath | None, after: After | None, at: int | None
) -> Kept | None:
    """What a run with these arguments begins with, if it does not begin afresh."""
    if after is None and at is not None:
        raise BadInput("this needs a log to keep moves from: pass --after (after=)", key=("at",))
    kept = None if after is None else kept_moves(scenario, after, at)
    if log and isinstance(after, str | PathLike) and exists(log) and samefile(log, after):
        raise BadInput("the new log would replace the one that it keeps moves from", str(log))
    return kept


def kept_moves(scenario: Scenario, after: After, at: int | None = None) -> Kept:
    """The first `at` moves of `after`, or all. Raises `BadInput` if anything public differs."""
    if isinstance(after, str | PathLike):
        after = _read(scenario, after)
    logs: dict[str | None, Transcript] = {}
    if isinstance(after, Transcript):
        logs = {**after.dialogues} or {None: after}
        if bool(scenario.population) != bool(after.header.population):
            raise BadInput(f"{ANOTHER}: only one of them is a population", key=("population",))
        _check_headers(scenario, {None: after} if scenario.population else logs)
    moves = after.moves if isinstance(after, Transcript) else after
    if not (isinstance(cast(object, moves), Sequence) and all(type(m) is Move for m in moves)):
        raise BadInput("expected a log, a transcript or a list of moves", key=("after",))
    if at is not None and (type(at) is not int or not 0 <= at <= len(moves)):
        raise BadInput(f"there is no move {at!r}: there are {len(moves)} to keep", key=("at",))
    return Kept(moves[:at], logs, isinstance(after, Transcript) and bool(after.header.resumed))


def _read(scenario: Scenario, log: StrPath) -> Transcript:
    """Under the scenario's own code, if it has one dialogue. The run checks each move anyway."""
    header = None if scenario.dialogues else header_of(scenario, scenario.dialogue())
    own = None if header is None or header.built_in else scenario.family.protocol
    keys = function_settings(header) if header else []
    functions = {key: getattr(scenario.setup.settings, key) for key in keys}
    # The scenario's limit on moves is for the new run, which may keep only a few.
    limits = scenario.limits.model_copy(update={"moves": 10**15})
    return replay(log, protocol=own, limits=limits, **functions)


def _check_headers(scenario: Scenario, logs: Mapping[str | None, Transcript]) -> None:
    parts: dict[str | None, Scenario] = {**scenario.parts} or {None: scenario}
    if parts.keys() != logs.keys():
        raise BadInput(f"{ANOTHER}: they hold different dialogues", key=("dialogues",))
    for name, part in parts.items():
        headers: tuple[Header, ...] = header_of(part, part.dialogue()), logs[name].header
        ours, theirs = (h.model_dump(include=_PUBLIC) | h.settings for h in headers)
        with under(*(("dialogues", name) if name else ())):
            if headers[1].built_in and headers[1].version == 1:
                del theirs["replies"]  # A protocol may have gained acts since.
            for key, value in theirs.items():
                if ours.get(key) != value:
                    reason = f"{ANOTHER}: it has `{value}`, not `{ours.get(key)}`"
                    raise BadInput(reason, key=(key,))


class Resuming(Referee, shared="kept", shallow="pending left"):
    """A referee that has the kept moves made first, in their order."""

    def __init__(
        self,
        scenario: Scenario,
        kept: Kept,
        record: Record | None = None,
        rounds: Rounds | None = None,
        checking: bool = False,
    ) -> None:
        """If `checking`, no strategy is called, and the run stops after the kept moves."""
        self.kept, self.checking = kept, checking
        self.pending = deque(kept.moves)
        self.left = Counter(move.dialogue for move in kept.moves)
        self.waited = 0
        """For how many turns of the rotation no kept move has been made, and nothing has ended."""
        super().__init__(scenario, record, rounds, partial(_Resumed, self))
        self.header = self.header.model_copy(update={"resumed": len(kept.moves)})
        if whole := rounds or self.sessions.get(None):
            whole.header = self.header
        self.wake()

    def thinks_ahead(self) -> bool:
        return not (self.pending or self.checking)

    def transcript(self) -> Transcript:
        if self.pending:
            raise self.misfit("its dialogue is not going on")
        return super().transcript()

    def wake(self) -> None:
        """The request that opened a dialogue is in no log, so it may not have been made again."""
        if self.pending:
            self._agenda.wake(self.pending[0].dialogue)

    def misfit(self, why: str) -> BadInput:
        move, place = self.pending[0], len(self.kept.moves) - len(self.pending) + 1
        key = ("dialogues", move.dialogue) if move.dialogue else ()
        return BadInput(f"{ANOTHER}: its move {place} is `{move}`, but {why}", key=key)


class _Resumed(Session, shared="_earlier _recalled", shallow="_rehearsing"):
    """A dialogue whose questions the kept moves answer, while they last.

    A strategy that `rehearses` is asked for its moves again, for as long as it gives the same, so
    that it ends up in the state that it was in. Any other agent is only told what it said.
    """

    def __init__(self, run: Resuming, *args: Any) -> None:
        super().__init__(*args)
        self._run, self._earlier = run, (log := run.kept.logs.get(self.name))
        self._recalled: Recall | None = None
        """The next kept move, once its speaker has the floor and will not be asked to choose."""
        names, moves = self.header.participants, run.left[self.name]
        choices = self.scenario.strategies
        self._rehearsing = {name for name in names if choices[name].rehearses and not run.checking}
        self._same_draws = log is None or log.header.seed == self.header.seed
        same = log and log.header.participants == names and self._same_draws
        if self.scenario.population and run.pending and run.kept.logs and not same:
            raise run.misfit(f"{' and '.join(names)} would have met by then")
        if log and self.network:
            # They are lost and delayed just as they were.
            self.network.kept = {n: log.losses.get(n, Losses()) for n in range(1, moves + 1)}
        elif log and any(number <= moves for number in log.losses):
            raise BadInput("the kept moves went over lossy links, so give one", key=("network",))

    def question(self) -> Question | None:
        run, log = self._run, self._earlier
        while run.checking and self.adjourned and super().question():
            super().answer(Pass())
        if not self._is_keeping():
            return super().question()
        if not run.pending:
            raise LimitReached("moves", len(run.kept.moves))
        if due := self._due():
            run.waited = 0
        elif self.scenario.population and log and not log.finished:
            return None
        while not self._recalled and (question := super().question()):
            has_floor = due is not None and self._has_floor(due)
            # Under another seed the floor goes round otherwise, so the others' passes say nothing.
            if self.speaker in self._rehearsing and (has_floor or self._same_draws):
                return question
            if has_floor:
                self._recall()
            else:
                super().answer(Pass())
        if due and not self._recalled and self.script is None:
            self.offer(Offer(due.speaker, self._checked(due).turn or 0))
            self._depart("it passes")
            self._recall()
        # Nothing holds a script to its speakers' beliefs, and a child's are not ours to see.
        if self._recalled and run.checking and self._made_by() in ("script", "command"):
            return None
        return self._recalled

    def answer(self, reply: Reply) -> Move | None:
        recalled, self._recalled = self._recalled, None
        if recalled and not isinstance(reply, Failed):
            reply = Say(recalled.move)
        elif isinstance(reply, Say) and self._is_keeping() and not self._fits(reply.move):
            return self._depart(f"it says `{reply.move}`")
        return super().answer(reply)

    def proceed(self) -> Move | None:
        if self._recalled:
            return self.answer(Pass())
        if self._is_keeping():
            if not (due := self._due()):
                return self._wait()
            if (move := self.scripted) and self._checked(move) != self._checked(due):
                raise self._run.misfit(f"the script has `{move}`")
        return super().proceed()

    def make(self, move: Move) -> Move:
        made, run = super().make(move), self._run
        if run.pending:
            run.left[run.pending.popleft().dialogue] -= 1
        return made

    def stop(self, fault: Fault) -> None:
        run = self._run
        if isinstance(fault, IllegalMove) and self._is_keeping():
            raise run.misfit(f"it breaks {fault.rule}: {fault.reason}") from None
        run.pending = deque(move for move in run.pending if move.dialogue != self.name)
        super().stop(fault)

    def end(self, outcome: Outcome) -> None:
        super().end(outcome)
        self._run.waited = 0
        if len(self._run.rotation.going) == 1:
            self._run.wake()

    def _is_keeping(self) -> bool:
        """Whether the kept moves decide what happens next."""
        return not (self._run.thinks_ahead() or self.opening or self.adjourned)

    def _due(self) -> Move | None:
        """The next kept move, if it is this dialogue's."""
        move = self._run.pending[0]
        return move if move.dialogue == self.name else None

    def _wait(self) -> None:
        """The next kept move is another dialogue's, so this one had ended or had opened one."""
        run, log, over = self._run, self._earlier, self.dialogue.state.finished
        if log and self.scenario.population and not log.finished:
            return self.end(log.outcome)
        if not (log or run.left[self.name]) and self.script is None:
            # A population's dialogues come one by one, and agents that rehearse have all passed.
            over |= bool(self.scenario.population) or self._rehearsing >= self.seated.keys()
        if log and not run.left[self.name] and len(log.moves) == len(self.moves):
            over = log.finished or self.script is not None
            if not over and log.outcome.limit not in ("unfinished", "moves"):
                return self.end(log.outcome)
        run.waited += not over
        if run.waited > len(run.rotation.going) and not over:
            run.wake()
            over = run.waited > 2 * len(run.rotation.going) + 2
            if over and (log or run.left[self.name]):
                # With no log to say so, one that has no more kept moves is taken to have ended.
                if log or all(run.left[other.name] for other in run.rotation.going):
                    raise run.misfit("its dialogue is not going on")
                over = False
        return self.adjourn() if over else self.new_round()

    def _fits(self, move: Move) -> bool:
        """Whether a rehearsing strategy does what it did before, as far as a log can show."""
        if move.dialogue not in (None, self.name):
            return True
        if not (due := self._due()):
            # A population goes on after the move that a dialogue's limit has kept out.
            return bool(self.scenario.population) and not self.budget.left
        try:
            made = self.dialogue.check(move._replace(turn=self.offered.turn))
        except IllegalMove:
            return not self.has_heard_all(self.speaker)
        return made == self._checked(due)

    def _has_floor(self, due: Move) -> bool:
        early = self.network and self.network.awaits_silence(len(self.moves) + 1)
        if due.speaker != self.speaker or early:
            return False
        return self.offered.turn == (due.turn or self._checked(due).turn)

    def _checked(self, move: Move) -> Move:
        try:
            return self.dialogue.check(move)
        except IllegalMove as refusal:
            raise self._run.misfit(f"it breaks {refusal.rule}: {refusal.reason}") from None

    def _recall(self) -> None:
        """Have the speaker confirm that it could have made the next kept move."""
        move = self._checked(self._run.pending[0])._replace(dialogue=self.name)
        ours = self._made_by() in {*self.family.strategies, *GENERIC}
        self._recalled = Recall(move, self._run.kept.resumed or not ours)

    def _made_by(self) -> str | None:
        """The strategy that the speaker had in the earlier run, if that is known."""
        return self._earlier.header.strategies[self.speaker] if self._earlier else None

    def _depart(self, how: str) -> None:
        """The speaker's strategy departs from the kept moves. Only ours is known not to."""
        name, log = self.speaker, self._earlier
        if name not in self._rehearsing:
            return
        self._rehearsing.remove(name)
        if log and self.scenario.strategies[name].ours and not self._run.kept.resumed:
            same = log.header.strategies == self.header.strategies and self._same_draws
            if same and log.header.argusim == version("argusim"):
                raise self._run.misfit(f"{name} would not have let it come to that, as {how}")
