"""Running dialogues, and working with their logs.

Describe a dialogue with `Scenario`, or take a bundled one with `example`, and run it with
`simulate`. That gives a `Transcript`, which `explain` puts into words. `replay` gives the same
transcript from a log. `Playthrough` steps a dialogue by hand, and `batch` runs an `Experiment`.

    transcript = simulate(example("mammogram"), log="run.jsonl")
    print(explain(transcript))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ..protocols import AgentFailed, ArgusimError, BadInput, IllegalMove, LimitReached, Limits
from ..protocols.referee.network import Losses
from .logs.records import Header
from .logs.replaying import Replay, replay
from .logs.transcript import PartialWarning, Private, Transcript
from .runtime.playthrough import Playthrough
from .runtime.running import asimulate, simulate
from .scenario import Scenario
from .scenario.bundled import example
from .scenario.hints import SlipWarning
from .scenario.keys import AgentKeys, ScenarioKeys

if TYPE_CHECKING:
    from .analysis.explanation import explain
    from .conformance import check_protocol
    from .experiments import Experiment, batch, decide
    from .explorer import explore
    from .runtime.parties import Parties

# Imported on first use, to keep start-up short.
_LAZY = {
    "Experiment": ".experiments",
    "Parties": ".runtime.parties",
    "batch": ".experiments",
    "check_protocol": ".conformance",
    "decide": ".experiments",
    "explain": ".analysis.explanation",
    "explore": ".explorer",
}

__all__ = [
    "AgentFailed",
    "AgentKeys",
    "ArgusimError",
    "BadInput",
    "Experiment",
    "Header",
    "IllegalMove",
    "LimitReached",
    "Limits",
    "Losses",
    "PartialWarning",
    "Parties",
    "Playthrough",
    "Private",
    "Replay",
    "Scenario",
    "ScenarioKeys",
    "SlipWarning",
    "Transcript",
    "asimulate",
    "batch",
    "check_protocol",
    "decide",
    "example",
    "explain",
    "explore",
    "replay",
    "simulate",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
