"""The attack graph of a game, as it grows move by move."""

from collections.abc import Collection, Iterator, Mapping

from ...protocols.explain.narration import listed
from ...protocols.logic.abstract.drawing import Drawing, Vertex
from ...protocols.logic.abstract.framework import Framework
from ...protocols.logic.abstract.statements import names_in, spelt
from ..logs.proceedings import Proceedings

MOST = 60
"""The most arguments that are drawn."""
Item = tuple[str, ...]
"""An argument alone, or an attacker and its target."""


class GameGraph:
    """The arguments and attacks that a game's moves have stated, each once."""

    def __init__(self, part: Proceedings, semantics: str) -> None:
        self._part, self._semantics, state = part, semantics, part.state_after(0)
        self.said: dict[Item, int] = {}
        """The move that first stated each."""
        for move in part.moves:
            for belief in state.beliefs_in(move):
                self.said.setdefault(names_in(belief), move.number)

    @classmethod
    def of(cls, part: Proceedings) -> "GameGraph | None":
        """None if the dialogue is no game over a graph, or its graph is empty or too large."""
        graph = cls(part, semantics) if (semantics := part.rules.graph_semantics) else None
        return graph if graph and 0 < len(_arguments(graph.said)) <= MOST else None

    def labels(self, number: int) -> dict[str, str]:
        """After that move, under an extension that has the first argument if any does."""
        items = [item for item, first in self.said.items() if first <= number]
        attacks = [(item[0], item[1]) for item in items if len(item) == 2]
        graph = Framework(_arguments(items), attacks, self._part.limits or self._part.header.limits)
        extension = graph.credulous(graph.arguments[0], self._semantics).extension
        return graph.labelling(extension or next(graph.extensions(self._semantics), ()))

    def drawing(self, held: Mapping[Item, list[str]], glossary: Mapping[str, str]) -> Drawing:
        """As it was at the end. If there is room, it adds what the agents `held` and never said."""
        items = [*self.said, *held]
        items = items if len(_arguments(items)) <= MOST else list(self.said)
        places = {name: place for place, name in enumerate(_arguments(items))}
        labels = self.labels(len(self._part.moves))

        def caption(name: str) -> Iterator[str]:
            if words := glossary.get(spelt(name)):
                yield words
            if number := self.said.get((name,)):
                yield f"({self._part.moves[number - 1].speaker})"
            else:
                yield f"(known to {listed(held.get((name,), ()))})"

        nodes = [Vertex(name, labels.get(name, ""), " ".join(caption(name))) for name in places]
        edges = {(places[item[0]], places[item[1]]): item for item in items if len(item) == 2}
        return Drawing(nodes, edges, [edge for edge in edges if edges[edge] not in self.said])


def graph_html(part: Proceedings) -> str:
    """The final graph, or nothing if there is none to draw."""
    graph = GameGraph.of(part)
    return graph.drawing({}, part.glossary).svg() if graph else ""


def _arguments(items: Collection[Item]) -> list[str]:
    return list({name: None for item in items for name in item})
