"""The driver that calls its agents directly, one move at a time, and that can be forked."""

import typing
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Generic, NoReturn, Self, TypeVar, cast

from ..protocols import AgentFailed, BadInput, IllegalMove, LimitReached, Move, Outcome
from ..protocols.blame import blaming_users_code
from ..protocols.referee.events import Ask, Made, Record
from ..protocols.referee.messages import Floor, Heard, Invited, Question, Refused, Reply
from ..protocols.referee.referee import Referee
from ..protocols.referee.run import Run
from .seat import Seat
from .thinking import settled

_View = TypeVar("_View")


class Player(typing.Protocol):
    """An `Agent`, as far as a driver needs one."""

    seats: dict[str | None, Seat]

    @property
    def failure(self) -> BaseException | None: ...
    def handle(self, message: Heard | Question) -> Reply | Awaitable[Reply | None] | None: ...
    def seat(self, dialogue: str | None) -> Seat: ...
    def fork(self) -> Self: ...


def raise_with_cause(error: BaseException, players: Mapping[str, Player]) -> NoReturn:
    """The referee was sent only a description of an agent's error, and a programmer needs more."""
    player = players.get(error.agent) if isinstance(error, AgentFailed) else None
    cause = player.failure if player else error.__cause__
    if isinstance(cause, KeyboardInterrupt):
        raise cause from None
    raise error from cause


