from pathlib import Path
from typing import Annotated

import typer

from ...analysis.sources import chosen_dialogue
from ...logs.phrases import caveats, flags
from ...logs.replaying import replay
from ...structure import equivalent, structure_of
from . import AsJson, DialogueOption, LimitOption, LogArgument, limits_of, print_json, showing


def command(
    log: LogArgument,
    other: Annotated[
        Path | None, typer.Argument(metavar="[OTHER]", help="A log to test for equivalence.")
    ] = None,
    dialogue: DialogueOption = None,
    as_json: AsJson = False,
    limit: LimitOption = None,
) -> None:
    """Show how a dialogue used its turns, and which classes of protocols it fits."""
    limits = limits_of(limit)
    runs = [chosen_dialogue(replay(path, limits=limits), dialogue) for path in (log, other) if path]
    with showing(*runs):
        found = structure_of(runs[0])
        alike = equivalent(*runs) if other and all(run.finished for run in runs) else None
        if as_json:
            print_json(found.to_dict() | {"equivalent": alike} | flags(*runs))
            return
        for kind, numbers in (("Alternative", found.alternative), ("Postponed", found.postponed)):
            print(f"{kind} replies: {', '.join(map(str, numbers)) or 'none'}")
        print("Classes that it fits:")
        for turns in found.classes:
            print(f"  {turns.label:12}  {turns}")
        if alike is not None:
            print(f"The two dialogues are {'' if alike else 'not '}equivalent.")
        for note in caveats(*runs):
            print(note)
