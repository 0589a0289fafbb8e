"""An agent's place in one dialogue: what it was given, has heard and believes there."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from random import Random
from typing import Any, NamedTuple

from ..protocols import BadInput, IllegalMove, Move, Setup, Turns
from ..protocols.dialogue import HeardDialogue
from ..protocols.errors import suggestion
from ..protocols.forking import Forkable, Frozen
from ..protocols.limits import Budget
from ..protocols.referee.messages import Floor, Recall, Refused
from .beliefs import BeliefBase
from .family import Family
from .hearsay import Hearsay
from .mind import Mind
from .profile import Profile


class StrategyMaker(NamedTuple):
    """The strategy that was chosen for an agent."""

    name: str
    fresh: Callable[[], Any]
    """Makes the strategy anew, so that no state passes between agents or runs."""
    built_in: bool
    """Whether it comes with argusim, so that `limits.steps` bounds it and it needs no thread."""
    rehearses: bool = False
    """Whether a resumed run asks it for the kept moves again, to restore its state."""
    sends_out: bool = False
    """Whether it shows its view to an outsider, who must see no marked belief."""


@dataclass(frozen=True)
class Role(Frozen):
    """All that an agent is given for one dialogue: its own profile, and what is public."""

    name: str
    profile: Profile
    strategy: StrategyMaker
    family: Family
    setup: Setup
    turns: Turns
    seed: int
    imagine: Callable[["Seat", Mapping[str, object]], Any]
    """Builds what `View.imagine` returns. That holds agents, so a view cannot build it."""
    dialogue: str | None = None
    may_repeat: bool = False
    """Whether it may use what it hears here in its other dialogues."""
    lies: BeliefBase | None = None
    """What it argues from as if it held them."""
    title: str = ""
    glossary: Mapping[str, str] = field(default_factory=dict[str, str])
    """The scenario's words. It is shown only the entries for what it holds or has heard."""


