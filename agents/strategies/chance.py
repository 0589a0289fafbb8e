"""The `random` strategy."""

from contextlib import suppress

from ...protocols import IllegalMove, Move
from ...protocols.turns import drawn
from ..mind import Mind
from ..view import View


def random_move(view: View) -> Move | None:
    """A seeded choice among the legal moves. Where it is safe, ending the turn is one of them."""
    choices: list[Move | None] = list(Mind.of(view).candidates())
    manager = view.state.turn_manager
    if view.turn == manager.turn and manager.may_end_turn and view.state.ends_in_silence:
        choices.append(None)
    # The first legal one in a random order is a fair draw, and the rest need no check.
    for move in drawn(choices, view.rng):
        with suppress(IllegalMove):
            return move and view.check(move)
    return None
