"""xAIF: the Argument Interchange Format, with the dialogue anchored to what it argues."""

import json
from html import escape
from itertools import count
from typing import Any

from ...protocols.logic import PLAIN
from ...protocols.moves import shown
from ..analysis.attacks import graph_of
from ..analysis.language import logic_of
from ..analysis.sources import dialogues_of
from ..logs.transcript import Transcript
from .caveats import caveat

_FORCES = {
    **dict.fromkeys(("assert", "propose", "offer", "answer"), "Asserting"),
    **dict.fromkeys(("argue", "justify"), "Arguing"),
    **dict.fromkeys(("accept", "concede"), "Agreeing"),
    **dict.fromkeys(("reject", "refuse"), "Disagreeing"),
    "question": "Questioning",
    "challenge": "Challenging",
}
# Where each type of node stands on the canvas: propositions left, locutions right.
_COLUMNS = {"RA": 100, "CA": 100, "I": 350, "YA": 600, "L": 850, "TA": 1100}


def to_xaif(transcript: Transcript) -> str:
    graph = _Graph()
    for part in dialogues_of(transcript).values():
        graph.add(part)
    data = graph.data()
    if mark := caveat(transcript):
        data |= {"caveat": mark, "text": f"{mark}<br>{data['text']}"}
    return json.dumps(data, ensure_ascii=False) + "\n"


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[dict[str, str]] = []
        self._edges: list[tuple[str, str]] = []
        self._locutions: list[dict[str, Any]] = []
        self._people: dict[str, int] = {}
        self._propositions: dict[str, str] = {}
        self._inferences: dict[object, str] = {}
        self._logic = PLAIN

    def add(self, part: Transcript) -> None:
        self._logic = logic_of(part)
        for agent in part.header.participants:
            # Participant 0 means nobody.
            self._people.setdefault(agent, len(self._people) + 1)
        spoken: list[str] = []
        for move in part.moves:
            text = f"{move.speaker}: {move.act} {shown(move.content)}".rstrip()
            spoken.append(locution := self._node("L", text))
            self._locutions.append({"nodeID": locution, "personID": self._people[move.speaker]})
            if move.target:
                self._link([spoken[move.target - 1]], "TA", "Default Transition", locution)
            if shown(move.content):
                force = _FORCES.get(move.act, "Default Illocuting")
                self._link([locution], "YA", force, self._claim(move.content))
        arguments, attacks = graph_of(part, whole=False)
        claims = list(map(self._claim, arguments))
        conflicts = {(claims[a], self._weak_point(arguments[a], arguments[b])) for a, b in attacks}
        for attacker, target in sorted(conflicts):
            self._link([attacker], "CA", "Default Conflict", target)

    def data(self) -> dict[str, Any]:
        rows = {x: count() for x in _COLUMNS.values()}
        spots = ((node["nodeID"], _COLUMNS[node["type"]]) for node in self._nodes)
        edges = [{"fromID": source, "toID": target} for source, target in self._edges]
        return {
            "AIF": {
                "nodes": self._nodes,
                "edges": [{"edgeID": place, **edge} for place, edge in enumerate(edges, 1)],
                "schemefulfillments": [],
                "descriptorfulfillments": [],
                "participants": [
                    {"participantID": place, "firstname": name, "surname": ""}
                    for name, place in self._people.items()
                ],
                "locutions": self._locutions,
            },
            # Mapping tools show this field as HTML.
            "text": "<br>".join(escape(n["text"]) for n in self._nodes if n["type"] == "L"),
            "dialog": True,
            "OVA": {
                **dict.fromkeys(("firstname", "surname", "url"), ""),
                "nodes": [
                    {"nodeID": id, "visible": True, "x": x, "y": 60 + 120 * next(rows[x])}
                    | {"timestamp": ""}
                    for id, x in spots
                ],
                "edges": [edge | {"visible": True} for edge in edges],
            },
        }

    def _claim(self, content: object) -> str:
        """The node of what is claimed. An argument also gets an inference from its support."""
        if not (argument := self._logic.argument(content)):
            return self._proposition(shown(content))
        claim = self._proposition(argument.claim)
        if argument not in self._inferences:
            premises = [node for node in map(self._proposition, argument.support) if node != claim]
            self._inferences[argument] = (
                self._link(premises, "RA", "Default Inference", claim) if premises else claim
            )
        return claim

    def _weak_point(self, attacker: object, target: object) -> str:
        """What an attack denies: the target's claim or a premise, or else its inference."""
        logic = self._logic
        ours, theirs = logic.argument(attacker), logic.argument(target)
        if not (ours and theirs):
            return self._claim(target)
        stated = {theirs.claim, *map(logic.statement, theirs.support)}
        for attack in logic.attacks([ours, theirs], ()):
            if (attack.attacker, attack.target) == (0, 1) and attack.point in stated:
                return self._proposition(attack.point)
        return self._inferences[theirs]

    def _proposition(self, text: str) -> str:
        if (bare := self._logic.statement(text)) not in self._propositions:
            self._propositions[bare] = self._node("I", bare)
        return self._propositions[bare]

    def _link(self, sources: list[str], kind: str, text: str, target: str) -> str:
        node = self._node(kind, text)
        self._edges += [*((source, node) for source in sources), (node, target)]
        return node

    def _node(self, kind: str, text: str) -> str:
        self._nodes.append({"nodeID": str(len(self._nodes) + 1), "text": text, "type": kind})
        return self._nodes[-1]["nodeID"]
