"""Runs, answers and tables as blocks. This alone decides what a view holds, and in what order."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TypeVar

from ...protocols import Move, Outcome, Protocol, Tree
from ...protocols.explain.narration import counted
from ...protocols.explain.tables import Table, tables_of
from ...protocols.explain.wording import Wording
from ...protocols.logic import PLAIN, Answer, logic_named
from ...protocols.logic.wording.layout import laid_out
from ...protocols.moves import shown
from ...protocols.referee.network import Losses
from ..analysis.paragraphs import legend, paragraphs, speaking_state
from ..logs.phrases import Finding, caveats, heading, mishap
from ..logs.proceedings import Proceedings
from ..populations import Opinions
from .blocks import Block, Grid, Lines, Picture, Section, Span, TableCell
from .charts import opinion_chart, verdict_chart
from .graph import graph_html

BRIEF, ROOMY, WHOLE = 1, 5, 10**9
"""The room in a terminal, in a notebook, and under `--all`. It multiplies the limits below."""
# The most moves, rows, lines in one move, dialogues of a society, and characters in a line.
_MOVES, _ROWS, _ITEMS, _DIALOGUES, _LENGTH = 40, 60, 8, 8, 600
_WHOLE_TREES = 120
"""A dialogue of more moves shows only its deciding trees."""
_INDENT = 6
"""The deepest nesting that is shown by indenting."""
_BLANK = TableCell()
_T = TypeVar("_T")


class Layout:
    """Each method hands its blocks to `draw`. Long parts are cut to the `room`, and say so."""

    def __init__(self, draw: Callable[[Block], object], room: int) -> None:
        self._draw, self._room = draw, room
        self._logic: Wording = PLAIN
        self._marks = Protocol.marks
        self._caption: Callable[[str], str] = str

    def follow(self, state: Protocol) -> None:
        """Show what comes next in this protocol's logic and terms."""
        self._logic, self._caption = logic_named(state.logic), state.caption
        self._marks = {**Protocol.marks, **state.marks}

    def transcript(self, run: Proceedings, opinions: Opinions | None = None) -> None:
        self.explanation(run, each=self._ended_dialogue)
        self.rounds(run, opinions)
        if run.dialogues or run.header.population:
            self.grounds(run.outcome, ())
        else:
            self._dialogue(run)
        if self._room == WHOLE and (terms := legend(run)):
            self.titled(Table("Terms", (), list(terms.items())))
        self.verdict(run.outcome.verdict, run.outcome.reason)

    def explanation(
        self, run: Proceedings, each: Callable[[Proceedings], None] = lambda part: None
    ) -> None:
        """That of the whole, and then of its named dialogues, with whatever `each` adds to them."""
        self.note(heading(run.header), "bold")
        self.prose([*caveats(run), *paragraphs(run)])
        if run.header.population and self._room < WHOLE:
            return
        for name, part in islice(run.dialogues.items(), most := _DIALOGUES * self._room):
            with self._section(f"{name}: {heading(part.header, titled=False)}"):
                self.prose(paragraphs(part))
                each(part)
        if len(run.dialogues) > most:
            self.note(self._left_out(len(run.dialogues) - most, "dialogue"))

    def rounds(self, run: Proceedings, opinions: Opinions | None) -> None:
        """A population's course, round by round."""
        self._draw(Picture(partial(verdict_chart, run)))
        if opinions:
            self._draw(Picture(partial(opinion_chart, opinions, run.header.topic)))
            table = opinions.table(self._room == WHOLE)
            with self._section(table.title):
                self.titled(table._replace(title=""))

    def answer(self, answer: Answer) -> None:
        self._logic = answer.logic
        if answer.bindings:
            self.titled(answer.table())
        elif answer.trees or answer.answer == "undecided":
            self.prose(answer.explain().split("\n"))
        if self._room == WHOLE or not answer.bindings:
            self.paragraph(self._nodes(answer.trees))
        self.verdict(answer.answer, answer.reason)
        if hint := answer.hint:
            self.verdict("hint", hint)

    def moves(
        self,
        moves: Sequence[Move],
        participants: Sequence[str],
        hidden: int = 0,
        losses: Mapping[int, Losses] | None = None,
    ) -> None:
        """`hidden` counts the moves that were left out because they say nothing."""
        digits, most = len(str(moves[-1].number)) if moves else 1, _MOVES * self._room

        def rows(some: Iterable[Move]) -> list[list[TableCell]]:
            each = (self._rows(move, digits, len(participants), losses or {}) for move in some)
            return [row for own in each for row in own]

        if len(moves) <= most:
            table = rows(moves)
        else:
            gap = [
                _BLANK,
                _BLANK,
                _BLANK,
                TableCell(self._left_out(len(moves) - most, "move"), "dim"),
            ]
            table = [*rows(moves[: most // 2]), gap, *rows(moves[-most // 2 :])]
        columns = ["#".rjust(digits), "speaker", "+", "move"]
        if not (signed := any(move.gained or move.lost for move in moves)):
            for row in (columns, *table):
                del row[2]
        self._draw(Grid(columns, table, stacking=False))
        if signed:
            self.line(("+ marks what the speaker commits to, and - what it withdraws.", "dim"))
        if hidden:
            self.line((self._left_out(hidden, "procedural move"), "dim"))
        self.line()

    def grounds(
        self, outcome: Outcome, trees: Sequence[Tree], tables: Iterable[Table] | None = None
    ) -> None:
        self.paragraph(self._nodes(trees))
        if not outcome.trees:
            self.paragraph(line for found in outcome.arguments for line in self._node(0, found))
        for table in tables_of(outcome.details) if tables is None else tables:
            self.titled(table)

    def titled(self, table: Table) -> None:
        if table.title:
            self.line((table.title, "bold"))
        rows = [
            list(map(TableCell, map(self._short, row))) for row in table.rows[: _ROWS * self._room]
        ]
        columns = table.columns
        if table.chosen is not None:
            columns = ["", *columns]
            for place, row in enumerate(rows):
                row.insert(0, TableCell("chosen") if place == table.chosen else _BLANK)
        self._draw(Grid(columns, rows))
        if len(rows) < len(table.rows):
            self.line((self._left_out(len(table.rows) - len(rows), "row"), "dim"))
        self.line()

    def verdict(self, verdict: str, reason: str, *sources: Finding) -> None:
        for note in caveats(*sources):
            self.line(note)
        self.line((f"{verdict}: ", "bold"), reason)

    def line(self, *spans: Span | str) -> None:
        self.lines([[(span, "") if isinstance(span, str) else span for span in spans]])

    def lines(self, lines: Iterable[Sequence[Span]]) -> None:
        self._draw(Lines(list(lines)))

    def note(self, text: str, style: str = "dim") -> None:
        self.lines([[(text, style)], []])

    def prose(self, paragraphs: Iterable[str]) -> None:
        for paragraph in paragraphs:
            self._draw(Lines([[(paragraph, "")], []], hanging=0))

    def paragraph(self, lines: Iterator[list[Span]]) -> None:
        kept = list(islice(lines, _ROWS * self._room + 1))
        if len(kept) > _ROWS * self._room:
            kept[-1] = [("... (--all shows the rest)" if self._room == BRIEF else "...", "dim")]
        if kept:
            self.lines([*kept, []])

    @contextmanager
    def _section(self, title: str) -> Generator[None]:
        """Put all that is laid out meanwhile under a title."""
        draw, blocks = self._draw, list[Block]()
        self._draw = blocks.append
        yield
        self._draw = draw
        draw(Section(title, blocks))

    def _dialogue(self, part: Proceedings) -> None:
        outcome, moves, state = part.outcome, part.moves, speaking_state(part)
        self.follow(state)
        is_short = 2 * len(moves) <= _MOVES * self._room
        kept = moves if is_short else [*filter(state.says_something, moves)]
        self.moves(kept, state.participants, len(moves) - len(kept), part.losses)
        trees = part.trees() if len(moves) <= _WHOLE_TREES else outcome.trees
        self._draw(Picture(partial(graph_html, part)))
        self.grounds(outcome, trees, state.tables(outcome) if part.finished else None)
        if self._room > BRIEF and part.glossary:
            with self._section("Glossary"):
                self.titled(Table("", (), list(part.glossary.items())))

    def _ended_dialogue(self, part: Proceedings) -> None:
        self._dialogue(part)
        self.verdict(part.outcome.verdict, part.outcome.reason)
        self.line()

    def _rows(
        self, move: Move, digits: int, participants: int, losses: Mapping[int, Losses]
    ) -> Iterator[list[TableCell]]:
        """One move in four columns: its number, its speaker, a sign and what was said."""
        signs = {str(item): "+" for item in move.gained} | {str(item): "-" for item in move.lost}
        lines = laid_out(move.content, self._logic, self._caption)
        (sign, said), *rest = [(signs.pop(item, ""), line) for line, item in lines]
        rest += [(sign, item) for item, sign in signs.items()]
        said = f"{move.act} {said}".rstrip()
        if len(move.hearers) < participants - 1:
            said += f" (to {', '.join(move.hearers)})"
        indent = 2 * min(max(move.depth, 0), _INDENT)
        first = TableCell(self._short(said), "", indent, len(move.act))
        yield [
            TableCell(str(move.number).rjust(digits), "dim"),
            TableCell(move.speaker),
            TableCell(sign),
            first,
        ]
        new = [(sign, line) for sign, line in rest if sign]
        if len(rest) > _ITEMS * self._room and 0 < len(new) < len(rest) - 1:
            rest = [("", f"... {len(rest) - len(new):,} more, none of them new"), *new]
        rest = self._few(rest, lambda note: ("", note))
        if fate := mishap(move, losses):
            rest.append(("", f"({fate})"))
        for sign, line in rest:
            yield [_BLANK, _BLANK, TableCell(sign), TableCell(self._short(line), "", indent + 2)]

    def _nodes(self, trees: Iterable[Tree]) -> Iterator[list[Span]]:
        return (line for tree in trees for row in tree for line in self._node(*row))

    def _node(
        self, depth: int, content: object, mark: str = "", relation: str = ""
    ) -> Iterator[list[Span]]:
        (head, _), *steps = laid_out(content, self._logic, self._caption)
        indent = "  " * min(depth, 2 * _INDENT)
        label = f"[{mark}] " if mark else ""
        colour = {True: "bold green", False: "bold red", None: "bold"}[self._marks.get(mark)]
        note = f" ({relation})" if relation else ""
        text = self._short(head or shown(content))
        yield [(indent, ""), (label, colour), (text, ""), (note, "dim")]
        for line in self._few([line for line, _ in steps] if head else [], str):
            yield [(indent + " " * 4, ""), (self._short(line), "")]

    def _few(self, lines: list[_T], note: Callable[[str], _T]) -> list[_T]:
        """The last is kept, because the last step of an argument reaches its claim."""
        if len(lines) <= (most := _ITEMS * self._room):
            return lines
        return [*lines[: most - 2], note(f"... {len(lines) - most + 1:,} more"), lines[-1]]

    def _short(self, text: str) -> str:
        """Cut between words, so that no name is cut."""
        if len(text) <= (most := _LENGTH * self._room):
            return text
        start, end = text.find(" ", most // 2), text.rfind(" ", 0, -most // 2)
        return f"{text[:start]} ...{text[end:]}" if 0 <= start < end else text

    def _left_out(self, count: int, thing: str) -> str:
        hint = " (--all shows them)" if self._room == BRIEF else ""
        return f"... {counted(count, thing)} left out{hint}"
