"""From a scenario of any form to the one shape of a run: a header, a schedule and the agents."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from ...agents.agent import Agent
from ...agents.imagining import imagine
from ...agents.learning.learner import Learner
from ...agents.learning.stances import Judge
from ...agents.seat import Role
from ...protocols import Dialogue, Protocol
from ...protocols.referee.meeting import Meeting, Opening
from ...protocols.referee.messages import Invited
from ...protocols.referee.referee import Referee
from ...protocols.referee.run import Run
from ...protocols.referee.schedule import Lone, Schedule, Society
from ..logs.encoding import header_data
from ..logs.records import Header
from ..populations.opinions import Opinions
from ..populations.pairing import pairing
from ..populations.schedule import Rounds
from ..scenario import Scenario
from ..scenario.headers import header_of, society_header
from ..scenario.pooling import merged
from .resuming import AFRESH, Resumption

_AT_ONCE = 100
"""The most dialogues that wait for an agent at a time, since each may take a thread."""


class Stage(NamedTuple):
    """A run before its first event."""

    header: Header
    run: Run
    agents: dict[str, Agent]
    opinions: Opinions | None = None
    """What a population thinks. It grows as the run goes."""


def stage(scenario: Scenario, resumed: Resumption = AFRESH, stepped: bool = False) -> Stage:
    """A run that is `stepped` asks one agent at a time, and seats even a script's speakers."""
    headers, meetings = dict[str | None, Header](), dict[str | None, Meeting]()
    dialogues = {name: part.dialogue() for name, part in scenario.by_dialogue.items()}
    roles: dict[str, dict[str | None, Role]] = {}
    for name, part in scenario.by_dialogue.items():
        headers[name] = header = header_of(part, dialogues[name])
        repeaters, everyone = scenario.repeaters(name), stepped or part.script is None
        guests = {a: a in repeaters for a in header.participants if everyone or a in repeaters}
        meetings[name] = _meeting(name, part, header, guests)
        for role in _roles(part, dialogues[name], guests, part.title or scenario.title):
            roles.setdefault(role.name, {})[name] = role
    may_wait = not all(role.strategy.built_in for own in roles.values() for role in own.values())
    at_once = _AT_ONCE if may_wait and not stepped else 1
    learners: dict[str, Learner] = {}
    opinions = None
    if scenario.population:
        learners, opinions = _crowd(scenario, {name: own[None] for name, own in roles.items()})
        rounds = pairing(scenario, resumed.encounters)
        schedule: Schedule = Rounds(meetings[None], headers[None], rounds, opinions, at_once)
    elif scenario.dialogues:
        headers[None] = society_header(scenario, cast(dict[str, Header], headers.copy()))
        schedule = _society(scenario, cast(dict[str, Meeting], meetings), resumed, at_once)
    else:
        schedule = Lone(Referee(meetings[None], dialogue=dialogues[None]))
    agents = {n: Agent(partial(role_for, own), learners.get(n)) for n, own in roles.items()}
    header = headers[None].model_copy(update={"resumed": resumed.moves})
    return Stage(header, Run(schedule, resumed.kept), agents, opinions)


def _meeting(name: str | None, part: Scenario, header: Header, guests: dict[str, bool]) -> Meeting:
    advise = part.family.advise
    return Meeting(
        name,
        part.family.protocol,
        part.setup,
        part.turns,
        part.seed,
        {"event": "header"} | header_data(header),
        guests,
        part.network,
        None if part.script is None else tuple(step.move() for step in part.script),
        advise=advise and partial(_advice, advise, frozenset(header.strategies.values())),
    )


def _advice(
    advise: Callable[..., str | None], strategies: Collection[str], state: Protocol, limit: str
) -> str | None:
    return advise(state, strategies, limit)


def _roles(part: Scenario, dialogue: Dialogue, agents: Collection[str], title: str) -> list[Role]:
    turns = dialogue.turn_manager.turns.without_functions()
    public = part.family, part.setup, turns, part.seed, imagine
    role = partial(Role, title=title, glossary=part.glossary)
    return [role(name, part.members[name], part.strategies[name], *public) for name in agents]


def role_for(roles: Mapping[str | None, Role], invited: Invited) -> Role:
    """An agent's role in the dialogue of that name, or else its usual one, as it is invited."""
    role, header = roles.get(invited.dialogue) or roles[None], cast(dict[str, Any], invited.header)
    return replace(
        role,
        setup=replace(role.setup, topic=header["topic"], participants=(*header["participants"],)),
        seed=int(header["seed"]),
        dialogue=invited.dialogue,
        may_repeat=invited.may_repeat,
    )


def _society(
    scenario: Scenario, meetings: Mapping[str, Meeting], resumed: Resumption, at_once: int
) -> Society:
    openings = {
        name: Opening(meeting.setup.participants[0], meeting.protocol.opens_on_demand)
        for name, meeting in meetings.items()
        if scenario.dialogues[name].on_demand
    }
    after = {name: keys.after for name, keys in scenario.dialogues.items()}
    return Society(meetings, after, openings, resumed.with_moves(), at_once)


def _crowd(scenario: Scenario, roles: Mapping[str, Role]) -> tuple[dict[str, Learner], Opinions]:
    judge, learning = Judge(scenario.family, scenario.setup), scenario.crowd.learning
    learners = {name: Learner(role, learning[name], judge.stance) for name, role in roles.items()}
    pooled = judge.pooled(merged([role.profile for role in roles.values()]))
    return learners, Opinions(list(roles), [name for name in roles if learning[name].lies], pooled)
