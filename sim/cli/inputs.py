"""From the names on a command line to the scenarios, logs and limits that they stand for."""

import os
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from pathlib import Path

from ...agents.validation import validated
from ...protocols.errors import BadInput, suggestion, under
from ...protocols.limits import DEFAULT_LIMITS, Limits
from ..logs.replaying import replay
from ..logs.transcript import Transcript
from ..scenario import Scenario
from ..scenario.bundled import example_paths


def limits_of(options: list[str] | None) -> Limits:
    if not options:
        return DEFAULT_LIMITS
    with under("--limit"):
        if bare := [option for option in options if "=" not in option]:
            raise BadInput(f"expected NAME=N, as in steps=20000000, but found `{bare[0]}`")
        pairs = (option.replace(",", "").split("=", 1) for option in options)
        return validated(Limits, {name.replace("-", "_"): value for name, value in pairs})


def find_file(name: str, bundled: Mapping[str, Traversable], kind: str) -> str | Traversable:
    """The user's file of that name, or else the bundled one."""
    if os.path.exists(name) and not os.path.isdir(name):
        return name
    if path := bundled.get(name.lower().replace("_", "-")):
        return path
    raise BadInput(f"there is no such file or {kind}{suggestion(name, bundled)}", name)


def find_scenario(
    name: str, allow_code: bool, limit: list[str] | None = None, as_published: bool = False
) -> Scenario:
    path = find_file(name, example_paths(), "example")
    scenario = Scenario.load(path, allow_code=allow_code, limits=limits_of(limit))
    return scenario.replace(as_published=True) if as_published else scenario


def read_log(log: Path, dialogue: str | None, limit: list[str] | None) -> Transcript:
    """The transcript of a log, or of one of its dialogues."""
    from ..analysis.sources import chosen_dialogue  # A run starts sooner without the analyses.

    return chosen_dialogue(replay(log, limits=limits_of(limit)), dialogue)


def check_apart(source: str | Path, output: Path | None) -> None:
    """Refuse to write over the file that a command works from, even with --overwrite."""
    if output and os.path.exists(source) and output.exists() and output.samefile(source):
        raise BadInput("this is the command's own input; name another file", str(output))
