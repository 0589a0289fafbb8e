"""The dialogues that are nested in a dialogue."""

from collections.abc import Sequence

from ...protocols import Move


def nests(moves: Sequence[Move]) -> dict[int, int]:
    """The first move of each nested dialogue, with its last.

    A move starts one if it lies deeper than the move before it, or if it replies to a move at
    another depth with the act that started the one before.
    """
    last: dict[int, int] = {}
    starts: list[Move] = []
    for move in moves:
        while starts and (starts[-1].depth > move.depth or _follows(starts[-1], move, moves)):
            last[starts.pop().number] = move.number - 1
        if move.depth > (starts[-1].depth if starts else 0):
            starts.append(move)
    last |= {start.number: len(moves) for start in starts}
    return dict(sorted(last.items()))


def _follows(start: Move, move: Move, moves: Sequence[Move]) -> bool:
    outer = move.target is not None and moves[move.target - 1].depth != move.depth
    return outer and (move.depth, move.act) == (start.depth, start.act)
