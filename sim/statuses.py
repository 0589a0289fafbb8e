"""What a dialogue over classical logic did to its agents' minds. This reads private beliefs."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from ..agents import BeliefBase
from ..protocols import BadInput
from ..protocols.parsons import Game
from .logs.transcript import Transcript
from .runtime.provenance import check_provenance
from .scenario import Scenario

__all__ = ["Status", "statuses"]


class Status(NamedTuple):
    """Parsons et al.'s Def. 7, for one formula and one agent."""

    agent: str | None
    """The agent's name, or None for the pooled beliefs."""
    formula: str
    """The topic or its negation."""
    before: str
    """`accepted` or `not accepted`."""
    after: str
    """The status once the dialogue has ended."""


def statuses(scenario: Scenario, transcript: Transcript, *, pooled: bool = False) -> list[Status]:
    """Each participant's status for the topic and for its negation, before and after a run."""
    expected, game = classical_game(scenario), transcript.state
    check_provenance(scenario, transcript)
    if not isinstance(game, Game):
        raise BadInput("statuses need the protocol's class: pass it to `replay` as `protocol`")

    def status(beliefs: Iterable[str]) -> list[str]:
        answer = BeliefBase(beliefs, "classical", scenario.limits).query(expected.topic).answer
        return ["accepted" if answer == side else "not accepted" for side in ("yes", "no")]

    sides = (str(expected.subject), str(~expected.subject))
    own = {name: scenario.agents[name].beliefs for name in expected.participants}
    rows = list[Status]()
    for name, beliefs in own.items():
        before, after = status(beliefs), status([*beliefs, *game.premises[name]])
        rows += map(partial(Status, name), sides, before, after)
    if pooled:
        together = status(belief for beliefs in own.values() for belief in beliefs)
        rows += map(partial(Status, None), sides, together, together)
    return rows


def classical_game(scenario: Scenario) -> Game:
    if not isinstance(game := scenario.dialogue().state, Game):
        raise BadInput(f"statuses belong to the protocols over classical logic, not to {game.name}")
    return game
