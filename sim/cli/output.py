"""What every command prints in the same way, and how it ends."""

import json
import signal
import sys
from collections.abc import Generator, Iterable
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from ...protocols.explain.text import printable
from ..logs.phrases import Finding, caveats
from ..logs.transcript import Transcript
from ..scenario import Scenario

FAILED, BAD_INPUT, PARTIAL, INTERRUPTED = 1, 2, 3, 130
"""The exit statuses other than success."""


def tell(message: str) -> None:
    print(f"argusim: {printable(message)}", file=sys.stderr)


def print_json(data: object) -> None:
    sys.stdout.write(json.dumps(data) + "\n")


def print_hints(hints: Iterable[str]) -> None:
    sys.stdout.flush()
    for hint in hints:
        print(f"hint: {printable(hint)}", file=sys.stderr)


def exit_unless(is_complete: bool) -> None:
    if not is_complete:
        raise typer.Exit(PARTIAL)


def conclude(*results: Finding) -> None:
    """Give the caveats of results that have been printed, and exit if one is partial."""
    if notes := caveats(*results):
        sys.stdout.flush()
        tell(" ".join(notes))
    exit_unless(all(result.finished for result in results))


def show_run(
    transcript: Transcript, as_json: bool, everything: bool, hints: Iterable[str] = ()
) -> None:
    if as_json:
        measures = {"measures": transcript.opinions.measures()} if transcript.opinions else {}
        print_json(transcript.to_dict() | measures)
    else:
        from ..views.terminal import show_transcript  # JSON starts sooner without rich.

        show_transcript(transcript, everything)
    print_hints(hints)
    conclude(transcript)


@contextmanager
def interruptible(advice: str) -> Generator[None]:
    """On Ctrl-C, say so, with any advice."""
    try:
        yield
    except KeyboardInterrupt:
        tell(f"interrupted; {advice}" if advice else "interrupted")
        raise typer.Exit(INTERRUPTED) from None


def how_to_resume(results: Path | None, overwrite: bool) -> str:
    """The advice for a batch that is interrupted."""
    return f"run it again{' without --overwrite' * overwrite} to finish" if results else ""


@contextmanager
def minding_children(scenario: Scenario) -> Generator[None]:
    """Take `kill` or a closed terminal as Ctrl-C, since a child process would outlive them."""
    with ExitStack() as restore:
        for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            if scenario.commands and signal.getsignal(number) == signal.SIG_DFL:
                before = signal.signal(number, signal.default_int_handler)
                restore.callback(signal.signal, number, before)
        yield
