"""Belief bases and frameworks, and the tables and marks that go with them."""

from .base import BeliefBase

__all__ = ["BeliefBase"]
