"""Keeping the first moves of an earlier run, so that the agents play on from there."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from os import PathLike
from typing import NamedTuple, cast

from anyio.abc import TaskGroup

from ...agents.files import StrPath
from ...agents.messages import Ended, Question, Recall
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
from .watching import OnMove, Record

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


class Resuming(Referee):
    """A referee that has the kept moves made first, in their order.

    A strategy that `rehearses` is asked for its moves again, for as long as it gives the same, so
    that it ends up in the state that it was in. Any other agent is only told what it said.
    """

    def __init__(
        self,
        scenario: Scenario,
        kept: Kept,
        record: Record | None = None,
        on_move: OnMove | None = None,
        rounds: Rounds | None = None,
        checking: bool = False,
    ) -> None:
        """If `checking`, no strategy is called, and the run stops after the kept moves."""
        super().__init__(scenario, record, on_move, rounds)
        self.header = self.header.model_copy(update={"resumed": len(kept.moves)})
        self._kept, self._due, self._checking = kept, deque(kept.moves), checking
        self._left = Counter(move.dialogue for move in kept.moves)
        self._waited = 0
        self._thinks_ahead = self._thinks_ahead and not (self._due or checking)
        self._rehearsing: set[tuple[str | None, str]] = set()
        if whole := rounds or self.sessions.get(None):
            whole.header = self.header
        for session in self.sessions.values():
            self._prepare(session)

    def _prepare(self, session: Session) -> None:
        session.keep_losses(self._kept.logs.get(session.name), self._left[session.name])
        for agent in () if self._checking else session.header.participants:
            if session.scenario.strategies[agent].rehearses:
                self._rehearsing.add((session.name, agent))

    async def _open(self, session: Session) -> None:
        if self._rounds and self._due:
            log, header = self._kept.logs.get(session.name), session.header
            same = log and (log.header.participants, log.header.seed) == (
                header.participants,
                header.seed,
            )
            if self._kept.logs and not same:
                raise self._misfit(f"{' and '.join(header.participants)} would have met by then")
            self._rehearsing.clear()
            self._prepare(session)
        await super()._open(session)

    async def _conduct(self, tasks: TaskGroup) -> None:
        self._wake()
        await super()._conduct(tasks)
        if self._due and not any(session.overcrowded for session in self.sessions.values()):
            raise self._misfit("its dialogue is not going on")

    async def _advance(self, session: Session) -> bool:
        if not self._due:
            if self._checking:
                raise LimitReached("moves", len(self._moves))
            return await super()._advance(session)
        try:
            if self._due[0].dialogue != session.name:
                return await self._wait(session)
            self._waited = 0
            return await super()._advance(session)
        except IllegalMove as refusal:
            raise self._misfit(f"it breaks {refusal.rule}: {refusal.reason}") from None
        except LimitReached:
            self._due = deque(move for move in self._due if move.dialogue != session.name)
            raise

    async def _wait(self, session: Session) -> bool:
        """The next kept move is another dialogue's, so this one had ended or had opened one."""
        log = self._kept.logs.get(session.name)
        if self._rounds and log and not log.finished:
            session.outcome = log.outcome
            return False
        if not session.script and (request := await self._canvass(session)):
            if request.dialogue not in (None, session.name):
                self._agenda.demand(request, session)
            return True
        if log and not self._left[session.name] and len(log.moves) == len(session.moves):
            if log.finished or session.script:
                return False
            if log.outcome.limit not in ("unfinished", "moves"):
                session.outcome = log.outcome
                return False
        elif session.dialogue.state.finished:
            return False
        self._waited += 1
        if self._waited > len(self._rotation.going):
            self._wake()
            if self._waited > 2 * len(self._rotation.going) + 2:
                if log or self._left[session.name]:
                    raise self._misfit("its dialogue is not going on")
                return False
        return True

    async def _adjourn(self, session: Session) -> Outcome:
        outcome = session.outcome or await super()._adjourn(session)
        if len(self._rotation.going) == 1:
            self._wake()
        return outcome

    def _wake(self) -> None:
        """The request that opened a dialogue is in no log, so it may not have been made again."""
        if self._due:
            self._agenda.wake(self._due[0].dialogue)

    async def _canvass(self, session: Session, anew: bool = True) -> Move | None:
        move = await super()._canvass(session, anew)
        if move is not None or not self._due or self._due[0].dialogue != session.name:
            return move
        due = self._due[0]
        session.speaker, session.turn = due.speaker, self._checked(session, due).turn or 0
        self._depart(session, "it passes")
        return await self._recall(session)

    async def _ask(self, session: Session, question: Question) -> Move | None:
        if not (self._due or self._checking):
            return await super()._ask(session, question)
        rehearsing = (session.name, session.speaker) in self._rehearsing
        if isinstance(question, Ended):
            return None if self._checking else await super()._ask(session, question)
        due = self._due[0] if self._due[0].dialogue == session.name else None
        has_floor = due is not None and self._has_floor(session, due)
        # Under another seed the floor goes round otherwise, so the others' passes say nothing.
        if rehearsing and (has_floor or self._same_draws(session)):
            move = await super()._ask(session, question)
            if move is None or move.dialogue not in (None, session.name):
                return move
            try:
                made = session.dialogue.check(move._replace(turn=session.turn))
                if due and made == self._checked(session, due):
                    return move
            except IllegalMove:
                if due and not session.has_heard_all(session.speaker):
                    return move
            self._depart(session, f"it says `{move}`")
        return await self._recall(session) if has_floor else None

    def _step(self, session: Session, move: Move, turn: int | None = None) -> Move:
        due = self._due[0] if self._due else None
        if due and session.script and session.dialogue.check(move) != self._checked(session, due):
            raise self._misfit(f"the script has `{move}`")
        made = super()._step(session, move, turn)
        if due:
            self._left[self._due.popleft().dialogue] -= 1
            self._thinks_ahead = not (self._due or self._checking or session.name is None)
        return made

    def _has_floor(self, session: Session, due: Move) -> bool:
        if due.speaker != session.speaker or session.awaits_silence():
            return False
        return session.turn == (due.turn or self._checked(session, due).turn)

    def _checked(self, session: Session, due: Move) -> Move:
        try:
            return session.dialogue.check(due)
        except IllegalMove as refusal:
            raise self._misfit(f"it breaks {refusal.rule}: {refusal.reason}") from None

    async def _recall(self, session: Session) -> Move:
        """Have the speaker confirm that it could have made the next kept move."""
        move = self._checked(session, self._due[0])._replace(dialogue=session.name)
        log = self._kept.logs.get(session.name)
        # Nothing holds a script to its speakers' beliefs, and a child's are not ours to see.
        made_by = log.header.strategies[move.speaker] if log else None
        if not (self._checking and made_by in _UNBOUND):
            ours = made_by in {*session.scenario.family.strategies, *GENERIC}
            await super()._ask(session, Recall(move, self._kept.resumed or not ours))
        return move

    def _same_draws(self, session: Session) -> bool:
        log = self._kept.logs.get(session.name)
        return log is None or log.header.seed == session.header.seed

    def _depart(self, session: Session, how: str) -> None:
        """The speaker's strategy departs from the kept moves. Only ours is known not to."""
        name, log = session.speaker, self._kept.logs.get(session.name)
        if (session.name, name) not in self._rehearsing:
            return
        self._rehearsing.remove((session.name, name))
        if log and session.scenario.strategies[name].ours and not self._kept.resumed:
            same = log.header.strategies == session.header.strategies and self._same_draws(session)
            if same and log.header.argusim == version("argusim"):
                raise self._misfit(f"{name} would not have let it come to that, as {how}")

    def _misfit(self, why: str) -> BadInput:
        move, place = self._due[0], len(self._kept.moves) - len(self._due) + 1
        key = ("dialogues", move.dialogue) if move.dialogue else ()
        return BadInput(f"{ANOTHER}: its move {place} is `{move}`, but {why}", key=key)


_UNBOUND = ("script", "command")
