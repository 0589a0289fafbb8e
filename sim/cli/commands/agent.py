import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...runtime.serving import serve
from . import AllowCode


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="One agent's keys, in TOML or JSON.")
    ],
    allow_code: AllowCode = False,
) -> None:
    """Play one agent for a run in another process, on standard input and output."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a strategy prints must not pass for a reply.
        serve(file, sys.stdin.buffer, replies, allow_code)
