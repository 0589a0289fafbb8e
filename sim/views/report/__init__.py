"""The step-through report: one web page that needs no network."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from ....protocols.explain.text import printable
from ....protocols.limits import DEFAULT_LIMITS, Limits
from ...analysis.sources import Source, transcript_of, warn_if_partial
from ...logs.phrases import TURNS_ONLY, heading
from ...logs.transcript import Transcript
from ...runtime.provenance import Lives, check_provenance, relived
from ...scenario import Scenario
from ..markup import html_of
from ..private import private_data, profiles_in
from .crowd import firsts, opinion_data
from .data import dialogue_data, graph_data

__all__ = ["report"]

_FOLDER = files(__name__)
_SCRIPTS = ("parts", "timeline", "trees", "graph", "panels", "network", "overview", "main")
_SHARED = ("about", "why", "moves", "frames", "texts", "restsOn", "legend", "graph", "private")
"""The parts of a dialogue that many may have alike, and that are held once."""


def report(
    source: Source, scenario: Scenario | None = None, limits: Limits = DEFAULT_LIMITS
) -> str:
    """The page's HTML. Given the scenario, it also holds the agents' private beliefs.

    The page of a population's live transcript holds its private `opinions`.
    """
    run = transcript_of(source, limits, scenario)
    scenario = scenario and check_provenance(scenario, run)
    warn_if_partial(run)
    lives = relived(scenario, run) if scenario and scenario.population else None
    opinions = lives.opinions if lives else run.opinions
    shared: dict[str, int] = {}
    dialogues = [
        data | {key: shared.setdefault(json.dumps(data[key]), len(shared)) for key in _SHARED}
        for data in _dialogues(run, scenario, lives)
    ]
    whole = {
        "agents": list(map(printable, run.header.participants)),
        "opinions": opinions and opinion_data(opinions, run.header.topic),
    }
    script = "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    pages = Environment(autoescape=True, keep_trailing_newline=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.from_string(_read("page.html")).render(
        title=heading(run.header),
        run=run,
        turns_only=TURNS_ONLY,
        private=scenario is not None,
        opinions=bool(opinions),
        explanation=html_of(lambda out: out.explanation(run)),
        rounds=html_of(lambda out: out.rounds(run, opinions)),
        data=[dialogues, _SHARED, list(map(json.loads, shared)), whole],
        style=_read("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _dialogues(
    run: Transcript, scenario: Scenario | None, lives: Lives | None
) -> Iterator[dict[str, Any]]:
    """Each dialogue's own data, with what only the whole run or the scenario can tell of it."""
    kept, history = Counter(m.dialogue for m in run.moves[: run.header.resumed]), firsts(run)
    opinions = lives.opinions if lives else run.opinions
    changes = opinions.changes if opinions else {}
    for name, part in run.by_dialogue.items():
        own, profiles = scenario and scenario.by_dialogue.get(name, scenario), {}
        if scenario:
            profiles = lives.profiles.get(name, {}) if lives else profiles_in(scenario, run, name)
        moved = changes.get(name, {})
        yield dialogue_data(part) | {
            "name": name or "",
            "kept": kept[name],
            "firsts": history[name],
            "changes": [list(map(printable, (agent, *moved[agent]))) for agent in moved],
            "private": private_data(own, part, profiles) if own and profiles else None,
            "graph": graph_data(part, profiles, own.glossary if own else {}),
        }


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")
