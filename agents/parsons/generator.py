"""Seeded random belief bases for two agents."""

from random import Random
from typing import Annotated, Any

from pydantic import Field

from ...protocols import BadInput
from ..dealing import Count, Share

_TRIES = 1000


def persuasion(
    seed: int,
    size: Count = 200,
    atoms: Annotated[Count, Field(ge=2)] = 150,
    conflict: Share = 0.2,
    overlap: Share = 0.1,
    levels: Annotated[int, Field(ge=1)] = 3,
) -> dict[str, Any]:
    """The keys of a persuasion between `a1` and `a2`, who get `size` formulas each.

    A quarter of the formulas are facts. The rest imply a literal, or now and then a choice of two,
    from one to three earlier atoms. `conflict` is the share of atoms that may occur negated, and
    `overlap` the share of formulas that both agents hold. Where possible, the topic is a contested
    literal that `a1` can derive by chaining and that neither agent holds as a fact.
    """
    rng = Random(f"{seed} classical beliefs")
    contested = set(rng.sample(range(atoms), round(conflict * atoms)))
    rules: dict[str, tuple[set[str], str]] = {}

    def literal(atom: int) -> str:
        return f"~x{atom}" if atom in contested and rng.random() < 0.5 else f"x{atom}"

    def belief() -> str:
        atom = rng.randrange(atoms)
        head, body = literal(atom), set[str]()
        if atom and rng.random() < 0.75:
            body = {literal(rng.randrange(atom)) for _ in range(rng.choice((1, 1, 2, 2, 3)))}
            if rng.random() < 0.1:
                head = " | ".join(sorted({head, literal(rng.randrange(atom, atoms))}))
        formula = f"{' & '.join(sorted(body))} -> {head}" if body else head
        rules[formula] = (body, head)
        return formula

    def fill(hand: dict[str, int], count: int) -> dict[str, int]:
        misses = 0
        while len(hand) < count and misses < _TRIES:
            misses = misses + 1 if (formula := belief()) in hand else 0
            hand.setdefault(formula, rng.randint(1, levels))
        if len(hand) < count:
            raise BadInput(f"{atoms} atoms are too few for {size} different formulas")
        return hand

    shared = fill({}, round(overlap * size))
    hands = {name: fill(dict(shared), size) for name in ("a1", "a2")}
    chained = _chained([rules[formula] for formula in hands["a1"]])
    derived = [head for head in chained if not any(head in hand for hand in hands.values())]
    disputed = [head for head in derived if int(head.lstrip("~x")) in contested]
    topic = rng.choice(disputed or derived or ["x0"])
    agents = {
        name: {"beliefs": [f"{formula} @{level}" for formula, level in hand.items()]}
        for name, hand in hands.items()
    }
    return {"protocol": "persuasion", "topic": topic, "agents": agents}


def _chained(rules: list[tuple[set[str], str]]) -> list[str]:
    """The heads that forward chaining reaches."""
    known: dict[str, None] = {}
    while new := [head for body, head in rules if head not in known and body <= known.keys()]:
        known |= dict.fromkeys(new)
    return [head for head in known if "|" not in head]
