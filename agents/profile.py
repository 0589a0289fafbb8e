"""An agent as a scenario describes it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, cast

from pydantic import (
    ConfigDict,
    Field,
    StrictBool,
    ValidationInfo,
    field_serializer,
    model_validator,
)

from ..protocols import BadInput, Limits, Model
from ..protocols.errors import under
from ..protocols.limits import DEFAULT_LIMITS
from ..protocols.logic import DEFAULT_LOGIC
from .beliefs import BeliefBase
from .files import Fetched
from .hearsay import Hearsay, standing


class Origin(NamedTuple):
    """Where a scenario comes from, and what it may do. It is the context of validation."""

    folder: Path = Path()
    allow_code: bool = False
    limits: Limits = DEFAULT_LIMITS
    logic: str | None = None
    """That of the beliefs being read, where a protocol names one."""


class Profile(Model):
    """One agent's private part of a scenario. A family of protocols may add keys."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    logic: ClassVar[str] = DEFAULT_LOGIC

    beliefs: BeliefBase
    beliefs_file: None = Field(default=None, exclude=True)
    """Read into `beliefs` on loading."""
    strategy: Any = None
    sincere: StrictBool = True

    @property
    def held(self) -> Iterable[str]:
        """All that it believes, as it would utter it."""
        return self.beliefs

    def having_heard(self, hearsay: Iterable[Hearsay]) -> Self:
        """A copy that also holds what it has heard in other dialogues."""
        logic = self.beliefs.logic
        heard = BeliefBase(standing(hearsay, logic), logic, self.beliefs.limits)
        return self.model_copy(update={"beliefs": self.beliefs | heard}) if heard else self

    @model_validator(mode="before")
    @classmethod
    def _read_beliefs(cls, data: object, info: ValidationInfo) -> object:
        if not isinstance(data, dict):
            return data
        keys = dict(cast(dict[str, object], data))
        origin: Origin = info.context or Origin()
        logic = origin.logic or cls.logic
        beliefs = cls._listed(keys.get("beliefs", ""), logic, origin.limits)
        if (file := keys.pop("beliefs_file", None)) is not None:
            if not isinstance(file, str | Path):
                raise BadInput("expected the name of a file", key=("beliefs_file",))
            filed = BeliefBase.load(origin.folder / file, logic, origin.limits)
            beliefs = filed | beliefs if beliefs else filed
        return {**keys, "beliefs": beliefs}

    @classmethod
    def _listed(cls, beliefs: object, logic: str, limits: Limits) -> BeliefBase:
        if isinstance(beliefs, BeliefBase) and beliefs.logic == logic:
            return beliefs
        listed = isinstance(beliefs, list | tuple | set | frozenset | BeliefBase)
        lines = cast(Sequence[object], beliefs if listed else [beliefs])
        if isinstance(beliefs, list) and lines and isinstance(lines[0], Fetched):
            return BeliefBase.load(lines[0], logic, limits) | cls._listed(lines[1:], logic, limits)
        with under("beliefs"):
            if not all(isinstance(line, str) for line in lines):
                raise BadInput("expected text, or a list with one belief in each string")
            return BeliefBase.parse(cast(Sequence[str], lines), logic, limits)

    @field_serializer("beliefs")
    def _write_beliefs(self, beliefs: BeliefBase) -> list[str]:
        return list(map(str, beliefs.statements()))
