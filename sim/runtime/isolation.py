"""Looking for ways in which an agent could know more than it has heard."""

import gc
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from re import Pattern
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, cast

from ...agents.agent import Agent
from ...agents.stepping import Stepper
from ...agents.view import View
from ...protocols import Move, Protocol
from ...protocols.forking import is_value
from ...protocols.referee.events import Record
from ...protocols.referee.messages import Heard, Question, Reply, decode, encode
from ...protocols.referee.referee import Referee
from ..scenario import Scenario
from .driver import Answer, drive
from .recording import Recorder, Write
from .running import answering
from .staging import Stage, stage
from .threads import in_thread

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, CodeType, Pattern, Enum)
_FIXED = (tuple, frozenset, int, float, bytes, range, type(None))


def run_through_json(scenario: Scenario, write: Write) -> None:
    """Run a scenario with every message passed through its JSON form, as for a child."""
    staged = stage(scenario)
    recorder = Recorder(scenario, staged.header, [write])

    def rules_of(dialogue: str | None) -> Protocol:
        return states.get(dialogue) or states[None]

    async def encoded(answer: Answer, message: Heard | Question) -> Reply | None:
        rules = rules_of(message.dialogue)
        reply = await answer(cast(Any, decode(encode(message, rules), rules_of)))
        return reply and cast(Reply, decode(encode(reply, rules), rules_of))

    states = {name: part.dialogue().state for name, part in scenario.by_dialogue.items()}
    _run(scenario, staged, recorder.add, encoded)


def shared_objects(scenario: Scenario) -> list[object]:
    """After a run, the mutable objects that an agent shares with a referee or another agent."""
    staged, referees = stage(scenario), set[Referee]()
    _run(scenario, staged, lambda _: referees.add(staged.run.current), _as_it_is)
    seen = _mutable_from([referee.dialogue for referee in referees])
    shared: list[object] = []
    for agent in staged.agents.values():
        own = _mutable_from([agent.seats, agent.hearsay])
        shared += [item for key, item in own.items() if key in seen]
        seen |= own
    return shared


def known_unheard(scenario: Scenario, moves: Sequence[Move]) -> Iterator[tuple[str, str]]:
    """Each agent, with any belief in these moves that it learns with its deliveries all dropped.

    The moves are made twice, and each time half of the agents hear them.
    """
    names = scenario.setup.participants
    for deaf in names[::2], names[1::2]:
        _, run, agents, _ = stage(scenario, stepped=True)
        game = Stepper(run, agents, View)
        uttered = sorted({belief for move in moves for belief in game.state.beliefs_in(move)})
        unknown = [(name, b) for name in deaf for b in uttered if not _knows(agents[name], b)]
        for move in moves:
            game.extend([move])
            for name in names:
                for heard in run.mail(name):
                    if name not in deaf:
                        agents[name].handle(heard)
        yield from ((name, belief) for name, belief in unknown if _knows(agents[name], belief))


def _knows(agent: Agent, belief: str) -> bool:
    return agent.seat(None).mind.knows(belief)


def _as_it_is(answer: Answer, message: Heard | Question) -> Awaitable[Reply | None]:
    return answer(message)


def _run(
    scenario: Scenario,
    staged: Stage,
    note: Callable[[Record], None],
    link: Callable[[Answer, Heard | Question], Awaitable[Reply | None]],
) -> None:
    async def keep(record: Record) -> None:
        note(record)

    async def run() -> None:
        async with answering(scenario, staged.agents, "asyncio") as answers:
            await drive(staged.run, {n: partial(link, one) for n, one in answers.items()}, keep)

    in_thread(run)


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
