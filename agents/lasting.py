"""An agent of a population. It has one dialogue after another, and learns from each."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import filterfalse
from random import Random
from typing import Any, NamedTuple

from ..protocols import BadInput, Move
from .agent import Agent
from .beliefs import BeliefBase
from .learning import LEARNING, Learn, heard_in, remembered
from .messages import Ended, Opened, Pass, Question, Reply
from .profile import Profile
from .seat import Role, Seat
from .thinking import Aside


class Habits(NamedTuple):
    """How one agent's beliefs change."""

    learn: Learn
    memory: int | None
    stubbornness: float
    """The chance that it learns nothing from a dialogue."""
    common: BeliefBase
    """What everyone holds. It takes up no memory, and is never crowded out."""
    lies: BeliefBase
    """What it argues from as if it held them. It never comes to believe them."""


class LastingAgent(Agent):
    """It keeps only its present dialogue, so it does not grow however many it has had."""

    def __init__(
        self,
        role: Role,
        habits: Habits,
        report: Callable[[str, Profile], None],
        aside: Aside | None = None,
    ) -> None:
        """`role` is the pattern for each dialogue's. `report` is told when its beliefs change."""
        super().__init__({}, aside)
        self._role, self._habits, self._report = role, habits, report
        self.strategy: Any = None
        self.profile = role.profile
        """With the beliefs that it now holds."""
        self.lies: list[tuple[str, int, str]] = []
        """As a seat has them, each after the name of its dialogue."""
        self._recent: list[str] = []
        """Those that count against its memory, oldest first."""
        self._hold(self.profile.beliefs, [])

    def open(self, opened: Opened) -> None:
        self._leave()  # A dialogue that was cut off has had no `Ended`.
        role = replace(
            self._role,
            profile=self._speaking,
            strategy=self._strategy,
            setup=replace(self._role.setup, participants=opened.participants),
            seed=opened.seed,
            dialogue=opened.dialogue,
        )
        self.roles = {opened.dialogue: role}
        super().open(opened)

    def _strategy(self) -> Any:
        if self.strategy is None:
            self.strategy = self._role.strategy()
        return self.strategy

    def _hear(self, seat: Seat, move: Move) -> Move:
        role, state = seat.role, seat.dialogue.state
        if move.speaker == role.name and not role.profile.sincere and state.beliefs_in(move):
            # Its seat takes its `lies` for beliefs, so ask a mind that lacks them.
            honest = self.profile.changed(beliefs=self._held(seat)).sayable()
            mind = role.family.mind(role.name, honest, state)
            mind.dialogue, mind.heard = role.dialogue, seat.dialogue.moves
            unknown = sorted(filterfalse(mind.knows, state.beliefs_in(move)))
            self.lies += [(str(role.dialogue), move.number, str(belief)) for belief in unknown]
        return seat.hear(move)

    def _held(self, seat: Seat) -> BeliefBase:
        """What it believes in the course of a dialogue, where its strategy may learn or forget."""
        held = self.profile.beliefs
        if seat.beliefs is seat.role.profile.beliefs:
            return held
        own = (b for b in seat.beliefs if b in held or b not in self._habits.lies)
        return held.rebuilt([*held.theory.declarations, *own])

    async def _choose(self, seat: Seat, asked: Question) -> Reply:
        reply = await super()._choose(seat, asked)
        if isinstance(asked, Ended) and isinstance(reply, Pass):
            self._learn(seat)
            self._leave()
        return reply

    def _leave(self) -> None:
        self.roles = {}
        for kept in (self.seats, self._errors):
            kept.clear()

    def _learn(self, seat: Seat) -> None:
        habits, role, held = self._habits, seat.role, self.profile.beliefs
        learnt: Any = ()
        doubt = habits.stubbornness
        if not (doubt and Random(f"{role.seed} doubt {role.name}").random() < doubt):
            learnt = habits.learn(seat.view, heard_in(seat.view)) or ()
            if habits.learn not in LEARNING.values():
                learnt = BeliefBase.parse(learnt, held.logic, held.limits)
        if (revised := self._held(seat)) is not held:
            self._hold(revised, [])
        if learnt := [belief for belief in learnt if belief not in habits.lies]:
            # The alphabet orders what is said, and must not decide what is forgotten first.
            Random(f"{role.seed} learning {role.name}").shuffle(learnt)
            # What a scenario would refuse beside its own beliefs is passed over.
            for belief in () if self._try(learnt) else learnt:
                self._try([belief])

    def _try(self, learnt: list[str]) -> bool:
        try:
            self._hold(self.profile.beliefs, learnt)
        except BadInput:
            return False
        return True

    def _hold(self, base: BeliefBase, learnt: list[str]) -> None:
        """What it never says takes up no memory, or it would show in what else is forgotten."""
        habits, profile, role = self._habits, self.profile, self._role

        def counted(beliefs: Iterable[str]) -> list[str]:
            return [b for b in beliefs if b not in habits.common and not profile.never_says(b)]

        recent = self._recent
        if not (recent and base is profile.beliefs):
            given = counted(base)
            if habits.memory:
                # A base has no order but the alphabet's, which must not decide what is forgotten.
                Random(f"{role.seed} memory {role.name}").shuffle(given)
            recent = [*dict.fromkeys([*filter(base.__contains__, recent), *given])]
        dropped = {*recent, *(fresh := counted(learnt))}
        dropped.difference_update(recent := remembered(recent, fresh, habits.memory))
        if any(b in base for b in dropped) or any(b not in base for b in learnt):
            beliefs = (b for b in dict.fromkeys([*base, *learnt]) if b not in dropped)
            base = base.rebuilt([*base.theory.declarations, *beliefs])
        if base is not profile.beliefs:
            profile = profile.believing(base)
            role.family.settled(role.setup.settings, {role.name: profile})
            # A logic may keep only one of two beliefs, such as the stronger.
            recent = [belief for belief in recent if belief in base]
        self.profile, self._recent = profile, recent
        self._speaking = profile.changed(beliefs=base | habits.lies) if habits.lies else profile
        self._report(role.name, profile)
