"""The step-through report: one web page that needs no network."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment

from ....protocols.limits import DEFAULT_LIMITS, Limits
from ...analysis.paragraphs import legend
from ...analysis.sources import Source, transcript_of, warn_if_partial
from ...runtime.provenance import check_provenance
from ...scenario import Scenario
from ..private import private_data
from ..text import TURNS_ONLY, heading
from .data import dialogue_data

__all__ = ["report"]

_FOLDER = files(__name__)
_SCRIPTS = ("parts.js", "timeline.js", "trees.js", "panels.js", "overview.js", "main.js")


def report(
    source: Source, scenario: Scenario | None = None, limits: Limits = DEFAULT_LIMITS
) -> str:
    """The page's HTML. Given the scenario, it also holds the agents' private beliefs."""
    transcript = transcript_of(source, limits, scenario)
    scenario = scenario and check_provenance(scenario, transcript)
    warn_if_partial(transcript)
    # A society's dialogues have few legends between them, so each is held once.
    legends: dict[tuple[tuple[str, str], ...], int] = {}
    kept = Counter(move.dialogue for move in transcript.moves[: transcript.header.resumed])
    dialogues = [
        dialogue_data(name, part, kept[name])
        | {
            "legend": legends.setdefault(tuple(legend(part).items()), len(legends)),
            "private": scenario and private_data(scenario, name, transcript),
        }
        for name, part in transcript.by_dialogue.items()
    ]
    script = "\n".join(map(_read, _SCRIPTS))
    pages = Environment(autoescape=True, keep_trailing_newline=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.from_string(_read("page.html")).render(
        title=heading(transcript.header),
        run=transcript,
        turns_only=TURNS_ONLY,
        private=scenario is not None,
        dialogues=dialogues,
        legends=list(legends),
        style=_read("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")
