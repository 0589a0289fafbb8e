"""The dialogues that are nested in a dialogue."""

from collections.abc import Sequence

from ...protocols import Move


def nests(moves: Sequence[Move]) -> dict[int, int]:
    """The first move of each nested dialogue, with its last.

    A move starts one if it lies deeper than the move before it. It starts a sibling if it has an
    act that elsewhere starts one, and replies to a move at another depth.
    """
    depths = [0, *(move.depth for move in moves)]
    openers = {move.act for move in moves if move.depth > depths[move.number - 1]}
    last: dict[int, int] = {}
    starts: list[Move] = []
    for move in moves:
        sibling = move.target and move.act in openers and depths[move.target] != move.depth
        while starts and starts[-1].depth > (move.depth - 1 if sibling else move.depth):
            last[starts.pop().number] = move.number - 1
        if move.depth > (starts[-1].depth if starts else 0):
            starts.append(move)
    last |= {start.number: len(moves) for start in starts}
    return dict(sorted(last.items()))
