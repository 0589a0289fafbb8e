"""Seeded negotiations under a declared protocol."""

from typing import Any

from ..dealing import Agents, Count, Share
from ..inquiry.generator import defeasible


def negotiation(
    seed: int,
    size: Count = 20,
    depth: Count = 1,
    conflict: Share = 0.6,
    cycles: Share = 0.0,
    agents: Agents = 2,
    overlap: Share = 0.5,
) -> dict[str, Any]:
    """The acts of Amgoud et al.'s Example 1, over defeasible beliefs."""
    replies = {
        "offer": ["argue", "refuse", "accept"],
        "refuse": ["why_refuse"],
        "why_refuse": ["argue"],
        "argue": ["argue", "accept"],
        "accept": [],
    }
    return defeasible(seed, size, depth, conflict, cycles, agents, overlap) | {
        "protocol": "custom",
        "replies": replies,
        "content": dict.fromkeys(replies, "topic") | {"argue": "argument"},
        "opens": ["offer"],
        "ends": ["accept"],
        "commits": ["offer", "argue", "accept"],
        "self_replies": False,
    }
