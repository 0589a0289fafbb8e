"""Where a new argument could overturn the present verdict of a warrant inquiry.

The search that decides the topic shows these places: the root, if every argument there is
defeated, and whatever would attack an argument that wins. Once nobody has anything to add at them,
the pooled beliefs would decide the topic in the same way.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import cast

from ...protocols.inquiry import Inquiry, WarrantInquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.lines import ASSUMPTION
from ...protocols.logic.defeasible.program import Program
from ...protocols.logic.literals import atom_of, complement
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
        if seen and not inquiry.ground.strict and seen.isdisjoint(atom_of(b.head) for b in beliefs):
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
        for claim in inquiry.sides:
            decision = inquiry.semantics.decide(program, claim, every_instance=True)
            yield from decision.weak_points()
            for row in (row for tree in decision.trees for row in tree) if inquiry.named else ():
                if row.mark == "U" and row.depth:
                    rival = row.content.claim
                    fallen.add(rival if row.relation == ASSUMPTION else complement(rival))
            if decision.won:
                break
        self.fallen = frozenset(literal for literal in fallen if "(" in literal)
        if inquiry.ground.criterion == "specificity":
            # A new argument for a premise of a strict rule can change which is more specific.
            yield from ((one, inf) for one in inquiry.threats if inquiry.ground.mentions(one))
