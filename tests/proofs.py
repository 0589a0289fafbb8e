"""Random beliefs in which each argument has one derivation, so that no lost step goes unnoticed."""

from itertools import count

PEOPLE = "kmn"


def contested_proof(rng):
    """An argument for `go`, and up to two more, each at least as strong as the one it attacks."""
    beliefs, points, fresh = [], [], count()

    def prove(predicate, terms, depth, level):
        points.append((predicate, terms))
        if not depth or rng.random() < 0.2:
            return beliefs.append(f"{_literal(predicate, terms)} @{level}")
        premises = [
            (f"p{next(fresh)}", rng.choices(PEOPLE, k=rng.randrange(3)))
            for _ in range(rng.randint(1, 3))
        ]
        for premise in premises:
            prove(*premise, depth - 1, level)
        bound = sorted({term for _, some in premises for term in some})
        variables = {term: term.upper() for term in bound if rng.random() < 0.8}
        head, *body = (
            _literal(name, [variables.get(term, term) for term in some])
            for name, some in [(predicate, terms), *premises]
        )
        return beliefs.append(f"{' & '.join(body)} -> {head} @{level}")

    prove("go", [], 3, level := 3)
    for _ in range(rng.randrange(3)):
        predicate, terms = rng.choice(points)
        points.clear()
        level -= rng.randrange(2)
        prove(f"~{predicate}".replace("~~", ""), terms, 2, level)
    return beliefs


def _literal(predicate, terms):
    return f"{predicate}({', '.join(terms)})" if terms else predicate
