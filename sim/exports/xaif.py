"""xAIF: the Argument Interchange Format, anchored as in Inference Anchoring Theory.

A locution anchors propositions. A transition between two anchors an inference or a conflict.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from itertools import count
from typing import Any

from ...protocols import LimitReached, Move
from ...protocols.logic import Case
from ...protocols.moves import shown
from ..analysis.attacks import AttackGraph, argument_in, graph_of, is_set
from ..analysis.review import Review, reviews
from ..logs.phrases import caveat_mark, mishap
from ..logs.transcript import Transcript

# Where each type of node stands on the canvas: propositions left, locutions right.
_COLUMNS = {"RA": 100, "CA": 100, "I": 350, "YA": 600, "L": 850, "TA": 1100}
# These make sense only as a reply, so it is the transition that carries them.
_RESPONSES = ("Agreeing", "Disagreeing")
_WHOLE = 300


def to_xaif(transcript: Transcript) -> str:
    """One map of all the dialogues in a run."""
    graph = _Graph()
    for review in reviews(transcript).values():
        _Anchoring(graph, review).add()
    data = graph.data()
    if mark := caveat_mark(transcript):
        data |= {"caveat": mark, "text": f"{mark}<br>{data['text']}"}
    return json.dumps(data, ensure_ascii=False) + "\n"


def _name(agent: str) -> tuple[str, str]:
    """A first name and a surname, since OVA reads the two words before a locution's colon."""
    first, _, rest = agent.replace(":", "\N{MODIFIER LETTER COLON}").partition(" ")
    return first, rest.replace(" ", "\N{NO-BREAK SPACE}")


class _Graph:
    """The nodes and edges of an xAIF map, to which each dialogue of a run adds."""

    def __init__(self) -> None:
        self._nodes: list[dict[str, str]] = []
        self._edges: list[tuple[str, str]] = []
        self._locutions: list[dict[str, Any]] = []
        self._lines: list[str] = []
        self._people: dict[str, int] = {}
        self._shared: dict[object, str] = {}

    def person(self, agent: str) -> int:
        # Participant 0 means nobody.
        return self._people.setdefault(agent, len(self._people) + 1)

    def locution(self, agent: str, words: str, fate: str = "") -> str:
        text = f"{' '.join(_name(agent))}: {words}".rstrip()
        node = self._node("L", text)
        self._locutions.append({"nodeID": node, "personID": self.person(agent)})
        self._lines.append(f"{text} ({fate})" if fate else text)
        if fate:
            self._locutions[-1]["delivery"] = fate
        return node

    def proposition(self, text: str) -> str:
        if text not in self._shared:
            self._shared[text] = self._node("I", text)
        return self._shared[text]

    def link(self, sources: Sequence[str], kind: str, text: str, target: str) -> str:
        """The node that joins these, which is made only once."""
        if (key := (frozenset(sources), kind, text, target)) not in self._shared:
            node = self._shared[key] = self._node(kind, text)
            self._edges += [*((source, node) for source in dict.fromkeys(sources)), (node, target)]
        return self._shared[key]

    def _node(self, kind: str, text: str) -> str:
        self._nodes.append({"nodeID": str(len(self._nodes) + 1), "text": text, "type": kind})
        return self._nodes[-1]["nodeID"]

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
                    {"participantID": place, "firstname": _name(who)[0], "surname": _name(who)[1]}
                    for who, place in self._people.items()
                ],
                "locutions": self._locutions,
            },
            # Mapping tools show this field as HTML.
            "text": "<br>".join(map(escape, self._lines)),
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


