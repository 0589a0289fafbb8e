from typing import Annotated

import typer

from ....protocols.errors import BadInput, suggestion
from ....protocols.explain.text import counted
from ...explorer import BRANCHES, MOVES, Exploration, explore
from ...scenario import Scenario
from ...scenario.spelling import composed
from .. import options
from ..inputs import find_scenario
from ..output import exit_unless, print_json

_SHOWN = 8


def command(
    scenario: options.Scenario,
    withholding: Annotated[
        bool, typer.Option("--withholding", help="Let agents close with things left to say.")
    ] = False,
    as_published: options.AsPublished = False,
    moves: Annotated[int, typer.Option(help="The longest dialogue to try.")] = MOVES,
    branches: Annotated[int, typer.Option(help="How many partial dialogues to visit.")] = BRANCHES,
    dialogue: options.Dialogue = None,
    allow_code: options.AllowCode = False,
    as_json: options.Json = False,
    everything: options.All = False,
    limit: options.Limit = None,
) -> None:
    """Find every outcome that the agents could reach, whatever their strategies."""
    chosen = find_scenario(scenario, allow_code, limit, as_published)
    if not (part := chosen.by_dialogue.get(composed(dialogue))):
        hint = suggestion(dialogue or "", filter(None, chosen.by_dialogue))
        raise BadInput(f"--dialogue names one of a society's dialogues{hint}")
    found = explore(part, withholding=withholding, moves=moves, branches=branches)
    if as_json:
        print_json(found.to_dict())
    else:
        _show(found, part, everything)
        _tally(found, {"moves": moves, "branches": branches})
    exit_unless(found.complete)


def _show(found: Exploration, scenario: Scenario, everything: bool) -> None:
    from ...views.terminal import Terminal

    out = Terminal(everything)
    if scenario.script is not None:
        out.note("The scenario's script is set aside.")
    total = found.dialogues
    for reached in found.outcomes if everything else found.outcomes[:_SHOWN]:
        outcome, shortest = reached.outcome, reached.shortest
        about = outcome.claim or outcome.plan
        out.line(
            (f"{outcome.verdict} ({about})" if about else outcome.verdict, "bold"),
            f" in {counted(reached.dialogues, 'dialogue')} ({_share(reached.dialogues, total)}).",
            f" The shortest{'' if found.complete else ' found'}:",
        )
        out.line()
        out.moves(shortest.moves, shortest.header.participants)
        out.note(outcome.reason, "")
    if not everything and (hidden := len(found.outcomes) - _SHOWN) > 0:
        out.line((f"... {counted(hidden, 'more outcome')} (--all shows them)", "dim"))


def _tally(found: Exploration, values: dict[str, int]) -> None:
    tally = f"{counted(found.dialogues, 'dialogue')}, {counted(len(found.outcomes), 'outcome')}."
    if found.complete:
        print(f"The search is complete: {tally}")
    else:
        bounds = [f"--{b} {values[b]}" if b in values else f"`{b}`" for b in found.bounds]
        print(f"The search was cut short by {' and '.join(bounds)}. So far: {tally}")
        print("The counts are lower bounds, and other outcomes may be reachable.")
    if found.order_matters is not None:
        can = "can" if found.order_matters else "cannot"
        print(f"The choice and order of moves {can} change the result.")


def _share(part: int, whole: int) -> str:
    """A percentage that rounds no rare outcome to none, and no common one to all."""
    share = part / whole
    if share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if share > 0.999 and part < whole else f"{share:.1%}"
