import os
import select
import sys
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from ...runtime.serving import serve
from ...scenario.agent_file import keeping_beliefs_private
from .. import options


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="One agent's keys, in TOML or JSON.")
    ],
    allow_code: options.AllowCode = False,
) -> None:
    """Play one agent for a run in another process, on standard input and output."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a strategy prints must not pass for a reply.
        if sys.platform != "win32":
            Thread(target=_exit_unheard, args=[os.dup(replies.fileno())], daemon=True).start()
        with keeping_beliefs_private(file):  # The parent reads our standard error.
            serve(file, sys.stdin.buffer, replies, allow_code)


def _exit_unheard(replies: int) -> None:
    """End this process once nobody reads its replies, as when the run was killed."""
    watch = select.poll()
    watch.register(replies, select.POLLHUP)
    watch.poll()
    os._exit(1)
