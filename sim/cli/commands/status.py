from typing import Annotated, Any

import typer

from ....protocols.errors import under
from ....protocols.explain.tables import tables_of
from ...runtime.running import simulate
from ...views.terminal import Terminal
from .. import options
from ..inputs import find_scenario
from ..output import exit_unless, print_json


def command(
    scenario: options.Scenario,
    pooled: Annotated[bool, typer.Option("--pooled", help="Add the pooled beliefs.")] = False,
    agreed: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMULA", help="Say whether this is an agreed conclusion."),
    ] = None,
    as_published: options.AsPublished = False,
    allow_code: options.AllowCode = False,
    as_json: options.Json = False,
    limit: options.Limit = None,
) -> None:
    """Run a dialogue over classical logic, and show who changed their mind. This is private."""
    # These bring in the classical logic, which the other commands' help can do without.
    from ...statuses import classical_game, statuses

    chosen = find_scenario(scenario, allow_code, limit, as_published)
    classical_game(chosen)
    transcript = simulate(chosen)
    outcome, rows, conclusions = transcript.outcome, [], {}
    if transcript.finished:
        rows = [row._asdict() for row in statuses(chosen, transcript, pooled=pooled)]
        with under("--agreed"):
            conclusions = {formula: transcript.state.is_agreed(formula) for formula in agreed or ()}
    if as_json:
        verdict = {"verdict": outcome.verdict, "reason": outcome.reason, "claim": outcome.claim}
        print_json({"outcome": verdict, "statuses": rows, "agreed": conclusions})
    else:
        private = [row | {"agent": row["agent"] or "(pooled)"} for row in rows]
        asked = [{"formula": formula, "agreed": yes} for formula, yes in conclusions.items()]
        tables: dict[str, Any] = {"from private beliefs": private, "conclusions": asked}
        Terminal(everything=True).tables(tables_of(tables)).verdict(outcome.verdict, outcome.reason)
    exit_unless(transcript.finished)
