"""A scenario's keys as a type checker sees them. The models check their values at run time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ...agents import Command, Family, Profile
from ...agents.files import StrPath
from ...protocols import Limits, Model, Protocol, Turns

Keys = Mapping[str, object]
Rules = type[Protocol] | Family


class AgentKeys(TypedDict, total=False):
    """One agent's keys in any of our families. Annotate a dict with it to have them checked."""

    beliefs: str | Iterable[str]
    beliefs_file: StrPath | None
    tables: Sequence[Keys] | None
    strategy: object
    sincere: bool
    command: Command | Sequence[str] | None
    never_say: Sequence[str]
    say_last: Sequence[str]
    attest: Sequence[str]
    assertion: Literal["thoughtful", "careful", "confident"]
    acceptance: Literal["skeptical", "cautious", "credulous"]
    refuses: bool
    actions: Keys
    norms: Keys
    conditions: Keys
    plans: Keys
    goal: Sequence[str]
    values: Sequence[str]
    order: Sequence[str]
    confidential: Sequence[str]


# A dict in a variable is no `AgentKeys` to a type checker, and other families have other keys.
Agents = Mapping[str, AgentKeys | Profile | Keys]


class ScenarioKeys(TypedDict, total=False):
    """A scenario's own keys, and then the settings of our protocols."""

    protocol: str | Rules | None
    topic: str
    limits: Limits | Keys
    dialogues: Mapping[str, Model | Keys]
    agents: Agents
    opener: str | None
    participants: Sequence[str] | None
    seed: int
    as_published: bool
    title: str
    glossary: Mapping[str, str]
    turns: Turns | Keys | None
    network: Model | Keys | None
    population: Model | Keys | None
    script: Sequence[Model | Keys] | None

    strict: Sequence[str]
    criterion: str | Callable[[Any, Any], bool]
    priorities: Sequence[Sequence[str]]
    semantics: str
    transpose: bool
    both_sides: bool
    order: Sequence[str]
    counter_proposals: int
    questions: Sequence[Model | Keys]
    replies: Mapping[str, Sequence[str]]
    content: Mapping[str, Sequence[str | float]]
    opens: Sequence[str]
    ends: Sequence[str]
    commits: Sequence[str]
    retracts: Sequence[str]
    self_replies: bool
    attacks: Sequence[str]
    surrenders: Sequence[str]
    relevant: bool
    options: Sequence[str]
    shared: Sequence[str]
    budget: int
    asks: int
