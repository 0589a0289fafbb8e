import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from ....protocols import Move
from ...logs.replaying import Replay
from ...runtime.running import OnMove, simulate
from ...scenario import Scenario
from . import (
    AllowCode,
    AsJson,
    AsPublished,
    Everything,
    LimitOption,
    LogOption,
    Overwrite,
    ScenarioArgument,
    check_apart,
    find_scenario,
    finish,
    minding_children,
    print_hints,
    print_json,
    showing,
)


def command(
    scenario: ScenarioArgument,
    log: LogOption = None,
    overwrite: Overwrite = False,
    seed: Annotated[int | None, typer.Option(help="Use this seed.")] = None,
    after: Annotated[
        Path | None, typer.Option(metavar="LOG", help="Keep this log's moves, and play on.")
    ] = None,
    at: Annotated[int | None, typer.Option(metavar="N", help="Keep only the first N.")] = None,
    as_published: AsPublished = False,
    backend: Annotated[str, typer.Option(help="asyncio or trio.")] = "asyncio",
    allow_code: AllowCode = False,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Run a dialogue."""
    check_apart(scenario, log)
    chosen = find_scenario(scenario, allow_code, as_published, limit)
    if after and seed is None:
        seed = Replay(after, limits=chosen.limits).header.seed
    if seed is not None:
        chosen = chosen.replace(seed=seed)
    try:
        with minding_children(chosen), _progress(chosen) as on_move:
            transcript = simulate(
                chosen,
                log=log,
                overwrite=overwrite,
                backend=backend,
                on_move=on_move,
                after=after,
                at=at,
            )
    except KeyboardInterrupt:
        kept = f"; the moves so far are in {typer.format_filename(log)}" if log else ""
        typer.echo(f"argusim: interrupted{kept}", err=True)
        raise typer.Exit(130) from None
    if as_json and transcript.opinions:
        with showing(transcript):
            print_json(transcript.to_dict() | {"measures": transcript.opinions.measures()})
            print_hints(chosen.hints())
        return
    finish(transcript, as_json, everything, chosen.hints())


@contextmanager
def _progress(scenario: Scenario) -> Generator[OnMove | None]:
    """On a terminal, a run that has taken a second counts its moves until it ends."""
    start, moves, shown = monotonic(), 0, ""
    due = start + 1

    def count(move: Move) -> None:
        nonlocal moves, due, shown
        moves += 1
        if (now := monotonic()) >= due:
            due, shown = now + 0.2, f"{moves:,} moves in {now - start:,.0f} s"
            if scenario.population and move.dialogue:
                number = int(move.dialogue.partition(".")[0])
                shown = f"round {number:,} of {scenario.population.rounds:,}: {shown}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield count if sys.stderr and sys.stderr.isatty() else None
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
