"""Transcripts and answers in a terminal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import chain, islice
from typing import TextIO, TypeVar

from ...protocols import Move, Outcome, Protocol, Tree
from ...protocols.explain.narration import counted
from ...protocols.explain.tables import Table, tables_of
from ...protocols.explain.wording import Wording
from ...protocols.logic import PLAIN, Answer, logic_named
from ...protocols.logic.wording.layout import laid_out
from ...protocols.moves import shown
from ...protocols.referee.network import Losses
from ..analysis.paragraphs import legend, paragraphs, speaking_state
from ..logs.transcript import Transcript
from .screen import Cell, Screen, Span
from .text import Result, caveats, heading, mishap, signed_lines, telling

# Without `everything`: the most moves, rows, lines in one move, and dialogues of a society.
_MOVES, _NODES, _ITEMS, _DIALOGUES = 40, 60, 8, 8
_LENGTH = 600
"""The most characters in one line of content."""
_INDENT = 6
"""The deepest nesting that is shown by indenting."""
_WHOLE_TREES = 120
"""A dialogue of more moves shows only its deciding trees."""
_BLANK = Cell(())
_T = TypeVar("_T")


def show_transcript(transcript: Transcript, everything: bool = False) -> None:
    out = Terminal(everything)
    out.explanation(transcript)
    for part in out.parts(transcript):
        out.dialogue(part)
    if transcript.opinions:
        out.titled(transcript.opinions.table(everything))
    if transcript.dialogues or transcript.header.population:
        out.grounds(transcript.outcome, ())
    else:
        out.dialogue(transcript, ending=False)
    no_dialogue = transcript.header.population and not transcript.dialogues
    if everything and not no_dialogue and (terms := legend(transcript)):
        out.titled(Table("Terms", (), list(terms.items())))
    out.verdict(transcript.outcome.verdict, transcript.outcome.reason)


def show_explanation(transcript: Transcript, everything: bool = False) -> None:
    out = Terminal(everything)
    out.explanation(transcript)
    for _ in out.parts(transcript):
        pass


def show_answer(answer: Answer, everything: bool = False) -> None:
    out = Terminal(everything)
    out.logic = answer.logic
    if answer.bindings:
        out.titled(answer.table())
    elif answer.trees or answer.answer == "undecided":
        out.prose(answer.explain().split("\n"))
    if everything or not answer.bindings:
        out.trees(answer.trees)
    out.verdict(answer.answer, answer.reason)
    if hint := answer.hint:
        out.verdict("hint", hint)


def as_text(tables: Iterable[Table], *notes: str) -> str:
    """Tables and the notes that follow them, as `print` should show them."""
    text = StringIO()
    out = Terminal(everything=True, file=text)
    for table in tables:
        out.titled(table)
    out.lines([(note, "")] for note in notes)
    return text.getvalue().removesuffix("\n")


class Terminal(Screen):
    """Long parts are cut short, and say so, unless `everything` is asked for."""

    def __init__(self, everything: bool = False, file: TextIO | None = None) -> None:
        super().__init__(file)
        self._everything = everything
        self.logic: Wording = PLAIN
        self._marks = Protocol.marks
        self._caption: Callable[[str], str] = str

    def follow(self, state: Protocol) -> None:
        """Show what comes next in this protocol's logic and terms."""
        self.logic = logic_named(state.logic)
        self._marks = {**Protocol.marks, **state.marks}
        self._caption = state.caption

    def explanation(self, transcript: Transcript) -> None:
        self.line((heading(transcript.header), "bold"))
        self.line()
        self.prose([*caveats(transcript), *paragraphs(transcript)])

    def parts(self, society: Transcript) -> Iterator[Transcript]:
        """The dialogues of a society that there is room for, each after its explanation."""
        if society.header.population and not self._everything:
            return
        parts = list(society.dialogues.items())
        for name, part in parts if self._everything else parts[:_DIALOGUES]:
            self.line((f"{name}: {heading(part.header, titled=False)}", "bold underline"))
            self.prose(paragraphs(part))
            yield part
        if not self._everything and len(parts) > _DIALOGUES:
            self.note(_left_out(len(parts) - _DIALOGUES, "dialogue"))

    def note(self, text: str, style: str = "dim") -> None:
        self.lines([[(text, style)], []])

    def prose(self, paragraphs: Iterable[str]) -> None:
        for paragraph in paragraphs:
            self.lines([[(paragraph, "")], []], hanging=0)

    def dialogue(self, transcript: Transcript, ending: bool = True) -> None:
        outcome, moves, state = transcript.outcome, transcript.moves, speaking_state(transcript)
        self.follow(state)
        kept = moves if self._everything else telling(moves, state)
        self.moves(kept, state.participants, len(moves) - len(kept), transcript.losses)
        trees = transcript.trees() if len(moves) <= _WHOLE_TREES else outcome.trees
        self.grounds(outcome, trees, state.tables(outcome) if transcript.finished else None)
        if self._everything and transcript.glossary:
            self.titled(Table("Glossary", (), list(transcript.glossary.items())))
        if ending:
            self.verdict(outcome.verdict, outcome.reason)
            self.line()

    def moves(
        self,
        moves: Sequence[Move],
        participants: Sequence[str],
        hidden: int = 0,
        losses: Mapping[int, Losses] | None = None,
    ) -> None:
        """`hidden` counts the moves that were left out because they say nothing."""
        digits = len(str(moves[-1].number)) if moves else 1

        def rows(some: Iterable[Move]) -> list[list[Cell]]:
            each = (self._rows(move, digits, len(participants), losses or {}) for move in some)
            return list(chain.from_iterable(each))

        if self._everything or len(moves) <= _MOVES:
            table = rows(moves)
        else:
            gap = [_BLANK, _BLANK, _BLANK, Cell([_left_out(len(moves) - _MOVES, "move")], "dim")]
            table = [*rows(moves[: _MOVES // 2]), gap, *rows(moves[-_MOVES // 2 :])]
        columns = ["#".rjust(digits), "speaker", "+", "move"]
        if not (signed := any(move.gained or move.lost for move in moves)):
            for row in (columns, *table):
                del row[2]
        self.table(columns, table, stacking=False)
        if signed:
            self.line(("+ marks what the speaker commits to, and - what it withdraws.", "dim"))
        if hidden:
            self.line((_left_out(hidden, "procedural move"), "dim"))
        self.line()

    def _rows(
        self, move: Move, digits: int, participants: int, losses: Mapping[int, Losses]
    ) -> Iterator[list[Cell]]:
        """One move in four columns: its number, its speaker, a sign and what was said."""
        (sign, said), *rest = signed_lines(move, self.logic, self._caption)
        if len(move.hearers) < participants - 1:
            said += f" (to {', '.join(move.hearers)})"
        indent = 2 * min(max(move.depth, 0), _INDENT)
        first = Cell([self._short(said)], "", indent, len(move.act))
        number = Cell([str(move.number).rjust(digits)], "dim")
        yield [number, Cell([move.speaker]), Cell([sign]), first]
        new = [(sign, line) for sign, line in rest if sign]
        if not self._everything and len(rest) > _ITEMS and 0 < len(new) < len(rest) - 1:
            rest = [("", f"... {len(rest) - len(new):,} more, none of them new"), *new]
        rest = self._few(rest, lambda note: ("", note))
        if fate := mishap(move, losses):
            rest.append(("", f"({fate})"))
        for sign, line in rest:
            yield [_BLANK, _BLANK, Cell([sign]), Cell([self._short(line)], "", indent + 2)]

    def grounds(
        self, outcome: Outcome, trees: Sequence[Tree], tables: Iterable[Table] | None = None
    ) -> None:
        self.trees(trees)
        if not outcome.trees:
            self.paragraph(line for found in outcome.arguments for line in self._node(0, found))
        for table in tables_of(outcome.details) if tables is None else tables:
            self.titled(table)

    def titled(self, table: Table) -> None:
        if table.title:
            self.line((table.title, "bold"))
        rows = table.rows if self._everything else table.rows[:_NODES]
        cells = [[Cell([self._short(cell)]) for cell in row] for row in rows]
        columns = table.columns
        if table.chosen is not None:
            columns = ["", *columns]
            for place, row in enumerate(cells):
                row.insert(0, Cell(["chosen"]) if place == table.chosen else _BLANK)
        self.table(columns, cells)
        if len(rows) < len(table.rows):
            self.line((_left_out(len(table.rows) - len(rows), "row"), "dim"))
        self.line()

    def trees(self, trees: Iterable[Tree]) -> None:
        self.paragraph(line for tree in trees for row in tree for line in self._node(*row))

    def paragraph(self, lines: Iterator[list[Span]]) -> None:
        kept = list(lines if self._everything else islice(lines, _NODES + 1))
        if not self._everything and len(kept) > _NODES:
            kept[-1] = [("... (--all shows the rest)", "dim")]
        if kept:
            self.lines([*kept, []])

    def verdict(self, verdict: str, reason: str, *sources: Result) -> None:
        for note in caveats(*sources):
            self.line(note)
        self.line((f"{verdict}: ", "bold"), reason)

    def _node(
        self, depth: int, content: object, mark: str = "", relation: str = ""
    ) -> Iterator[list[Span]]:
        (head, _), *steps = laid_out(content, self.logic, self._caption)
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
        if self._everything or len(lines) <= _ITEMS:
            return lines
        return [*lines[: _ITEMS - 2], note(f"... {len(lines) - _ITEMS + 1:,} more"), lines[-1]]

    def _short(self, text: str) -> str:
        """Cut between words, so that no name is cut."""
        if self._everything or len(text) <= _LENGTH:
            return text
        start, end = text.find(" ", _LENGTH // 2), text.rfind(" ", 0, -_LENGTH // 2)
        return f"{text[:start]} ...{text[end:]}" if 0 <= start < end else text


def _left_out(count: int, thing: str) -> str:
    return f"... {counted(count, thing)} left out (--all shows them)"
