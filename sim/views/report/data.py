"""All that the page shows of one dialogue, as plain data. Texts are held once, by number."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....agents import Profile
from ....protocols import LimitReached, Move, Outcome, Protocol, Tree
from ....protocols.explain.text import printable
from ....protocols.logic.abstract.statements import names_in
from ....protocols.moves import shown
from ...analysis.attacks import marks_of
from ...analysis.disclosures import Disclosures
from ...analysis.language import logic_of
from ...analysis.nesting import nests
from ...analysis.paragraphs import legend, paragraphs
from ...logs.phrases import mishap, verdict_label
from ...logs.transcript import Transcript
from ..graph import GameGraph, Item
from .frames import moments, patch, sample

NODES, ROWS, GROUNDS = 300, 200, 6


def dialogue_data(part: Transcript) -> dict[str, Any]:
    header, page = part.header, _Page(part)
    seats = {agent: place for place, agent in enumerate(header.participants)}
    nested = nests(part.moves)

    def move_data(move: Move) -> list[Any]:
        everyone = len(move.hearers) == len(seats) - 1
        return [
            *(seats[move.speaker], printable(move.act), page.text(move.content)),
            *(move.target or 0, move.depth, nested.get(move.number, 0)),
            [] if everyone else [seats[hearer] for hearer in move.hearers],
            *(list(map(page.text, items)) for items in (move.gained, move.lost)),
        ]

    moves = list(map(move_data, part.moves))
    frames = list(page.frames())
    protocol = f"{header.protocol} as published" if header.as_published else header.protocol
    return {
        "about": f"{protocol} on {header.topic}",
        "kind": part.outcome.verdict,
        "verdict": verdict_label(part.outcome),
        "why": list(map(printable, paragraphs(part))),
        "finished": part.finished,
        "checked": part.rules_checked,
        "agents": [[printable(agent), header.strategies.get(agent, "")] for agent in seats],
        "moves": moves,
        "mishaps": {n: printable(mishap(part.moves[n - 1], part.losses)) for n in part.losses},
        "frames": frames,
        "sampled": page.sampled,
        "restsOn": page.grounds(),
        "texts": page.texts,
        "legend": list(legend(part).items()),
    }


def graph_data(
    part: Transcript, profiles: Mapping[str, Profile], glossary: Mapping[str, str]
) -> dict[str, Any] | None:
    """A game's graph, with the move that stated each node and edge, and the labels after each."""
    if not (graph := GameGraph.of(part)):
        return None
    held: dict[Item, list[str]] = {}
    for agent, profile in profiles.items():
        for belief in profile.held:
            held.setdefault(names_in(belief), []).append(agent)
    drawing = graph.drawing(held, {**part.glossary, **glossary})
    names = [node.name for node in drawing.nodes]
    labellings = {number: graph.labels(number) for number in dict.fromkeys(graph.said.values())}
    return {
        "svg": drawing.svg(),
        "semantics": part.rules.graph_semantics,
        "nodes": [graph.said.get((name,), 0) for name in names],
        "attacks": [graph.said.get((names[a], names[b]), 0) for a, b in drawing.curves],
        "labels": [[n, list(map(labels.get, names))] for n, labels in labellings.items()],
    }


