"""A transcript in other tools' formats. Users' text stays text in each."""

from pkgutil import resolve_name

from ...protocols.errors import known_name
from ..analysis.sources import Source, chosen_dialogue, transcript_of, warn_if_partial
from .frameworks import draw

__all__ = ["draw", "export"]

FORMATS = {
    "csv": "spreadsheet:to_csv",
    "mermaid": "mermaid:to_mermaid",
    "dot": "dot:to_dot",
    "dot-moves": "dot:moves_to_dot",
    "latex": "latex:to_latex",
    "tikz": "tikz:to_tikz",
    "xaif": "xaif:to_xaif",
    "af": "frameworks:to_af",
    "apx": "frameworks:to_apx",
}
"""Its keys are the names that `export` takes as `to`."""


def export(source: Source, to: str, *, dialogue: str | None = None) -> str:
    """The text of a file in one of the `FORMATS`. `dialogue` picks one out of a society."""
    write = resolve_name(f"{__name__}.{FORMATS[known_name(to, FORMATS, 'format')]}")
    transcript = chosen_dialogue(transcript_of(source), dialogue)
    warn_if_partial(transcript)
    return write(transcript)
