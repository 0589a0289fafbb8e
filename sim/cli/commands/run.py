from typing import Annotated

import typer

from ...runtime.running import simulate
from . import (
    AllowCode,
    AsJson,
    AsPublished,
    Everything,
    LimitOption,
    LogOption,
    Overwrite,
    ScenarioArgument,
    find_scenario,
    finish,
)


def command(
    scenario: ScenarioArgument,
    log: LogOption = None,
    overwrite: Overwrite = False,
    seed: Annotated[int | None, typer.Option(help="Use this seed.")] = None,
    as_published: AsPublished = False,
    backend: Annotated[str, typer.Option(help="asyncio or trio.")] = "asyncio",
    allow_code: AllowCode = False,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Run a dialogue."""
    chosen = find_scenario(scenario, allow_code, as_published, limit)
    if seed is not None:
        chosen = chosen.replace(seed=seed)
    try:
        transcript = simulate(chosen, log=log, overwrite=overwrite, backend=backend)
    except KeyboardInterrupt:
        kept = f"; the moves so far are in {typer.format_filename(log)}" if log else ""
        typer.echo(f"argusim: interrupted{kept}", err=True)
        raise typer.Exit(130) from None
    finish(transcript, as_json, everything, chosen.hints())