class Stepper(Generic[_View]):
    """A run that moves only when it is told to. A `Playthrough` is one, as is an imagined run."""

    def __init__(
        self,
        run: Run,
        players: Mapping[str, Player],
        view: Callable[[Seat], _View],
        backend: str = "asyncio",
    ) -> None:
        """`view` makes what a strategy sees, and async strategies run on that `backend`."""
        self._run, self._players, self._view, self._backend = run, dict(players), view, backend
        self.records: list[Record] = []
        self._ask: Ask | None = None
        self._seed: int | None = None
        self._own = set(players)
        """The players that it shares with no fork. It copies any other before it needs that one."""
        self._exposed = frozenset[str]()
        """The players whose view it has given out."""
        with blaming_users_code():
            self._floor()

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far."""
        return tuple([record.move for record in self.records if type(record) is Made])

    @property
    def state(self) -> Any:
        """The protocol's public state. In a society, that of the dialogue whose turn it is."""
        return self.referee.dialogue.state

    @property
    def speaker(self) -> str | None:
        """Who is offered the floor. None once the run is over."""
        return ask.agent if (ask := self._floor()) else None

    @property
    def finished(self) -> bool:
        """Whether nothing more will be said."""
        return self._floor() is None

    @property
    @blaming_users_code()
    def outcome(self) -> Outcome:
        """The outcome, were the run to end now. It is `cut-off` if a limit has stopped it."""
        self._floor()
        return self._run.outcome()

    @property
    def view(self) -> _View:
        """What the speaker's strategy would be given."""
        ask = self._open_floor()
        self._exposed |= {ask.agent}
        return self._view(self._seated(ask.agent, ask.question))

    @blaming_users_code()
    def options(self) -> list[Move]:
        """The legal moves that the speaker can build. With none, it can only pass."""
        return self.options_of(ask.agent, ask.question) if (ask := self._floor()) else []

    @blaming_users_code()
    def play(self, move: Move | None) -> Move | None:
        """Make a move, or pass with None. An illegal one raises `IllegalMove` and changes nothing.

        If the move is not the speaker's, those who come before its maker pass.
        """
        ask, name, made = self._open_floor(), self.referee.meeting.name, len(self.records)
        if not isinstance(cast(object, move), Move | None):
            raise BadInput(f"expected a Move or None, not {type(move).__name__}")
        if move and name and move.dialogue not in (None, name):
            reason = f"it is the turn of the dialogue {name}, not of {move.dialogue}"
            raise IllegalMove("society.elsewhere", reason)
        if move:
            if move.speaker == ask.agent and isinstance(ask.question, Floor):
                move = move._replace(turn=move.turn or ask.question.turn)
            with suppress(LimitReached):  # The referee meets it again, and cuts the dialogue off.
                checked = self.referee.dialogue.check(move)
                self._player(move.speaker).seat(name).mind.vet(checked)
        self._run.impose(move)
        self._take_events()
        self._floor()
        return self._made_since(made)

    @blaming_users_code()
    def step(self) -> Move | None:
        """Let the speaker's strategy, or the script, make one move. None if the speaker passes."""
        ask, made = self._open_floor(), len(self.records)
        self._answer(ask)
        while self._ask and isinstance(self._ask.question, Refused):
            self._answer(self._ask)
        move = self._made_since(made)
        self._floor()
        return move

    def fork(self, seed: int | None = None) -> Self:
        """A copy that goes on by itself. With a `seed`, its random choices from here on are new."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        # The user's code may hold a part of these, so they stay ours and the fork takes copies.
        held = {name for name in self._own if name in self._exposed or self._runs_users_code(name)}
        try:
            other._players = self._players | {name: self._players[name].fork() for name in held}
        except TypeError as error:
            reason = f"a fork copies each strategy, so give yours a `__deepcopy__`: {error}"
            raise BadInput(reason) from error
        other._run, other.records = self._run.fork(), self.records.copy()
        self._own, other._own, other._exposed = held, set(held), frozenset[str]()
        if seed is not None:
            other._seed = seed
            other._reseed(other._players)
        return other

    def __copy__(self) -> Self:
        return self.fork()

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a playthrough cannot be pickled: use `fork`, or pickle its `moves`")

    def __repr__(self) -> str:
        now = f"{self.speaker} to move" if self.speaker else self.outcome.verdict
        return f"<Playthrough of {self.state.name}: {len(self.moves)} moves, {now}>"

    # The rest serves our own tools, such as the explorer.

    @property
    def referee(self) -> Referee:
        """The referee of the dialogue whose turn it is."""
        return self._run.current

    @blaming_users_code()
    def answer(self) -> None:
        """Put the open question once. Unlike `step`, this stops if the referee refuses the move."""
        self._answer(self._open_floor())
        self._floor()

    def draws(self) -> int:
        """A count that rises whenever chance has a say."""
        seats = (seat for player in self._players.values() for seat in player.seats.values())
        return self.referee.offers.draws + sum(seat.chance.draws for seat in seats)

    def extend(self, moves: Iterable[Move]) -> None:
        """Make legal moves, with no agent asked anything. A limit is raised."""
        for move in moves:
            self._run.impose(move)
            self._take_events()
            if self.referee.limit:
                raise self.referee.limit

    def options_of(self, agent: str, question: Question) -> list[Move]:
        """The legal moves that an agent could build, were it asked this."""
        seat, referee = self._seated(agent, question), self.referee
        if referee.deliveries.has_heard(agent, referee.number - 1):
            return seat.options()  # It has checked them against the same state.
        legal: list[Move] = []
        for move in seat.options():
            with suppress(IllegalMove):
                legal.append(referee.dialogue.check(seat.readdressed(move)))
        return legal

    def _floor(self) -> Ask | None:
        """Go on until someone has a move to choose, or the run is over."""
        if self._ask is None:
            self._take_events()
        while (ask := self._ask) and not isinstance(ask.question, Floor | Refused):
            self._answer(ask)
            if self._seed is not None and isinstance(ask.question, Invited):
                self._reseed([ask.agent])
        return ask

    def _open_floor(self) -> Ask:
        if (ask := self._floor()) is None:
            raise IllegalMove("dialogue.ended", "the dialogue has already ended")
        return ask

    def _answer(self, ask: Ask) -> None:
        reply = ask.scripted or self._player(ask.agent).handle(ask.question)
        self._run.receive(ask, cast(Reply, settled(reply, self._backend)))
        self._take_events()

    def _take_events(self) -> None:
        """Keep the run's records, up to its next question. After a fault, the last one stands."""
        try:
            while (event := self._run.next_event()) and not isinstance(event, Ask):
                self.records.append(event)
        except AgentFailed as error:
            raise_with_cause(error, self._players)
        self._ask = event

    def _made_since(self, records: int) -> Move | None:
        return next((one.move for one in self.records[records:] if type(one) is Made), None)

    def _player(self, name: str) -> Player:
        """A player that no fork shares, once it has heard all that has reached it."""
        if name not in self._own:
            self._players[name] = self._players[name].fork()
            self._own.add(name)
        player = self._players[name]
        for heard in self._run.mail(name):
            player.handle(heard)
        return player

    def _seated(self, agent: str, question: Question) -> Seat:
        seat = self._player(agent).seat(question.dialogue)
        if isinstance(question, Floor | Refused):
            seat.take_floor(question)
        return seat

    def _runs_users_code(self, name: str) -> bool:
        return not all(seat.role.strategy.built_in for seat in self._players[name].seats.values())

    def _reseed(self, agents: Iterable[str]) -> None:
        assert self._seed is not None
        self._run.reseed(self._seed)
        for name in list(agents):
            for seat in self._player(name).seats.values():
                seat.chance.reseed(self._seed)
