"""The propositions and conflicts of an AIF map, as arguments and attacks."""

import json
from collections import Counter
from typing import Any, NamedTuple

from ...errors import BadInput
from ...limits import Budget

_KINDS = ("I", "L", "RA", "CA", "MA", "PA", "TA", "YA")


class _Node(NamedTuple):
    kind: str
    text: str


def read_aif(text: str, budget: Budget) -> tuple[list[str], list[tuple[str, str]]]:
    """The arguments, and each attacker with its target."""
    graph = _Map(text, budget)
    conflicts = {
        node: (graph.attackers(node), graph.meant_by(graph.ends[node]))
        for node in graph.nodes
        if graph.kind(node) == "CA"
    }
    touched = {node for sides in conflicts.values() for side in sides for node in side}
    touched.update(node for node, (attackers, _) in conflicts.items() if len(attackers) > 1)
    names = graph.names(touched)
    arguments, attacks = list(names.values()), list[tuple[str, str]]()
    for conflict, (attackers, targets) in conflicts.items():
        if attackers and conflict in names:
            # The conflict holds if its sources do, which an argument that denies each expresses.
            for source in attackers:
                arguments.append(denial := f"not {names[source]}#{conflict}")
                attacks += [(names[source], denial), (denial, names[conflict])]
            attackers = [conflict]
        attacks += [(names[one], names[target]) for one in attackers for target in targets]
    for name, uses in Counter(arguments).most_common(1):
        if uses > 1:
            raise BadInput(f"two arguments would be named `{name}`, so reword that proposition")
    return arguments, attacks


class _Map:
    """An AIF graph: its nodes by their ids, and the edges into and out of each."""

    def __init__(self, text: str, budget: Budget) -> None:
        listed, edges = _parsed(text)
        self._budget, self.nodes = budget, dict[str, _Node]()
        for key, node in listed:
            if node.kind not in _KINDS:
                known = ", ".join(_KINDS)
                raise BadInput(f"node {key} has the type `{node.kind}`, which is none of {known}")
            if self.nodes.setdefault(key, node) != node:
                raise BadInput(f"two different nodes have the `nodeID` {key}")
        self.starts, self.ends = ({key: list[str]() for key in self.nodes} for _ in range(2))
        for start, end in dict.fromkeys(edges):
            if missing := {start, end}.difference(self.nodes):
                raise BadInput(f"an edge names the node {min(missing)}, which is not among `nodes`")
            self.starts[end].append(start)
            self.ends[start].append(end)

    def kind(self, node: str) -> str:
        return self.nodes[node].kind

    def attackers(self, conflict: str) -> list[str]:
        """A conflict's sources. A YA-node only anchors it, and another conflict attacks it."""
        starts = [node for node in self.starts[conflict] if self.kind(node) not in ("YA", "CA")]
        said = [node for node in starts if self.kind(node) in ("I", "L")]
        if starts and not said:
            reason = "must lead from a proposition or a locution"
            raise BadInput(f"to be an attack, the conflict node {conflict} {reason}")
        return self.meant_by(said)

    def meant_by(self, nodes: list[str]) -> list[str]:
        """The nodes, with each inference or locution replaced by what it concludes or says."""
        found, pending, seen = list[str](), list(nodes), set(nodes)
        for node in pending:
            kind, onward = self.kind(node), self.ends[node]
            if kind in ("L", "RA", "YA"):
                self._budget.spend(len(onward))
                onward = [end for end in onward if kind != "L" or self.kind(end) == "YA"]
            if kind in ("RA", "YA") or (kind == "L" and onward):
                pending += [end for end in onward if end not in seen]
                seen.update(onward)
            else:
                found.append(node)
        return found

    def names(self, others: set[str]) -> dict[str, str]:
        """A name for each proposition and for these other nodes. Unique text needs no id."""
        uses = Counter(text for kind, text in self.nodes.values() if kind == "I")
        return {
            key: text if kind == "I" and text and uses[text] == 1 else f"{text}#{key}"
            for key, (kind, text) in self.nodes.items()
            if kind == "I" or key in others
        }


def _parsed(text: str) -> tuple[list[tuple[str, _Node]], list[tuple[str, str]]]:
    try:
        data: Any = json.loads(text)
        data = data.get("AIF", data)
        nodes = [(str(node["nodeID"]), _node(node)) for node in data["nodes"]]
        return nodes, [(str(edge["fromID"]), str(edge["toID"])) for edge in data["edges"]]
    except json.JSONDecodeError as error:
        raise BadInput(f"this is not JSON: {error.msg}", None, error.lineno, error.colno) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        shape = "`nodes` with `nodeID`, `type` and `text`, and `edges` with `fromID` and `toID`"
        raise BadInput(f"expected xAIF, which has {shape}") from None


def _node(data: Any) -> _Node:
    text = data["text"] if data["type"] == "I" else str(data.get("text") or "")
    return _Node(str(data["type"]), " ".join(text.split()))
