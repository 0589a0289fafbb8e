import sys
from collections.abc import Generator
from contextlib import contextmanager
from time import monotonic
from typing import Annotated

import typer

from ....protocols import Move
from ...logs.replaying import Replay
from ...runtime.running import OnMove, simulate
from ...scenario import Scenario
from .. import options
from ..inputs import check_apart, find_scenario
from ..output import interruptible, minding_children, show_run


def command(
    scenario: options.Scenario,
    log: options.NewLog = None,
    overwrite: options.Overwrite = False,
    seed: Annotated[int | None, typer.Option(help="Use this seed.")] = None,
    after: options.After = None,
    at: options.At = None,
    as_published: options.AsPublished = False,
    backend: Annotated[str, typer.Option(help="asyncio or trio.")] = "asyncio",
    allow_code: options.AllowCode = False,
    as_json: options.Json = False,
    everything: options.All = False,
    limit: options.Limit = None,
) -> None:
    """Run a dialogue."""
    check_apart(scenario, log)
    chosen = find_scenario(scenario, allow_code, limit, as_published)
    if after and seed is None:
        seed = Replay(after, limits=chosen.limits).header.seed
    if seed is not None:
        chosen = chosen.replace(seed=seed)
    kept = f"the moves so far are in {typer.format_filename(log)}" if log else ""
    with interruptible(kept), minding_children(chosen), _progress(chosen) as on_move:
        transcript = simulate(
            chosen,
            log=log,
            overwrite=overwrite,
            backend=backend,
            on_move=on_move,
            after=after,
            at=at,
        )
    show_run(transcript, as_json, everything, chosen.hints())


@contextmanager
def _progress(scenario: Scenario) -> Generator[OnMove | None]:
    """On a terminal, show a count of the moves once the run has taken a second."""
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
