"""The `argusim` command. Each subcommand is the function `command` in its own module."""

import gc
import os
import sys
import warnings
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules
from typing import Annotated

import typer

from ...protocols import ArgusimError, BadInput, LimitReached
from ...protocols.blame import blaming_users_code
from ..logs.transcript import PartialWarning
from ..scenario.hints import SlipWarning
from . import commands
from .output import BAD_INPUT, FAILED, PARTIAL, tell


def main(args: list[str] | None = None) -> None:
    if args is None:
        args = sys.argv[1:]
        # The process is ours. Collecting its modules, on the way and at exit, is a tenth of a run.
        gc.freeze()
        # Reasoners and forks make many small objects, and the default collects after every 700.
        gc.set_threshold(50_000)
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    # A name that the output's encoding lacks must not stop the rest.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    app = _app(args[0] if args else None)
    try:
        try:
            # Each command gives its own caveats, and shows slips only if it may quote beliefs.
            quiet = warnings.catch_warnings(action="ignore", category=SlipWarning)
            with quiet, blaming_users_code():
                warnings.simplefilter("ignore", PartialWarning)
                app(args, prog_name="argusim")
        finally:
            sys.stdout.flush()
    except ArgusimError as error:
        tell(str(error))
        status = PARTIAL if isinstance(error, LimitReached) else FAILED
        sys.exit(BAD_INPUT if isinstance(error, BadInput) else status)
    except OSError as error:
        # Python flushes again at exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            tell(str(error) if error.filename else error.strerror or str(error))
        sys.exit(FAILED)


def _app(first: str | None) -> typer.Typer:
    """The app, with only the command that the first word names, to keep start-up short."""
    names = [module.name for module in iter_modules(commands.__path__)]
    app = typer.Typer(
        add_completion=first not in names,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_argusim)
    if first in (*names, "--version"):
        names = [name for name in names if name == first]
    for name in names:
        app.command(name)(import_module(f"{commands.__name__}.{name}").command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"argusim {version('argusim')}")
        raise typer.Exit


def _argusim(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Simulate, log and replay argumentation dialogues."""
