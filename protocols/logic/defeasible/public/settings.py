"""The scenario keys of the protocols that use defeasible logic."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from pydantic import (
    SerializerFunctionWrapHandler,
    StrictBool,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_serializer,
)

from ....errors import BadInput, under
from ....limits import DEFAULT_LIMITS, Limits, Model
from ....protocol import FUNCTION
from ...syntax.editions import LATEST, edition_in
from ..language.beliefs import Belief
from ..language.reading import read_rule, read_strict
from .common_ground import CommonGround, Priority, criterion_named, semantics_named


class GroundSettings(Model):
    """The common ground. It is logged, since replay needs it to check the moves."""

    strict: tuple[Any, ...] = ()
    criterion: str | Callable[[Any, Any], bool] = "levels"
    priorities: tuple[tuple[str, str], ...] = ()
    """Pairs of rules, the higher first."""
    semantics: str = "delp"
    transpose: StrictBool = False
    """Whether the strict rules are joined by their transpositions."""

    def model_post_init(self, context: Any, /) -> None:
        """The context of validation brings the limits and the edition for reading the rules."""
        limits = getattr(context, "limits", DEFAULT_LIMITS)
        cast(dict[str, Any], self.__dict__).update(limits=limits, edition=edition_in(context))

    @cached_property
    def edition(self) -> int:
        return LATEST

    @cached_property
    def limits(self) -> Limits:
        return DEFAULT_LIMITS

    @cached_property
    def ground(self) -> CommonGround:
        with under("priorities"):
            priorities = [
                Priority(*(read_rule(rule, self.edition) for rule in pair))
                for pair in self.priorities
            ]
            CommonGround((), self.criterion, priorities)
        with under("transpose" if self.semantics == "delp" else "semantics"):
            CommonGround((), self.criterion, (), self.limits, self.semantics, self.transpose)
        with under("strict"):
            return CommonGround(
                self.strict, self.criterion, priorities, self.limits, self.semantics, self.transpose
            )

    @field_validator("strict", mode="before")
    @classmethod
    def _read_strict(cls, lines: object, info: ValidationInfo) -> tuple[Belief, ...]:
        listed = cast(list[object], lines) if isinstance(lines, list | tuple) else [lines]
        with under("strict"):
            if not all(isinstance(line, str) for line in listed):
                raise BadInput("expected text, or a list with one rule or fact in each string")
            read = read_strict("\n".join(map(str, listed)), edition_in(info.context))
            return tuple(sorted(set(read)))

    @field_validator("criterion")
    @classmethod
    def _read_criterion(cls, criterion: object) -> object:
        with under("criterion"):
            return criterion_named(criterion) if isinstance(criterion, str) else criterion

    @field_validator("semantics")
    @classmethod
    def _read_semantics(cls, name: str) -> str:
        with under("semantics"):
            return semantics_named(name)

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A dialogue in DeLP is logged as every release has logged it."""
        unused = ("semantics", "transpose") if self.semantics == "delp" else ()
        return {key: value for key, value in dump(self).items() if key not in unused}

    @field_serializer("strict")
    def _write_strict(self, strict: tuple[Belief, ...]) -> list[str]:
        return [str(belief.rule) for belief in strict]

    @field_serializer("criterion")
    def _write_criterion(self, criterion: object) -> str:
        if isinstance(criterion, str):
            return criterion
        return f"{FUNCTION}{getattr(criterion, '__name__', type(criterion).__name__)}"
