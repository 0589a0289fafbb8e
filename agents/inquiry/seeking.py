"""The order in which an agent gives things away: closed questions, open ones, then `say_last`."""

from collections.abc import Callable, Sequence

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ...protocols.logic.defeasible import Rule
from ...protocols.logic.defeasible.bounds import Bound
from ...protocols.logic.defeasible.unification import is_ground, signature
from ...protocols.logic.literals import complement
from ..view import View
from .agenda import Agenda
from .joins import Joins
from .mind import InquiryMind
from .questions import OpenQuestions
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
    # Others must know a rule, before they can help to find which of its instances are blocked.
    early = agenda.wants.ties and mind.own.general and not mind.inquiry.general
    move = (agenda.opening(view) if early else None) or agenda.assertion(view)
    # A close at the top may be the agent's last move, so nothing can be put off any longer.
    if not move and mind.inquiry.at_top and agenda.wants.stop_waiting():
        agenda.catch_up()
        move = agenda.assertion(view)
    return move or agenda.opening(view) or _join(view, mind, agenda.wants)


def press(view: View, mind: InquiryMind) -> Move | None:
    """Ask the others to go on from literals that have fallen, if nobody has yet."""
    inquiry = mind.inquiry
    if inquiry.general and inquiry.at_top and not inquiry.lull.pressed:
        return view.move("offer", complement(inquiry.topic.head))
    return None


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
    move = joins.continuation(view) or _look_beneath_ties(view, mind, wants)
    return move or joins.move(view, wants.joins(), wants.fallen)


def _look_beneath_ties(view: View, mind: InquiryMind, wants: Wants) -> Move | None:
    """A blocked literal stays barred only if nobody could help it to escape its blocker."""
    questions = mind.kept(OpenQuestions)
    for literal, level in wants.ties if mind.inquiry.at_top else ():
        if signature(complement(literal)) in mind.own.assumed:
            return press(view, mind)
        if belief := next(questions.beneath_tie(literal, level), None):
            move = view.move("open", belief.rule)
            helps = belief.level <= level and not questions.unnamed(belief.individuals)
            return move if helps and view.allows(move) else press(view, mind)
    return None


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
