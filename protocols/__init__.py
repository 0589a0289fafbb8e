"""The rules of dialogues. They are synchronous, and about public state only.

To write your own, subclass `Protocol`. Its `check` refuses a `Move` by raising `IllegalMove`, its
`apply` returns the move's `Effect`, and its `outcome` gives an `Outcome`. Every error that argusim
raises on purpose is an `ArgusimError`.
"""

from .commitments import Commitments
from .dialogue import Dialogue
from .errors import AgentFailed, ArgusimError, BadInput, IllegalMove, LimitReached
from .explain.narration import Narrator
from .explain.presentation import Enquiry
from .explain.tables import Table
from .explain.trees import Row, Tree
from .limits import Limits, Model
from .moves import Effect, Move
from .outcomes import Outcome
from .protocol import Protocol, Setup
from .turns import Turns

__all__ = [
    "AgentFailed",
    "ArgusimError",
    "BadInput",
    "Commitments",
    "Dialogue",
    "Effect",
    "Enquiry",
    "IllegalMove",
    "LimitReached",
    "Limits",
    "Model",
    "Move",
    "Narrator",
    "Outcome",
    "Protocol",
    "Row",
    "Setup",
    "Table",
    "Tree",
    "Turns",
]
