"""Where a new argument could overturn the present verdict of a warrant inquiry.

The search that decides the topic shows these places: the root, if every argument there is
defeated, and whatever would attack an argument that wins. Once nobody has anything to add at them,
the pooled beliefs would decide the topic in the same way.
"""

from collections.abc import Iterator, Sequence
from typing import cast

from ...protocols.inquiry import Inquiry, WarrantInquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.delp.lines import ASSUMPTION
from ...protocols.logic.defeasible.language.beliefs import NOT
from ...protocols.logic.defeasible.search.bounds import UNBOUNDED, Bound
from ...protocols.logic.defeasible.search.program import Program
from ...protocols.logic.syntax.literals import atom_of, complement
from .searches import Searches
from .wants import Want, Wants


class WeakPoints(Wants, shared="_looked_at"):
    """Only what could overturn the verdict."""

    def __init__(self, inquiry: Inquiry, searches: Searches) -> None:
        super().__init__(inquiry, searches)
        self._budget = Budget(inquiry.setup.limits)
        self._looked_at: frozenset[str] | None = None
        """The atoms that the last search depended on."""

    def _reconsider(self, beliefs: Sequence[Belief]) -> None:
        inquiry, seen = self._inquiry, self._looked_at
        idle = seen and beliefs and seen.isdisjoint(atom_of(belief.head) for belief in beliefs)
        if idle and not inquiry.ground.strict:
            return
        # Agents must agree on the points, so nothing that one compiled before may sway the search.
        program = inquiry.program(inquiry.public, budget=self._budget)
        points = list(dict.fromkeys(self._deciding_points(program)))
        self._looked_at = frozenset(map(atom_of, program.literals()))
        self._budget.spend(len(self._looked_at))
        program.close()
        if points != self._points:
            self._restart(points)

    def _deciding_points(self, program: Program) -> Iterator[Want]:
        inquiry, fallen = cast(WarrantInquiry, self._inquiry), set[str]()
        ties: list[tuple[str, int]] = []
        for claim in inquiry.sides:
            decision = inquiry.semantics.decide(program, claim, every_instance=True)
            # It takes an offer to lift the bar on a tie, and offers are made only with variables.
            for literal, bound in decision.weak_points(bar_ties=inquiry.general):
                if inquiry.lull.pressed:
                    yield literal, Bound(bound.level)
                elif literal not in bound.barred:
                    yield literal, bound
            if (inquiry.general or inquiry.named) and not inquiry.lull.pressed:
                ties += decision.ties()
            for row in (row for tree in decision.trees for row in tree) if inquiry.named else ():
                if row.mark == "U" and row.depth:
                    rival = row.content.claim
                    fallen.add(NOT + rival if row.relation == ASSUMPTION else complement(rival))
            if decision.won:
                break
        self.ties = ties
        self.fallen = frozenset(literal for literal in fallen if "(" in literal)
        if inquiry.ground.criterion == "specificity":
            # A new argument for a premise of a strict rule can change which is more specific.
            yield from ((one, UNBOUNDED) for one in inquiry.threats if inquiry.ground.mentions(one))
