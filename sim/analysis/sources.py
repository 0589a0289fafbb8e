"""Transcripts and logs, as the analyses take them."""

import warnings

from ...agents.files import StrPath
from ...protocols.errors import check_known
from ...protocols.limits import DEFAULT_LIMITS, Limits
from ..replaying import replay
from ..spelling import composed
from ..transcript import Transcript

Source = Transcript | StrPath
"""A transcript, or the path of a log."""


class PartialWarning(UserWarning):
    """A result comes from a dialogue that is unfinished, or whose rules were not checked."""


def warn_if_partial(transcript: Transcript) -> None:
    """Warn the caller of a function whose own result may not show what it falls short of."""
    if not transcript.finished:
        warnings.warn(f"this is partial. {transcript.outcome.reason}", PartialWarning, stacklevel=3)
    if not transcript.rules_checked:
        warnings.warn("only the turn rules were checked", PartialWarning, stacklevel=3)


def transcript_of(source: Source, limits: Limits = DEFAULT_LIMITS) -> Transcript:
    return source if isinstance(source, Transcript) else replay(source, limits=limits)


def dialogues_of(transcript: Transcript) -> dict[str, Transcript]:
    """Each dialogue of a run by name. A lone dialogue's name is empty."""
    return dict(transcript.dialogues) or {"": transcript}


def chosen_dialogue(transcript: Transcript, name: str | None) -> Transcript:
    """The dialogue of that name, or with no name the whole run."""
    name = composed(name)
    if name is not None:
        check_known(name, transcript.dialogues, "dialogue")
    return transcript if name is None else transcript.dialogues[name]
