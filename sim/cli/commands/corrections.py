from typing import Any

import typer

from ....protocols.explain.tables import tables_of
from ...runtime.running import simulate
from ...views.terminal import Terminal
from . import AllowCode, AsJson, ScenarioArgument, find_scenario, print_json


def command(
    scenario: ScenarioArgument, allow_code: AllowCode = False, as_json: AsJson = False
) -> None:
    """Run a plan critique, and show how it corrects each agent's view. This is private."""
    # This brings in the planning agents, which the other commands' help can do without.
    from ...final_views import final_views

    chosen = find_scenario(scenario, allow_code)
    transcript = simulate(chosen)
    outcome = transcript.outcome
    views = {
        name: {"learned": view.learned, "dropped": view.dropped, "faults": view.faults}
        for name, view in final_views(chosen, transcript).items()
    }
    if as_json:
        verdict = {"verdict": outcome.verdict, "reason": outcome.reason, "plan": outcome.plan}
        print_json({"outcome": verdict, "views": views})
    else:
        out = Terminal(everything=True)
        tables: dict[str, Any] = {
            f"{name}'s private view": [
                {"kind": kind, "item": item} for kind, items in view.items() for item in items
            ]
            for name, view in views.items()
        }
        for table in tables_of(tables):
            out.titled(table)
        out.verdict(outcome.verdict, outcome.reason)
    if not transcript.finished:
        raise typer.Exit(3)
