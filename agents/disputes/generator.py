"""Seeded attack graphs and rules, shared out between a proponent and an opponent."""

from random import Random
from typing import Annotated, Any

from pydantic import Field

from ...protocols.logic.syntax.literals import complement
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


def theory(
    seed: int,
    size: Count = 20,
    levels: Annotated[int, Field(ge=1, le=1000)] = 3,
    undercuts: Share = 0.3,
    overlap: Share = 0.3,
) -> dict[str, Any]:
    """`size` rules. Each but the first attacks one of the other player's, or its premise."""
    rng, rules = Random(f"{seed} theory"), list[tuple[int, str, str, int]]()
    dealt: tuple[list[str], list[str]] = [], []
    for number in range(size):
        side, head, level = 0, "topic", levels
        if rules:
            target = rng.randrange(len(rules))
            side, claim, premise, level = rules[target]
            # Ties leave nearly every topic undecided, so what cannot be outranked is undercut.
            if level == 1 or rng.random() < undercuts:
                point, level = f"r{target}", rng.randint(1, levels)
            else:
                point, level = rng.choice([claim, premise]), rng.randint(1, level - 1)
            side, head = 1 - side, complement(point)
        rules.append((side, head, f"p{number}", level))
        for belief in (f"r{number}: p{number} -> {head} @{level}", f"p{number} @{level}"):
            for hand in dealt if rng.random() < overlap else [dealt[side]]:
                hand.append(belief)
    agents = {"proponent": {"beliefs": dealt[0]}, "opponent": {"beliefs": dealt[1]}}
    return {"protocol": "prakken-persuasion", "topic": "topic", "agents": agents}
