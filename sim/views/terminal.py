"""A layout that is printed as it is made."""

from collections.abc import Iterable
from io import StringIO
from typing import TextIO

from ...protocols.explain.tables import Table
from ..logs.transcript import Transcript
from .layout import BRIEF, WHOLE, Layout
from .screen import Screen


class Terminal(Layout):
    """Long parts are cut short, and say so, unless `everything` is asked for."""

    def __init__(self, everything: bool = False, file: TextIO | None = None) -> None:
        super().__init__(Screen(file).draw, WHOLE if everything else BRIEF)


def show_transcript(transcript: Transcript, everything: bool = False) -> None:
    Terminal(everything).transcript(transcript, transcript.opinions)


def as_text(tables: Iterable[Table], *notes: str) -> str:
    """Tables and the notes that follow them, as `print` should show them."""
    text = StringIO()
    out = Terminal(everything=True, file=text)
    for table in tables:
        out.titled(table)
    out.lines([(note, "")] for note in notes)
    return text.getvalue().removesuffix("\n")
