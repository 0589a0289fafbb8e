"""When an agent says what it has marked `say_last`."""

from collections.abc import Sequence

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ...protocols.logic.defeasible import Rule
from ...protocols.logic.defeasible.language.unification import is_ground
from ...protocols.logic.defeasible.search.bounds import Bound
from ..view import View
from .agenda import Agenda
from .mind import InquiryMind
from .seeking import join, weak_points
from .weak_points import WeakPoints


def last_word(view: View, mind: InquiryMind) -> Move | None:
    """An agent with marks waits whether or not they match, so that its waiting tells nothing."""
    inquiry, lull = mind.inquiry, mind.inquiry.lull
    if not inquiry.at_top:
        return None
    if view.name not in lull.holding_back or not lull.spent.issuperset(mind.others):
        return view.move("offer")
    agenda = mind.kept(weak_points)
    agenda.catch_up()
    move = None
    if isinstance(inquiry, WarrantInquiry):
        promising = Agenda(mind, _Promising(inquiry, mind.searches))
        promising.catch_up()
        move = promising.assertion(view)
    # If another agent holds something back too, nobody can tell whether the two would fit.
    if not move and (len(lull.holding_back) > 1 or not isinstance(inquiry, WarrantInquiry)):
        move = agenda.assertion(view)
    return move or agenda.opening(view) or join(view, mind, agenda.wants)


class _Promising(WeakPoints):
    """Only through the rules whose premises this agent could all supply."""

    def _worth_asking(self, premises: Sequence[str], rule: Rule, bound: Bound) -> Sequence[str]:
        closed = set(filter(is_ground, rule.body))
        return premises if closed <= self._could_follow(closed, bound) else ()

    def _could_follow(self, literals: set[str], bound: Bound) -> set[str]:
        """A join that waits for a closed premise has not been tried, so it may yet succeed."""
        hoped, shared = self._searches.hoped(bound), self._searches.shared(bound)
        goals, seen, met = sorted(literals), set(literals), set[str]()
        ways: list[tuple[str, set[str]]] = []
        for goal in goals:
            if hoped.answers(goal):
                met.add(goal)
                continue
            for rule in self._general_rules(goal):
                closed = set(filter(is_ground, rule.body))
                if not all(map(shared.answers, closed)):
                    ways.append((goal, closed))
                    goals += sorted(closed - seen)
                    seen |= closed
        while new := {head for head, closed in ways if head not in met and closed <= met}:
            met |= new
        return met
