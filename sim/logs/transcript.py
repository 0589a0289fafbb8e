"""A dialogue as it went. A live run and a replay of its log give equal transcripts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...agents.beliefs import BeliefBase
from ...agents.strategies.notes import Notes
from ...protocols import Protocol, Setup
from ...protocols.outcomes import unfinished
from ..populations import Opinions
from .phrases import heading
from .proceedings import Proceedings, function_settings
from .records import Header


class PartialWarning(UserWarning):
    """A result comes from a dialogue that is unfinished, or whose rules were not all checked."""


class Private(NamedTuple):
    """One agent as a live run left it."""

    beliefs: BeliefBase
    """Its beliefs at the end, after all that it learnt and forgot."""
    strategy: Any
    """The strategy object that played, with whatever state it kept."""
    lies: tuple[tuple[int, str], ...] = ()
    """The beliefs that it uttered and neither held nor had heard, each after its move's number.

    In a population, that is the move's place among all the run's `moves`, counted from 1.
    """

    @property
    def notes(self) -> Notes:
        """What its strategy reported, such as a language model's prompts. Most report nothing."""
        notes = getattr(self.strategy, "notes", None)
        return notes if isinstance(notes, Notes) else Notes()


@dataclass(frozen=True, repr=False)
class Transcript(Proceedings):
    """A run's moves and outcome, as `simulate` and `replay` give them."""

    private: Mapping[str, Private] = field(default_factory=dict[str, Private], compare=False)
    """Each agent that ran in this process. No log holds this, and nor does a pickle or a copy."""
    opinions: Opinions | Any = field(default=None, compare=False)
    """After a live run of a population, what each agent thought. It is as private as `private`."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"private": {}, "opinions": None}

    def _repr_html_(self) -> str:
        from ..views.layout import RunLayout  # Most runs need not import the views.

        out = RunLayout()
        out.transcript(self, self.opinions)
        return out.html()

    def __repr__(self) -> str:
        what = heading(self.header, titled=False)
        verdict = self.outcome.verdict + ("" if self.rules_checked else " (unchecked)")
        return f"<Transcript of {what}: {len(self.moves)} moves, {verdict}>"


def blank_transcript(header: Header, rules: type[Protocol], setup: Setup) -> Transcript:
    """A dialogue before its first move."""
    settings = setup.settings
    functions = {k: getattr(settings, k) for k in function_settings(header) if hasattr(settings, k)}
    outcome = unfinished("it has not begun")
    return Transcript(header, (), outcome, {}, rules, {}, functions, setup.limits)
