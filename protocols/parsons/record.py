"""What a dialogue leaves behind: who asserted what, with what result, in which sub-dialogue."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..explain.trees import Row, Tree
from ..forking import Frozen
from ..logic.classical import Belief, Formula, Support
from .locutions import formula_of


@dataclass(frozen=True, eq=False)
class Assertion(Frozen):
    """A claim or a ground, as a node of the proof tree."""

    speaker: str
    hearer: str
    content: Formula | Belief
    """How the locutions name it: a claim by its formula, a ground with its level."""
    commitment: Formula | Belief
    """How the stores hold it. As published, a claim has a level there too."""
    move: int
    parent: "Assertion | None" = field(default=None, repr=False)
    relation: str = ""

    @property
    def formula(self) -> Formula:
        return formula_of(self.content)

    @property
    def is_ground(self) -> bool:
        return isinstance(self.content, Belief)


class SubDialogue(NamedTuple):
    """Defs. 8 to 11. The whole dialogue is the one at level 0."""

    protocol: str
    """`A`, `K`, or the name of the whole dialogue's protocol."""
    subject: str
    level: int
    first: int
    last: int | None = None
    result: str = ""


def proof_trees(
    assertions: Iterable[Assertion],
    supports: Mapping[Assertion, Support],
    verdict_on: Callable[[Assertion], str],
) -> tuple[Tree, ...]:
    """Figs. 2 to 5: each claim over its grounds, and each ground over the case against it."""
    children: dict[Assertion | None, list[Assertion]] = {}
    for assertion in assertions:
        children.setdefault(assertion.parent, []).append(assertion)
    rows = list[Row]()
    stack = [(0, root) for root in reversed(children.get(None, []))]
    while stack:
        depth, node = stack.pop()
        rows.append(Row(depth, node.content, verdict_on(node), f"{node.speaker}'s {node.relation}"))
        if node in supports and supports[node].formulas in ((), (node.formula,)):
            rows.append(Row(depth + 1, supports[node], relation="its whole support"))
        stack += [(depth + 1, child) for child in reversed(children.get(node, []))]
    return Tree.split(rows)


def embedding(dialogues: Iterable[SubDialogue]) -> Tree:
    return Tree(
        Row(d.level, f"{d.protocol}({d.subject})", d.result, f"moves {d.first} to {d.last or '…'}")
        for d in dialogues
    )


def structural_class(dialogues: Sequence[SubDialogue], topic: Formula) -> str:
    """The narrowest of section 5's classes that holds this dialogue."""
    enclosing: list[str] = []
    for dialogue in dialogues:
        if dialogue.protocol == "K" and "A" in enclosing[: dialogue.level]:
            return "AK-embedded"
        enclosing[dialogue.level :] = [dialogue.protocol]
    top = [dialogue.protocol for dialogue in dialogues if dialogue.level == 1]
    if subjects := {dialogue.subject for dialogue in dialogues if dialogue.protocol == "K"}:
        kind = "K(p)" if subjects <= {topic, ~topic} else "K"
        return f"{kind}-sequence" if top.count("K") > 1 else f"{kind}-embedded"
    return "A-sequence" if len(top) > 1 else "A-singleton"
