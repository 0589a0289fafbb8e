"""The content of moves, and how it is read from a script or a log and written to one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, cast

from pydantic import Field, JsonValue, ValidationError

from ..errors import BadInput
from ..forking import Frozen
from ..limits import Model
from ..protocol import Setup
from .beliefs import Belief, Condition, Name, read_belief
from .proposal import Proposal


class Evidence(Frozen, tuple[Belief, ...]):
    """Beliefs with their levels: the grounds of an objection, or the answer to one."""

    def __new__(cls, beliefs: Iterable[Belief] = ()) -> Self:
        return super().__new__(cls, sorted(set(beliefs)))

    def __str__(self) -> str:
        return "; ".join(self) or "(no evidence)"


@dataclass(frozen=True)
class Query(Frozen):
    """A critical question put about one element. With a fault, it is an objection."""

    question: str
    """The question's id in the catalogue."""
    element: str
    """The name of the plan, action, condition, norm, value or goal that it is about."""
    fault: str = ""
    """What it finds wrong. This is empty if it finds nothing."""
    grounds: Evidence = field(default_factory=Evidence)
    """The beliefs that show the fault. There are none if it lies within the proposal itself."""
    wording: str = field(default="", compare=False)
    """The question as it is shown."""

    def __str__(self) -> str:
        text = f"[{self.question}] {self.wording.replace('{}', self.element) or self.element}"
        if self.fault:
            text += f" No: {self.fault}" + (f" ({self.grounds})" if self.grounds else "")
        return text


class _ProposalData(Model):
    plan: Name
    actions: tuple[Name, ...] = Field(min_length=1)
    goal: tuple[Condition, ...]
    promotes: tuple[Name, ...] = ()
    demotes: tuple[Name, ...] = ()
    premises: tuple[str, ...] = ()


class _QueryData(Model):
    question: str
    element: Condition
    fault: str = ""
    grounds: tuple[str, ...] = ()


_M = TypeVar("_M", bound=Model)


def _table(model: type[_M], content: object, setup: Setup) -> _M:
    try:
        return model.model_validate(content, context=setup)
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise BadInput(f"expected a table of {', '.join(model.model_fields)}") from None
        raise BadInput(f"`{'.'.join(map(str, problem['loc']))}`: {problem['msg']}") from None


def _beliefs(content: object, setup: Setup, levels: bool) -> list[Belief]:
    texts = cast(Iterable[object], content if isinstance(content, list | tuple) else [content])
    beliefs: dict[object, Belief] = {}
    for text in texts:
        if not isinstance(text, str):
            raise BadInput("expected a list with one belief in each string")
        belief = text if isinstance(text, Belief) else read_belief(text, setup.edition)
        if (belief.level is not None) != levels:
            raise BadInput(f"`{belief}` {'needs a' if levels else 'is a premise, so has no'} level")
        if (other := beliefs.setdefault(belief.key, belief)) != belief:
            raise BadInput(f"`{belief}` and `{other}` cannot be said together")
    return list(beliefs.values())


def read_evidence(content: object, setup: Setup) -> Evidence:
    return Evidence(() if content is None else _beliefs(content, setup, levels=True))


def read_proposal(content: object, setup: Setup) -> Proposal:
    given = content if isinstance(content, Proposal) else None
    data = _table(_ProposalData, write(given) if given else content, setup)
    goal, promotes, demotes = (
        tuple(dict.fromkeys(part)) for part in (data.goal, data.promotes, data.demotes)
    )
    premises = tuple(_beliefs(given.premises if given else data.premises, setup, levels=False))
    proposal = Proposal(data.plan, data.actions, goal, promotes, demotes, premises)
    # Keep an equal proposal that was given, since its cached properties may be filled.
    return given if given and given == proposal else proposal


def read_query(content: object, setup: Setup) -> Query:
    data = _table(_QueryData, write(content), setup)
    return Query(data.question, data.element, data.fault, read_evidence(data.grounds, setup))


def write(content: Any) -> JsonValue:
    if isinstance(content, Proposal | Query):
        keys = (_ProposalData if isinstance(content, Proposal) else _QueryData).model_fields
        return {key: write(getattr(content, key)) for key in keys}
    if isinstance(content, tuple):
        return list(map(str, cast(tuple[object, ...], content)))
    return content
