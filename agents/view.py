"""What a strategy is, and what it sees."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Generic, cast

from typing_extensions import TypeVar

from ..protocols import IllegalMove, Move, Protocol
from ..protocols.forking import Forkable
from .beliefs import BeliefBase
from .profile import Profile
from .seat import Seat
from .stepping import Stepper
from .wording.describing import situation_of

State = TypeVar("State", bound=Protocol, default=Protocol, covariant=True)


class View(Forkable, Generic[State]):
    """One agent's side of one dialogue. Everything here follows from what that agent has heard.

    Name the protocol, as in `View[WarrantInquiry]`, and a type checker knows all of its `state`.
    """

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    @property
    def name(self) -> str:
        """The agent's name."""
        return self._seat.role.name

    @property
    def profile(self) -> Profile:
        """The agent's own keys, such as its marks, with the same `beliefs` as this view."""
        return self._seat.mind.profile

    @property
    def beliefs(self) -> BeliefBase:
        """The agent's private beliefs, but for those that match its `never_say`."""
        return self._seat.mind.profile.beliefs

    @property
    def state(self) -> State:
        """The agent's own copy of the protocol's state, with the `moves` that it has heard."""
        return cast(State, self._seat.dialogue.state)

    @property
    def turn(self) -> int:
        """The turn that a move made now would be in."""
        return self._seat.mind.floor.turn

    @property
    def silence(self) -> bool:
        """Whether everyone has just passed, so that this is the last chance to speak."""
        return self._seat.mind.floor.silence

    @property
    def dialogue(self) -> str | None:
        """In a society or a population, the name of this dialogue."""
        return self._seat.role.dialogue

    @property
    def heard_all(self) -> bool:
        """Whether it has heard every move. If not, the referee may refuse what `check` allows."""
        return self._seat.dialogue.whole and not self._seat.refused

    @property
    def rng(self) -> Random:
        """Random numbers that depend only on the seed, the agent and this offer of the floor."""
        return self._seat.chance.rng

    def move(
        self,
        act: str,
        content: object = None,
        target: int | None = None,
        hearers: Collection[str] = (),
    ) -> Move:
        """A move by this agent, now."""
        mind = self._seat.mind
        return Move(mind.name, act, content, target, tuple(hearers), mind.floor.turn)

    def check(self, move: Move) -> Move:
        """Return the move with its blanks filled in, or raise `IllegalMove` naming the rule."""
        return self._seat.check(move)

    def may_reply_to(self, number: int) -> bool:
        """Whether that move lies in a turn that a move made now can reply to."""
        return self._seat.dialogue.turn_manager.in_reach(number, self.turn)

    def allows(self, move: Move) -> bool:
        """Whether `check` would pass."""
        try:
            self._seat.check(move)
        except IllegalMove:
            return False
        return True

    def options(self) -> list[Move]:
        """The legal moves that this agent can build from its beliefs and what it has heard."""
        return self._seat.options()

    def describe(self, menu: Sequence[Move] | None = None) -> str:
        """The agent's situation in words: the question, its beliefs, what was said, how to move.

        It numbers the moves in `menu`, which by default are its `options()`.
        """
        return str(situation_of(self._seat, self.options() if menu is None else menu))

    def imagine(self, beliefs: Mapping[str, object]) -> "Stepper[View]":
        """A playthrough from here, in which the others hold these beliefs and what they have said.

        Give an agent's beliefs, or a table of its keys. All play the default strategy, unless a
        table names another. The work counts against this agent's `limits.steps`.
        """
        return self._seat.role.imagine(self._seat, beliefs)

    def learn(self, beliefs: str | Iterable[str]) -> None:
        """Hold these beliefs too, from now on. Nobody else is told."""
        self._seat.learn(self._seat.read(beliefs))

    def forget(self, beliefs: str | Iterable[str]) -> None:
        """Stop holding these beliefs. What has been said in the dialogue stays said.

        Naming one that the agent never held, such as one at the wrong level, raises `BadInput`.
        """
        self._seat.forget(self._seat.read(beliefs))


def seat_of(view: View) -> Seat:
    """The seat behind a view, for our own strategies."""
    return view._seat  # pyright: ignore[reportPrivateUsage]


Strategy = Callable[[View[Any]], Move | Awaitable[Move | None] | None]
"""A function from a view to a move. None passes the floor on, where the rules allow that."""
