"""Which moments of a dialogue the page draws."""

from collections.abc import Iterator, Sequence

from ....protocols import Dialogue, Move, Outcome, Protocol
from ...logs.phrases import verdict_label
from ...logs.proceedings import Proceedings, step_again

WORK, WORK_PER_MOVE, FEWEST = 60_000, 10, 8
_SHORT = 16
"""A gap this short is searched move by move, since a fork can cost as much as a replay."""


def sample(telling: Sequence[int], moves: int, size: int) -> Sequence[int]:
    """An even sample of the `telling` moves, which are those that may change the outcome.

    Working out an outcome costs about its `size`, so doing so at every move is quadratic.
    """
    affordable = max(FEWEST, (WORK + WORK_PER_MOVE * moves) // (size + 1))
    return telling[:: len(telling) // (affordable + 1) + 1]


def moments(
    part: Proceedings, telling: Sequence[int], wanted: Sequence[int]
) -> Iterator[tuple[int, Protocol, Outcome]]:
    """The moments to draw: the start, the `wanted` moves, the end, and changes of verdict."""
    dialogue, moves, at = part.restart(), part.moves, 0
    outcome = dialogue.outcome() if moves else part.outcome
    yield 0, dialogue.state, outcome
    skipped = set(telling).difference(wanted)
    for number in sorted({*wanted, len(moves)} - {0}):
        gap = not skipped.isdisjoint(range(at + 1, number))
        before = dialogue.fork() if gap else None
        verdict = verdict_label(outcome)
        _advance(dialogue, moves[at:number])
        outcome = part.outcome if part.finished and number == len(moves) else dialogue.outcome()
        while before and verdict != verdict_label(outcome):
            at, before = _change(before, verdict, moves, at, number)
            if at == number:
                break
            between = before.outcome()
            verdict = verdict_label(between)
            yield at, before.state, between
        at = number
        yield at, dialogue.state, outcome


def _change(
    dialogue: Dialogue, verdict: str, moves: Sequence[Move], low: int, high: int
) -> tuple[int, Dialogue]:
    """Bisect for a move that ends the verdict, which holds at `low` and not at `high`."""
    while high - low > _SHORT:
        middle = (low + high) // 2
        trial = _advance(dialogue.fork(), moves[low:middle])
        if verdict_label(trial.outcome()) == verdict:
            low, dialogue = middle, trial
        else:
            high = middle
    for move in moves[low : high - 1]:
        step_again(dialogue, move)
        if dialogue.state.may_tell(move) and verdict_label(dialogue.outcome()) != verdict:
            return move.number, dialogue
    return high, _advance(dialogue, moves[high - 1 : high])


def _advance(dialogue: Dialogue, moves: Sequence[Move]) -> Dialogue:
    for move in moves:
        step_again(dialogue, move)
    return dialogue
