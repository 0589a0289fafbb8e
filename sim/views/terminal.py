"""Transcripts and answers in a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...protocols import Move, Outcome, Tree
from ...protocols.details import Table, tables_of
from ...protocols.logic.theory import Answer
from ...protocols.moves import shown
from ..logs.transcript import Transcript
from .screen import Cell, Screen, Span
from .text import Result, caveats, changes, heading

_MOVES, _NODES, _ITEMS, _INDENT, _STORES, _LENGTH, _DIALOGUES = 120, 80, 12, 8, 3, 600, 8
_MARKS = {"U": "bold green", "D": "bold red"}


def show_transcript(transcript: Transcript, everything: bool = False) -> None:
    out = Terminal(everything)
    out.line((heading(transcript.header), "bold"))
    out.line()
    if not transcript.dialogues:
        out.dialogue(transcript)
        return
    parts = list(transcript.dialogues.items())
    for name, part in parts if everything else parts[:_DIALOGUES]:
        out.line((f"{name}: {part.header.protocol} on {part.header.topic}", "bold underline"))
        out.dialogue(part)
        out.line()
    if not everything and len(parts) > _DIALOGUES:
        out.line((_left_out(len(parts) - _DIALOGUES, "dialogues"), "dim"))
        out.line()
    out.grounds(transcript.outcome, ())
    out.verdict(transcript.outcome.verdict, transcript.outcome.reason, transcript)


def show_answer(answer: Answer, everything: bool = False) -> None:
    out = Terminal(everything)
    if answer.bindings:
        rows = [[*binding.values(), found.answer] for binding, found in answer.bindings]
        out.titled(Table("", [*answer.bindings[0][0], "answer"], rows))
    if everything or not answer.bindings:
        out.trees(answer.trees)
    out.verdict(answer.answer, answer.reason)
    if hint := answer.hint:
        out.verdict("hint", hint)


class Terminal(Screen):
    """Long parts are cut short, and say so, unless `everything` is asked for."""

    def __init__(self, everything: bool = False) -> None:
        super().__init__()
        self._everything = everything

    def dialogue(self, transcript: Transcript) -> None:
        outcome, short = transcript.outcome, len(transcript.moves) <= _MOVES
        self.moves(transcript.moves, transcript.header.participants)
        self.grounds(outcome, transcript.trees() if short else outcome.trees)
        self.paragraph([(f"{atom}: {words}", "dim")] for atom, words in transcript.glossary.items())
        self.verdict(outcome.verdict, outcome.reason, transcript)

    def moves(self, moves: Sequence[Move], participants: Sequence[str]) -> None:
        """Each store's column shows what a move changed in it. Many share one column."""
        apart = len(participants) <= _STORES
        stores = [f"{name}'s store" for name in participants] if apart else ["speaker's store"]
        if not any(move.gained or move.lost for move in moves):
            stores = []
        digits = len(str(moves[-1].number)) if moves else 1

        def row(move: Move) -> list[Cell]:
            said = f"{move.act} {self._short(shown(move.content))}".rstrip()
            if len(move.hearers) < len(participants) - 1:
                said += self._short(f" (to {', '.join(move.hearers)})")
            cells = [Cell(())] * len(stores)
            if lines := changes(move):
                if not self._everything and len(lines) > _ITEMS:
                    lines[_ITEMS:] = [f"... {len(lines) - _ITEMS:,} more"]
                column = participants.index(move.speaker) if apart else 0
                cells[column] = Cell(list(map(self._short, lines)))
            indent = 2 * min(max(move.depth, 0), _INDENT)
            number = Cell([str(move.number).rjust(digits)], "dim")
            return [number, Cell([move.speaker]), Cell([said], "", indent, len(move.act)), *cells]

        if self._everything or len(moves) <= _MOVES:
            rows = list(map(row, moves))
        else:
            half, blank = _MOVES // 2, Cell(())
            note = Cell([_left_out(len(moves) - _MOVES, "moves")], "dim")
            gap = [blank, blank, note, *[blank] * len(stores)]
            rows = [*map(row, moves[:half]), gap, *map(row, moves[-half:])]
        self.table(["#".rjust(digits), "speaker", "move", *stores], rows)
        self.line()

    def grounds(self, outcome: Outcome, trees: Sequence[Tree]) -> None:
        self.trees(trees)
        if not outcome.trees:
            self.paragraph([(self._short(shown(argument)), "")] for argument in outcome.arguments)
        for table in tables_of(outcome.details):
            self.titled(table)

    def titled(self, table: Table) -> None:
        if table.title:
            self.line((table.title, "bold"))
        rows = table.rows if self._everything else table.rows[:_NODES]
        self.table(table.columns, ([Cell([self._short(cell)]) for cell in row] for row in rows))
        if len(rows) < len(table.rows):
            self.line((_left_out(len(table.rows) - len(rows), "rows"), "dim"))
        self.line()

    def trees(self, trees: Iterable[Tree]) -> None:
        self.paragraph(
            [
                ("  " * min(depth, 4 * _INDENT), ""),
                (f"[{mark}] " if mark else "", _MARKS.get(mark, "bold")),
                (self._short(shown(content)), ""),
                (f"  ({relation})" if relation else "", "dim"),
            ]
            for tree in trees
            for depth, content, mark, relation in tree
        )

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

    def _short(self, words: str) -> str:
        if self._everything or len(words) <= _LENGTH:
            return words
        return f"{words[: _LENGTH // 2]} ... {words[-_LENGTH // 2 :]}"


def _left_out(count: int, things: str) -> str:
    return f"... {count:,} {things} left out (--all shows them)"
