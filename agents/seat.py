"""An agent's place in one dialogue. It is synchronous, so it needs no event loop."""

# A seat drives its own view, which strategies may only read.
# pyright: reportPrivateUsage=false

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from ..protocols import BadInput, IllegalMove, Move, Setup, Turns
from ..protocols.dialogue import HeardDialogue
from ..protocols.forking import Forkable, Frozen
from .beliefs import BeliefBase
from .family import Family
from .hearsay import Hearsay
from .messages import Ended, Floor, Pass, Question, Recall, Say
from .mind import Mind
from .profile import Profile
from .strategies import Strategy
from .view import View

_PASS = Pass()


@dataclass(frozen=True)
class Role(Frozen):
    """All that an agent is given for one dialogue: its own profile, and what is public."""

    name: str
    profile: Profile
    strategy: Callable[[], Strategy]
    """Makes the strategy afresh."""
    inline: bool
    """True for our own plain strategies, which `limits.steps` bounds. Others get a thread."""
    family: Family
    setup: Setup
    turns: Turns
    seed: int
    dialogue: str | None = None
    may_repeat: bool = False
    """Whether it may use what it hears here in its other dialogues."""


class Seat(Forkable, shared="role _said", shallow="lies"):
    """Folds what an agent hears into its own state, and vets what it is about to say."""

    def __init__(self, role: Role, hearsay: list[Hearsay] | None = None) -> None:
        """`hearsay` is what the agent may repeat from its other dialogues. It grows."""
        family, profile = role.family, role.profile
        if hearsay and not family.follows_hearsay:
            profile = profile.having_heard(hearsay)
        self.role = role
        self.dialogue = HeardDialogue(family.protocol, role.setup, role.turns)
        mind = family.mind(role.name, profile.sayable(), self.dialogue.state)
        mind.dialogue, mind.heard = role.dialogue, self.dialogue.moves
        if hearsay is not None and family.follows_hearsay:
            mind.elsewhere = hearsay
        self.view = View(mind, self.dialogue, role, profile)
        self._said: Move | None = None
        self.lies: list[tuple[int, str]] = []
        """Each belief that it uttered and neither held nor had heard, after the move's number."""

    @property
    def mind(self) -> Mind:
        """It is replaced when the agent learns, so keep no reference to it."""
        return self.view._mind

    @property
    def beliefs(self) -> BeliefBase:
        """All that the agent now holds, even what it never says."""
        return self.view._whole.beliefs

    @cached_property
    def strategy(self) -> Strategy:
        """It may refer to the view, so the two are forked together."""
        return self.role.strategy()

    def hear(self, move: Move) -> Move:
        """Take in a move that stands, and note the lies in one of its own."""
        if move.speaker == self.role.name and not self.role.profile.sincere:
            unknown = filterfalse(self.mind.knows, self.dialogue.state.beliefs_in(move))
            self.lies += [(move.number, str(belief)) for belief in sorted(unknown)]
        return self.dialogue.hear(move)

    def ask(self, asked: Question) -> Callable[[View], object] | None:
        """Take in a question. Return what to call with the view for a reply, or None to pass."""
        if isinstance(asked, Recall):
            return self._recall(asked)
        if isinstance(asked, Ended):
            return getattr(self.strategy, "ended", None)
        if isinstance(asked, Floor):
            self.offer(asked)
        else:
            self.refuse(asked.rule)
        return self.strategy

    def offer(self, floor: Floor) -> View:
        """Take the floor, and return the view to choose a move from."""
        view, mind = self.view, self.mind
        self.dialogue.expect(floor.number, floor.turn)
        view._floor, mind.silence, mind.lull = floor, floor.silence, floor.lull
        view._refused.clear()
        return view

    def refuse(self, rule: str) -> View:
        """Rule out the last move. Raises `IllegalMove` if the agent could have known better."""
        assert self._said is not None
        self.view._refused[self.view.check(self._said)] = rule
        return self.view

    def say(self, move: object, asked: Question) -> Say | Pass:
        """The reply for what a strategy returned. Raises `IllegalMove` if the mind vetoes it."""
        # What `ended` returns counts only if it opens another dialogue.
        if move is None or (isinstance(asked, Ended) and not isinstance(move, Move)):
            return _PASS
        if not isinstance(move, Move):
            raise TypeError(f"a strategy returns a Move or None, not {type(move).__name__}")
        self._said, state = move, self.dialogue.state
        if move.dialogue not in (None, self.role.dialogue):
            return Say(move)
        try:
            content = state.read(move.act, move.content)
        except BadInput:
            return Say(move)  # The referee names the rule that it breaks.
        if content is not move.content:
            move = move._replace(content=content)
        self.mind.vet(move)
        return Say(self.readdressed(move))

    def _recall(self, asked: Recall) -> None:
        """Vet a move that the agent made in an earlier run.

        No log says what was learnt, so a user's strategy is taken to have learnt what it uttered.
        """
        role, uttered = self.role, self.dialogue.state.beliefs_in(asked.move)
        if role.profile.command:
            return  # Its beliefs are not here to be checked.
        if asked.may_have_learnt and role.profile.sincere and not role.inline:
            with suppress(BadInput):
                self.view.learn([belief for belief in uttered if not self.mind.knows(belief)])
        self.say(asked.move, asked)

    def readdressed(self, move: Move) -> Move:
        """An agent that missed moves may not know who has left, so the referee fills that in."""
        if move.hearers and not self.dialogue.whole:
            with suppress(IllegalMove):
                blank = move._replace(hearers=())
                if self.dialogue.state.address(blank)[1] == move.hearers:
                    return blank
        return move
