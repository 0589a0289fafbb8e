"""What an agent is told when it has the floor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...protocols import Move
from ...protocols.explain.text import printable


class Situation(NamedTuple):
    """The parts of `View.describe`, as lines of text. One that is empty is left out."""

    task: Sequence[str]
    """The question, and who the agent is."""
    holdings: Mapping[str, Sequence[str]]
    """Its beliefs and whatever else it knows, under their headings."""
    said: Sequence[str]
    """A line for each move that it has heard."""
    words: Sequence[str]
    """What the words and symbols in the other parts mean."""
    how: Sequence[str]
    """How to move."""
    menu: Mapping[Move, str]
    """The moves that it can choose by number, in order, each with its words."""

    def sections(self) -> dict[str, Sequence[str]]:
        """The lines under each heading. The first heading is empty."""
        sections = {
            "": self.task,
            **self.holdings,
            "What has been said": self.said,
            "What the words mean": self.words,
            "How to move": self.how,
            "Your options": [f"[{n}] {words}" for n, words in enumerate(self.menu.values(), 1)],
        }
        return {heading: lines for heading, lines in sections.items() if lines}

    def __str__(self) -> str:
        # With its line breaks escaped, what another agent said cannot pass for a heading.
        parts = ([heading, *lines] for heading, lines in self.sections().items())
        return "\n\n".join("\n".join(map(printable, filter(None, part))) for part in parts)
