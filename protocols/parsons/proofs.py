"""The proof tree of a dialogue: who asserted what, on which grounds, and with what result."""

from dataclasses import dataclass, field

from ..explain.trees import Row, Tree, in_reading_order
from ..forking import Forkable, Frozen
from ..logic.classical import Belief, Formula, Support
from ..moves import Move
from .locutions import formula_of


@dataclass(frozen=True, eq=False)
class Assertion(Frozen):
    """A claim or a ground, as a node of the proof tree."""

    move: Move
    """The move that asserted it."""
    content: Formula | Belief
    """How the locutions name it: a claim by its formula, and a ground with its level."""
    parent: "Assertion | None" = field(repr=False)
    relation: str

    @property
    def speaker(self) -> str:
        return self.move.speaker

    @property
    def hearer(self) -> str:
        return self.move.hearers[0]

    @property
    def formula(self) -> Formula:
        return formula_of(self.content)

    @property
    def is_ground(self) -> bool:
        return isinstance(self.content, Belief)

    @property
    def is_top_level(self) -> bool:
        """Whether it is a claim that lies under no ground."""
        node = self
        while node and not node.is_ground:
            node = node.parent
        return node is None


class ProofTree(Forkable, shallow="assertions supports decisions _taken_up"):
    """The tree of Figs. 2 to 5: claims over their grounds, and grounds over counter-claims."""

    def __init__(self) -> None:
        self.assertions: list[Assertion] = []
        """Every claim and ground that has been asserted, in order."""
        self.supports: dict[Assertion, Support] = {}
        """The answer to each challenge."""
        self.decisions: dict[Assertion, str] = {}
        """`accepted` or `rejected`, in the order that they were given."""
        self._taken_up: dict[tuple[str, str], Assertion] = {}

    @property
    def claims(self) -> list[Assertion]:
        return [assertion for assertion in self.assertions if not assertion.is_ground]

    def add_claim(self, move: Move, parent: Assertion | None, relation: str) -> Assertion:
        self.assertions.append(claim := Assertion(move, formula_of(move.content), parent, relation))
        return claim

    def add_grounds(self, move: Move, parent: Assertion) -> list[Assertion]:
        grounds = [Assertion(move, ground, parent, "ground") for ground in move.content]
        self.assertions += grounds
        return grounds

    def add_reply(self, move: Move, about: Assertion) -> None:
        """Take in a move that challenges, supports, contests or decides an assertion."""
        if about.is_ground:
            self._taken_up[about.hearer, about.content] = about
        if isinstance(move.content, Support):
            self.supports[about] = move.content
        elif move.act in ("accept", "reject"):
            self.decisions[about] = f"{move.act}ed"

    def taken_up(self, ground: Assertion) -> Assertion | None:
        """This ground, or an earlier assertion of it, once the hearer has responded to either."""
        return self._taken_up.get((ground.hearer, ground.content)) if ground.is_ground else None

    def verdict_on(self, assertion: Assertion) -> str:
        """`accepted` or `rejected`, or empty until the hearer has decided."""
        return self.decisions.get(self.taken_up(assertion) or assertion, "")

    def trees(self) -> tuple[Tree, ...]:
        rows: list[Row] = []
        for depth, node in in_reading_order({one: one.parent for one in self.assertions}):
            relation, support = f"{node.speaker}'s {node.relation}", self.supports.get(node)
            rows.append(Row(depth, node.content, self.verdict_on(node), relation))
            if support is not None and support.formulas in ((), (node.formula,)):
                rows.append(Row(depth + 1, support, relation="its whole support"))
        return Tree.split(rows)