class _Page:
    def __init__(self, part: Transcript) -> None:
        self._part, self._state = part, part.state_after(0)
        self._logic, self._marks = logic_of(part), marks_of(part)
        self._said = Disclosures(self._state, part.moves)
        self._places: dict[str, int] = {}
        self._pruned = False
        self.texts: list[list[Any]] = []
        """Each text, its words, the move that disclosed it, and any claim and support."""
        self.sampled: list[int] = []
        """If the outcome was worked out after only some of the telling moves, their numbers."""

    def text(self, content: object) -> int:
        if (text := shown(content)) not in self._places:
            argument, first = self._logic.argument(content), self._said.of(text)
            support = [self.text(belief) for belief in self._said.inside(content) if belief != text]
            words = self._because(content) if argument else self._words(text)
            number = first.number if first else 0
            entry: list[Any] = [printable(words), number]
            if argument or support:
                entry += [self.text(argument[0]) if argument else None, support]
            self._places[text] = len(self.texts)
            self.texts.append([printable(self._state.caption(text)), *entry])
        return self._places[text]

    def _words(self, text: str) -> str:
        return self._logic.in_words(text, self._part.glossary)

    def _because(self, argument: object) -> str:
        if not (steps := self._logic.steps(argument) if self._part.glossary else []):
            return ""
        claim = self._words(steps[0].claim)
        facts = {self._words(belief): None for step in steps for belief in step.beliefs}
        grounds = [fact for fact in facts if fact not in ("", claim)]
        brief = claim and 0 < len(grounds) <= GROUNDS
        return f"{claim}, because {' and '.join(grounds)}" if brief else claim

    def grounds(self) -> list[list[int]]:
        """The disclosed beliefs in what stands, the winner's first, and those in what fell."""
        outcome = self._part.outcome
        standing, fallen = list(outcome.arguments), list[object]()
        for tree in sorted(outcome.trees, key=lambda tree: not self._marks.get(tree.mark)):
            line = [True]
            for row in tree:
                line[row.depth + 1 :] = [self._marks.get(row.mark, line[row.depth])]
                (standing if line[-1] else fallen).append(row.content)
        said, groups = self._said, dict[int, bool]()
        for stands, contents in ((True, standing), (False, fallen)):
            for belief in (b for item in contents for b in said.inside(item) or [shown(item)]):
                if found := said.of(belief):
                    groups.setdefault(self.text(found.belief), stands)
        return [[text for text in groups if groups[text] is side] for side in (True, False)]

    def frames(self) -> Iterator[dict[str, Any]]:
        """The provisional outcome whenever it changes, with its lists as patches to the last."""
        last: dict[str, Any] = {"lists": []}
        for number, frame in self._frames():
            if frame != last:
                earlier = dict(enumerate[Any](last["lists"]))
                lists = [patch(rows, earlier.get(n, ())) for n, rows in enumerate(frame["lists"])]
                yield frame | {"at": number, "lists": lists}
                last = frame

    def _frames(self) -> Iterator[tuple[int, dict[str, Any]]]:
        part, end = self._part, self._part.outcome
        if not part.rules_checked:
            yield len(part.moves), self._frame(self._state, end, end.trees)
            return
        telling = [move.number for move in part.moves if self._state.may_tell(move)]
        size = len(self.texts) + len(end.arguments) + sum(map(len, end.trees))
        wanted = sample(telling, len(part.moves), size)
        for number, dialogue, outcome in moments(part, telling, wanted):
            if len(wanted) < len(telling):
                self.sampled.append(number)
            yield number, self._frame(dialogue.state, outcome, self._trees(dialogue.state, outcome))
            if number == len(part.moves):
                # Filling this cached property spares the explanation a replay of its own.
                vars(part).setdefault("state", dialogue.state)

    def _trees(self, state: Protocol, outcome: Outcome) -> Sequence[Tree]:
        """A forest is costly, so once one is too large to draw we build no more."""
        rules = type(state)
        if self._pruned or (rules.trees, rules.forest) == (Protocol.trees, Protocol.forest):
            return outcome.trees
        try:
            if (trees := state.trees()) == outcome.trees:
                self._pruned = sum(map(len, state.forest())) > sum(map(len, trees))
            return trees
        except LimitReached:
            self._pruned = True
            return outcome.trees

    def _frame(self, state: Protocol, outcome: Outcome, trees: Sequence[Tree]) -> dict[str, Any]:
        rows, tables = [row for tree in trees for row in tree], state.tables(outcome)
        nodes = [
            (row.depth, self.text(row.content), row.mark, row.relation, self._marks.get(row.mark))
            for row in rows[:NODES]
        ]
        arguments = [] if trees else list(map(self.text, outcome.arguments[:NODES]))
        return {
            "verdict": verdict_label(outcome),
            "reason": outcome.reason,
            # A contest's verdict is its opener's, so alone it would not say who is winning.
            "ahead": self._part.rules_checked and not outcome.plan and state.who_won(),
            "size": len(rows),
            "found": len(outcome.arguments),
            "pruned": self._pruned,
            "tables": [[t.title, t.columns, len(t.rows), t.chosen] for t in tables],
            "lists": [nodes, arguments, *(list(map(tuple, t.rows[:ROWS])) for t in tables)],
        }
