"""The step-through report: one web page that needs no network."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from ....protocols.limits import DEFAULT_LIMITS, Limits
from ....protocols.logic.abstract.statements import names_in
from ...analysis.review import Review
from ...analysis.sources import Source, transcript_of, warn_if_partial
from ...logs.phrases import TURNS_ONLY, heading
from ...logs.transcript import Transcript
from ...populations import Opinions
from ...runtime.provenance import check_provenance
from ...scenario import Scenario
from ..charts import colours
from ..graph import GameGraph, Item
from ..layout import RunLayout
from ..private import Secrets
from .data import DialoguePage
from .history import firsts
from .pool import ValuePool

__all__ = ["report"]

_FOLDER = files(__name__)
_SCRIPTS = ("parts", "timeline", "blocks", "graph", "panels", "network", "overview", "main")


def report(
    source: Source, scenario: Scenario | None = None, limits: Limits = DEFAULT_LIMITS
) -> str:
    """The page's HTML. Given the scenario, it also holds the agents' private beliefs.

    The page of a population's live transcript holds its private `opinions`.
    """
    run = transcript_of(source, limits, scenario)
    secrets = scenario and Secrets(check_provenance(scenario, run), run)
    warn_if_partial(run)
    opinions = secrets.opinions if secrets else run.opinions
    explanation, rounds = RunLayout(), RunLayout()
    explanation.explanation(run)
    rounds.rounds(run, opinions)
    script = "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    pages = Environment(autoescape=True, keep_trailing_newline=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.from_string(_read("page.html")).render(
        title=heading(run.header),
        run=run,
        turns_only=TURNS_ONLY,
        private=scenario is not None,
        opinions=bool(opinions),
        explanation=explanation.html(),
        rounds=rounds.html(),
        data=_data(run, secrets, opinions),
        style=_read("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _data(run: Transcript, secrets: Secrets | None, opinions: Opinions | None) -> list[object]:
    """The entries of a pool, of which the last is the whole run."""
    pool, kept = ValuePool(), Counter(move.dialogue for move in run.moves[: run.header.resumed])
    history, changes = firsts(run), opinions.changes if opinions else {}

    def dialogue(name: str | None, review: Review) -> dict[str, Any]:
        return DialoguePage(review, pool).data() | {
            "name": name or "",
            "kept": kept[name],
            "firsts": history.get(name, ()),
            "changes": list(changes.get(name, {}).items()),
            "private": secrets and secrets.data(name, review),
            "graph": _graph(name, review, secrets),
        }

    dialogues = [pool.add(dialogue(name, Review(part))) for name, part in run.by_dialogue.items()]
    whole: dict[str, Any] = {"agents": run.header.participants, "dialogues": dialogues}
    if opinions:
        ends = (opinions.positions(number).values() for number in (0, opinions.rounds))
        key = colours(opinions.held(), run.header.topic)
        whole["opinions"] = {"ends": list(zip(*ends, strict=True)), "colours": list(key.items())}
    pool.add(whole)
    return pool.entries


def _graph(name: str | None, review: Review, secrets: Secrets | None) -> dict[str, Any] | None:
    """A game's graph, with the move that stated each node and edge, and the labels after each."""
    if not (graph := GameGraph(review, len(review.moves))):
        return None
    held: dict[Item, list[str]] = {}
    for agent, profile in secrets.profiles(name).items() if secrets else ():
        for belief in profile.held:
            held.setdefault(names_in(belief), []).append(agent)
    drawing = graph.drawing(held, secrets.scenario_of(name).glossary if secrets else {})
    names = [node.name for node in drawing.nodes]
    labellings = {number: graph.labels(number) for number in dict.fromkeys(graph.said.values())}
    return {
        "svg": drawing.svg().splitlines(),
        "semantics": graph.semantics,
        "nodes": [graph.said.get((name,), 0) for name in names],
        "attacks": [graph.said.get((names[a], names[b]), 0) for a, b in drawing.curves],
        "labels": [[n, list(map(labels.get, names))] for n, labels in labellings.items()],
    }


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")
