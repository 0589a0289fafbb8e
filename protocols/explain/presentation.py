"""How a protocol's dialogues are shown and exported. None of this bears on its rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..moves import Move
from ..outcomes import Outcome
from .layout import DIALECTICAL
from .tables import Table, tables_of


class Enquiry(NamedTuple):
    """What a move asks for and what it offers, as patterns that the logic can match."""

    asks: Sequence[str] = ()
    """What it invites its hearers to show."""
    offers: Mapping[str, int | None] = {}
    """What its speaker has records for, with about how many if it says so."""
    admits: Mapping[str, str] = {}
    """Whatever else it gives away, each with a clause that says so in plain words."""


class Presentation:
    """The members of a `Protocol` that only views and exports read."""

    terms: Mapping[str, str] = {}
    """For a legend: what each of its acts, verdicts and other terms means, in a sentence."""
    marks: Mapping[str, bool] = DIALECTICAL
    """The marks in its trees, each with whether a node that bears it stands."""
    graph_semantics: str = ""
    """If its beliefs are abstract arguments and attacks, the semantics that labels their graph."""
    forces: Mapping[str, str] = {
        "accept": "Agreeing",
        "reject": "Disagreeing",
        "question": "Pure Questioning",
        "challenge": "Challenging",
    }
    """For xAIF: each act's illocutionary force. Other moves assert, if they commit or disclose."""

    def tables(self, outcome: Outcome) -> Sequence[Table]:
        """The details of its present outcome, as a reader is shown them."""
        return tables_of(outcome.details)

    def caption(self, text: str) -> str:
        """The text of a move's content or a tree's node, without what only programs need."""
        return text

    def may_tell(self, move: Move) -> bool:
        """Return False for a move that cannot change the outcome, to save working it out again."""
        return True

    def argument_in(self, move: Move, target: Move | None) -> tuple[str, Sequence[str]] | None:
        """The claim and support of an argument that a move makes only by what it replies to."""
        return None

    def enquiry(self, move: Move, /) -> Enquiry:
        """For an audit: what a move asks for and offers. A question in `forces` needs no more."""
        return Enquiry()

    def notation(self, move: Move) -> tuple[str | None, Mapping[str, Sequence[str]]]:
        """For a table of moves: the paper's way to write the content, and its further columns.

        The first is a template, with `{}` for the content and stars around italics.
        """
        return None, {}
