"""The subcommands, one to a module, and the options that they share."""

import json
import os
import signal
import sys
import warnings
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated

import typer

from ....agents.validation import validated
from ....protocols import BadInput
from ....protocols.errors import suggestion, under
from ....protocols.explain.text import printable
from ....protocols.limits import DEFAULT_LIMITS, Limits
from ...logs.phrases import Finding, caveats
from ...logs.transcript import PartialWarning, Transcript
from ...scenario import Scenario
from ...scenario.bundled import example_paths

ScenarioArgument = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A TOML or JSON file, or a bundled example.")
]
SeatOption = Annotated[str, typer.Option("--as", metavar="AGENT", help="The seat to take.")]
LogArgument = Annotated[Path, typer.Argument(metavar="LOG", help="A log written by a run.")]
LogOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the log here.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]
AllowCode = Annotated[
    bool, typer.Option("--allow-code", help="Allow the code and models that the scenario names.")
]
AsPublished = Annotated[
    bool, typer.Option("--as-published", help="Follow the paper, faults included.")
]
DialogueOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Take this one of a society's dialogues.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Everything = Annotated[bool, typer.Option("--all", help="Leave out no move and no tree node.")]
LimitOption = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="NAME=N", help="Set a limit, such as steps. May be repeated."),
]


def limits_of(options: list[str] | None) -> Limits:
    if not options:
        return DEFAULT_LIMITS
    with under("--limit"):
        if bare := [option for option in options if "=" not in option]:
            raise BadInput(f"expected NAME=N, as in steps=20000000, but found `{bare[0]}`")
        pairs = (option.replace(",", "").split("=", 1) for option in options)
        return validated(Limits, {name.replace("-", "_"): value for name, value in pairs})


def find_file(name: str, bundled: Mapping[str, Traversable], kind: str) -> str | Traversable:
    """A file if there is one of that name, else a bundled one."""
    if os.path.exists(name) and not os.path.isdir(name):
        return name
    if path := bundled.get(name.lower().replace("_", "-")):
        return path
    raise BadInput(f"there is no such file or {kind}{suggestion(name, bundled)}", name)


def find_scenario(
    name: str, allow_code: bool = False, as_published: bool = False, limit: list[str] | None = None
) -> Scenario:
    path = find_file(name, example_paths(), "example")
    scenario = Scenario.load(path, allow_code=allow_code, limits=limits_of(limit))
    return scenario.replace(as_published=True) if as_published else scenario


def check_apart(source: str | Path, output: Path | None) -> None:
    """Not even --overwrite may replace the file that a command works from."""
    if output and os.path.exists(source) and output.exists() and output.samefile(source):
        raise BadInput("this is the command's own input; name another file", str(output))


def tell(message: str) -> None:
    print(f"argusim: {printable(message)}", file=sys.stderr)


def print_json(data: object) -> None:
    sys.stdout.write(json.dumps(data) + "\n")


@contextmanager
def showing(*results: Finding) -> Generator[None]:
    """After the output, say what these results fall short of. Exit with 3 if one is partial."""
    with warnings.catch_warnings(action="ignore", category=PartialWarning):
        yield
    if notes := caveats(*results):
        sys.stdout.flush()
        tell(" ".join(notes))
    if not all(result.finished for result in results):
        raise typer.Exit(3)


def print_hints(hints: Iterable[str]) -> None:
    sys.stdout.flush()
    for hint in hints:
        print(f"hint: {printable(hint)}", file=sys.stderr)


def finish(
    transcript: Transcript, as_json: bool, everything: bool = False, hints: Iterable[str] = ()
) -> None:
    """Print a transcript, and exit with 3 if it was cut off."""
    with showing(transcript):
        if as_json:
            print_json(transcript.to_dict())
        else:
            from ...views.terminal import show_transcript

            show_transcript(transcript, everything)
        print_hints(hints)


@contextmanager
def minding_children(scenario: Scenario) -> Generator[None]:
    """Take `kill` or a closed terminal as Ctrl-C, since a child process would outlive them."""
    parts = scenario.parts.values() or [scenario]
    with ExitStack() as restore:
        if any(profile.command for part in parts for profile in part.agents.values()):
            for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
                if signal.getsignal(number) == signal.SIG_DFL:
                    before = signal.signal(number, signal.default_int_handler)
                    restore.callback(signal.signal, number, before)
        yield
