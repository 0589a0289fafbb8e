"""What follows through strict rules (García & Simari's contradiction and disagreement)."""

from collections.abc import Collection, Iterable

from ...recursion import reachable
from .program import CERTAIN, Clause, Node, Program


def closure(
    program: Program, nodes: Iterable[Node], support: Collection[Clause] = ()
) -> dict[Node, None]:
    """These literals with all that the common ground and a support add, but for what is certain."""
    known = dict.fromkeys(_uncertain(nodes))
    pending = list(known)
    for node in pending:
        uses = program.strict_uses(node)
        if support:
            uses += [use for use in node.uses if use in support]
        for clause in uses:
            head = clause.head
            if head not in known and not head.levels & CERTAIN and _fires(clause, known):
                known[head] = None
                pending.append(head)
    program.budget.spend(len(support) + len(pending))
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


def flaw_in(program: Program, claim: Node, support: Collection[Clause]) -> str | None:
    """How a support fails to be an argument: `underived`, `inconsistent` or `not-minimal`."""
    known = _derived_by(program, support)
    if not (claim in known or claim.levels & CERTAIN):
        return "underived"
    assumed = [program.node(literal) for clause in support for literal in clause.belief.absent]
    if contradictory(program, known) or any(n in known or n.levels & CERTAIN for n in assumed):
        return "inconsistent"
    return None if _is_minimal(program, claim, support, known) else "not-minimal"


def _derived_by(program: Program, support: Collection[Clause]) -> Collection[Node]:
    return closure(program, [clause.head for clause in support if _fires(clause, ())], set(support))


def _is_minimal(
    program: Program, claim: Node, support: Collection[Clause], known: Collection[Node]
) -> bool:
    if claim.levels & CERTAIN:
        return not support
    # A clause is surely needed if it is the only way to a literal that is surely needed.
    given, doubtful, needed, seen = set(support), set(support), [claim], {claim}
    for node in needed:
        ways = [c for c in node.clauses if (c.level == CERTAIN or c in given) and _fires(c, known)]
        if len(ways) == 1 and not node.levels & CERTAIN:
            doubtful.discard(ways[0])
            needed += [premise for premise in ways[0].body if premise not in seen]
            seen.update(ways[0].body)
    return not any(
        claim in _derived_by(program, [other for other in support if other is not clause])
        for clause in support
        if clause in doubtful
    )


def clashes_above(program: Program, nodes: Iterable[Node]) -> list[Node]:
    """The contested literals that strict rules could lead to from these."""
    above = reachable(nodes, lambda node: _uncertain(c.head for c in program.strict_uses(node)))
    program.budget.spend(len(above))
    return [node for node in above if (rival := program.rival(node)) and rival.levels]


def disagreeing(program: Program, node: Node) -> list[Node]:
    """The derivable literals that, with this one, contradict the common ground."""
    sides = [n for clash in clashes_above(program, [node]) for n in (clash.rival, clash) if n]
    tried = reachable(_uncertain(sides), _strict_premises)
    return [other for other in tried if contradictory(program, closure(program, [node, other]))]


def _strict_premises(node: Node) -> list[Node]:
    return _uncertain(p for clause in node.clauses if clause.level == CERTAIN for p in clause.body)


def _uncertain(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if not node.levels & CERTAIN]


def _fires(clause: Clause, known: Collection[Node]) -> bool:
    return all(premise in known or premise.levels & CERTAIN for premise in clause.body)
