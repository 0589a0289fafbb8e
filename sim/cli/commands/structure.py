from pathlib import Path
from typing import Annotated

import typer

from ...logs.phrases import caveats, flags
from ...structure import equivalent, structure_of
from .. import options
from ..inputs import read_log
from ..output import conclude, print_json


def command(
    log: options.Log,
    other: Annotated[
        Path | None, typer.Argument(metavar="[OTHER]", help="A log to test for equivalence.")
    ] = None,
    dialogue: options.Dialogue = None,
    as_json: options.Json = False,
    limit: options.Limit = None,
) -> None:
    """Show how a dialogue used its turns, and which classes of protocols it fits."""
    runs = [read_log(path, dialogue, limit) for path in (log, other) if path]
    found = structure_of(runs[0])
    alike = equivalent(*runs) if other and all(run.finished for run in runs) else None
    if as_json:
        print_json(found.to_dict() | {"equivalent": alike} | flags(*runs))
    else:
        for kind, numbers in (("Alternative", found.alternative), ("Postponed", found.postponed)):
            print(f"{kind} replies: {', '.join(map(str, numbers)) or 'none'}")
        print("Classes that it fits:")
        for turns in found.classes:
            print(f"  {turns.label:12}  {turns}")
        if alike is not None:
            print(f"The two dialogues are {'' if alike else 'not '}equivalent.")
        for note in caveats(*runs):
            print(note)
    conclude(*runs)
