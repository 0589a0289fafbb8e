"""García & Simari's definitions, read word for word, with variables grounded over all constants.

It shares no code with the reasoner. A clause is (head, body, absent, level); level 0 is strict.
"""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from oracle import negate

PROPER, BLOCKING, ASSUMPTION = "proper defeater", "blocking defeater", "attack on an assumption"


def rule_text(clause):
    head, body, absent, _ = clause
    premises = sorted({*body, *(f"not {literal}" for literal in absent)})
    return (" & ".join(premises) + " -> " if premises else "") + head


def text(clause):
    return f"{rule_text(clause)} @{clause[3] or 'strict'}"


def subsets(items):
    items = sorted(items)
    return (frozenset(s) for size in range(len(items) + 1) for s in combinations(items, size))


def derive(clauses, given=()):
    literals = set(given)
    while more := {clause[0] for clause in clauses if set(clause[1]) <= literals} - literals:
        literals |= more
    return literals


def clash(literals):
    return any(negate(literal) in literals for literal in literals)


class Delp:
    def __init__(self, clauses, criterion="levels", priorities=()):
        live = derive(clauses)
        self.strict = frozenset(c for c in clauses if c[3] == 0)
        self.criterion, self.priorities = criterion, set(priorities)
        self.prefers = cache(self._prefers)
        self.arguments = []
        for support in subsets(c for c in set(clauses) if c[3] and set(c[1]) <= live):
            known = derive(self.strict | support)
            if not clash(known) and not any(known & set(clause[2]) for clause in support):
                for claim in sorted(known):
                    if not any(c == claim and s < support for s, c in self.arguments):
                        self.arguments.append((support, claim))

    def _prefers(self, one, other):
        if not one[0] or not other[0]:
            return not one[0] and bool(other[0])
        if self.criterion == "levels":
            return max(c[3] for c in one[0]) < max(c[3] for c in other[0])
        if self.criterion == "priorities":
            pairs = {(rule_text(a), rule_text(b)) for a in one[0] for b in other[0]}
            return bool(pairs & self.priorities) and not {p[::-1] for p in pairs} & self.priorities
        return any(self._more_specific(one, other, presumed) for presumed in ((), ("true",)))

    def _more_specific(self, one, other, presumed):
        rules = {clause for clause in self.strict if clause[1]}

        def activates(given, argument):
            own = {(head, body or presumed) for head, body, _, _ in argument[0]}
            return argument[1] in derive(rules | own, given)

        def alone(a, b):
            return any(
                activates(given, a) and a[1] not in derive(rules, given) and not activates(given, b)
                for given in subsets({claim for _, claim in self.arguments}.union(presumed))
            )

        return not alone(one, other) and alone(other, one)

    def defeat(self, attacker, attacked):
        if any(attacker[1] in clause[2] for clause in attacked[0]):
            return ASSUMPTION
        targets = [
            sub
            for sub in self.arguments
            if sub[0] <= attacked[0] and clash(derive(self.strict, {sub[1], attacker[1]}))
        ]
        if any(self.prefers(attacker, target) for target in targets):
            return PROPER
        return BLOCKING if any(not self.prefers(target, attacker) for target in targets) else None

    def forest(self, topic):
        nodes = {}

        def mark(line, relation):
            marks = []
            for argument in self.arguments:
                kind = self.defeat(argument, line[-1])
                side = self.strict.union(argument[0], *(a[0] for a in line[len(line) % 2 :: 2]))
                if (
                    kind
                    and not kind == relation == BLOCKING
                    and not any(argument[0] <= earlier[0] for earlier in line)
                    and not clash(derive(side))
                ):
                    marks.append(mark([*line, argument], kind))
            key = tuple((frozenset(map(text, support)), claim) for support, claim in line)
            nodes[key] = "D" if "U" in marks else "U", relation
            return nodes[key][0]

        for argument in self.arguments:
            if argument[1] == topic:
                mark([argument], "")
        return nodes


def ground(clauses, constants):
    instances = set()
    for head, body, absent, level in clauses:
        for values in product(constants, repeat=3):

            def put(literal, values=values):
                return re.sub("[XYZ]", lambda match: values["XYZ".index(match[0])], literal)

            instances.add((put(head), (*sorted({*map(put, body)}),), (*map(put, absent),), level))
    return sorted(instances)


