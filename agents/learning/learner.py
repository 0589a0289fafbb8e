"""The beliefs and the strategy that an agent of a population keeps between its dialogues."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

from ...protocols import BadInput
from ...protocols.referee.messages import Stance
from ..beliefs import BeliefBase
from ..profile import Profile
from ..seat import Role, Seat
from ..view import View
from .ways import LEARNING, Learn, heard_in


class Learning(NamedTuple):
    """How one agent's beliefs change."""

    learn: Learn
    memory: int | None
    stubbornness: float
    """The chance that it learns nothing from a dialogue."""
    common: BeliefBase
    """What everyone holds. It takes up no memory, and is never crowded out."""
    lies: BeliefBase
    """What it argues from as if it held them. It never comes to believe them."""


class Learner:
    """The memory of one agent, which it carries from each dialogue to the next."""

    def __init__(self, role: Role, learning: Learning, judge: Callable[[Profile], Stance]) -> None:
        """`role` has the beliefs that it starts with, and `judge` gives a profile's stance."""
        self._role, self._learning, self._judge = role, learning, judge
        self.profile = role.profile
        """Its profile, with the beliefs that it now holds."""
        self.strategy = cache(role.strategy.fresh)
        """A function that gives the one strategy object that it has for the whole run."""
        self._recent: list[str] = []
        """The beliefs that count against its memory, oldest first."""
        self._stance: Stance | None = None
        self._hold(self.profile.beliefs, [])

    def role_in(self, role: Role) -> Role:
        """Its role in a new dialogue, with all that it has learnt."""
        strategy = role.strategy._replace(fresh=self.strategy)
        return replace(role, profile=self.profile, strategy=strategy, lies=self._learning.lies)

    def stance(self) -> Stance:
        """What its present beliefs make of the topic."""
        self._stance = self._stance or self._judge(self.profile)
        return self._stance

    def learn(self, seat: Seat) -> None:
        """Take in a dialogue that has ended, with all that its strategy learnt or forgot there."""
        learning, role, view = self._learning, seat.role, View(seat)
        learnt: Any = ()
        doubt = learning.stubbornness
        if not (doubt and Random(f"{role.seed} doubt {role.name}").random() < doubt):
            learnt = learning.learn(view, heard_in(view)) or ()
            if learning.learn not in LEARNING.values():
                learnt = seat.read(learnt)
        if seat.profile is not self.profile:
            self._hold(seat.profile.beliefs, [])
        if learnt := [belief for belief in learnt if belief not in learning.lies]:
            # The alphabet orders what is said, and must not decide what is forgotten first.
            Random(f"{role.seed} learning {role.name}").shuffle(learnt)
            try:
                self._hold(self.profile.beliefs, learnt)
            except BadInput:  # It passes over what a scenario would refuse beside its own beliefs.
                for belief in learnt:
                    with suppress(BadInput):
                        self._hold(self.profile.beliefs, [belief])

    def _hold(self, base: BeliefBase, learnt: list[str]) -> None:
        """Hold these beliefs and the learnt ones, and forget the oldest beyond its memory."""
        role, memory = self._role, self._learning.memory
        fresh = dict.fromkeys(self._counted(learnt))  # One that is learnt again counts as new.
        by_age = [*(belief for belief in self._by_age(base) if belief not in fresh), *fresh]
        dropped = set(by_age[:-memory] if memory else ())
        if any(b in base for b in dropped) or any(b not in base for b in learnt):
            beliefs = (b for b in dict.fromkeys([*base, *learnt]) if b not in dropped)
            base = base.rebuilt([*base.theory.declarations, *beliefs])
        if base is not self.profile.beliefs:
            profile = self.profile.believing(base)
            role.family.settled(role.setup.settings, {role.name: profile})
            self.profile, self._stance = profile, None
            # A logic may keep only one of two beliefs, such as the stronger.
            by_age = [belief for belief in by_age if belief in base]
        self._recent = by_age[-memory:] if memory else by_age

    def _by_age(self, base: BeliefBase) -> list[str]:
        """The beliefs of a base that count against its memory, oldest first."""
        if self._recent and base is self.profile.beliefs:
            return self._recent
        given = self._counted(base)
        if self._learning.memory:
            # A base has no order but the alphabet's, which must not decide what is forgotten.
            Random(f"{self._role.seed} memory {self._role.name}").shuffle(given)
        return [*dict.fromkeys([*filter(base.__contains__, self._recent), *given])]

    def _counted(self, beliefs: Iterable[str]) -> list[str]:
        """The beliefs that take up memory. A secret one would show by what it crowded out."""
        common = self._learning.common
        return [b for b in beliefs if b not in common and not self.profile.never_says(b)]
