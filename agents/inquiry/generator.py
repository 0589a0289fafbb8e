"""Seeded defeasible belief bases: layers of rules over a layer of facts."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from typing import Any, Literal, NamedTuple

from ...protocols import BadInput
from ..dealing import Agents, Count, Share, hands

_FACTS = 0.3
_TOPICS = 10
_USUAL_LEVELS, _RIVAL_LEVELS = (1, 4), (3, 6)


class Workload(NamedTuple):
    beliefs: list[str]
    topics: list[str]
    """Up to ten literals of the top layer, in random order."""


class _Conclusion(NamedTuple):
    literal: str
    level: int
    relied_on: bool
    """Whether rules may use it as a premise."""


def defeasible(
    seed: int,
    size: Count = 40,
    depth: Count = 3,
    conflict: Share = 0.4,
    cycles: Share = 0.0,
    agents: Agents = 2,
    overlap: Share = 0.0,
    topic: Literal["literal", "rule"] = "literal",
) -> dict[str, Any]:
    """The keys of a warrant inquiry over `layered_beliefs`, dealt to `a1`, `a2` and so on."""
    beliefs, (subject, *_) = layered_beliefs(size, seed, depth, conflict, cycles)
    if topic == "rule":
        rules = (belief.partition(" @")[0] for belief in beliefs)
        subject = next(rule for rule in rules if rule.endswith(f"-> {subject}"))
    dealt = enumerate(hands(beliefs, agents, overlap, seed), 1)
    profiles = {f"a{place}": {"beliefs": hand} for place, hand in dealt}
    return {"protocol": "warrant-inquiry", "topic": subject, "agents": profiles}


def layered_beliefs(
    size: int, seed: int, depth: int = 4, conflict: float = 0.25, cycles: float = 0.0
) -> Workload:
    """At most `size` beliefs, since a rule that is drawn twice is kept once.

    Three in ten are facts, and the rest are rules in `depth` layers. A rule has one premise from
    the layer below and up to two from any lower one. `conflict` is the share of atoms that also
    have a belief, usually a weaker one, for the other side. `cycles` is the share of rules whose
    first premise comes from their own layer or a higher one instead.
    """
    if not 1 <= depth < size:
        raise BadInput("expected a depth from 1, and a size greater than the depth", key=("size",))
    rng = Random(f"{seed} defeasible beliefs")
    atoms = (f"p{number}" for number in count(1))
    facts = min(max(1, round(_FACTS * size)), size - depth)
    each, spare = divmod(size - facts, depth)
    widths = [facts, *(each + (layer < spare) for layer in range(depth))]
    layers = [
        list(islice(_conclusions(atoms, conflict, layer > 0, rng), width))
        for layer, width in enumerate(widths)
    ]
    usable = [list(dict.fromkeys(c.literal for c in layer if c.relied_on)) for layer in layers]

    def premises(layer: int) -> str:
        nearest = rng.randint(layer, depth) if rng.random() < cycles else layer - 1
        sources = (*rng.choices(range(layer), k=rng.randrange(3)), nearest)
        drawn = (rng.choice(usable[source]) for source in sources)
        # One literal for each atom, so that no body contradicts itself.
        return " & ".join(sorted({literal.lstrip("~"): literal for literal in drawn}.values()))

    levels = {
        f"{premises(layer)} -> {literal}" if layer else literal: level
        for layer, conclusions in enumerate(layers)
        for literal, level, _ in conclusions
    }
    topics = rng.sample(usable[-1], min(_TOPICS, len(usable[-1])))
    return Workload([f"{belief} @{level}" for belief, level in levels.items()], topics)


def _conclusions(
    atoms: Iterator[str], conflict: float, by_rules: bool, rng: Random
) -> Iterator[_Conclusion]:
    """One for each belief of a layer, atom after atom."""
    for atom in atoms:
        usual, rival = (f"~{atom}", atom) if rng.random() < 0.3 else (atom, f"~{atom}")
        yield _Conclusion(usual, rng.randint(*_USUAL_LEVELS), True)
        if rng.random() < conflict:
            yield _Conclusion(rival, rng.randint(*_RIVAL_LEVELS), rng.random() < 0.2)
        if by_rules and rng.random() < 0.4:
            yield _Conclusion(usual, rng.randint(*_USUAL_LEVELS), True)
