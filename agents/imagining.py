"""A playthrough that is built from what one agent knows, and what it assumes of the others."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from ..protocols import BadInput, Move, Setup
from ..protocols.dialogue import HeardDialogue
from ..protocols.errors import check_known, known_name, under
from ..protocols.limits import Budget, Charged
from .conduct import Conduct
from .family import Family, Offer
from .hearsay import Hearsay, hearsay_in
from .messages import Floor
from .mind import Mind
from .player import Player
from .playthrough import Start
from .profile import Origin, Profile
from .seat import Role
from .strategies import Strategy, random_move
from .validation import validated
from .waiting import Waiter

_MOVE = 20
"""The steps that an imagined move costs beside its reasoning, so that none is free."""


def assumed(beliefs: Mapping[str, object], family: Family, setup: Setup) -> dict[str, Profile]:
    """A profile for each participant, from its beliefs or a table of its keys, or else empty."""
    if not isinstance(cast(object, beliefs), Mapping):
        raise BadInput("expected a table from agents' names to their beliefs")
    for name in beliefs:
        check_known(name, setup.participants, "participant")
    origin, profiles = Origin(limits=setup.limits, logic=family.logic), dict[str, Profile]()
    for name in setup.participants:
        given = beliefs.get(name, "")
        keys = cast(Mapping[str, Any], given if isinstance(given, Mapping) else {"beliefs": given})
        with under(name):
            if files := keys.keys() & {"beliefs_file", "tables", "command"}:
                raise BadInput("assumed beliefs are given in place", key=(min(files),))
            # It may have said things that the assumed beliefs cannot back.
            profile = validated(family.profile, {"sincere": False, **keys}, origin)
            maker(profile.strategy, family)
        profiles[name] = profile
    if family.settle:
        family.settle(setup.settings, profiles)
    return profiles


def maker(strategy: Any, family: Family) -> Callable[[], Strategy]:
    """For a function, a class or the name of one. None gives the protocol's default strategy."""
    known = {**family.strategies, "random": random_move}
    if strategy is None or isinstance(strategy, str):
        strategy = known[known_name(strategy or next(iter(known)), known, "strategy")]
    if not callable(strategy):
        raise BadInput("an assumed strategy is a name, a function or a class", key=("strategy",))
    return cast(Any, strategy if isinstance(strategy, type) else lambda: strategy)


class _Imagined(Conduct):
    """Its moves are charged for, as its reasoning is."""

    def send(self, move: Move, deliveries: Iterable[tuple[str, Move]]) -> None:
        super().send(move, deliveries)
        Budget(self.dialogue.state.setup.limits).spend(_MOVE)


@dataclass
class Assumptions:
    """Nothing here leads to another agent, or to the referee."""

    role: Role
    mind: Mind
    floor: Floor
    beliefs: Mapping[str, object]
    budget: Budget
    """It pays for all the work."""
    seed: int

    def start(self) -> Start:
        """At the point where the agent is now."""
        role, family = self.role, self.role.family
        profiles = assumed(self.beliefs, family, role.setup)
        for name, stated in self._stated().items():
            profiles[name] = profiles[name].having_heard(stated)
        if role.name not in self.beliefs:
            own = self.mind.profile.having_heard(self.mind.elsewhere)
            profiles[role.name] = own.model_copy(update={"strategy": None})
        setup = replace(role.setup, limits=Charged.to(self.budget, role.setup.limits))
        role = replace(role, setup=setup, seed=self.seed, may_repeat=False)
        roles = {
            name: replace(role, name=name, profile=one, strategy=maker(one.strategy, family))
            for name, one in profiles.items()
        }
        dialogue = HeardDialogue(family.protocol, setup, role.turns)
        if dialogue.state.moves is dialogue.moves:
            del dialogue.state.moves  # This is the referee's copy, which keeps none.
        conduct = _Imagined(dialogue, family, self.seed, dict.fromkeys(roles, False), role.dialogue)
        conduct.may_fork = True
        conduct.proceed()
        for move in map(dialogue.hear, self.mind.heard):
            conduct.moves.append(move)
            conduct.send(move, (dict(dialogue.deliveries(move)) | {role.name: move}).items())
        if (floor := self.floor).number > dialogue.turn_manager.moves:
            dialogue.expect(floor.number, floor.turn)
            conduct.pass_to(Offer(role.name, floor.turn, floor.silence, floor.lull))
        waiter = Waiter()
        return Start(conduct, {n: Player({role.dialogue: r}, waiter) for n, r in roles.items()})

    def _stated(self) -> dict[str, list[Hearsay]]:
        """Whoever was the first to state a belief must hold it."""
        first: dict[str, str] = {}
        stated: dict[str, list[Hearsay]] = {}
        for move in self.mind.heard:
            if move.content is not None:
                for item in hearsay_in(move, self.mind.state, self.role.family.logic):
                    if first.setdefault(item.belief, move.speaker) == move.speaker:
                        stated.setdefault(move.speaker, []).append(item)
        return stated
