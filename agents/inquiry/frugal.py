"""The frugal strategy: it makes only moves that could overturn the present verdict."""

from ...protocols import Move
from ...protocols.inquiry import WarrantInquiry
from ..view import View
from .exhaustive import exhaustive
from .mind import InquiryMind
from .seeking import seek, take_turn, weak_points


def frugal(view: View) -> Move | None:
    """Assert an argument that is wanted, else open a rule for a wanted literal, else close."""
    inquiry = InquiryMind.of(view).inquiry
    # Without the repairs, an agent that left a sub-dialogue early could not return to it.
    if not (isinstance(inquiry, WarrantInquiry) and inquiry.repaired):
        return exhaustive(view)
    return take_turn(view, _next_move)


def _next_move(view: View, mind: InquiryMind) -> Move | None:
    return seek(view, mind, mind.kept(weak_points))
