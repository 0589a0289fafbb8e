"""The mark that an export carries when it is less than it looks."""

from ..transcript import Transcript


def caveat(transcript: Transcript) -> str:
    """One line of plain ASCII, which is empty for a finished run whose rules were all checked."""
    partial = "PARTIAL: the run did not finish. " * (not transcript.finished)
    unchecked = "UNCHECKED: only the turn rules were checked." * (not transcript.rules_checked)
    return (partial + unchecked).rstrip()
