"""The inquiries' strategies: `frugal`, and Black & Hunter's `exhaustive` (Def. 33 and Fig. 3)."""

from collections.abc import Callable

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ..view import View
from .last_word import last_word
from .mind import InquiryMind
from .seeking import everything, press, seek, weak_points


def frugal(view: View) -> Move | None:
    """Assert an argument that is wanted, else open a rule for a wanted literal, else close."""
    inquiry = InquiryMind.of(view).inquiry
    # Without the repairs, an agent that left a sub-dialogue early could not return to it.
    if not (isinstance(inquiry, WarrantInquiry) and inquiry.repaired):
        return exhaustive(view)
    return _take_turn(view, _wanted_move)


def _wanted_move(view: View, mind: InquiryMind) -> Move | None:
    return seek(view, mind, mind.kept(weak_points))


def exhaustive(view: View) -> Move | None:
    """Assert the least new argument that is legal, else open the least rule, else close."""
    return _take_turn(view, _least_move)


def _least_move(view: View, mind: InquiryMind) -> Move | None:
    inquiry = mind.inquiry
    if inquiry.general or (inquiry.extended and mind.own.general):
        # To make every legal assertion would be to publish every record.
        move = seek(view, mind, mind.kept(everything))
        # It does not follow the verdict, so it cannot tell what a frugal partner has barred.
        return move or (press(view, mind) if isinstance(inquiry, WarrantInquiry) else None)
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
    move = choose(view, mind) or (mind.unreserved and last_word(view, mind.unreserved))
    if not move or move.act == "close":
        return None if view.name in inquiry.closers else view.move("close", inquiry.nest[-1].topic)
    # Where turns are long, an offer must still leave the floor to the others.
    latest = inquiry.lull.latest
    repeats = move.act == "offer" and next(reversed(latest), None) == view.name
    return None if repeats and latest[view.name].act == "offer" else move
