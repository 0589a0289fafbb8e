import csv
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ....agents.beliefs.framework import Framework
from ....agents.files import save
from ....protocols import BadInput
from ...exports import FORMATS, draw, export
from .. import options
from ..inputs import check_apart, limits_of, read_log
from ..output import conclude, tell

_FRAMEWORKS = (".af", ".apx", ".i23", ".tgf", ".xaif")
_TO = f"For a log: {', '.join(FORMATS)}. For a framework: svg, dot, tikz."


def command(
    file: Annotated[Path, typer.Argument(help="A log written by a run, or a framework.")],
    to: Annotated[str, typer.Option(metavar="FORMAT", help=_TO)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")
    ] = None,
    overwrite: options.Overwrite = False,
    dialogue: options.Dialogue = None,
    semantics: Annotated[
        str | None, typer.Option(metavar="NAME", help="Label a framework under this semantics.")
    ] = None,
    extension: Annotated[
        str | None, typer.Option(metavar="A,B", help="Label a framework by these arguments.")
    ] = None,
    limit: options.Limit = None,
) -> None:
    """Print a checked log in another tool's format, or draw a framework."""

    def write(text: str) -> None:
        if output is None:
            sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
        else:
            save(text, output, overwrite)

    check_apart(file, output)
    if file.suffix.lower() in _FRAMEWORKS or semantics or extension is not None:
        if dialogue:
            raise BadInput("a framework has no dialogues", key=("--dialogue",))
        framework = Framework.load(file, limits_of(limit))
        write(draw(framework, to, _chosen(framework, semantics, extension)))
        return
    if to == "svg":
        reason = "svg draws a framework; export a log as apx first, or else give --semantics"
        raise BadInput(reason, str(file))
    transcript = read_log(file, dialogue, limit)
    write(export(transcript, to))
    conclude(transcript)


def _chosen(framework: Framework, semantics: str | None, extension: str | None) -> frozenset[str]:
    """The set that was given, or else the first extension."""
    if extension is not None:
        given = frozenset(next(csv.reader([extension], skipinitialspace=True)))
        if not (verdict := framework.check(given, semantics or "conflict-free")):
            raise BadInput(verdict.reason, key=("--extension",))
        return given
    found = list(islice(framework.extensions(semantics or "grounded"), 2))
    if not found:
        raise BadInput(f"this framework has no {semantics} extension")
    if len(found) > 1:
        tell(f"This is one of several {semantics} extensions. Choose one with --extension.")
    return found[0]
