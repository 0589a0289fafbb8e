"""A playthrough that is built from what one agent knows, and what it assumes of the others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from ..protocols import BadInput, Setup
from ..protocols.dialogue import HeardDialogue
from ..protocols.errors import check_known, known_name, under
from ..protocols.limits import Budget, Charged
from ..protocols.referee.meeting import Meeting
from ..protocols.referee.messages import Reply
from ..protocols.referee.referee import Referee
from ..protocols.referee.run import Run
from ..protocols.referee.schedule import Lone
from ..protocols.turns import FloorOffer
from .agent import Agent
from .beliefs.marks import all_marks
from .family import Family
from .hearsay import Hearsay, hearsay_in
from .profile import Origin, Profile
from .seat import Role, Seat, StrategyMaker
from .stepping import Stepper
from .strategies.chance import random_move
from .validation import validated
from .view import View


def imagine(seat: Seat, beliefs: Mapping[str, object]) -> Stepper[View]:
    """A playthrough from where the agent is now. It cannot reach another agent or the referee."""
    own, floor = seat.role, seat.mind.floor
    setup = replace(own.setup, limits=Charged.to(seat.imagination, own.setup.limits))
    role = replace(own, setup=setup, seed=seat.chance.rng.getrandbits(48), may_repeat=False)
    agents = {name: _agent(role, name, one) for name, one in _profiles(seat, beliefs).items()}
    rules, guests = role.family.protocol, dict.fromkeys(agents, False)
    # The agent may have missed moves, so even the referee has a copy that can do without them.
    dialogue = HeardDialogue(rules, setup, role.turns)
    if dialogue.state.moves is dialogue.moves:
        del dialogue.state.moves  # A referee's state keeps none.
    meeting = Meeting(role.dialogue, rules, setup, role.turns, role.seed, {}, guests)
    referee = Referee(meeting, _MoveToll(setup.limits), dialogue)
    while invitation := referee.asked:
        referee.receive(cast(Reply, agents[invitation.agent].handle(invitation.question)))
    for move in map(dialogue.hear, seat.mind.heard):
        referee.announce(move, (dict(dialogue.deliveries(move)) | {role.name: move}).items())
    if floor.number > dialogue.turn_manager.moves:
        dialogue.expect(floor.number, floor.turn)
        referee.pass_to(FloorOffer(role.name, floor.turn, floor.round, floor.silence))
    return Stepper(Run(Lone(referee)), agents, View)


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
            _maker(profile.strategy, family)
        profiles[name] = profile
    if family.settle:
        family.settle(setup.settings, profiles)
    return profiles


class _MoveToll(Budget):
    """Takes some steps for each imagined move beside its reasoning, so that none is free."""

    def spend(self, amount: int = 1) -> None:
        super().spend(20 * amount)


def _profiles(seat: Seat, beliefs: Mapping[str, object]) -> dict[str, Profile]:
    """The assumed profiles, where whoever was the first to state a belief also holds it."""
    role, mind = seat.role, seat.mind
    profiles = assumed(beliefs, role.family, role.setup)
    first: dict[str, str] = {}
    stated: dict[str, list[Hearsay]] = {}
    for move in mind.heard:
        for item in () if move.content is None else hearsay_in(move, mind.state, role.family.logic):
            if first.setdefault(item.belief, move.speaker) == move.speaker:
                stated.setdefault(move.speaker, []).append(item)
    profiles |= {name: profiles[name].having_heard(items) for name, items in stated.items()}
    if role.name not in beliefs:
        profiles[role.name] = mind.profile.having_heard(seat.hearsay).changed(strategy=None)
    elif marks := all_marks([profiles[role.name].given(), mind.profile.given()]):
        profiles[role.name] = profiles[role.name].replace(**marks)
    return profiles


def _agent(role: Role, name: str, profile: Profile) -> Agent:
    strategy = _maker(profile.strategy, role.family)
    role = replace(role, name=name, profile=profile, strategy=strategy, lies=None)
    return Agent(lambda _: role)


def _maker(strategy: Any, family: Family) -> StrategyMaker:
    """For a function, a class or the name of one. None gives the protocol's default strategy."""
    known = {**family.strategies, "random": random_move}
    if is_named := strategy is None or isinstance(strategy, str):
        strategy = known[known_name(strategy or next(iter(known)), known, "strategy")]
    if not callable(strategy):
        raise BadInput("an assumed strategy is a name, a function or a class", key=("strategy",))
    return StrategyMaker("", strategy if isinstance(strategy, type) else lambda: strategy, is_named)
