"""A dialogue's arguments as an abstract argumentation framework."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...protocols import Move, Tree
from ...protocols.explain.blocks import MARKS
from ...protocols.explain.trees import parents
from ...protocols.logic import Case, Logic
from ...protocols.moves import shown
from .review import Review
from .sources import Source, transcript_of, warn_if_partial


class AttackGraph(NamedTuple):
    """A dialogue's arguments, and the attacks among them."""

    arguments: list[Any]
    """The arguments, in the order in which the exports number them."""
    attacks: list[tuple[int, int]]
    """Each attacker with its target, as places in `arguments`."""


def attack_graph(transcript: Source, whole: bool = True) -> AttackGraph:
    """The defeats in one dialogue's dialectical trees: `whole`, or as a reader is shown them.

    Where it has none: the arguments uttered, and their attacks, whatever their strength.
    """
    warn_if_partial(transcript := transcript_of(transcript))
    return graph_of(Review(transcript), whole)


def graph_of(review: Review, whole: bool = True) -> AttackGraph:
    """As `attack_graph`, for a caller that says itself when the dialogue is partial."""
    part, logic = review.part, review.logic
    forest = part.state.forest() if whole and part.rules_checked else part.trees()
    if trees := [tree for tree in forest if tree.mark in MARKS]:
        arguments = _distinct(row.content for tree in trees for row in tree)
        places = {text: place for place, text in enumerate(arguments)}
        pairs = {(places[a], places[b]) for tree in trees for a, b in _defeats(tree, logic)}
    else:
        uttered = filter(None, (argument_in(review, move) for move in part.moves))
        arguments = _distinct([*uttered, *part.outcome.arguments])
        cases = [logic.argument(content) or Case(text) for text, content in arguments.items()]
        beliefs = {belief for move in part.moves for belief in review.start.beliefs_in(move)}
        pairs = {(attack.attacker, attack.target) for attack in logic.attacks(cases, beliefs)}
    return AttackGraph(list(arguments.values()), sorted(pairs))


def argument_in(review: Review, move: Move) -> Any:
    """The argument that a move holds, or makes by what it replies to. None if there is none."""
    if review.logic.argument(move.content):
        return move.content
    made = review.start.argument_in(move, review.moves[move.target - 1] if move.target else None)
    return made and Case(review.logic.statement(made[0]), tuple(made[1]))


def is_set(content: object) -> bool:
    """Whether content is a bare collection, which says no more than its items do."""
    return isinstance(content, tuple | frozenset) and not hasattr(content, "_fields")  # pyright: ignore[reportUnknownArgumentType]


def _distinct(contents: Iterable[Any]) -> dict[str, Any]:
    return {shown(content): content for content in contents}


def _defeats(tree: Tree, logic: Logic) -> Iterator[tuple[str, str]]:
    rows, texts = list(tree), [shown(row.content) for row in tree]
    for place, parent in enumerate(parents(rows)):
        if parent is not None:
            yield texts[place], texts[parent]
            if logic.defeats_back(rows[parent], rows[place]):
                yield texts[parent], texts[place]
