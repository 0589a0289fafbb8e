"""The exhaustive strategy (Black & Hunter, Def. 33 and Fig. 3)."""

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ..view import View
from .mind import InquiryMind
from .seeking import everything, press, seek, take_turn


def exhaustive(view: View) -> Move | None:
    """Assert the least new argument that is legal, else open the least rule, else close."""
    return take_turn(view, _next_move)


def _next_move(view: View, mind: InquiryMind) -> Move | None:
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
