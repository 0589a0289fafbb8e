"""Defeasible Logic Programming (García & Simari), as Black & Hunter use it."""

from .language.beliefs import Argument, Belief, Rule
from .language.reading import read_argument, read_beliefs, read_literal, read_rule

__all__ = [
    "Argument",
    "Belief",
    "Rule",
    "read_argument",
    "read_beliefs",
    "read_literal",
    "read_rule",
]
