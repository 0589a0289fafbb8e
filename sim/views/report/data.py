"""All that the page shows of one dialogue, as plain data. Texts are held once, by number."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from ....protocols import LimitReached, Move, Outcome, Protocol, Tree
from ....protocols.details import tables_of
from ....protocols.moves import shown
from ...analysis.course import verdict_label, walk
from ...analysis.disclosures import Disclosures
from ...analysis.language import logic_of
from ...analysis.nesting import nests
from ...analysis.sources import dialogues_of
from ...logs.transcript import Transcript
from ...scenario import Scenario
from ..private import private_data
from ..text import printable

EVERY_MOVE, SAMPLES, NODES, ROWS = 1000, 200, 300, 200


def dialogue_data(name: str, run: Transcript, scenario: Scenario | None) -> dict[str, Any]:
    part = dialogues_of(run)[name]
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

    return {
        "name": name,
        "about": f"{header.protocol}{' as published' * header.as_published} on {header.topic}",
        "verdict": verdict_label(part.outcome),
        "reason": part.outcome.reason,
        "finished": part.finished,
        "checked": part.rules_checked,
        "agents": [[printable(agent), header.strategies.get(agent, "")] for agent in seats],
        "moves": list(map(move_data, part.moves)),
        "frames": list(page.frames()),
        "sampled": len(page.telling) > EVERY_MOVE,
        "restsOn": [page.text(found.belief) for found in page.said.behind(part.outcome)],
        "private": scenario and private_data(scenario, name, run),
        "texts": page.texts,
    }


class _Page:
    def __init__(self, part: Transcript) -> None:
        self._part = part
        self._large = False
        self._logic = logic_of(part)
        self._places: dict[str, int] = {}
        state = part.state_after(0)
        self.said = Disclosures(state, part.moves)
        self.telling = list(filter(state.may_tell, part.moves))
        self.texts: list[list[Any]] = []
        """Each text, its words, the move that disclosed it, and any claim and support."""

    def text(self, content: object) -> int:
        if (text := shown(content)) not in self._places:
            argument, first = self._logic.argument(content), self.said.of(text)
            support = [self.text(belief) for belief in self.said.inside(content) if belief != text]
            entry: list[Any] = [
                "" if argument else printable(self._logic.in_words(text, self._part.glossary)),
                first.number if first else 0,
            ]
            if argument or support:
                entry += [self.text(argument[0]) if argument else None, support]
            self._places[text] = len(self.texts)
            self.texts.append([printable(text), *entry])
        return self._places[text]

    def frames(self) -> Iterator[dict[str, Any]]:
        """The provisional outcome and trees, each time that they change."""
        part, last = self._part, dict[str, Any]()
        if not part.rules_checked:
            yield {"at": len(part.moves), **self._frame(part.outcome, part.outcome.trees)}
            return
        wanted, searched = self._moments()
        for number, (_, dialogue) in enumerate(walk(part)):
            if number not in wanted and number not in searched:
                continue
            ended = part.finished and number == len(part.moves)
            outcome = part.outcome if ended else dialogue.outcome()
            if number in wanted or verdict_label(outcome) != last["verdict"]:
                trees, pruned = self._trees(dialogue.state, outcome)
                if (frame := self._frame(outcome, trees) | {"pruned": pruned}) != last:
                    yield {"at": number, **frame}
                    last = frame

    def _moments(self) -> tuple[set[int], set[int]]:
        """The moves to draw, and if those are a sample, the ones to search for a new verdict."""
        moves, ends = self.telling, {0, len(self._part.moves)}
        telling = {move.number for move in moves}
        if len(moves) <= EVERY_MOVE:
            return telling | ends, set()
        committing = [move for move in moves if move.gained or move.lost]
        moves = [*moves[:: len(moves) // SAMPLES], *committing[:: len(committing) // SAMPLES + 1]]
        sample, course = ends | {move.number for move in moves}, enumerate(walk(self._part))
        verdicts = [(n, verdict_label(now.outcome())) for n, (_, now) in course if n in sample]
        gaps = (range(a, b) for (a, before), (b, after) in pairwise(verdicts) if before != after)
        return sample, telling & {number for gap in gaps for number in gap}

    def _trees(self, state: Protocol, outcome: Outcome) -> tuple[Sequence[Tree], bool]:
        """The trees to draw, and whether they are less than the whole forest."""
        trees = outcome.trees
        try:
            trees = state.trees()
            # A forest is costly, so once one is known to be large we build no more.
            if not self._large:
                drawn, whole = (sum(1 for t in ts for _ in t) for ts in (trees, state.forest()))
                self._large = whole > max(drawn, NODES)
                return trees, whole > drawn
        except LimitReached:
            self._large = True
        return trees, trees == outcome.trees

    def _frame(self, outcome: Outcome, trees: Sequence[Tree]) -> dict[str, Any]:
        rows = [row for tree in trees for row in tree]
        tables = tables_of(outcome.details)
        return {
            "verdict": verdict_label(outcome),
            "reason": outcome.reason,
            "nodes": [[r.depth, self.text(r.content), r.mark, r.relation] for r in rows[:NODES]],
            "size": len(rows),
            "arguments": [] if trees else list(map(self.text, outcome.arguments[:NODES])),
            "found": len(outcome.arguments),
            "tables": [[t.title, t.columns, t.rows[:ROWS], len(t.rows)] for t in tables],
        }
