"""All that the page shows of one dialogue."""

from collections.abc import Sequence
from typing import Any

from ....protocols import LimitReached, Move, Outcome, Protocol, Tree
from ....protocols.explain.blocks import Block, Outline
from ....protocols.explain.layout import Room
from ....protocols.moves import shown
from ...analysis.nesting import nests
from ...analysis.paragraphs import legend, paragraphs
from ...analysis.review import Review
from ...logs.phrases import mishap, verdict_label
from ..layout import RunLayout
from .frames import moments, sample
from .pool import Reference, ValuePool

_ROOM = Room(rows=300, steps=8)
_GROUNDS = 6
"""The most facts that an argument's words give."""


class DialoguePage(RunLayout):
    """A layout that draws the outcome of a dialogue at each move, for the page to step through."""

    def __init__(self, review: Review, pool: ValuePool) -> None:
        super().__init__(_ROOM)
        self.follow(review)
        self._review, self._pool, self._pruned = review, pool, False
        self._phrases: dict[str, Reference] = {}
        self._heads: dict[str, tuple[str, Sequence[str]]] = {}

    def data(self) -> dict[str, Any]:
        review, part, header = self._review, self._review.part, self._review.part.header
        seats = {agent: place for place, agent in enumerate(header.participants)}
        nested = nests(part.moves)

        def move_data(move: Move) -> dict[str, Any]:
            return {
                "number": move.number,
                "target": move.target,
                "depth": move.depth,
                "speaker": seats[move.speaker],
                "act": move.act,
                "content": self._phrase(move.content),
                "last": nested.get(move.number, 0),
                "hearers": move.hearers if len(move.hearers) < len(seats) - 1 else (),
                "gained": tuple(map(self._phrase, move.gained)),
                "lost": tuple(map(self._phrase, move.lost)),
                "mishap": mishap(move, part.losses),
            }

        moves = list(map(move_data, part.moves))
        protocol = f"{header.protocol} as published" if header.as_published else header.protocol
        return {
            "about": f"{protocol} on {header.topic}",
            "kind": part.outcome.verdict,
            "verdict": verdict_label(part.outcome),
            "finished": part.finished,
            "checked": part.rules_checked,
            "agents": [[agent, header.strategies.get(agent, "")] for agent in seats],
            **self._course(),
            "moves": [self._pool.record(**move) for move in moves],
            "why": list(paragraphs(review)),
            "restsOn": self._rests_on(),
            "legend": list(legend([review]).items()),
        }

    def headed(self, content: object) -> tuple[str, Sequence[str]]:
        if (text := shown(content)) not in self._heads:
            self._heads[text] = super().headed(content)
        return self._heads[text]

    def _phrase(self, content: object) -> Reference:
        """The record of some content: its words, the move that disclosed it, and its parts."""
        if (text := shown(content)) not in self._phrases:
            said, argument = self._review.said, self.logic.argument(content)
            support = [self._phrase(belief) for belief in said.inside(content) if belief != text]
            self._phrases[text] = self._pool.record(
                text=self.caption(text),
                words=self._because(content) if argument else self._words(text),
                first=(first := said.of(text)) and first.number,
                claim=argument and self._phrase(argument.claim),
                support=tuple(support) if argument or support else None,
            )
        return self._phrases[text]

    def _words(self, text: str) -> str:
        return self.logic.in_words(text, self._review.part.glossary)

    def _because(self, argument: object) -> str:
        """An argument in the glossary's words: its claim, and its facts if they are few."""
        if not (steps := self.logic.steps(argument) if self._review.part.glossary else []):
            return ""
        claim = self._words(steps[0].claim)
        facts = {self._words(belief): None for step in steps for belief in step.beliefs}
        grounds = [fact for fact in facts if fact not in ("", claim)]
        brief = claim and 0 < len(grounds) <= _GROUNDS
        return f"{claim}, because {' and '.join(grounds)}" if brief else claim

    def _rests_on(self) -> list[list[Reference]]:
        """The disclosed beliefs in the arguments that stand, and those only in ones that fell."""
        outcome, said = self._review.part.outcome, self._review.said
        standing, fallen = list(outcome.arguments), list[object]()
        for tree in sorted(outcome.trees, key=lambda tree: not self.marks.get(tree.mark)):
            line = [True]
            for row in tree:
                line[row.depth + 1 :] = [self.marks.get(row.mark, line[row.depth])]
                (standing if line[-1] else fallen).append(row.content)
        sides: dict[Reference, bool] = {}
        for stands, contents in ((True, standing), (False, fallen)):
            for found in said.used_in(contents):
                sides.setdefault(self._phrase(found.belief), stands)
        return [[belief for belief in sides if sides[belief] is side] for side in (True, False)]

    def _course(self) -> dict[str, Any]:
        """A frame for each move that changes the outcome, and the moves sampled, if not all."""
        part, start, end = self._review.part, self._review.start, self._review.part.outcome
        if not part.rules_checked:
            return {
                "frames": [(len(part.moves), self._frame(start, end, end.trees))],
                "sampled": [],
            }
        telling = [move.number for move in part.moves if start.may_tell(move)]
        size = len(self._phrases) + len(end.arguments) + sum(map(len, end.trees))
        wanted = sample(telling, len(part.moves), size)
        frames, seen = list[tuple[int, Reference]](), list[int]()
        for number, state, outcome in moments(part, telling, wanted):
            frame = self._frame(state, outcome, self._trees(state, outcome))
            if not frames or frames[-1][1] != frame:
                frames.append((number, frame))
            seen.append(number)
            if part.finished and number == len(part.moves):
                self._review.end = state  # This spares the explanation a replay of its own.
        return {"frames": frames, "sampled": seen if len(wanted) < len(telling) else []}

    def _trees(self, state: Protocol, outcome: Outcome) -> Sequence[Tree]:
        """The whole trees, until they are first too large. From then on, the deciding ones."""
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

    def _frame(self, state: Protocol, outcome: Outcome, trees: Sequence[Tree]) -> Reference:
        self.blocks.clear()
        if self._pruned:
            self.note("Only the trees and branches that decide the verdict are drawn.")
        self.grounds(self._review.trees(trees), outcome.arguments, state.tables(outcome))
        frame = {
            "verdict": verdict_label(outcome),
            "reason": outcome.reason,
            # A contest's verdict is its opener's, so alone it would not say who is winning.
            "ahead": self._review.part.rules_checked and not outcome.plan and state.who_won(),
            "hasTrees": bool(trees),
            "blocks": list(map(self._with_phrases, self.blocks)),
        }
        return self._pool.add(frame)

    def _with_phrases(self, block: Block) -> object:
        if not isinstance(block, Outline):
            return block
        nodes = (node._replace(content=self._phrase(node.content)) for node in block.nodes)
        return block._replace(nodes=[self._pool.record(**node._asdict()) for node in nodes])