class _Anchoring:
    """Adds one dialogue to a graph."""

    def __init__(self, graph: _Graph, review: Review) -> None:
        self._graph, self._review, self._part = graph, review, review.part
        self._logic, self._said = review.logic, review.said
        self._spoken: list[str] = []
        self._transitions: dict[int, str] = {}
        self._first: dict[str, int] = {}
        """The move that first stated each proposition."""
        self._made: dict[str, tuple[str, int]] = {}
        """For each argument's text: its inference, and the move that anchors that."""
        self._sets: dict[str, list[str]] = {}

    def add(self) -> None:
        for agent in self._part.header.participants:
            self._graph.person(agent)
        for move in self._part.moves:
            self._add_move(move)
        arguments, attacks = self._attack_graph()
        numbers = list(map(self._assemble, arguments))
        for a, b in attacks:
            point = self._weak_point(arguments[a], arguments[b])
            conflict = self._graph.link(self._claims(arguments[a]), "CA", "Default Conflict", point)
            self._anchor(max(numbers[a], numbers[b]), "Disagreeing", conflict)

    def _add_move(self, move: Move) -> None:
        words, fate = f"{move.act} {shown(move.content)}", mishap(move, self._part.losses)
        locution = self._graph.locution(move.speaker, words, fate)
        self._spoken.append(locution)
        target = self._part.moves[move.target - 1] if move.target else None
        if target:
            self._transition(move.number)
        argument = self._argument_in(move)
        beliefs = [*self._review.start.beliefs_in(move), *(argument.support if argument else ())]
        states = argument or move.gained or beliefs
        force = self._review.protocol.forces.get(
            move.act, "Asserting" if states else "Default Illocuting"
        )
        responds = target and force in _RESPONSES
        # A bare "yes" or "no" is about what it replies to.
        subject = target if target and responds and move.content is None else move
        about = self._claims(subject.content)
        for node in (*about, *self._propositions(() if responds else beliefs)):
            self._first.setdefault(node, move.number)
            anchor = self._transition(move.number) if responds else locution
            self._graph.link([anchor], "YA", force if node in about else "Asserting", node)
        if argument and not responds:
            self._infer(argument, move.number, shown(move.content))

    def _argument_in(self, move: Move) -> Case | None:
        """The argument that a move makes. Content with beliefs in it is one, but for a bare set."""
        text, inside = shown(move.content), tuple(self._said.inside(move.content))
        if inside and is_set(move.content):
            self._sets[text] = self._propositions(inside)
        if argument := argument_in(self._review, move):
            return argument if isinstance(argument, Case) else self._logic.argument(argument)
        return Case(text, inside) if inside and text not in self._sets else None

    def _attack_graph(self) -> AttackGraph:
        """The attacks to map. Deciding trees may omit an uttered set, so sets need whole trees."""
        if self._sets:
            with suppress(LimitReached):
                if len((whole := graph_of(self._review)).arguments) <= _WHOLE:
                    return whole
        return graph_of(self._review, whole=False)

    def _assemble(self, content: object) -> int:
        """Add an argument if no move made it. Returns the move at which it was complete."""
        argument, text = self._logic.argument(content), shown(content)
        if text not in self._made:
            parts = self._propositions(argument.support) if argument else self._claims(content)
            number = max((self._first.get(node, 1) for node in parts), default=1)
            if not argument:
                return number
            self._infer(argument, number, text)
        return self._made[text][1]

    def _infer(self, argument: Case, number: int, text: str) -> None:
        (claim,) = self._propositions([argument.claim])
        node = claim
        if premises := [other for other in self._propositions(argument.support) if other != claim]:
            node = self._graph.link(premises, "RA", "Default Inference", claim)
            self._anchor(number, "Arguing", node)
        for key in (text, str(argument)):
            self._made.setdefault(key, (node, number))

    def _anchor(self, number: int, force: str, relation: str) -> None:
        if self._spoken:
            self._graph.link([self._transition(number)], "YA", force, relation)

    def _transition(self, number: int) -> str:
        """The node from a move's target to the move, or with no target, on to a "because"."""
        if number not in self._transitions:
            move, locution = self._part.moves[number - 1], self._spoken[number - 1]
            if move.target:
                start, end = self._spoken[move.target - 1], locution
            else:
                grounds = "; ".join(self._said.inside(move.content)) or shown(move.content)
                start, end = locution, self._graph.locution(move.speaker, f"because {grounds}")
            self._transitions[number] = self._graph.link([start], "TA", "Default Transition", end)
        return self._transitions[number]

    def _claims(self, content: object) -> list[str]:
        """The propositions that content puts forward: an argument's claim, or each of a set."""
        argument, text = self._logic.argument(content), shown(content)
        claim = argument.claim if argument else text
        return self._sets.get(text) or self._propositions([claim] if claim else [])

    def _weak_point(self, attacker: object, target: object) -> str:
        """What an attack denies: the target's claim or a premise, or else its inference."""
        logic = self._logic
        ours, theirs = logic.argument(attacker), logic.argument(target)
        if not (ours and theirs):
            return (self._claims(target) or self._propositions([""]))[0]
        stated = {theirs.claim, *map(logic.statement, theirs.support)}
        for attack in logic.attacks([ours, theirs], ()):
            if (attack.attacker, attack.target) == (0, 1) and attack.point in stated:
                return self._propositions([attack.point])[0]
        return self._made[shown(target)][0]

    def _propositions(self, texts: Iterable[str]) -> list[str]:
        return [self._graph.proposition(self._logic.statement(text)) for text in sorted(texts)]
