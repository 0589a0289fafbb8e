"""What follows through strict rules (García & Simari's contradiction and disagreement)."""

from collections.abc import Collection, Iterable

from .program import CERTAIN, Clause, Node, Program


def closure(program: Program, nodes: Iterable[Node]) -> dict[Node, None]:
    """These literals with all that the common ground adds to them. It omits what is certain."""
    known = dict.fromkeys(node for node in nodes if not node.levels & CERTAIN)
    pending = list(known)
    for node in pending:
        for clause in program.strict_uses(node):
            head = clause.head
            if head not in known and not head.levels & CERTAIN and _fires(clause, known):
                known[head] = None
                pending.append(head)
    program.budget.spend(len(pending))
    return known


def contradictory(program: Program, known: Collection[Node]) -> bool:
    """Whether a closure holds a literal and its complement."""
    return any(
        rival and (rival in known or rival.levels & CERTAIN) for rival in map(program.rival, known)
    )


def clash_in(
    program: Program, nodes: Collection[Node], absent: Collection[Node] = ()
) -> list[Node]:
    """The fewest and earliest of some literals that lead to a contradiction, or to `absent`."""

    def clashes(nodes: Iterable[Node]) -> bool:
        known = closure(program, nodes)
        return contradictory(program, known) or any(node in known for node in absent)

    if not clashes(nodes):
        return []
    # The rest have no consequences, and nothing to clash with.
    needed = [n for n in nodes if program.strict_uses(n) or program.rival(n) or n in absent]
    for node in needed[::-1]:
        if clashes(others := [other for other in needed if other is not node]):
            needed = others
    return needed


def derived_by(program: Program, clauses: Collection[Clause]) -> set[Node]:
    """What these clauses derive with the common ground, apart from what is certain."""
    given, known, pending = set(clauses), set[Node](), list(clauses)
    for clause in pending:
        head = clause.head
        if head not in known and not head.levels & CERTAIN and _fires(clause, known):
            known.add(head)
            pending += program.strict_uses(head)
            pending += [use for use in head.uses if use in given]
    program.budget.spend(len(pending))
    return known


def flaw_in(program: Program, claim: Node, support: Collection[Clause]) -> str | None:
    """How a support fails to be an argument: `underived`, `inconsistent` or `not-minimal`."""
    known = derived_by(program, support)
    if not (claim in known or claim.levels & CERTAIN):
        return "underived"
    assumed = [program.node(literal) for clause in support for literal in clause.belief.absent]
    if contradictory(program, known) or any(n in known or n.levels & CERTAIN for n in assumed):
        return "inconsistent"
    return None if _is_minimal(program, claim, support, known) else "not-minimal"


def _is_minimal(
    program: Program, claim: Node, support: Collection[Clause], known: set[Node]
) -> bool:
    # A clause is surely needed if it is the only way to a literal that is surely needed.
    doubtful, needed, seen = set(support), [claim], {claim}
    given = set(support)
    for node in needed:
        ways = [c for c in node.clauses if (c.level == CERTAIN or c in given) and _fires(c, known)]
        if len(ways) == 1 and not node.levels & CERTAIN:
            doubtful.discard(ways[0])
            needed += [premise for premise in ways[0].body if premise not in seen]
            seen.update(ways[0].body)
    if claim.levels & CERTAIN:
        return not support
    return not any(
        claim in derived_by(program, [other for other in support if other is not clause])
        for clause in support
        if clause in doubtful
    )


def clashes_above(program: Program, nodes: Iterable[Node]) -> list[Node]:
    """The contested literals that strict rules could lead to from these."""
    above = dict.fromkeys(nodes)
    pending = list(above)
    for node in pending:
        for clause in program.strict_uses(node):
            if clause.head not in above and not clause.head.levels & CERTAIN:
                above[clause.head] = None
                pending.append(clause.head)
    program.budget.spend(len(pending))
    return [node for node in above if (rival := program.rival(node)) and rival.levels]


def disagreeing(program: Program, node: Node) -> list[Node]:
    """The derivable literals that, with this one, contradict the common ground."""
    others = [n for clash in clashes_above(program, [node]) for n in (clash.rival, clash) if n]
    tried: dict[Node, None] = {}
    for other in others:
        if other not in tried and not other.levels & CERTAIN:
            tried[other] = None
            others += [p for c in other.clauses if c.level == CERTAIN for p in c.body]
    return [other for other in tried if contradictory(program, closure(program, [node, other]))]


def _fires(clause: Clause, known: Collection[Node]) -> bool:
    return all(premise in known or premise.levels & CERTAIN for premise in clause.body)
