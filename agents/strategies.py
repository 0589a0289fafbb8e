"""What a strategy is, and those that suit every protocol."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from ..protocols import IllegalMove, Move
from ..protocols.turns import drawn
from .lookahead import Lookahead
from .mind import Mind
from .view import View

Strategy = Callable[[View[Any]], Move | Awaitable[Move | None] | None]
"""From a view to a move. None passes the floor on, where the rules allow that."""


def random_move(view: View) -> Move | None:
    """A seeded choice among the legal moves. Where it is safe, ending the turn is one of them."""
    mind = Mind.of(view)
    choices: list[Move | None] = list(mind.candidates())
    manager = mind.state.turn_manager
    if view.turn == manager.turn and manager.may_end_turn and mind.state.ends_in_silence:
        choices.append(None)
    # The first legal one in a random order is a fair draw, and the rest need no check.
    for move in drawn(choices, view.rng):
        try:
            return move and view.check(move)
        except IllegalMove:
            continue
    return None


GENERIC: Mapping[str, object] = {"random": random_move, "lookahead": Lookahead}