class Seat(Forkable, shared="said", shallow="hearsay refused"):
    """One agent's own copy of one dialogue. It vets what the agent is about to say."""

    def __init__(self, role: Role, hearsay: Sequence[Hearsay] = ()) -> None:
        """`hearsay` is what the agent has heard in its other dialogues and may repeat."""
        self.role = role
        self.hearsay = list(hearsay)
        follows = role.family.follows_hearsay
        self.profile = role.profile if follows else role.profile.having_heard(hearsay)
        """Its profile with all that it now believes, even what it never says."""
        self.dialogue = HeardDialogue(role.family.protocol, role.setup, role.turns)
        self.mind = self._mind_for(self._speaking(self.profile))
        """Its mind, which is replaced when the agent learns, so keep no reference to it."""
        self.mind.overhear(hearsay)
        self.refused: dict[Move, str] = {}
        """The moves that the referee has refused since it gave the floor, with their rules."""
        self.chance = Chance(role.seed, role.name)
        self.said: Move | None = None
        """Its latest move, which the referee may refuse."""
        self._forgotten = frozenset[str]()

    @cached_property
    def strategy(self) -> Any:
        return self.role.strategy.fresh()

    @cached_property
    def imagination(self) -> Budget:
        """The steps that all its imagined dialogues share."""
        return Budget(self.role.setup.limits)

    def overhear(self, hearsay: Sequence[Hearsay]) -> None:
        """Catch up with all that the agent has heard in its other dialogues."""
        if self.role.family.follows_hearsay and (news := hearsay[len(self.hearsay) :]):
            self.hearsay += news
            self.mind.overhear(news)

    def lies_in(self, move: Move) -> list[str]:
        """The beliefs in the agent's own next move that it neither holds nor has heard."""
        if not (uttered := sorted(self.dialogue.state.beliefs_in(move))):
            return []
        honest = self._mind_for(self.profile.sayable()) if self.role.lies else self.mind
        return [str(belief) for belief in filterfalse(honest.knows, uttered)]

    def take_floor(self, asked: Floor | Refused) -> None:
        """Get ready to choose. Raises `IllegalMove` if the agent could have foreseen a refusal."""
        if isinstance(asked, Floor):
            self.dialogue.expect(asked.number, asked.turn)
            self.mind.floor = asked
            self.refused.clear()
            self.chance.restart(asked)
            if not self.role.strategy.rehearses:
                self.mind.drop_plans()
        elif self.said:
            self.refused[self.check(self.said)], self.said = asked.rule, None

    def check(self, move: Move) -> Move:
        """The move with its blanks filled in, if it is legal as far as the agent knows."""
        move = self.dialogue.check(move if move.turn else move._replace(turn=self.mind.floor.turn))
        if self.refused and move in self.refused:
            raise IllegalMove(self.refused[move], "the referee has refused this move")
        return move

    def options(self) -> list[Move]:
        """The legal moves that the mind can build."""
        legal: dict[Move, None] = {}
        for move in self.mind.candidates():
            try:
                legal[self.check(move)] = None
            except IllegalMove:
                continue
        return list(legal)

    def say(self, move: Move) -> Move:
        """A chosen move as it is sent. Raises `IllegalMove` if the agent must not make it."""
        self.said = move
        if move.dialogue not in (None, self.role.dialogue):
            return move._replace(content=None)  # A request needs only its act.
        try:
            content = self.dialogue.state.read(move.act, move.content)
        except BadInput:
            content = self.check(move).content  # This names the rule that it breaks.
        if content is not move.content:
            move = move._replace(content=content)
        self.mind.vet(move)
        return self.readdressed(move)

    def recall(self, asked: Recall) -> None:
        """Vet a move that the agent made in an earlier run.

        No log says what was learnt, so a user's strategy is taken to have learnt what it uttered.
        """
        if asked.may_have_learnt and self.profile.sincere and not self.role.strategy.built_in:
            uttered = self.dialogue.state.beliefs_in(asked.move)
            with suppress(BadInput):
                self.learn(self.read(list(filterfalse(self.mind.knows, uttered))))
        self.say(asked.move)

    def readdressed(self, move: Move) -> Move:
        """An agent that missed moves may not know who has left, so the referee fills that in."""
        if move.hearers and not self.dialogue.whole:
            with suppress(IllegalMove):
                blank = move._replace(hearers=())
                if self.dialogue.state.address(blank)[1] == move.hearers:
                    return blank
        return move

    def read(self, beliefs: Any) -> BeliefBase:
        """Text or a list of beliefs, in the agent's own logic."""
        return BeliefBase.parse(beliefs, self.profile.beliefs.logic, self.profile.beliefs.limits)

    def learn(self, learnt: BeliefBase) -> None:
        held = self.profile.beliefs
        if not all(belief in held for belief in learnt):
            self._believe(held | learnt)

    def forget(self, beliefs: BeliefBase) -> None:
        held, dropped = self.profile.beliefs, frozenset(beliefs)
        if unknown := [belief for belief in dropped - self._forgotten if belief not in held]:
            hint = suggestion(min(unknown), self.mind.profile.beliefs)
            raise BadInput(f"{self.role.name} does not hold `{min(unknown)}`{hint}")
        if any(belief in held for belief in dropped):
            kept = [*held.theory.declarations, *(b for b in held if b not in dropped)]
            self._believe(BeliefBase(kept, held.logic, held.limits))
        self._forgotten |= dropped

    def _believe(self, beliefs: BeliefBase) -> None:
        """Beliefs that a scenario would refuse raise `BadInput`, and change nothing."""
        role, profile = self.role, self.profile.believing(beliefs)
        role.family.settled(role.setup.settings, {role.name: profile})
        self.mind = self.mind.revised(self._speaking(profile), role.family.mind)
        self.profile = profile

    def _speaking(self, profile: Profile) -> Profile:
        """What the mind works from: the lies too, and nothing that the agent never says."""
        lies = self.role.lies
        if self.role.strategy.sends_out and profile.say_last:
            profile = profile.changed(never_say=profile.never_say + profile.say_last, say_last=())
        return (profile.changed(beliefs=profile.beliefs | lies) if lies else profile).sayable()

    def _mind_for(self, profile: Profile) -> Mind:
        role = self.role
        mind = role.family.mind(role.name, profile, self.dialogue.state)
        mind.heard, mind.floor = self.dialogue.moves, Floor(role.dialogue, 0, 0)
        return mind


class Chance(Forkable, shared="_question"):
    """An agent's random numbers, which start afresh at each question.

    So what it draws does not depend on whether it was asked the questions before, and a strategy
    that has no state of its own resumes exactly.
    """

    def __init__(self, seed: int, name: str) -> None:
        self._seed, self._name = seed, name
        self.draws = 0
        """At how many questions it has been used."""
        self._question: Any = None
        self._rng: Random | None = None

    def restart(self, question: object) -> None:
        self._question, self._rng = question, None

    def reseed(self, seed: int) -> None:
        self._seed, self._rng = seed, None

    @property
    def rng(self) -> Random:
        if self._rng is None:
            # Each dialogue has a seed of its own, so the name that it runs under plays no part.
            question = self._question and replace(self._question, dialogue=None)
            self._rng = Random(f"{self._seed} agent {self._name} {question}")
            self.draws += 1
        return self._rng
