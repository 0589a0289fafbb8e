import typer

from . import (
    AllowCode,
    AsJson,
    LimitOption,
    ScenarioArgument,
    find_scenario,
    print_hints,
    print_json,
)


def command(
    scenario: ScenarioArgument,
    allow_code: AllowCode = False,
    as_json: AsJson = False,
    limit: LimitOption = None,
) -> None:
    """Look for slips in a scenario without running it. Exit with 2 if there are any."""
    chosen = find_scenario(scenario, allow_code, limit=limit)
    hints, parts = chosen.hints(), chosen.parts.values() or [chosen]
    if as_json:
        print_json({"hints": hints})
    elif hints:
        print_hints(hints)
    elif any(profile.command for part in parts for profile in part.members.values()):
        print("No slips were found, but the beliefs of a child process were not checked.")
    else:
        print("No slips were found.")
    if hints:
        raise typer.Exit(2)