def random_program(rng, size=9):
    """Without variables. Its strict part is consistent."""
    atoms = "abcde"[: rng.randint(3, 5)]

    def literal():
        return rng.choice(["", "", "~"]) + rng.choice(atoms)

    strictness, negation = rng.choice([0, 0.2, 0.4]), rng.choice([0, 0.25])
    clauses = set()
    for _ in range(rng.randint(size - 2, size + 2)):
        level = 0 if rng.random() < strictness else rng.randint(1, 3)
        sizes = [0, 0, 1, 1, 2] if level else [0, 1, 1, 1, 2, 2]
        body = tuple(sorted({literal() for _ in range(rng.choice(sizes))}))
        clause = literal(), body, (literal(),) if level and rng.random() < negation else (), level
        if not clash(derive([c for c in [*clauses, clause] if c[3] == 0])):
            clauses.add(clause)
    return sorted(clauses)


def random_general_program(rng, constants):
    """Every variable occurs in a premise, and there are no strict facts to clash."""

    def literal(terms):
        predicate = rng.choice("pqrr")
        places = [rng.choice(terms) for _ in range(1 + (predicate == "r"))]
        return f"{rng.choice(['', '', '~'])}{predicate}({', '.join(places)})"

    clauses = {(literal(constants), (), (), rng.randint(1, 3)) for _ in range(rng.randint(4, 7))}
    for _ in range(rng.randint(3, 6)):
        body = {literal([*"XXYYZ", constants[0]]) for _ in range(rng.randint(1, 2))}
        bound = sorted(set(re.findall("[XYZ]", " ".join(body)))) or constants
        level = rng.choice([0, 1, 1, 2, 2, 3])
        absent = (literal(bound),) if level and rng.random() < 0.15 else ()
        clauses.add((literal(bound), tuple(sorted(body)), absent, level))
    return sorted(clauses)


def random_schemata(rng, constants):
    """Triples of a clause, its comparisons and its name. No variable is only under `not`."""

    def literal(terms, predicates="pqrr"):
        predicate = rng.choice(predicates)
        places = [rng.choice(terms) for _ in range(1 + (predicate == "r"))]
        return f"{rng.choice(['', '', '~'])}{predicate}({', '.join(places)})"

    facts = [literal([*constants * 5, "Z"]) for _ in range(rng.randint(3, 5))]
    schemata = [((fact, (), (), rng.randint(1, 3)), (), None) for fact in facts]
    for _ in range(rng.randint(3, 5)):
        body = tuple(sorted({literal([*"XXYY", constants[0]]) for _ in range(rng.randint(1, 2))}))
        bound = sorted(set(re.findall("[XY]", " ".join(body)))) or [*constants]
        terms, level = [*bound * 3, "Z"], rng.choice([0, 1, 1, 2, 2, 3])
        absent = (literal(terms),) if level and rng.random() < 0.15 else ()
        name = f"n({rng.choice(terms)})" if level and rng.random() < 0.3 else None
        test = rng.choice(bound), rng.choice([*ORDERS]), rng.choice([*bound, *constants])
        head = "~" + literal(terms, "n").lstrip("~") if rng.random() < 0.2 else literal(terms)
        if "Z" not in head:
            absent = tuple(literal.replace("Z", bound[0]) for literal in absent)
        schemata.append(((head, body, absent, level), (test,) * (rng.random() < 0.35), name))
    return schemata


ORDERS = {"<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}


def schema_text(schema, rng):
    """With each whole number spelt in one of several ways."""
    (head, body, absent, level), tests, name = schema
    premises = [*body, *(f"not {literal}" for literal in absent), *map(" ".join, tests)]
    rule = f"{name}: " * bool(name) + f"{' & '.join(premises)} -> " * bool(premises) + head
    rule = re.sub(r"\b(9|10)\b", lambda match: match[0] + rng.choice(["", ".0", ".00"]), rule)
    return f"{rule.replace('Z', '_Z')} @{level or 'strict'}"


def ground_schemata(schemata, question):
    """The instances over the constants of the literals and the question, whose comparisons hold."""
    literals = [question]
    for (head, body, absent, _), _, name in schemata:
        literals += [head, *body, *absent, name or ""]
    constants = sorted(set(re.findall(r'[0-9]+|"[^"]*"', " ".join(literals))))
    instances = set()
    for (head, body, absent, level), tests, name in schemata:
        for values in product(constants, repeat=3):

            def put(literal, values=values):
                return re.sub("[XYZ]", lambda match: values["XYZ".index(match[0])], literal)

            def holds(left, order, right):
                one, other = (Fraction(t) if t[0] != '"' else t for t in (put(left), put(right)))
                return (one > other) - (one < other) in ORDERS[order]

            if all(holds(*test) for test in tests):
                assumed = tuple(map(put, [*absent, *([negate(name)] if name else [])]))
                instances.add((put(head), (*sorted({*map(put, body)}),), assumed, level))
    return sorted(instances)


def random_priorities(rng, clauses):
    rules = sorted({rule_text(clause) for clause in clauses if clause[3]})
    return [(a, b) for a in rules for b in rules if a != b and rng.random() < 0.15]
