"""The mark that an export carries when it is less than it looks."""

from ..logs.transcript import Transcript


def caveat(transcript: Transcript) -> str:
    """One line of plain ASCII, which is empty for a finished run whose rules were all checked."""
    partial = "PARTIAL: the run did not finish. " * (not transcript.finished)
    unchecked = "UNCHECKED: some of the rules were not checked." * (not transcript.rules_checked)
    return (partial + unchecked).rstrip()
