"""An agent's private view of a planning problem, as a scenario gives it."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    field_validator,
    model_validator,
)

from ...protocols import BadInput, Model
from ...protocols.errors import check_known, under
from ...protocols.planning.beliefs import (
    NORMS,
    Belief,
    Condition,
    Name,
    World,
    read_belief,
    read_conditions,
)
from ...protocols.planning.case import contradictory
from ..profile import Profile
from ..validation import as_list

_TABLES = ("actions", "norms", "conditions", "plans")


def _consistent(literals: tuple[str, ...]) -> tuple[str, ...]:
    if literal := contradictory(literals):
        raise ValueError(f"`{literal}` is listed along with its complement")
    return literals


Names = Annotated[tuple[Name, ...], BeforeValidator(as_list)]
Literals = Annotated[tuple[Condition, ...], BeforeValidator(as_list)]
Conditions = Annotated[Literals, AfterValidator(_consistent)]


class BeliefEntry(Model):
    """An agent's beliefs about one thing. It has no opinion on a key that is left out."""

    verbs: ClassVar[dict[str, str]]
    level: int = Field(default=1, gt=0, lt=10**15, strict=True)

    def beliefs(self, name: str) -> Iterator[Belief]:
        for key, verb in self.verbs.items():
            if (items := getattr(self, key)) is not None:
                yield Belief(name, verb, items, self.level)


class Action(BeliefEntry):
    verbs = {  # noqa: RUF012
        "preconditions": "requires",
        "effects": "causes",
        "side_effects": "also-causes",
        "termination": "ends-when",
    }
    preconditions: Conditions | None = None
    effects: Conditions | None = None
    side_effects: Conditions | None = None
    termination: Conditions | None = None
    valid: StrictBool = True

    def beliefs(self, name: str) -> Iterator[Belief]:
        yield Belief(name, "is-valid" if self.valid else "is-invalid", (), self.level)
        yield from super().beliefs(name)


class Norm(BeliefEntry):
    verbs = {verb: verb for verb in NORMS}  # noqa: RUF012
    permits: Names | None = None
    forbids: Names | None = None
    avoids: Literals | None = None
    obliges: Names | None = None
    valid: StrictBool = True

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.valid and sum(getattr(self, key) is not None for key in self.verbs) != 1:
            raise ValueError(f"a norm in force has exactly one of {', '.join(self.verbs)}")
        return self

    def beliefs(self, name: str) -> Iterator[Belief]:
        if self.valid:
            yield from super().beliefs(name)
        else:
            yield Belief(name, "has-expired", (), self.level)


class Circumstance(BeliefEntry):
    verbs = {"harms": "harms", "excludes": "excludes"}  # noqa: RUF012
    harms: Names | None = None
    excludes: Literals | None = None


class Plan(BeliefEntry):
    """A plan or, without `actions`, an opinion on the other agent's plan of that name."""

    verbs = {"actions": "consists-of", "promotes": "promotes", "demotes": "demotes"}  # noqa: RUF012
    actions: Annotated[Names, Field(min_length=1)] | None = None
    promotes: Names | None = None
    demotes: Names | None = None
    proposes: StrictBool = True
    """Whether it would put the plan forward itself, and does not just know of it."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if both := {*(self.promotes or ())} & {*(self.demotes or ())}:
            raise ValueError(f"`{min(both)}` is both promoted and demoted")
        return self


class PlanningProfile(Profile):
    """A planner's keys. Its `beliefs` are the facts of the current state."""

    actions: dict[Name, Action] = Field(default_factory=dict[str, Action])
    norms: dict[Name, Norm] = Field(default_factory=dict[str, Norm])
    conditions: dict[Condition, Circumstance] = Field(default_factory=dict[str, Circumstance])
    plans: dict[Name, Plan] = Field(default_factory=dict[str, Plan])
    goal: Conditions = ()
    """What it wants of a plan, beside the topic."""
    values: Names = ()
    """The values that it holds, the most important first."""
    order: tuple[str, ...] = ()
    """Categories and questions to ask first."""

    @field_validator(*_TABLES, mode="wrap")
    @classmethod
    def _each_once(cls, table: Any, handler: Callable[[Any], Any]) -> object:
        if len(read := handler(table)) < len(table):
            spelt = Counter(read_conditions(key)[0] for key in table)
            raise ValueError(f"`{spelt.most_common(1)[0][0]}` has two entries")
        return read

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, plan in self.plans.items():
            with under("plans", name, "actions"):
                for action in plan.actions or () if plan.proposes else ():
                    check_known(action, self.actions, "action")
        _ = self.world  # This refuses beliefs that are no consistent state.
        return self

    @property
    def held(self) -> World:
        return self.world

    @property
    def named(self) -> tuple[str, ...]:
        return tuple(name for key in (*_TABLES, "goal", "values") for name in getattr(self, key))

    def never_says(self, belief: str) -> bool:
        """Whether a mark matches a fact, or the action, norm or plan that a belief is about."""
        return super().never_says(belief.subject if isinstance(belief, Belief) else belief)

    def sayable(self) -> Self:
        if not self.never_say:
            return self
        marked = self.never_says
        kept: dict[str, Any] = {
            key: {name: entry for name, entry in getattr(self, key).items() if not marked(name)}
            for key in _TABLES
        }
        plans: dict[str, Plan] = kept["plans"]
        kept["plans"] = {n: p for n, p in plans.items() if not any(map(marked, p.actions or ()))}
        for key in ("goal", "values"):
            kept[key] = tuple(item for item in getattr(self, key) if not marked(item))
        return super().sayable().changed(**kept)

    @cached_property
    def world(self) -> World:
        """Its view: the beliefs that all of its keys amount to."""
        tables = [getattr(self, key) for key in _TABLES]
        entries = (b for table in tables for name in table for b in table[name].beliefs(name))
        wishes = (Belief(literal, "is-wanted", (), 1) for literal in self.goal)
        top = (Belief(value, "comes-first", (), 1) for value in self.values[:1])
        return World([*self.facts(), *entries, *wishes, *top])

    def facts(self) -> list[Belief]:
        """The current state, as it believes it to be."""
        facts: list[Belief] = []
        for text in self.beliefs:
            try:
                fact = read_belief(str(text))
            except BadInput:
                reason = f"the current state is made of ground literals, and `{text}` is not one"
                raise BadInput(reason, key=("beliefs",)) from None
            facts.append(fact.at(fact.level or 1))
        if literal := contradictory(sorted(fact.subject for fact in facts)):
            raise BadInput(f"`{literal}` is held along with its complement", key=("beliefs",))
        # The strongest comes last, so it is the one that counts.
        return sorted(facts, key=lambda fact: (fact.subject, -fact.weakness))
