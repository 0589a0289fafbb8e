"""Defs. 1 to 7 of Parsons et al., read literally over truth tables. It imports no argusim."""

from itertools import combinations

ATOMS = "pqrs"
ROWS = 1 << len(ATOMS)
TRUE = (1 << ROWS) - 1
TABLES = {
    atom: sum(1 << row for row in range(ROWS) if row >> place & 1)
    for place, atom in enumerate(ATOMS)
}


def random_formula(rng, depth=2):
    """Text, with its truth table as a bit set."""
    if rng.random() < 0.06:
        return rng.choice([("true", TRUE), ("false", 0), ("~true", 0)])
    if depth == 0 or rng.random() < 0.35:
        atom = rng.choice(ATOMS)
        return (atom, TABLES[atom]) if rng.random() < 0.55 else (f"~{atom}", TRUE ^ TABLES[atom])
    (left, a), (right, b) = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    if rng.random() < 0.1:
        return f"~({left})", TRUE ^ a
    operator = rng.choice(["->", "->", "->", "&", "|", "<->"])
    table = {"->": TRUE ^ a | b, "&": a & b, "|": a | b, "<->": TRUE ^ a ^ b}[operator]
    return f"({left}) {operator} ({right})", table


def random_base(rng, size, levels=4):
    """Triples of text, table and level."""
    depths = [rng.choice([1, 1, 1, 2, 3]) for _ in range(size)]
    return [(*random_formula(rng, depth), rng.randint(1, levels)) for depth in depths]


def text_of(base):
    return "\n".join(f"{text} @{level}" for text, _, level in base)


def models(beliefs):
    table = TRUE
    for _, other, _ in beliefs:
        table &= other
    return table


def level(support):
    return max((belief[2] for belief in support), default=0)


def supports(base, claim):
    """Def. 1."""
    subsets = (set(s) for size in range(len(base) + 1) for s in combinations(base, size))
    proofs = [s for s in subsets if models(s) and not models(s) & ~claim]
    return [frozenset(s) for s in proofs if not any(other < s for other in proofs)]


def acceptable_supports(base, claim):
    """Defs. 2 to 6. An argument for any other conclusion undercuts nothing."""
    conclusions = {claim, *(TRUE ^ table for _, table, _ in base)}
    arguments = [(s, c) for c in conclusions for s in supports(base, c)]

    def defeats(b, a):
        undercuts = any(table == TRUE ^ b[1] for _, table, _ in a[0])
        return undercuts and not level(a[0]) < level(b[0])

    defeaters = {a: {b for b in arguments if defeats(b, a)} for a in arguments}
    acceptable = set()
    while True:
        defended = {a for a in arguments if all(defeaters[b] & acceptable for b in defeaters[a])}
        if defended == acceptable:
            return [support for support, conclusion in acceptable if conclusion == claim]
        acceptable = defended
