import json
from typing import Annotated, Any

import typer

from ....protocols import BadInput
from ...analysis import audit, metrics, moment
from ...views.figures import show_metrics, show_moment
from .. import options
from ..inputs import limits_of, read_log
from ..output import conclude, print_json, show_run

_STEPPED = 2000
"""The most moves for which the changes of verdict are found without `--all`."""


def command(
    log: options.Log,
    move: Annotated[
        int | None, typer.Option(metavar="N", help="Show this move and the state after it.")
    ] = None,
    measured: Annotated[bool, typer.Option("--metrics", help="Show figures, not moves.")] = False,
    audited: Annotated[
        bool, typer.Option("--audit", help="Show all that each speaker gave away, and to whom.")
    ] = False,
    dialogue: options.Dialogue = None,
    as_json: options.Json = False,
    everything: options.All = False,
    limit: options.Limit = None,
) -> None:
    """Check every move of a log again, and show the dialogue."""
    if measured + audited + (move is not None) > 1:
        raise BadInput("give only one of --move, --metrics and --audit")
    if measured:
        source = log if dialogue is None else read_log(log, dialogue, limit)
        found = metrics(source, limits_of(limit))
        # An outcome after every move costs more than the rest, and needs the moves in memory.
        changes = found.verdict_changes if everything or found.moves <= _STEPPED else None
        if as_json:
            listed: Any = changes and [change._asdict() for change in changes]
            print_json(found.to_dict() | {"verdict_changes": listed})
        else:
            show_metrics(found, changes, everything)
        return conclude(found)
    transcript = read_log(log, dialogue, limit)
    if audited:
        given = audit(transcript)
        print(json.dumps(given.rows) if as_json else given)
    elif move is None:
        return show_run(transcript, as_json, everything)
    elif as_json:
        print_json(moment(transcript, move).to_dict())
    else:
        show_moment(transcript, moment(transcript, move), everything)
    return conclude(transcript)
