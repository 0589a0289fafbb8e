"""What a strategy sees."""

from collections.abc import Collection
from functools import cached_property
from random import Random
from typing import Any

from ..protocols import IllegalMove, Move
from ..protocols.dialogue import HeardDialogue
from ..protocols.forking import Forkable
from .beliefs import BeliefBase
from .messages import Floor
from .mind import Mind


class View(Forkable, shared="_floor", shallow="_refused"):
    """One agent's side of one dialogue. Everything here follows from what that agent has heard."""

    def __init__(self, mind: Mind, dialogue: HeardDialogue, seed: int) -> None:
        self._dialogue = dialogue
        self._mind = mind
        self._seed = seed
        self._floor = Floor(mind.dialogue, 0, 0)
        self._refused: dict[Move, str] = {}

    @property
    def name(self) -> str:
        """The agent's name."""
        return self._mind.name

    @property
    def beliefs(self) -> BeliefBase:
        """The agent's private beliefs."""
        return self._mind.profile.beliefs

    @property
    def state(self) -> Any:
        """The agent's own copy of the protocol's state, with the `moves` that it has heard."""
        return self._dialogue.state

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
        return Random(f"{self._seed} agent {self.name}")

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
