"""What a strategy reports of its own work."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

COUNTS = ("refusals", "fallbacks", "tokens")
"""The counts that a batch gives a column."""


@dataclass
class Notes:
    """A strategy's private record of a run, which it keeps as its attribute `notes`."""

    counts: Counter[str] = field(default_factory=Counter[str])
    """Its `refusals`, `fallbacks` and `tokens`. A batch's row has their sums over all agents."""
    entries: list[dict[str, Any]] = field(default_factory=list[dict[str, Any]])
    """Plain data, such as prompts and replies. A batch writes them beside the run's log."""
