"""What an agent of a population takes away from a dialogue, and what it then forgets."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ...protocols import Move, Protocol
from ...protocols.logic import logic_named
from ...protocols.moves import shown
from ..hearsay import as_belief
from ..view import View

Learn = Callable[[View, list[str]], Any]
"""A function that gives the beliefs to learn, from the final view and the beliefs heard."""


def heard_in(view: View) -> list[str]:
    """The beliefs that others uttered to this agent, in order, but for the common ground."""
    return _beliefs_in(view, (move for move in view.state.moves if move.speaker != view.name))


def uttered(view: View, heard: list[str]) -> list[str]:
    """The beliefs that the agent heard, and those of its own that it uttered.

    Of two agents who hold a belief, only one need say it, and spelling may decide which.
    """
    said = _beliefs_in(view, (move for move in view.state.moves if move.speaker == view.name))
    return list(dict.fromkeys([*heard, *(belief for belief in said if belief in view.beliefs)]))


def _beliefs_in(view: View, moves: Iterable[Move]) -> list[str]:
    state: Protocol = view.state
    moves = (move for move in moves if move.content is not None)
    texts = dict.fromkeys(str(item) for move in moves for item in sorted(state.beliefs_in(move)))
    logic, given = view.beliefs.logic, set(state.given())
    return [b for text in texts if text not in given and (b := as_belief(text, logic))]


def accepted(view: View, heard: list[str]) -> list[str]:
    """The beliefs heard that the agent committed itself to, or that the verdict rests on."""
    state: Protocol = view.state
    logic, kept = logic_named(state.logic), set(state.commitments[view.name])
    grounds = {shown(m.content): state.beliefs_in(m) for m in state.moves if m.content is not None}
    for content in _standing(state) if heard else ():
        argument, text = logic.argument(content), shown(content)
        kept.update(argument.support if argument else grounds.get(text) or [text])
    return [belief for belief in heard if belief in kept or logic.statement(belief) in kept]


def _standing(state: Protocol) -> Iterator[object]:
    """The arguments found and the tree nodes that stand. Unmarked ones follow their parent."""
    outcome = state.outcome()
    yield from outcome.arguments
    for tree in outcome.trees:
        line = [True]
        for row in tree:
            line[row.depth + 1 :] = [state.marks.get(row.mark, line[row.depth])]
            if line[-1]:
                yield row.content


LEARNING: Mapping[str, Learn] = {
    "uttered": uttered,
    "heard": lambda view, heard: heard,
    "accepted": accepted,
    "nothing": lambda view, heard: (),
}
