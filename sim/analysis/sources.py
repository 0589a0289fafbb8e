"""Transcripts and logs, as the analyses take them."""

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import cast

from ...agents.files import StrPath
from ...protocols.errors import BadInput, check_known
from ...protocols.limits import DEFAULT_LIMITS, Limits
from ..logs.phrases import caveats
from ..logs.replaying import replay
from ..logs.transcript import PartialWarning, Transcript
from ..runtime.playthrough import Playthrough
from ..runtime.resuming import replay_under
from ..scenario import Scenario
from ..scenario.spelling import composed

Source = Transcript | Playthrough | StrPath
"""A transcript, a playthrough, or the path of a log."""


def warn_if_partial(transcript: Transcript) -> None:
    """Warn of a transcript's caveats, on behalf of a function whose result cannot carry them."""
    if notes := caveats(transcript):
        warnings.warn(" ".join(notes), PartialWarning, stacklevel=3)


def transcript_of(
    source: Source, limits: Limits = DEFAULT_LIMITS, scenario: Scenario | None = None
) -> Transcript:
    """A source's transcript. A log is read under the `scenario`'s own code, if that is given."""
    if isinstance(source, Transcript):
        return source
    if isinstance(source, Playthrough):
        return source.transcript()
    if not isinstance(cast(object, source), str | PathLike):
        raise BadInput(f"expected a transcript or the path of a log, not {type(source).__name__}")
    return replay_under(scenario, limits, source) if scenario else replay(source, limits=limits)


def private_parts(run: Transcript) -> Iterable[Transcript]:
    """The transcripts that hold a live run's `private` agents, which is each of its dialogues.

    Agents that have `opinions` last from one dialogue to the next, so the whole run holds them.
    """
    return [run] if run.opinions else run.by_dialogue.values()


def chosen_dialogue(transcript: Transcript, name: str | None) -> Transcript:
    """The dialogue of that name, or with no name the whole run."""
    if name is None:
        return transcript
    return transcript.dialogues[check_known(composed(name), transcript.dialogues, "dialogue")]
