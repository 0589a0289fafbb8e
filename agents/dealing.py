"""Sharing beliefs out among agents at random, for generators and experiments."""

from collections.abc import Iterable
from random import Random
from typing import Annotated, TypeVar

from pydantic import Field

Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Agents = Annotated[int, Field(ge=2, le=10_000, strict=True)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
_T = TypeVar("_T")


def hands(beliefs: Iterable[_T], agents: int, overlap: float, seed: int) -> list[list[_T]]:
    """Each belief goes to every agent with chance `overlap`, and otherwise to one."""
    rng = Random(f"{seed} deal")
    dealt: list[list[_T]] = [[] for _ in range(agents)]
    for belief in beliefs:
        for hand in dealt if rng.random() < overlap else [rng.choice(dealt)]:
            hand.append(belief)
    return dealt
