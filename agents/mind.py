"""What one agent knows in one dialogue."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from ..protocols import BadInput, IllegalMove, Move, Protocol
from ..protocols.forking import Forkable
from ..protocols.referee.messages import Floor
from .beliefs.marks import Discretion
from .hearsay import Hearsay
from .profile import Profile


class Mind(Forkable, shared="profile floor", shallow="heard _told _comparing"):
    """An agent's beliefs, its own copy of the state, and the moves that it can build from those.

    A family of protocols subclasses this to keep its own reasoning state.
    """

    heard: Sequence[Move] = ()
    """The moves that this agent heard or made."""
    floor = Floor(None, 0, 0)
    """The latest offer of the floor to this agent."""

    def __init__(self, name: str, profile: Profile, state: Protocol) -> None:
        self.name = name
        """The agent's name."""
        self.profile = profile
        """The agent's keys and beliefs, without the beliefs that it never says."""
        self.state = state
        """The agent's own copy of the protocol's state."""
        self._told: set[str] = set()
        self._comparing: list[str] = []
        """The rules that it was told which compare values."""
        self._taken_in = 0

    @classmethod
    def of(cls, view: Any) -> Self:
        """The mind behind a view, for a strategy that is written for this kind of mind."""
        mind: Mind = view._seat.mind
        if not isinstance(mind, cls):
            raise BadInput(f"this strategy cannot take part in {mind.state.name}")
        return mind

    def revised(self, profile: Profile, make: Callable[[str, Any, Any], "Mind"]) -> "Mind":
        """The mind to go on with once the agent's beliefs have changed. `make` builds a new one.

        Override this if the mind holds anything that does not follow from what it has heard.
        """
        mind = make(self.name, profile, self.state)
        mind.heard, mind.floor = self.heard, self.floor
        return mind

    def overhear(self, hearsay: Sequence[Hearsay]) -> None:
        """Take in news from the agent's other dialogues, if the family `follows_hearsay`."""

    def drop_plans(self) -> None:
        """Drop the workings that depend on when it was asked before.

        This comes before each question to a strategy that a resumed run would not ask again.
        """

    def knows(self, belief: str) -> bool:
        """Whether the agent holds this belief or a rule that it is an instance of, or heard it."""
        if self.profile.beliefs.theory.holds(belief):
            return True
        self._take_in()
        return belief in self._told

    def _take_in(self) -> None:
        for move in self.heard[self._taken_in :]:
            # A protocol can keep the content of a move from a hearer.
            for belief in () if move.content is None else self.state.beliefs_in(move):
                if belief not in self._told and self.profile.beliefs.theory.compares(belief):
                    self._comparing.append(belief)
                self._told.add(belief)
        self._taken_in = len(self.heard)

    def vet(self, move: Move) -> None:
        """Refuse to utter what the agent never says or, if it is sincere, does not know.

        A record is refused too if a rule that the agent knows of could not use its value.
        """
        if self.profile.unsaid and not self._discretion.allows(move, self.knows, self.candidates):
            # The rule is logged, so one of its own would show that the agent has marks.
            key = "`never_say` or `attest`" if self.profile.attest else "`never_say`"
            raise IllegalMove("agent.insincere", f"the move matches {self.name}'s {key}")
        if self.profile.sincere and (
            unknown := [belief for belief in self.state.beliefs_in(move) if not self.knows(belief)]
        ):
            reason = f"{self.name} neither holds nor has heard `{min(unknown)}`"
            raise IllegalMove("agent.insincere", reason)
        if said := list(self.state.beliefs_in(move)):
            self._take_in()
            self.profile.beliefs.vet(said, self._comparing)

    def candidates(self) -> Iterable[Move]:
        """Moves to try, in a fixed order. They need not all be legal."""
        return self._unmarked(self.state.options(self.name, self.profile.beliefs, self.heard))

    def _unmarked(self, options: Iterable[Move]) -> Iterable[Move]:
        """A protocol's options may echo a whisper, or list a value that the agent never says."""
        return filter(self._discretion.allows_option, options) if self.profile.unsaid else options

    @property
    def _discretion(self) -> Discretion:
        return Discretion(self.profile.never_says, self._uttered, self.state, self.heard)

    def _uttered(self, move: Move) -> list[str]:
        """The beliefs and the claims that a move states."""
        if move.content is None:
            return []
        return [*self.state.beliefs_in(move), *self.state.claims_in(move)]
