"""The order in which an agent gives things away: closed questions first, and then open ones."""

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ...protocols.logic.defeasible.language.unification import signature
from ...protocols.logic.syntax.literals import complement
from ..view import View
from .agenda import Agenda
from .joins import Joins
from .lists import Lists
from .mind import InquiryMind
from .questions import OpenQuestions
from .wants import Everything, Wants
from .weak_points import WeakPoints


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
    return move or agenda.opening(view) or join(view, mind, agenda.wants)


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


def join(view: View, mind: InquiryMind, wants: Wants) -> Move | None:
    """A move on the wanted rules that have variables."""
    if not mind.inquiry.general:
        return None
    joins, leads = mind.kept(Joins), wants.joins()
    if move := joins.continuation(view) or _look_beneath_ties(view, mind, wants):
        return move
    # Every rule that could serve is opened first, so that each agent knows what its records give.
    if rule := mind.kept(OpenQuestions).unopened(leads):
        return view.move("open", rule)
    if not (leads and mind.inquiry.at_top):
        return None
    leads = joins.worth_joining(leads)
    return joins.completion(view, leads, wants.fallen) or mind.kept(Lists).move(view, leads)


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
