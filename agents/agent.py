"""An agent: all that turns a message into a reply, in a task, a playthrough or a child."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import NamedTuple, cast

from anyio.lowlevel import checkpoint_if_cancelled

from ..protocols import IllegalMove, LimitReached, Move
from ..protocols.errors import BadValue
from ..protocols.forking import Forkable
from ..protocols.referee.messages import (
    PASS,
    Ended,
    Failed,
    Floor,
    Heard,
    Invited,
    Polled,
    Question,
    Ready,
    Recall,
    Refused,
    Reply,
    Say,
)
from .hearsay import Hearsay, hearsay_in
from .learning.learner import Learner
from .seat import Role, Seat
from .thinking import think
from .view import View

_FAILURES = (Exception, SystemExit, CancelledError)
"""What a strategy may raise. The last two would derail an event loop."""


class Lie(NamedTuple):
    """A belief that an agent uttered, and neither held nor had heard."""

    dialogue: str | None
    number: int
    belief: str


class Agent(Forkable, shared="_role_for failure", shallow="hearsay lies _errors"):
    """One agent, with a seat in each dialogue that it has been invited to."""

    def __init__(self, role_for: Callable[[Invited], Role], learner: Learner | None = None) -> None:
        """With a `learner`, its beliefs last from each dialogue to the next."""
        self._role_for, self.learner = role_for, learner
        self.seats: dict[str | None, Seat] = {}
        self.hearsay: list[Hearsay] = []
        """What it has heard and is free to repeat in its other dialogues."""
        self.lies: list[Lie] = []
        self.failure: BaseException | None = None
        """The error behind its last `Failed`, which holds only a description."""
        self._errors: dict[str | None, BaseException] = {}
        """What went wrong as it heard a dialogue's moves. The next question reports that."""

    def handle(self, message: Heard | Question) -> Reply | Awaitable[Reply] | None:
        """The reply to a question, or None for a move that is heard.

        The reply must be awaited if the strategy is async. No error comes out, but as `Failed`.
        """
        try:
            if isinstance(message, Heard):
                return self._hear(message.move)
            if isinstance(message, Floor | Refused | Ended):
                return self._choose(message)
            if isinstance(message, Invited):
                return self._take_seat(message)
            if isinstance(message, Polled):
                return self.learner.stance() if self.learner else PASS
            return self._recall(message)
        except _FAILURES as error:
            if isinstance(message, Heard):
                self._errors.setdefault(message.dialogue, error)
                return None
            return self.failed(error)

    async def answer(self, message: Heard | Question, backend: str | None) -> Reply | None:
        """`handle`, for an event loop. A user's strategy gets a thread, and its `thinking_time`.

        An async one runs on the strategies' loop of that `backend`, or with None on the caller's.
        """
        seat = isinstance(message, Floor | Refused | Ended) and self.seats.get(message.dialogue)
        if not seat or seat.role.strategy.built_in:
            return cast(Reply | None, self.handle(message))

        def handle() -> object:
            try:
                return self.handle(message)
            except KeyboardInterrupt as error:  # It would derail the event loop.
                return self.failed(error)

        return await think(handle, seat.role.name, seat.role.setup.limits.thinking_time, backend)

    def seat(self, dialogue: str | None) -> Seat:
        """Its seat in a dialogue. Raises what went wrong there, if anything did."""
        if dialogue in self._errors:
            raise self._errors[dialogue]
        seat = self.seats[dialogue]
        seat.overhear(self.hearsay)
        return seat

    def failed(self, error: BaseException) -> Failed:
        """The reply that reports an error."""
        if isinstance(error, BadValue):
            for seat in self.seats.values():
                error = seat.role.profile.beliefs.placed(error)
        self.failure = error
        if isinstance(error, IllegalMove):
            return Failed(error.reason, rule=error.rule)
        if isinstance(error, LimitReached):
            return Failed(str(error), limit=error.limit)
        return Failed(f"{type(error).__name__}: {error}".removesuffix(": "))

    def _take_seat(self, invited: Invited) -> Ready:
        role = self._role_for(invited)
        if self.learner:
            self._leave()  # A dialogue that was cut off has had no `Ended`.
            role = self.learner.role_in(role)
        self._errors.pop(invited.dialogue, None)
        self.seats[invited.dialogue] = Seat(role, self.hearsay)
        return Ready(rehearses=role.strategy.rehearses)

    def _hear(self, move: Move) -> None:
        seat = self.seat(move.dialogue)
        role, is_own = seat.role, move.speaker == seat.role.name
        if is_own and not role.profile.sincere:
            self.lies += (Lie(move.dialogue, move.number, lie) for lie in seat.lies_in(move))
        move = seat.dialogue.hear(move)
        if role.may_repeat and not is_own and move.content is not None:
            self.hearsay += hearsay_in(move, seat.dialogue.state, role.family.logic)

    def _recall(self, asked: Recall) -> Reply:
        self.seat(asked.dialogue).recall(asked)
        return PASS

    def _choose(self, asked: Floor | Refused | Ended) -> Reply | Awaitable[Reply]:
        seat = self.seat(asked.dialogue)
        if isinstance(asked, Ended):
            seat.chance.restart(asked)
            ended = getattr(seat.strategy, "ended", None)
            choice = ended and ended(View(seat))
        else:
            seat.take_floor(asked)
            choice = seat.strategy(View(seat))
        if choice is None or type(choice) is Move or not isawaitable(choice):
            return self._reply(seat, asked, choice)
        return self._awaited(seat, asked, choice)

    async def _awaited(self, seat: Seat, asked: Question, choice: Awaitable[object]) -> Reply:
        try:
            return self._reply(seat, asked, await choice)
        except (*_FAILURES, KeyboardInterrupt) as error:
            # Awaiting a cancelled task looks like being cancelled, unless we ask.
            await checkpoint_if_cancelled()
            return self.failed(error)

    def _reply(self, seat: Seat, asked: Question, choice: object) -> Reply:
        if isinstance(choice, Move):
            return Say(seat.say(choice))
        if not isinstance(asked, Ended) and choice is not None:
            raise TypeError(f"a strategy returns a Move or None, not {type(choice).__name__}")
        if not (isinstance(asked, Ended) and self.learner):
            return PASS
        self.learner.learn(seat)
        self._leave()
        return self.learner.stance()

    def _leave(self) -> None:
        """A learner has one dialogue at a time, and does not grow however many it has had."""
        self.seats.clear()
        self._errors.clear()
