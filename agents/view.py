"""What a strategy sees."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Generic, cast

from typing_extensions import TypeVar

from ..protocols import BadInput, IllegalMove, Move, Protocol
from ..protocols.dialogue import HeardDialogue
from ..protocols.errors import suggestion
from ..protocols.forking import Forkable
from ..protocols.limits import Budget
from .beliefs import BeliefBase
from .messages import Floor
from .mind import Mind
from .profile import Profile

if TYPE_CHECKING:
    from .playthrough import Playthrough
    from .seat import Role

State = TypeVar("State", bound=Protocol, default=Protocol, covariant=True)


class View(Forkable, Generic[State], shared="_floor _whole _role _forgotten", shallow="_refused"):
    """One agent's side of one dialogue. Everything here follows from what that agent has heard.

    Name the protocol, as in `View[WarrantInquiry]`, and a type checker knows all of its `state`.
    """

    def __init__(self, mind: Mind, dialogue: HeardDialogue, role: "Role", whole: Profile) -> None:
        self._whole = whole
        """Its profile with the beliefs that it never says, which the mind does not see."""
        self._dialogue = dialogue
        self._mind = mind
        self._role = role
        self._forgotten = frozenset[str]()
        self._floor = Floor(mind.dialogue, 0, 0)
        self._refused: dict[Move, str] = {}

    @property
    def name(self) -> str:
        """The agent's name."""
        return self._mind.name

    @property
    def beliefs(self) -> BeliefBase:
        """The agent's private beliefs, but for those that match its `never_say`."""
        return self._mind.profile.beliefs

    @property
    def state(self) -> State:
        """The agent's own copy of the protocol's state, with the `moves` that it has heard."""
        return cast(State, self._dialogue.state)

    @property
    def turn(self) -> int:
        """The turn that a move made now would be in."""
        return self._floor.turn

    @property
    def silence(self) -> bool:
        """Whether everyone has just passed, so that this is the last chance to speak."""
        return self._floor.silence

    @property
    def dialogue(self) -> str | None:
        """In a society, the name of this dialogue."""
        return self._floor.dialogue

    @property
    def heard_all(self) -> bool:
        """False if the agent has missed a move. The referee may then refuse what `check` allows."""
        return self._dialogue.whole and not self._refused

    @cached_property
    def rng(self) -> Random:
        """Random numbers that depend only on the scenario's seed and the agent's name."""
        return Random(f"{self._role.seed} agent {self.name}")

    def move(
        self,
        act: str,
        content: object = None,
        target: int | None = None,
        hearers: Collection[str] = (),
    ) -> Move:
        """A move by this agent, now."""
        return Move(self._mind.name, act, content, target, tuple(hearers), self._floor.turn)

    def check(self, move: Move) -> Move:
        """Return the move with its blanks filled in, or raise `IllegalMove` naming the rule."""
        move = self._dialogue.check(move if move.turn else move._replace(turn=self.turn))
        if self._refused and move in self._refused:
            raise IllegalMove(self._refused[move], "the referee has refused this move")
        return move

    def may_reply_to(self, number: int) -> bool:
        """Whether that move lies in a turn that a move made now can reply to."""
        return self._dialogue.turn_manager.in_reach(number, self._floor.turn)

    def allows(self, move: Move) -> bool:
        """Whether `check` would pass."""
        try:
            self.check(move)
        except IllegalMove:
            return False
        return True

    def options(self) -> list[Move]:
        """The legal moves that this agent can build from its beliefs and what it has heard."""
        legal: dict[Move, None] = {}
        for move in self._mind.candidates():
            try:
                legal[self.check(move)] = None
            except IllegalMove:
                continue
        return list(legal)

    def imagine(self, beliefs: Mapping[str, object]) -> "Playthrough":
        """A playthrough from here, in which the others hold these beliefs and what they have said.

        Give an agent's beliefs, or a table of its keys. All play the default strategy, unless a
        table names another. The work counts against this agent's `limits.steps`.
        """
        from .imagining import Assumptions
        from .playthrough import Playthrough

        known = self._role, self._mind, self._floor, beliefs
        return Playthrough(Assumptions(*known, self._imagination, self.rng.getrandbits(48)))

    @cached_property
    def _imagination(self) -> Budget:
        return Budget(self._role.setup.limits)

    def learn(self, beliefs: str | Iterable[str]) -> None:
        """Hold these beliefs too, from now on. Nobody else is told."""
        held, learnt = self._whole.beliefs, self._read(beliefs)
        if not all(belief in held for belief in learnt):
            self._believe(held | learnt)

    def forget(self, beliefs: str | Iterable[str]) -> None:
        """Stop holding these beliefs. What has been said in the dialogue stays said.

        Naming one that the agent never held, such as one at the wrong level, raises `BadInput`.
        """
        held, dropped = self._whole.beliefs, frozenset(self._read(beliefs))
        if unknown := [belief for belief in dropped - self._forgotten if belief not in held]:
            belief = min(unknown)
            raise BadInput(
                f"{self.name} does not hold `{belief}`{suggestion(belief, self.beliefs)}"
            )
        if any(belief in held for belief in dropped):
            kept = [*held.theory.declarations, *(b for b in held if b not in dropped)]
            self._believe(BeliefBase(kept, held.logic, held.limits))
        self._forgotten |= dropped

    def _read(self, beliefs: str | Iterable[str]) -> BeliefBase:
        return BeliefBase.parse(beliefs, self.beliefs.logic, self.beliefs.limits)

    def _believe(self, beliefs: BeliefBase) -> None:
        """Beliefs that a scenario would refuse raise `BadInput`, and change nothing."""
        family, whole = self._role.family, self._whole.believing(beliefs)
        family.settled(self._role.setup.settings, {self.name: whole})
        self._mind, self._whole = self._mind.revised(whole.sayable(), family.mind), whole
