"""Medellin-Gasque, Atkinson & Bench-Capon's critique of plans through critical questions."""

from .beliefs import Belief, World
from .case import Case, Fault
from .critique import PlanCritique
from .utterances import Query

__all__ = ["Belief", "Case", "Fault", "PlanCritique", "Query", "World"]
