import json
from typing import Annotated, Any

import typer

from ....protocols import BadInput
from ...analysis import audit, metrics, moment
from ...analysis.sources import chosen_dialogue
from ...logs.replaying import replay
from ...views.figures import show_metrics, show_moment
from . import (
    AsJson,
    DialogueOption,
    Everything,
    LimitOption,
    LogArgument,
    finish,
    limits_of,
    print_json,
    showing,
)

_STEPPED = 2000


def command(
    log: LogArgument,
    move: Annotated[
        int | None, typer.Option(metavar="N", help="Show this move and the state after it.")
    ] = None,
    measured: Annotated[bool, typer.Option("--metrics", help="Show figures, not moves.")] = False,
    audited: Annotated[
        bool, typer.Option("--audit", help="Show all that each speaker gave away, and to whom.")
    ] = False,
    dialogue: DialogueOption = None,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Check every move of a log again, and show the dialogue."""
    if measured + audited + (move is not None) > 1:
        raise BadInput("give only one of --move, --metrics and --audit")
    limits = limits_of(limit)
    if measured:
        source = log if dialogue is None else chosen_dialogue(replay(log, limits=limits), dialogue)
        found = metrics(source, limits)
        # An outcome after every move costs more than the rest, and needs the moves in memory.
        changes = found.verdict_changes if everything or found.moves <= _STEPPED else None
        with showing(found):
            if as_json:
                listed: Any = changes and [change._asdict() for change in changes]
                print_json(found.to_dict() | {"verdict_changes": listed})
            else:
                show_metrics(found, changes, everything)
        return
    transcript = chosen_dialogue(replay(log, limits=limits), dialogue)
    if audited:
        with showing(transcript):
            given = audit(transcript)
            print(json.dumps(given.rows) if as_json else given)
        return
    if move is None:
        finish(transcript, as_json, everything)
        return
    with showing(then := moment(transcript, move)):
        if as_json:
            print_json(then.to_dict())
        else:
            show_moment(then, everything, transcript.losses)
