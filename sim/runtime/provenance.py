"""Whether a scenario could have produced a transcript, and what its agents then held."""

from collections import deque
from importlib.metadata import version
from itertools import zip_longest

from ...agents import Profile, View
from ...agents.hearsay import Hearsay, hearsay_in
from ...agents.strategies import GENERIC
from ...protocols import AgentFailed, BadInput, IllegalMove, LimitReached, Move
from ...protocols.errors import under
from ..analysis.sources import dialogues_of
from ..logs.encoding import header_of
from ..logs.records import Header
from ..logs.transcript import Transcript
from ..scenario import Scenario
from .running import simulate

_ANOTHER = "the log is not of this scenario"
_PUBLIC = {"protocol", "topic", "participants", "as_published", "turns", "replies"}


def check_provenance(scenario: Scenario, transcript: Transcript) -> Scenario:
    """Return the scenario with the log's seed and `as_published`, or raise `BadInput`.

    All that was public must match. Built-in strategies and scripts must make the same moves
    again. Under any other strategy, a sincere agent must have held or heard what it uttered.
    """
    header, logs = transcript.header, dialogues_of(transcript)
    if (scenario.seed, scenario.as_published) != (header.seed, header.as_published):
        scenario = scenario.replace(seed=header.seed, as_published=header.as_published)
    parts = scenario.parts or {"": scenario}
    if parts.keys() != logs.keys():
        raise BadInput(f"{_ANOTHER}: they hold different dialogues", key=("dialogues",))
    # Another release may have had other strategies.
    repeatable = header.argusim == version("argusim") and transcript.rules_checked
    for name, part in parts.items():
        given, logged = header_of(part, part.dialogue()), logs[name].header
        with under(*(("dialogues", name) if name else ())):
            _check_header(given, logged)
        ours = {*part.family.strategies, *GENERIC, "script"}
        repeatable &= given.strategies == logged.strategies and ours >= {*given.strategies.values()}
    try:
        if repeatable:
            _run_again(scenario, transcript)
        elif transcript.rules_checked:
            for name in parts:
                _say_again(scenario, transcript, name)
    except (IllegalMove, AgentFailed) as error:
        # A run that stopped at such a fault meets it again, and leaves a partial log.
        if transcript.finished or not repeatable:
            raise BadInput(f"{_ANOTHER}, where {error}") from None
    return scenario


def carried(scenario: Scenario, transcript: Transcript, name: str) -> dict[str, list[Hearsay]]:
    """What each agent of one dialogue had heard in the others and was free to repeat there."""
    part, moves = scenario.parts.get(name, scenario), transcript.moves
    heard: dict[str, list[Hearsay]] = {agent: [] for agent in part.setup.participants}
    places = [place for place, move in enumerate(moves) if move.dialogue == name]
    if not places or not (part.family.follows_hearsay or scenario.dialogues[name].after):
        return heard
    states = {other: log.state_after(0) for other, log in transcript.dialogues.items()}
    for move in moves[: places[-1 if part.family.follows_hearsay else 0]]:
        if move.dialogue and move.dialogue != name:
            logic = scenario.parts[move.dialogue].family.logic
            free = scenario.dialogues[move.dialogue].repeaters(move.hearers)
            for agent in free.intersection(move.hearers, heard):
                heard[agent] += hearsay_in(move, states[move.dialogue], logic)
    return heard


def _check_header(given: Header, logged: Header) -> None:
    ours, theirs = (h.model_dump(include=_PUBLIC) | h.settings for h in (given, logged))
    for key, value in theirs.items():
        if ours.get(key) != value:
            raise BadInput(f"{_ANOTHER}: it has `{value}`, not `{ours.get(key)}`", key=(key,))


def _run_again(scenario: Scenario, transcript: Transcript) -> None:
    limits = next(iter(dialogues_of(transcript).values())).limits or scenario.limits
    limits = limits.model_copy(update={"moves": len(transcript.moves) + 1})
    again = simulate(scenario.replace(limits=limits), warn=False)
    for logged, made in zip_longest(transcript.moves, again.moves):
        if logged != made and (logged or transcript.finished) and (made or again.finished):
            move = logged or made
            key = ("dialogues", move.dialogue) if move.dialogue else ()
            found = f"its move {move.number} is `{logged or 'missing'}`"
            raise BadInput(f"{_ANOTHER}: {found}, not `{made or 'the end'}`", key=key)


def _say_again(scenario: Scenario, transcript: Transcript, name: str) -> None:
    """Have the agents of one dialogue make its logged moves, so that each checks its own."""
    log = dialogues_of(transcript)[name]
    due = deque(log.moves)

    def recite(view: View) -> Move | None:
        if not due:
            raise LimitReached("moves", len(log.moves))
        return due.popleft() if (due[0].speaker, due[0].turn) == (view.name, view.turn) else None

    # Nothing holds a script to its speakers' beliefs.
    if due and "script" not in log.header.strategies.values():
        part = scenario.parts.get(name, scenario)
        agents: dict[str, Profile] = {}
        for agent, hearsay in carried(scenario, transcript, name).items():
            profile = part.agents[agent].having_heard(h for h in hearsay if not h.withdrawn)
            agents[agent] = profile.model_copy(update={"strategy": recite})
        limits = log.limits or part.limits
        simulate(
            part.replace(agents=agents, script=None, seed=log.header.seed, limits=limits),
            warn=False,
        )
