"""Dung's definitions, read literally. This imports nothing of ours."""

from itertools import combinations


def random_graph(rng, most=7):
    names = "abcdefghij"[: rng.randint(1, most)]
    density, mutual = rng.choice([0.1, 0.2, 0.35]), rng.choice([0, 0.5])
    attacks = {(a, b) for a in names for b in names if rng.random() < density / (1 + 2 * (a == b))}
    attacks |= {(b, a) for a, b in sorted(attacks) if rng.random() < mutual}
    return names, sorted(attacks)


def extensions(names, attacks):
    def hit(group):
        return {b for a, b in attacks if a in group}

    def defended(group):
        return {x for x in names if {a for a, b in attacks if b == x} <= hit(group)}

    groups = [frozenset(c) for n in range(len(names) + 1) for c in combinations(names, n)]
    free = [group for group in groups if not group & hit(group)]
    admissible = [group for group in free if group <= defended(group)]
    complete = {group for group in free if group == defended(group)}
    preferred = {g for g in admissible if not any(g < other for other in admissible)}
    agreed = [group for group in admissible if all(group <= other for other in preferred)]

    def widest(sets):
        ranges = {group: group | hit(group) for group in sets}
        return {g for g in sets if not any(ranges[g] < other for other in ranges.values())}

    return {
        "conflict-free": set(free),
        "admissible": set(admissible),
        "grounded": {group for group in complete if all(group <= other for other in complete)},
        "complete": complete,
        "ideal": {g for g in agreed if not any(g < other for other in agreed)},
        "preferred": preferred,
        "semi-stable": widest(complete),
        "stable": {group for group in free if group | hit(group) == set(names)},
        "stage": widest(free),
    }
