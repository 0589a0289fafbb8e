from typing import Annotated

import typer

from ....agents.files import fetch
from ...scenario import Scenario
from ...scenario.agent_file import check_agent_file, is_agent_file
from ...scenario.bundled import example_paths
from .. import options
from ..inputs import find_file, limits_of
from ..output import BAD_INPUT, print_hints, print_json


def command(
    name: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A scenario, a bundled example or one agent's keys."),
    ],
    protocol: Annotated[
        str, typer.Option(metavar="NAME", help="The protocol to read an agent's file for.")
    ] = "warrant-inquiry",
    allow_code: options.AllowCode = False,
    as_json: options.Json = False,
    limit: options.Limit = None,
) -> None:
    """Look for slips in a scenario or an agent's file. Exit with 2 if there are any."""
    limits, has_child = limits_of(limit), False
    file = fetch(find_file(name, example_paths(), "example"), limits)
    if is_agent_file(file, limits):
        hints = check_agent_file(file, protocol, allow_code, limits)
    else:
        scenario = Scenario.load(file, allow_code=allow_code, limits=limits)
        hints, has_child = scenario.hints(), bool(scenario.commands)
    if as_json:
        print_json({"hints": hints})
    elif hints:
        print_hints(hints)
    elif has_child:
        print("No slips were found, but the beliefs of a child process were not checked.")
    else:
        print("No slips were found.")
    if hints:
        raise typer.Exit(BAD_INPUT)
