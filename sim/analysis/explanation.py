"""Why a dialogue came out as it did, in plain words."""

from ...protocols.explain.text import printable
from ...protocols.logic import Answer
from ..logs.phrases import caveats
from .paragraphs import paragraphs
from .review import Review
from .sources import Source, transcript_of


def explain(source: Source | Answer) -> str:
    """A few plain sentences on a transcript, a log or a query's answer, a paragraph to a line.

    The first line gives the result, after any warning that the log is partial or unchecked.
    A society gets one line for each dialogue, whose own transcript explains it in full.
    """
    if isinstance(source, Answer):
        return "\n".join(map(printable, source.explain().split("\n")))
    transcript = transcript_of(source)
    return "\n".join(map(printable, [*caveats(transcript), *paragraphs(Review(transcript))]))
