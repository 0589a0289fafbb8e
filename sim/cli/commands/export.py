import sys
from pathlib import Path
from typing import Annotated

import typer

from ....agents.files import save
from ...analysis.sources import chosen_dialogue
from ...exports import FORMATS, export
from ...logs.replaying import replay
from . import DialogueOption, LimitOption, LogArgument, Overwrite, check_apart, limits_of, showing


def command(
    log: LogArgument,
    to: Annotated[str, typer.Option(metavar="FORMAT", help=", ".join(FORMATS) + ".")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")
    ] = None,
    overwrite: Overwrite = False,
    dialogue: DialogueOption = None,
    limit: LimitOption = None,
) -> None:
    """Check a log, and print it in another tool's format."""
    check_apart(log, output)
    transcript = chosen_dialogue(replay(log, limits=limits_of(limit)), dialogue)
    with showing(transcript):
        text = export(transcript, to)
        if output is None:
            sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
        else:
            save(text, output, overwrite)
