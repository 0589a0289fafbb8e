"""The exhaustive strategy (Black & Hunter, Def. 33 and Fig. 3)."""

from ...protocols import Move
from ..view import View
from .mind import InquiryMind


def exhaustive(view: View) -> Move | None:
    """Assert the least new argument that is legal, else open the least rule, else close."""
    mind = InquiryMind.of(view)
    inquiry = mind.inquiry
    if not inquiry.nest:
        return view.move("open", inquiry.topic)
    if not view.may_reply_to(inquiry.nest[-1].opened):
        return None
    claims = mind.agenda()
    for argument in mind.arguments(claims):
        move = view.move("assert", argument)
        if (inquiry.asks_about(argument.claim) and view.heard_all) or view.allows(move):
            return move
    rules = [
        ranked[-1] for head in claims if (ranked := mind.unopened(head)) and inquiry.may_open(head)
    ]
    return view.move("open", min(rules)[1]) if rules else close(view, mind)


def close(view: View, mind: InquiryMind) -> Move | None:
    inquiry = mind.inquiry
    return None if view.name in inquiry.closers else view.move("close", inquiry.nest[-1].topic)
