"""Whether a scenario could have produced a transcript, and what its agents then held."""

from itertools import zip_longest
from typing import NamedTuple, cast

from ...agents import Profile
from ...agents.hearsay import Hearsay, hearsay_in
from ...agents.learning.learner import Learner
from ...agents.strategies.generic import GENERIC
from ...agents.thinking import settled
from ...protocols import AgentFailed, BadInput, IllegalMove, Limits
from ...protocols.referee.events import Ask
from ...protocols.referee.messages import PASS, Failed, Floor, Invited, Polled, Recall, Reply
from ...protocols.referee.network import Losses
from ...protocols.referee.sources import ANOTHER
from ..logs.records import RELEASE
from ..logs.transcript import Transcript
from ..populations.opinions import Opinions
from ..scenario import Scenario
from ..scenario.headers import header_of
from .resuming import Resumption, resumption
from .running import simulate
from .staging import stage


class Lives(NamedTuple):
    """What a population's agents held and thought as they went through a run."""

    opinions: Opinions
    profiles: dict[str | None, dict[str, Profile]]
    """Each dialogue's agents as it began."""


def check_provenance(scenario: Scenario, transcript: Transcript) -> Scenario:
    """Return the scenario with the log's seed and `as_published`, or raise `BadInput`.

    All that was public must match. Built-in strategies and scripts must make the same moves
    again. Otherwise a sincere agent must have held or heard what it uttered, unless the scenario
    gives it a strategy of the user's own, which may have learnt that.
    """
    header, logs = transcript.header, transcript.by_dialogue
    if (scenario.seed, scenario.as_published) != (header.seed, header.as_published):
        scenario = scenario.replace(seed=header.seed, as_published=header.as_published)
    kept = resumption(scenario, transcript)
    # Another release may have had other strategies, and so may the run that a log was resumed from.
    repeatable = header.argusim == RELEASE and transcript.rules_checked
    repeatable &= not header.resumed
    for name, part in scenario.by_dialogue.items():
        given, logged = header_of(part, part.dialogue()), logs.get(name, transcript).header
        if given.network != logged.network and not header.resumed:
            raise BadInput(f"{ANOTHER}: its links were different", key=("network",))
        ours = {*part.family.strategies, *GENERIC, "script"}
        repeatable &= given.strategies == logged.strategies and ours >= {*given.strategies.values()}
    limits = next(iter(logs.values()), transcript).limits or scenario.limits
    most = min(header.limits.moves, len(transcript.moves) + 1)
    limits = limits.model_copy(update={"moves": most})
    try:
        if repeatable:
            _run_again(scenario, transcript, limits)
        elif transcript.rules_checked and not scenario.population:  # `relived` vets those.
            _say_again(scenario.replace(limits=limits), transcript, kept)
    except (IllegalMove, AgentFailed) as error:
        # A run that stopped at such a fault meets it again, and leaves a partial log.
        if transcript.finished or not repeatable:
            raise BadInput(f"{ANOTHER}, where {error}") from None
    return scenario


def carried(
    scenario: Scenario, transcript: Transcript, name: str | None
) -> dict[str, list[Hearsay]]:
    """What each agent of one dialogue had heard in the others and was free to repeat there."""
    part, moves = scenario.by_dialogue[name], transcript.moves
    heard: dict[str, list[Hearsay]] = {agent: [] for agent in part.setup.participants}
    places = [place for place, move in enumerate(moves) if move.dialogue == name]
    if not places:
        return heard
    states = {other: log.state_after(0) for other, log in transcript.dialogues.items()}
    for move in moves[: places[-1 if part.family.follows_hearsay else 0]]:
        if move.dialogue and move.dialogue != name:
            logic = scenario.parts[move.dialogue].family.logic
            free = scenario.dialogues[move.dialogue].repeaters(move.hearers)
            lost = transcript.dialogues[move.dialogue].losses.get(move.number, Losses()).missed
            for agent in free.intersection(move.hearers, heard).difference(lost):
                heard[agent] += hearsay_in(move, states[move.dialogue], logic)
    return heard


def relived(scenario: Scenario, transcript: Transcript) -> Lives:
    """Take a population through its logged moves, as resuming does, and watch it learn."""
    _, run, agents, opinions = stage(scenario, resumption(scenario, transcript), stepped=True)
    assert opinions is not None
    lives, logs = Lives(opinions, {}), transcript.by_dialogue
    while event := run.next_event():
        if not isinstance(event, Ask):
            continue
        name, agent, question = event.agent, agents[event.agent], event.question
        learner = cast(Learner, agent.learner)
        if not isinstance(question, Polled):
            if not (log := logs.get(question.dialogue)):
                break
            if isinstance(question, Floor) and question.number > len(log.moves):
                if not log.finished:
                    break
                run.receive(event, PASS)
                continue
        if isinstance(question, Invited):
            lives.profiles.setdefault(question.dialogue, {})[name] = learner.profile
        *_, reply = map(agent.handle, [*run.mail(name), question])
        run.receive(event, cast(Reply, settled(reply)))
    return lives


def _run_again(scenario: Scenario, transcript: Transcript, limits: Limits) -> None:
    again = simulate(scenario.replace(limits=limits), warn=False)
    for logged, made in zip_longest(transcript.moves, again.moves):
        if logged != made and (logged or transcript.finished) and (made or again.finished):
            move = logged or made
            key = ("dialogues", move.dialogue) if move.dialogue else ()
            found = f"its move {move.number} is `{logged or 'missing'}`"
            raise BadInput(f"{ANOTHER}: {found}, not `{made or 'the end'}`", key=key)


def _say_again(scenario: Scenario, transcript: Transcript, kept: Resumption) -> None:
    """Have each agent recall its logged moves, and so vet them. No strategy is called."""
    _, run, agents, _ = stage(scenario, kept, stepped=True)
    while event := run.next_event():
        if not isinstance(event, Ask):
            continue
        agent, question, reply = agents[event.agent], event.question, event.scripted
        if isinstance(question, Floor) and not reply:
            return  # The kept moves have all been made.
        # Nothing holds a script to its speakers' beliefs, and a child's are not ours to see.
        made_by = transcript.by_dialogue[question.dialogue].header.strategies[event.agent]
        is_apart = made_by in ("script", "command") or event.agent in scenario.commands
        if isinstance(question, Invited) or (isinstance(question, Recall) and not is_apart):
            *_, vetted = map(agent.handle, [*run.mail(event.agent), question])
            reply = vetted if isinstance(vetted, Failed) else None
        run.receive(event, reply or PASS)
