"""The attack graph of a game, as it grows move by move."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ...protocols.explain.narration import listed
from ...protocols.explain.tables import Table
from ...protocols.logic.abstract.drawing import Drawing, Vertex
from ...protocols.logic.abstract.framework import Framework
from ...protocols.logic.abstract.statements import names_in, spelt
from ..analysis.review import Review

MOST = 60
"""The most arguments that are drawn."""
Item = tuple[str, ...]
"""An argument alone, or an attacker and its target."""


class GameGraph:
    """The arguments and attacks that a game's moves have stated, each once."""

    def __init__(self, review: Review, last: int) -> None:
        self._part, self.semantics = review.part, review.protocol.graph_semantics
        self.said: dict[Item, int] = {}
        """Each argument and attack up to the `last` move, with the move that first stated it."""
        for move in review.moves[:last] if self.semantics else ():
            for belief in review.start.beliefs_in(move):
                self.said.setdefault(names_in(belief), move.number)

    def __bool__(self) -> bool:
        """Whether the dialogue is a game over a graph that is neither empty nor too large."""
        return 0 < len(_arguments(self.said)) <= MOST

    def labels(self, number: int) -> dict[str, str]:
        """Each argument's label after that move. The extension holds the topic, if any can."""
        items = [item for item, first in self.said.items() if first <= number]
        attacks = [(item[0], item[1]) for item in items if len(item) == 2]
        graph = Framework(_arguments(items), attacks, self._part.limits or self._part.header.limits)
        extension = graph.credulous(graph.arguments[0], self.semantics).extension
        return graph.labelling(extension or next(graph.extensions(self.semantics), ()))

    def table(self) -> Table:
        """The graph as text."""
        labels, attackers = self.labels(len(self._part.moves)), defaultdict[str, list[str]](list)
        for *attacker, target in self.said:
            attackers[target] += attacker
        rows = [
            [name, labels[name], self._speaker(name), ", ".join(attackers[name])] for name in labels
        ]
        columns = ["argument", "label", "put forward by", "attacked by"]
        return Table(f"The attack graph, under the {self.semantics} semantics", columns, rows)

    def drawing(self, held: Mapping[Item, list[str]], glossary: Mapping[str, str]) -> Drawing:
        """The graph laid out. What the agents `held` and never said is added, if there is room."""
        items = [*self.said, *held]
        items = items if len(_arguments(items)) <= MOST else list(self.said)
        places = {name: place for place, name in enumerate(_arguments(items))}
        labels = self.labels(len(self._part.moves))

        def caption(name: str) -> str:
            words = glossary.get(spelt(name)) or self._part.glossary.get(spelt(name), "")
            who = self._speaker(name) or f"known to {listed(held.get((name,), ()))}"
            return f"{words} ({who})".lstrip()

        nodes = [Vertex(name, labels.get(name, ""), caption(name)) for name in places]
        edges = {(places[item[0]], places[item[1]]): item for item in items if len(item) == 2}
        return Drawing(nodes, edges, [edge for edge in edges if edges[edge] not in self.said])

    def _speaker(self, name: str) -> str:
        number = self.said.get((name,))
        return self._part.moves[number - 1].speaker if number else ""


def _arguments(items: Collection[Item]) -> list[str]:
    return list({name: None for item in items for name in item})
