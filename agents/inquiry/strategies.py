"""The inquiries' strategies: `frugal`, and Black & Hunter's `exhaustive` (Def. 33 and Fig. 3)."""

from collections.abc import Callable

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ..view import View
from .mind import InquiryMind


def frugal(view: View) -> Move | None:
    """Say what the planner intends towards an argument that could turn the verdict, else close."""
    inquiry = InquiryMind.of(view).inquiry
    # Without the repairs, an agent that left a sub-dialogue early could not return to it.
    if not (isinstance(inquiry, WarrantInquiry) and inquiry.repaired):
        return exhaustive(view)
    return _take_turn(view, lambda view, mind: mind.inquirer.next_move(view, everything=False))


def exhaustive(view: View) -> Move | None:
    """Assert the least new argument that is legal, else open the least rule, else close."""
    return _take_turn(view, _least_move)


def _least_move(view: View, mind: InquiryMind) -> Move | None:
    inquiry = mind.inquiry
    if inquiry.general or inquiry.has_offers or (inquiry.extended and mind.own.general):
        # To make every legal assertion would be to publish every record.
        return mind.inquirer.next_move(view, everything=True)
    claims = mind.agenda()
    for argument in mind.arguments(claims):
        move = view.move("assert", argument)
        if (inquiry.asks_about(argument.claim) and view.heard_all) or view.allows(move):
            return move
    rules = [
        ranked[-1] for head in claims if (ranked := mind.unopened(head)) and inquiry.may_open(head)
    ]
    return view.move("open", min(rules)[1]) if rules else None


def _take_turn(view: View, choose: Callable[[View, InquiryMind], Move | None]) -> Move | None:
    """The move that a strategy chooses from what the agent says freely, else a last word."""
    mind = InquiryMind.of(view)
    inquiry = mind.inquiry
    if not inquiry.nest:
        return view.move("open", inquiry.topic)
    if not view.may_reply_to(inquiry.nest[-1].opened):
        return None
    move = choose(view, mind) or (mind.unreserved and mind.inquirer.last_word(view))
    if not move or move.act == "close":
        return None if view.name in inquiry.closers else view.move("close", inquiry.nest[-1].topic)
    # Where turns are long, an agent that only waits must leave the floor to the others.
    last = mind.heard[-1]
    return (
        None
        if (last.speaker, last.act, last.content) == (view.name, "offer", move.content)
        else move
    )
