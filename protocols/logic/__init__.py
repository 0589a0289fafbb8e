"""The logical languages that protocols are about, and their reasoners.

To add one, subclass `Logic`. Its `theory` gives a `Theory`, whose `query` gives an `Answer`.
"""

from ..explain.wording import Case, Step
from ..registry import Registry
from .hints.slips import Slip
from .interface import Attack, Logic
from .notation import BeliefNotation
from .syntax.templates import Column, Template
from .theory import Answer, Theory

__all__ = [
    "PLAIN",
    "Answer",
    "Attack",
    "Case",
    "Column",
    "Logic",
    "Slip",
    "Step",
    "Template",
    "Theory",
    "logic_named",
]

LOGICS = Registry[Logic]("argusim.logics", "logic")
"""Every installed logic, by its name."""
SUFFIXES = Registry[Logic]("argusim.suffixes", "suffix")
"""The logic that each kind of file is in. It stands apart so that choosing one loads no other."""
DEFAULT_LOGIC = "defeasible"
PLAIN: Logic = BeliefNotation()
"""Serves a protocol that names no logic. It has no reasoner."""


def logic_named(name: str | None) -> Logic:
    """The registered logic, or for None the plain one. Raises `BadInput` if there is none."""
    return PLAIN if name is None else LOGICS.find(name)
