"""Seeded attack graphs, shared out between a proponent and an opponent."""

from random import Random
from typing import Annotated, Any

from pydantic import Field

from ..dealing import Count, Share, hands


def framework(
    seed: int,
    size: Count = 20,
    degree: Annotated[float, Field(ge=0, le=100)] = 2.0,
    mutual: Share = 0.2,
    overlap: Share = 0.5,
) -> dict[str, Any]:
    """`size` arguments with about `degree` attacks on each. A share `mutual` are returned."""
    rng, attacks = Random(f"{seed} framework"), dict[tuple[int, int], None]()
    while len(attacks) < min(size * degree, size * (size - 1)):
        attacker, target = rng.sample(range(1, size + 1), 2)
        attacks[attacker, target] = None
        if rng.random() < mutual:
            attacks[target, attacker] = None
    ours, theirs = hands([f"a{one} attacks a{other}" for one, other in attacks], 2, overlap, seed)
    topic = f"a{rng.randint(1, size)}"
    agents = {"proponent": {"beliefs": [topic, *ours]}, "opponent": {"beliefs": theirs}}
    return {"protocol": "grounded-game", "topic": topic, "agents": agents}
