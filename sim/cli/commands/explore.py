from typing import Annotated

import typer

from ....protocols import BadInput
from ....protocols.errors import suggestion
from ...explorer import BRANCHES, MOVES, Exploration, explore
from ...scenario import Scenario
from ...scenario.spelling import composed
from . import (
    AllowCode,
    AsJson,
    AsPublished,
    DialogueOption,
    Everything,
    LimitOption,
    ScenarioArgument,
    find_scenario,
    print_json,
)

_SHOWN = 8


def command(
    scenario: ScenarioArgument,
    withholding: Annotated[
        bool, typer.Option("--withholding", help="Let agents close with things left to say.")
    ] = False,
    as_published: AsPublished = False,
    moves: Annotated[int, typer.Option(help="The longest dialogue to try.")] = MOVES,
    branches: Annotated[int, typer.Option(help="How many partial dialogues to visit.")] = BRANCHES,
    dialogue: DialogueOption = None,
    allow_code: AllowCode = False,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Find every outcome that the agents could reach, whatever their strategies."""
    chosen = find_scenario(scenario, allow_code, as_published, limit)
    dialogue = composed(dialogue)
    if chosen.parts or dialogue is not None:
        if dialogue is None or dialogue not in chosen.parts:
            hint = suggestion(dialogue or "", chosen.parts)
            raise BadInput(f"--dialogue names one of a society's dialogues{hint}")
        chosen = chosen.parts[dialogue]
    found = explore(chosen, withholding=withholding, moves=moves, branches=branches)
    if as_json:
        print_json(found.to_dict())
    else:
        _show(found, chosen, everything)
        _conclude(found, {"moves": moves, "branches": branches})
    if not found.complete:
        raise typer.Exit(3)


def _show(found: Exploration, scenario: Scenario, everything: bool) -> None:
    from ...views.terminal import Terminal

    out = Terminal(everything)
    if scenario.script is not None:
        out.paragraph(iter([[("The scenario's script is set aside.", "dim")]]))
    total = found.dialogues
    for reached in found.outcomes if everything else found.outcomes[:_SHOWN]:
        outcome, shortest = reached.outcome, reached.shortest
        about = outcome.claim or outcome.plan
        out.line(
            (f"{outcome.verdict} ({about})" if about else outcome.verdict, "bold"),
            f" in {_count(reached.dialogues, 'dialogue')} ({_share(reached.dialogues, total)}).",
            f" The shortest{'' if found.complete else ' found'}:",
        )
        out.line()
        out.moves(shortest.moves, shortest.header.participants)
        out.paragraph(iter([[(outcome.reason, "")]]))
    if not everything and (hidden := len(found.outcomes) - _SHOWN) > 0:
        out.line((f"... {_count(hidden, 'more outcome')} (--all shows them)", "dim"))


def _conclude(found: Exploration, values: dict[str, int]) -> None:
    tally = f"{_count(found.dialogues, 'dialogue')}, {_count(len(found.outcomes), 'outcome')}."
    if found.complete:
        print(f"The search is complete: {tally}")
    else:
        bounds = [f"--{b} {values[b]}" if b in values else f"`{b}`" for b in found.bounds]
        print(f"The search was cut short by {' and '.join(bounds)}. So far: {tally}")
        print("The counts are lower bounds, and other outcomes may be reachable.")
    if found.order_matters is not None:
        can = "can" if found.order_matters else "cannot"
        print(f"The choice and order of moves {can} change the result.")


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _share(part: int, whole: int) -> str:
    """A rare outcome must not round to none, nor a common one to all."""
    share = part / whole
    if share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if share > 0.999 and part < whole else f"{share:.1%}"
