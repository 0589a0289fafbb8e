"""Grounded ASPIC+ by listing arguments, straight from the definitions. It imports nothing of ours.

A belief is (head, premises, level, absent), and level 0 is strict. An argument is its claim, its
level, and the places at which it can be attacked. Proof trees that agree on those are one.
"""

import operator
from itertools import product


def neg(literal):
    return literal[1:] if literal[0] == "~" else "~" + literal


def arguments(beliefs, last_link=False):
    found = set()
    while True:
        before = len(found)
        for head, premises, own, absent in beliefs:
            for parts in product(*([a for a in found if a[0] == p] for p in premises)):
                level = own if own and last_link else max([own, *(part[1] for part in parts)])
                points = {(literal, None) for literal in absent}.union(*(p[2] for p in parts))
                found.add(
                    (head, level, frozenset(points | ({(neg(head), level)} if own else set())))
                )
        if len(found) == before:
            return found


def defeats(one, other):
    return any(one[0] == by and (level is None or one[1] <= level) for by, level in other[2])


def labels(beliefs, last_link=False):
    """Each literal that has an argument, as in, undecided or out."""
    every = arguments(beliefs, last_link)
    defeaters = {a: [b for b in every if defeats(b, a)] for a in every}
    inside = set()
    while True:
        out = {a for a in every if inside.intersection(defeaters[a])}
        defended = {a for a in every if out.issuperset(defeaters[a])}
        if defended == inside:
            break
        inside = defended
    result = {a[0]: "out" for a in every} | {a[0]: "undecided" for a in every - out}
    return result | {a[0]: "in" for a in inside}


def verdict(labelled, claim):
    if labelled.get(claim) == "in" != labelled.get(neg(claim)):
        return "warranted"
    return "defeated" if claim in labelled else "no-argument"


def random_theory(rng, strict=0.15, assuming=0.2, atoms="abcd", most=11):
    """Its strict beliefs are rules, so that they cannot contradict each other unaided."""
    literals = [sign + atom for atom in atoms for sign in ("", "~")]
    beliefs = {(rng.choice(literals), (), rng.randint(1, 3), ()) for _ in range(rng.randint(2, 4))}
    for _ in range(rng.randint(2, most - 4)):
        head = rng.choice(literals)
        known = sorted(b[0] for b in beliefs) if rng.random() < 0.8 else literals
        premises = tuple(sorted({rng.choice(known) for _ in range(rng.randint(1, 2))}))
        if rng.random() < strict:
            beliefs.add((head, premises, 0, ()))
        else:
            absent = (rng.choice(literals),) * (rng.random() < assuming)
            beliefs.add((head, premises, rng.randint(1, 3), absent))
    return sorted(beliefs)


def text(belief):
    head, premises, level, absent = belief
    body = " & ".join([*premises, *(f"not {literal}" for literal in absent)])
    return f"{body}{' -> ' * bool(body)}{head} @{level or 'strict'}"


NUMBERS = (2, 9, 10)  # As text they would be in another order.
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


def random_general_theory(rng):
    """The text of facts and of rules over X and Y, and every instance of those that can apply."""

    def literal(terms, names="pqr"):
        name, sign = rng.choice(names), rng.choice(["", "", "~"])
        return (
            f"{sign}{name}({', '.join(str(rng.choice(terms)) for _ in range(1 + (name == 'r')))})"
        )

    beliefs = {(literal(NUMBERS), (), rng.randint(1, 3), ()) for _ in range(7)}
    texts = list(map(text, sorted(beliefs)))
    for _ in range(rng.randint(3, 6)):
        premises = tuple(literal(["X", "X", "Y", "Y", 9]) for _ in range(rng.randint(1, 2)))
        terms = [*(v for v in "XYXY" if v in "".join(premises)), rng.choice(NUMBERS)]
        head, level = literal(terms, "pqrn"), rng.choice([0, 1, 1, 2, 2, 3, 3])
        absent = (literal(terms),) * (level > 0 and rng.random() < 0.2)
        name = f"n({rng.choice(terms)})" * (level > 0 and rng.random() < 0.3)
        tests = [(rng.choice(terms), rng.choice(list(COMPARISONS)), rng.choice(terms))]
        tests *= rng.random() < 0.5
        body = (*premises, *(" ".join(map(str, test)) for test in tests))
        texts.append(f"{name}{': ' * bool(name)}{text((head, body, level, absent))}")
        absent += (neg(name),) if name else ()
        for x, y in product(NUMBERS, NUMBERS):
            value, ground = {"X": x, "Y": y}, str.maketrans({"X": str(x), "Y": str(y)})
            if all(COMPARISONS[op](value.get(a, a), value.get(b, b)) for a, op, b in tests):
                parts = [
                    tuple(one.translate(ground) for one in some) for some in (premises, absent)
                ]
                beliefs.add((head.translate(ground), parts[0], level, parts[1]))
    return texts, sorted(beliefs)
