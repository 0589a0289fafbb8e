"""What it takes for an agent to assert a formula, and to accept one."""

from collections.abc import Callable
from typing import Literal

from pydantic import ValidationInfo, field_validator

from ...protocols.errors import known_name, under
from ...protocols.logic.classical import Formula
from ...protocols.logic.classical.acceptability import Acceptability
from ..profile import Profile

Test = Callable[[Acceptability, Formula], bool]


def _acceptable(beliefs: Acceptability, formula: Formula) -> bool:
    return beliefs.level(formula) is not None


def _arguable(beliefs: Acceptability, formula: Formula) -> bool:
    return beliefs.knowledge.support(formula, beliefs.usable) is not None


def _not_outweighed(beliefs: Acceptability, formula: Formula) -> bool:
    if (pro := beliefs.knowledge.level(formula, beliefs.usable)) is None:
        return False
    con = beliefs.knowledge.level(~formula, beliefs.usable)
    return con is None or pro <= con


TESTS: dict[str, dict[str, Test]] = {
    "assertion": {"thoughtful": _acceptable, "careful": _not_outweighed, "confident": _arguable},
    "acceptance": {"skeptical": _acceptable, "cautious": _not_outweighed, "credulous": _arguable},
}


class Attitudes(Profile):
    """The profile of an agent with classical beliefs, and with its standards of argument."""

    logic = "classical"

    assertion: Literal["thoughtful", "careful", "confident"] = "thoughtful"
    """How good an argument it needs before it asserts a claim."""
    acceptance: Literal["skeptical", "cautious", "credulous"] = "skeptical"
    """How good an argument it needs before it accepts a claim."""

    @field_validator("assertion", "acceptance", mode="before")
    @classmethod
    def _known(cls, attitude: object, info: ValidationInfo) -> str:
        with under(kind := str(info.field_name)):
            return known_name(str(attitude), TESTS[kind], f"{kind} attitude")
