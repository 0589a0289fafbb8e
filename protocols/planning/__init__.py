"""Medellin-Gasque, Atkinson & Bench-Capon's critique of plans through critical questions."""

from .case import Case, Fault
from .critique import PlanCritique
from .utterances import Query

__all__ = ["Case", "Fault", "PlanCritique", "Query"]
