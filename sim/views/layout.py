"""A run as blocks. This decides what a view of one holds, and in what order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from ...protocols import Move
from ...protocols.explain.blocks import Grid, Line, Picture, Section
from ...protocols.explain.layout import WHOLE, Layout
from ...protocols.explain.tables import Table, tables_of
from ...protocols.referee.network import Losses
from ..analysis.paragraphs import legend, paragraphs
from ..analysis.review import Review, reviews
from ..logs.phrases import caveats, heading, mishap
from ..logs.proceedings import Proceedings
from ..populations import Opinions
from .charts import opinion_chart, verdict_chart
from .graph import GameGraph

_WHOLE_TREES = 120
"""A dialogue of more moves shows only its deciding trees."""
_INDENT = 6
"""The deepest nesting that is shown by indenting."""


class RunLayout(Layout):
    """A layout that can also draw moves, dialogues and whole runs."""

    def follow(self, review: Review) -> None:
        """Use this dialogue's logic, marks and captions for the blocks that follow."""
        self.logic, self.marks, self.caption = review.logic, review.marks, review.start.caption

    def transcript(self, run: Proceedings, opinions: Opinions | None = None) -> None:
        self.explanation(run, in_full=True)
        self.rounds(run, opinions)
        if None in run.by_dialogue:
            self._dialogue(Review(run))
        else:
            self.tables(tables_of(run.outcome.details))
        if self.room == WHOLE and (terms := legend(reviews(run).values())):
            self.titled(Table("Terms", (), list(terms.items())))
        self.verdict(run.outcome.verdict, run.outcome.reason)

    def explanation(self, run: Proceedings, in_full: bool = False) -> None:
        """Explain the run, and then each named dialogue if all fit. `in_full` adds their moves."""
        self.note(heading(run.header), "bold")
        self.prose([*caveats(run), *paragraphs(Review(run))])
        if len(run.dialogues) > self.room.dialogues:
            self.note(*self.left_out(len(run.dialogues), "dialogue"))
            return
        for name, part in run.dialogues.items():
            inner, review = RunLayout(self.room), Review(part)
            inner.prose(paragraphs(review))
            if in_full:
                inner._dialogue(review)
                inner.verdict(part.outcome.verdict, part.outcome.reason)
                inner.line()
            self.draw(Section(f"{name}: {heading(part.header, titled=False)}", inner.blocks))

    def rounds(self, run: Proceedings, opinions: Opinions | None) -> None:
        """A population's course, round by round."""
        self.draw(Picture(partial(verdict_chart, run)))
        if opinions:
            self.draw(Picture(partial(opinion_chart, opinions, run.header.topic)))
            self._folded(opinions.table(self.room == WHOLE))

    def graph(self, review: Review, number: int) -> None:
        """A game's attack graph after that move."""
        if graph := GameGraph(review, number):
            table = Layout(self.room).tables([graph.table()])
            self.draw(Picture(lambda: graph.drawing({}, {}).svg(), table.blocks))

    def moves(
        self,
        moves: Sequence[Move],
        participants: Sequence[str],
        hidden: int = 0,
        losses: Mapping[int, Losses] | None = None,
    ) -> None:
        """A table of moves. `hidden` counts those that were left out because they say nothing."""
        digits, most = len(str(moves[-1].number)) if moves else 1, self.room.moves

        def rows(some: Iterable[Move]) -> list[list[Line]]:
            each = (self._rows(move, digits, len(participants), losses or {}) for move in some)
            return [row for own in each for row in own]

        if len(moves) <= most:
            table = rows(moves)
        else:
            gap: list[Line] = [(), (), (), [self.left_out(len(moves) - most, "move")]]
            table = [*rows(moves[: most // 2]), gap, *rows(moves[-most // 2 :])]
        columns = ["#".rjust(digits), "speaker", "+", "move"]
        if not (signed := any(move.gained or move.lost for move in moves)):
            for row in (columns, *table):
                del row[2]
        self.draw(Grid(columns, table, stacking=False))
        if signed:
            self.line(("+ marks what the speaker commits to, and - what it withdraws.", "dim"))
        if hidden:
            self.line(self.left_out(hidden, "procedural move"))
        self.line()

    def _dialogue(self, review: Review) -> None:
        part, moves, state, outcome = review.part, review.moves, review.end, review.part.outcome
        self.follow(review)
        is_short = 2 * len(moves) <= self.room.moves
        kept = moves if is_short else [*filter(state.says_something, moves)]
        self.moves(kept, state.participants, len(moves) - len(kept), part.losses)
        self.graph(review, len(moves))
        trees = review.trees(None if len(moves) <= _WHOLE_TREES else outcome.trees)
        tables = state.tables(outcome) if part.finished else tables_of(outcome.details)
        self.grounds(trees, outcome.arguments, tables)
        if part.glossary and self.room.glossary:
            self._folded(Table("Glossary", (), list(part.glossary.items())))

    def _folded(self, table: Table) -> None:
        self.draw(Section(table.title, Layout(self.room).tables([table._replace(title="")]).blocks))

    def _rows(
        self, move: Move, digits: int, participants: int, losses: Mapping[int, Losses]
    ) -> Iterator[list[Line]]:
        """One move in four columns: its number, its speaker, a sign and what was said."""
        signs = {str(item): "+" for item in move.gained} | {str(item): "-" for item in move.lost}
        lines = self.laid_out(move.content)
        (sign, said), *rest = [(signs.pop(item, ""), line) for line, item in lines]
        rest += [(sign, item) for item, sign in signs.items()]
        said = self.short(f" {said}").rstrip()
        if len(move.hearers) < participants - 1:
            said += self.short(f" (to {', '.join(move.hearers)})")
        indent = "  " * min(move.depth, _INDENT)
        number, words = str(move.number).rjust(digits), [(indent + move.act, "bold"), (said, "")]
        yield [[(number, "dim")], [(move.speaker, "")], [(sign, "")], words]
        new = [(sign, line) for sign, line in rest if sign]
        if len(rest) > self.room.steps and 0 < len(new) < len(rest) - 1:
            rest = [("", f"... {len(rest) - len(new):,} more, none of them new"), *new]
        rest = self.few(rest, lambda note: ("", note))
        if fate := mishap(move, losses):
            rest.append(("", f"({fate})"))
        for sign, line in rest:
            yield [(), (), [(sign, "")], [(f"{indent}  {self.short(line)}", "")]]
