"""All that is public about a scenario, as the header of its log."""

from typing import Any

from ...agents.registry import is_registered
from ...protocols import Dialogue
from ..logs.records import RELEASE, VERSION, Header, PopulationRecord, TurnsRecord
from .model import Scenario

_STAMP: dict[str, Any] = {
    "event": "header",
    "format": "argusim-log",
    "version": VERSION,
    "argusim": RELEASE,
}


def header_of(scenario: Scenario, dialogue: Dialogue) -> Header:
    """The header of a lone dialogue, of one in a society, or of a population."""
    state, setup = dialogue.state, scenario.setup
    turns = {key: "function" if callable(v) else v for key, v in dialogue.turn_manager.turns}
    scripted = scenario.script is not None
    crowd, participants = scenario.population, tuple(scenario.taking_part)
    return Header(
        **_STAMP,
        protocol=state.name,
        built_in=is_registered(type(state)),
        logic=state.logic,
        topic=str(state.topic),
        title=scenario.title,
        participants=participants,
        strategies={
            name: "script" if scripted else scenario.strategies[name].name for name in participants
        },
        attests={name: marks for name in participants if (marks := scenario.members[name].attest)},
        seed=scenario.seed,
        as_published=setup.as_published,
        turns=TurnsRecord.model_validate(turns),
        replies={act: tuple(sorted(replies)) for act, replies in sorted(state.replies.items())},
        settings=setup.settings.model_dump(mode="json", by_alias=True),
        limits=setup.limits,
        network=scenario.network,
        population=crowd and PopulationRecord(rounds=crowd.rounds, size=crowd.size),
    )


def society_header(scenario: Scenario, dialogues: dict[str, Header]) -> Header:
    return Header(
        **_STAMP,
        title=scenario.title,
        participants=tuple(scenario.agents),
        seed=scenario.seed,
        as_published=scenario.as_published,
        limits=scenario.limits,
        dialogues=dialogues,
    )
