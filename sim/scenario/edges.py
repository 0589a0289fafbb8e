"""A population's network when it is given edge by edge: as a list, a graph or a CSV file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast
from unicodedata import normalize

from pydantic import InstanceOf, StrictBool

from ...agents.beliefs.cells import CellReader
from ...agents.beliefs.sheets import Selection, csv_sheet
from ...agents.files import Fetched, fetch, in_file
from ...agents.profile import Origin
from ...agents.validation import validated
from ...protocols import BadInput, Model
from ...protocols.errors import suggestion

Neighbours = Mapping[str, Mapping[str, float]]
"""For each agent, its neighbours and the weight of the edge to each."""
_HEAVIEST = 1e100
"""The greatest weight, which is low enough that no sum of weights overflows."""


class EdgeFile(Model):
    """A CSV file with one edge in each row, and the names of its columns."""

    file: InstanceOf[Fetched] | Path
    source: str = "source"
    target: str = "target"
    weight: str = "weight"
    """The file may lack this column, unless the scenario names it."""
    directed: StrictBool = False
    decimal: Literal[".", ","] | None = None


class _Edge(NamedTuple):
    source: str
    target: str
    weight: object = None
    line: int | None = None


def neighbours_in(spec: Any, names: Sequence[str], origin: Origin) -> Neighbours:
    """The neighbours of each of these agents, in the agents' order."""
    if isinstance(spec, Mapping):
        keys = validated(EdgeFile, cast(object, spec))
        path = origin.folder / keys.file if isinstance(keys.file, Path) else keys.file
        file = fetch(path, origin.limits)
        with in_file(file.name):
            return _linked(list(_read(file.text, keys)), names, keys.directed)
    if hasattr(spec, "is_directed"):
        edges = [_Edge(str(a), str(b), weight) for a, b, weight in spec.edges(data="weight")]
        # A node with no edge also counts in telling names from places.
        edges += [_Edge(str(node), str(node)) for node in spec.nodes]
        return _linked(edges, names, spec.is_directed())
    listed = spec.tolist() if hasattr(spec, "tolist") else spec
    if not isinstance(listed, list | tuple):
        raise BadInput("expected the name of a shape, a list of edges, a graph or a `file`")
    return _linked(list(map(_edge, cast(Iterable[object], listed))), names, directed=False)


def _edge(given: object) -> _Edge:
    parts = cast(Sequence[object], given) if isinstance(given, list | tuple) else [given]
    if len(parts) not in (2, 3):
        example = 'as in ["ann", "bob", 2]'
        raise BadInput(f"an edge is two agents and perhaps a weight, {example}, not `{given}`")
    return _Edge(str(parts[0]), str(parts[1]), parts[2] if parts[2:] else None)


def _read(text: str, keys: EdgeFile) -> Iterator[_Edge]:
    columns = [keys.source, keys.target, keys.weight]
    required = 3 if "weight" in keys.model_fields_set else 2
    sheet = csv_sheet(text, Selection(columns[:required], columns[required:]))
    cells = CellReader(keys.decimal, (), sheet.semicolons)
    used = [sheet.columns[name] for name in columns if name in sheet.columns]
    for line, *row in zip(sheet.rows, *used, strict=True):
        source, target, *weight = (normalize("NFC", str(cell).strip()) for cell in row)
        if not any([source, target, *weight]):
            continue
        try:
            if not all([source, target, *weight]):
                raise BadInput("this edge has a blank cell")
            yield _Edge(source, target, cells.constant(weight[0], False) if weight else None, line)
        except BadInput as error:
            error.line = line
            raise


def _linked(edges: Sequence[_Edge], names: Sequence[str], directed: bool) -> Neighbours:
    places = _places(edges, names)
    linked: list[dict[int, float]] = [{} for _ in names]
    for edge in edges:
        source, target = places[edge.source], places[edge.target]
        for one, other in [(source, target), (target, source)][: 1 if directed else 2]:
            if edge.weight is None:
                linked[one].setdefault(other, 1)
            else:
                linked[one][other] = linked[one].get(other, 0) + _weight(edge)
    return {
        name: {names[n]: weight for n, weight in sorted(linked[at].items()) if weight and n != at}
        for at, name in enumerate(names)
    }


def _places(edges: Sequence[_Edge], names: Sequence[str]) -> Mapping[str, int]:
    """The agent that each node stands for. The nodes are either all names or all places."""
    nodes = {node: edge.line for edge in edges for node in (edge.source, edge.target)}
    by_name = {name: place for place, name in enumerate(names)}
    named = next((node for node in nodes if node in by_name), None)
    places = by_name if named else {str(place): place for place in range(len(names))}
    for node, line in nodes.items():
        if node not in places:
            if not node.isdecimal():
                hint = suggestion(node, names)
            elif named:
                hint = f", but `{named}` is one; the nodes must be all names or all places"
            else:
                hint = f", and the agents' places run from 0 to {len(names) - 1}"
            raise BadInput(f"there is no agent `{node}`{hint}", line=line)
    return places


def _weight(edge: _Edge) -> float:
    with suppress(ValueError):
        if 0 <= (weight := float(str(edge.weight))) <= _HEAVIEST:
            return weight
    reason = f"the weight from {edge.source} to {edge.target} is `{edge.weight}`"
    raise BadInput(f"{reason}; expected a number from 0 to {_HEAVIEST:g}", line=edge.line)
