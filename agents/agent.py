"""The agent task: it listens on its link, and speaks when it is given the floor."""

from collections.abc import Mapping
from functools import partial

from anyio.abc import ObjectStream

from ..protocols import IllegalMove, LimitReached, Move
from .hearsay import Hearsay, hearsay_in
from .messages import (
    Failed,
    Floor,
    Heard,
    Message,
    Opened,
    Question,
    Recall,
    Refused,
    Reply,
)
from .seat import Role, Seat
from .thinking import Aside, Raised, think


class Agent:
    """One task and one link, however many dialogues it takes part in."""

    def __init__(self, roles: Mapping[str | None, Role], aside: Aside | None = None) -> None:
        """`roles` goes by the name of the dialogue. `aside` is where async strategies run."""
        self.roles = roles
        self._aside = aside
        self.seats: dict[str | None, Seat] = {}
        self.hearsay: list[Hearsay] = []
        """What it has heard and is free to repeat in its other dialogues."""
        self.failure: BaseException | None = None
        """What it last reported to the referee, which was sent only a description."""
        self._errors: dict[str | None, BaseException] = {}

    async def run(self, link: ObjectStream[Message]) -> None:
        """Serve the link until the referee closes it."""
        async with link:
            async for message in link:
                if isinstance(message, Heard):
                    self.take_in(message.move.dialogue, message.move)
                elif isinstance(message, Question):
                    await link.send(await self._reply(message))
                elif isinstance(message, Opened):
                    self.open(message)

    def open(self, opened: Opened) -> None:
        """Take a seat in a dialogue that begins."""
        self.take_in(opened.dialogue, None)

    def options(self, asked: Floor | Refused) -> list[Move] | Failed:
        """The legal moves, for a process that chooses among them in this agent's place."""
        try:
            if asked.dialogue not in self._errors:
                seat = self.seats[asked.dialogue]
                view = seat.offer(asked) if isinstance(asked, Floor) else seat.refuse(asked.rule)
                return list(map(seat.readdressed, view.options()))
        except Exception as error:
            self._errors[asked.dialogue] = error
        return self._failed(self._errors[asked.dialogue])

    def take_in(self, dialogue: str | None, move: Move | None) -> None:
        """Hear a move, or with None take a seat. A failure here waits for the next question."""
        if dialogue in self._errors:
            return
        role = self.roles[dialogue]
        try:
            if move is None:
                self.seats[dialogue] = Seat(role, self.hearsay)
                return
            seat = self.seats[dialogue]
            move = self._hear(seat, move)
            if role.may_repeat and move.speaker != role.name and move.content is not None:
                self.hearsay += hearsay_in(move, seat.dialogue.state, role.family.logic)
        except (Exception, SystemExit) as error:
            self._errors[dialogue] = error

    def _hear(self, seat: Seat, move: Move) -> Move:
        return seat.hear(move)

    async def _reply(self, asked: Question) -> Reply:
        dialogue = asked.move.dialogue if isinstance(asked, Recall) else asked.dialogue
        if dialogue not in self._errors:
            try:
                return await self._choose(self.seats[dialogue], asked)
            except Raised as carrier:
                self._errors[dialogue] = carrier.__cause__ or carrier
            except (Exception, SystemExit) as error:
                self._errors[dialogue] = error
        return self._failed(self._errors[dialogue])

    def _failed(self, failure: BaseException) -> Failed:
        self.failure = failure
        match failure:
            case IllegalMove(rule, reason):
                return Failed(reason, rule=rule)
            case LimitReached(limit) as error:
                return Failed(str(error), limit=limit)
            case error:
                return Failed(f"{type(error).__name__}: {error}".removesuffix(": "))

    async def _choose(self, seat: Seat, asked: Question) -> Reply:
        role, call = seat.role, seat.ask(asked)
        if call is None:
            move = None
        elif role.inline:
            move = call(seat.view)
        else:
            seconds = role.setup.limits.thinking_time
            move = await think(partial(call, seat.view), role.name, seconds, self._aside)
        return seat.say(move, asked)
