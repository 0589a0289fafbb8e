"""Looking for ways in which an agent could know more than it has heard."""

import gc
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from re import Pattern
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from ...agents.seat import Seat
from ...protocols import Move
from ...protocols.forking import is_value
from ..scenario import Scenario
from .referee import Referee
from .running import cast_for, conduct, in_thread

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, CodeType, Pattern, Enum)
_FIXED = (tuple, frozenset, int, float, bytes, range, type(None))


def shared_objects(scenario: Scenario) -> list[object]:
    """After a run, the mutable objects that an agent shares with the referee or another agent."""
    referee = Referee(scenario, None)
    agents = cast_for(referee)
    in_thread(lambda _: conduct(referee, agents), "asyncio")
    seen = _mutable_from([[one.dialogue, one.moves] for one in referee.sessions.values()])
    shared: list[object] = []
    for agent in agents.values():
        own = _mutable_from([agent.seats, agent.hearsay])
        shared += [item for key, item in own.items() if key in seen]
        seen |= own
    return shared


def known_unheard(scenario: Scenario, moves: Sequence[Move]) -> list[tuple[str, str]]:
    """Each agent, with any belief in these moves that it learns with its deliveries all dropped.

    Such an agent could not keep a dialogue going, so a twin of each hears and speaks.
    """
    referee = Referee(scenario, None)
    session = referee.sessions[None]
    uttered = sorted({b for move in moves for b in session.dialogue.state.beliefs_in(move)})
    deaf = [Seat(role).mind for role in session.roles()]
    unknown = [(mind, belief) for mind in deaf for belief in uttered if not mind.knows(belief)]
    in_thread(lambda _: conduct(referee, cast_for(referee)), "asyncio")
    return [(mind.name, belief) for mind, belief in unknown if mind.knows(belief)]


def _mutable_from(root: object) -> dict[int, object]:
    found: dict[int, object] = {}
    visited, pending = set[int](), list[Any]([root])
    while pending:
        item = pending.pop()
        if id(item) in visited or isinstance(item, _CODE) or is_value(item):
            continue
        visited.add(id(item))
        if is_dataclass(item) and item.__dataclass_params__.frozen:  # pyright: ignore
            pending += [getattr(item, field.name) for field in fields(item)]
        else:
            found |= {} if isinstance(item, _FIXED) else {id(item): item}
            pending += gc.get_referents(item)
    return found
