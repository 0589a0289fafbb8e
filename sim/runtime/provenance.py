"""Whether a scenario could have produced a transcript, and what its agents then held."""

from importlib.metadata import version
from itertools import zip_longest

from ...agents.hearsay import Hearsay, hearsay_in
from ...agents.strategies import GENERIC
from ...protocols import AgentFailed, BadInput, IllegalMove, Limits
from ..analysis.sources import dialogues_of
from ..logs.encoding import header_of
from ..logs.transcript import Losses, Transcript
from ..scenario import Scenario
from .resuming import ANOTHER, Kept, Resuming, kept_moves
from .running import cast_for, conduct, in_thread, simulate


def check_provenance(scenario: Scenario, transcript: Transcript) -> Scenario:
    """Return the scenario with the log's seed and `as_published`, or raise `BadInput`.

    All that was public must match. Built-in strategies and scripts must make the same moves
    again. Otherwise a sincere agent must have held or heard what it uttered, unless the scenario
    gives it a strategy of the user's own, which may have learnt that.
    """
    if scenario.population or transcript.header.population:
        reason = "its beliefs change as it runs, so take them from a live run's `private`"
        raise BadInput(reason, key=("population",))
    header, logs = transcript.header, dialogues_of(transcript)
    if (scenario.seed, scenario.as_published) != (header.seed, header.as_published):
        scenario = scenario.replace(seed=header.seed, as_published=header.as_published)
    kept = kept_moves(scenario, transcript)
    # Another release may have had other strategies, and so may the run that a log was resumed from.
    repeatable = header.argusim == version("argusim") and transcript.rules_checked
    repeatable &= not header.resumed
    for name, part in (scenario.parts or {"": scenario}).items():
        given, logged = header_of(part, part.dialogue()), logs[name].header
        if given.network != logged.network and not header.resumed:
            raise BadInput(f"{ANOTHER}: its links were different", key=("network",))
        ours = {*part.family.strategies, *GENERIC, "script"}
        repeatable &= given.strategies == logged.strategies and ours >= {*given.strategies.values()}
    limits = next(iter(logs.values())).limits or scenario.limits
    limits = limits.model_copy(update={"moves": len(transcript.moves) + 1})
    try:
        if repeatable:
            _run_again(scenario, transcript, limits)
        elif transcript.rules_checked:
            _say_again(scenario, kept, limits)
    except (IllegalMove, AgentFailed) as error:
        # A run that stopped at such a fault meets it again, and leaves a partial log.
        if transcript.finished or not repeatable:
            raise BadInput(f"{ANOTHER}, where {error}") from None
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
            lost = transcript.dialogues[move.dialogue].losses.get(move.number, Losses()).missed
            for agent in free.intersection(move.hearers, heard).difference(lost):
                heard[agent] += hearsay_in(move, states[move.dialogue], logic)
    return heard


def _run_again(scenario: Scenario, transcript: Transcript, limits: Limits) -> None:
    again = simulate(scenario.replace(limits=limits), warn=False)
    for logged, made in zip_longest(transcript.moves, again.moves):
        if logged != made and (logged or transcript.finished) and (made or again.finished):
            move = logged or made
            key = ("dialogues", move.dialogue) if move.dialogue else ()
            found = f"its move {move.number} is `{logged or 'missing'}`"
            raise BadInput(f"{ANOTHER}: {found}, not `{made or 'the end'}`", key=key)


def _say_again(scenario: Scenario, kept: Kept, limits: Limits) -> None:
    """Have the agents make the logged moves, so that each checks its own."""
    referee = Resuming(scenario.replace(limits=limits), kept, checking=True)
    in_thread(lambda _: conduct(referee, cast_for(referee), children=False), "asyncio")
