from pathlib import Path
from typing import Annotated

import typer

from ....agents.files import save
from ...analysis.sources import transcript_of
from ...views.report import report
from .. import options
from ..inputs import check_apart, find_scenario, limits_of
from ..output import conclude


def command(
    log: options.Log,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default, beside the log."),
    ] = None,
    scenario: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Add the agents' private beliefs from this scenario."),
    ] = None,
    overwrite: options.Overwrite = False,
    allow_code: options.AllowCode = False,
    limit: options.Limit = None,
) -> None:
    """Check a log, and write one web page that steps through it."""
    path = output or log.with_suffix(".html")
    check_apart(log, path)
    chosen = None if scenario is None else find_scenario(scenario, allow_code, limit)
    limits = limits_of(limit)
    transcript = transcript_of(log, limits, chosen)
    save(report(transcript, chosen, limits), path, overwrite)
    private = "" if scenario is None else " It holds private beliefs."
    typer.echo(f"Wrote {typer.format_filename(path)}.{private}", err=True)
    conclude(transcript)
