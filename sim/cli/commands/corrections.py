from typing import Any

from ....protocols.explain.tables import tables_of
from ...runtime.running import simulate
from ...views.terminal import Terminal
from .. import options
from ..inputs import find_scenario
from ..output import exit_unless, print_json


def command(
    scenario: options.Scenario, allow_code: options.AllowCode = False, as_json: options.Json = False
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
        tables: dict[str, Any] = {
            f"{name}'s private view": [
                {"kind": kind, "item": item} for kind, items in view.items() for item in items
            ]
            for name, view in views.items()
        }
        Terminal(everything=True).tables(tables_of(tables)).verdict(outcome.verdict, outcome.reason)
    exit_unless(transcript.finished)
