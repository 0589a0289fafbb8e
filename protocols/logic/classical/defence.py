"""Why an argument is acceptable, or why it is not."""

from collections.abc import Iterator

from ...explain.trees import Row, Tree
from ...limits import Budget
from .acceptability import Acceptability
from .formulas import Argument, Belief


def defence(argument: Argument, acceptability: Acceptability) -> Tree:
    """An acceptable argument, its defeaters, and the acceptable arguments that defeat those."""
    nodes = Budget(acceptability.knowledge.limits, "nodes")
    rows, defended = list[Row](), set[Argument]()
    stack = [Row(0, argument, "U")]
    while stack:
        nodes.spend()
        row = stack.pop()
        if row.mark == "U" and row.content in defended:
            row = row._replace(relation=f"{row.relation}, defended above")
        elif row.mark == "U":
            defended.add(row.content)
            for defeater, defender in reversed([*_exchanges(row.content, acceptability)]):
                stack.append(Row(row.depth + 2, defender, "U", "defender"))
                stack.append(Row(row.depth + 1, defeater, "D", "defeater"))
        rows.append(row)
    return Tree(rows)


def downfall(argument: Argument, acceptability: Acceptability) -> Tree:
    """An argument that is not acceptable, with a defeater that nothing acceptable answers."""
    for belief in argument.support:
        if refutation := acceptability.refutation(belief):
            first, *rest = defence(refutation, acceptability)
            rows = [first._replace(relation="defeater"), *rest]
            return Tree([Row(0, argument, "D"), *(r._replace(depth=r.depth + 1) for r in rows)])
    threat = acceptability.threat(argument.support)
    return Tree([Row(0, argument, "?"), Row(1, threat, "?", "defeater, in a stand-off")])


def _exchanges(
    argument: Argument, acceptability: Acceptability
) -> Iterator[tuple[Argument, Argument]]:
    """Defeaters, each with its answer. Any other defeater falls to one of the same answers."""
    refuted: set[Belief] = set()

    def allowed(belief: Belief) -> bool:
        return belief.level <= level and belief not in refuted

    level = argument.level
    for formula in argument.support.formulas:
        while attack := acceptability.knowledge.support(~formula, allowed):
            answers = ((belief, acceptability.refutation(belief)) for belief in attack)
            belief, answer = next((belief, answer) for belief, answer in answers if answer)
            refuted.add(belief)
            yield Argument(attack, ~formula), answer
