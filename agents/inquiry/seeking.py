"""The order in which an agent gives things away: closed questions, open ones, then `say_last`."""

from collections.abc import Callable, Sequence

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ...protocols.logic.defeasible import Rule
from ...protocols.logic.defeasible.unification import is_ground
from ..view import View
from .agenda import Agenda
from .joins import Joins
from .mind import InquiryMind
from .wants import Everything, Wants
from .weak_points import WeakPoints


def take_turn(view: View, choose: Callable[[View, InquiryMind], Move | None]) -> Move | None:
    """The move that a strategy chooses from what the agent says freely, else a last word."""
    mind = InquiryMind.of(view)
    inquiry = mind.inquiry
    if not inquiry.nest:
        return view.move("open", inquiry.topic)
    if not view.may_reply_to(inquiry.nest[-1].opened):
        return None
    move = choose(view, mind) or (mind.unreserved and _last_word(view, mind.unreserved))
    if not move or move.act == "close":
        return None if view.name in inquiry.closers else view.move("close", inquiry.nest[-1].topic)
    # Where turns are long, an offer must still leave the floor to the others.
    latest = inquiry.lull.latest
    repeats = move.act == "offer" and next(reversed(latest), None) == view.name
    return None if repeats and latest[view.name].act == "offer" else move


def seek(view: View, mind: InquiryMind, agenda: Agenda) -> Move | None:
    """A move towards a wanted argument, if the agent has one."""
    agenda.catch_up()
    return agenda.assertion(view) or agenda.opening(view) or _join(view, mind, agenda.wants)


def weak_points(mind: InquiryMind) -> Agenda:
    """The agenda for all that could change the outcome."""
    kind = WeakPoints if isinstance(mind.inquiry, WarrantInquiry) else Everything
    return Agenda(mind, kind(mind.inquiry, mind.searches))


def everything(mind: InquiryMind) -> Agenda:
    """The agenda for all that bears on the topic."""
    return Agenda(mind, Everything(mind.inquiry, mind.searches))


def _join(view: View, mind: InquiryMind, wants: Wants) -> Move | None:
    if not mind.inquiry.general:
        return None
    joins = mind.kept(Joins)
    return joins.continuation(view) or joins.move(view, wants.joins(), wants.fallen)


def _last_word(view: View, mind: InquiryMind) -> Move | None:
    """An agent with marks waits whether or not they match, so that its waiting tells nothing."""
    inquiry, lull = mind.inquiry, mind.inquiry.lull
    if not inquiry.at_top:
        return None
    others = (name for name in inquiry.participants if name != view.name)
    if view.name not in lull.holding_back or not lull.spent.issuperset(others):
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
    return move or agenda.opening(view) or _join(view, mind, agenda.wants)


class _Promising(WeakPoints):
    """Only through the rules whose premises this agent could all supply."""

    def _worth_asking(self, premises: Sequence[str], rule: Rule, bound: float) -> Sequence[str]:
        hoped = self._searches.hoped(bound)
        return premises if all(map(hoped.answers, filter(is_ground, rule.body))) else ()
