import os
from typing import Annotated

import typer

from ....protocols import ArgusimError, BadInput
from ...runtime.running import simulate
from ...scenario.spelling import composed
from ...views.player import seated, show_heard
from . import (
    AllowCode,
    LimitOption,
    LogOption,
    Overwrite,
    ScenarioArgument,
    find_scenario,
)


def command(
    scenario: ScenarioArgument,
    agent: Annotated[str, typer.Option("--as", metavar="AGENT", help="The seat to take.")],
    log: LogOption = None,
    overwrite: Overwrite = False,
    allow_code: AllowCode = False,
    limit: LimitOption = None,
) -> None:
    """Take one agent's part: pick from the legal moves, or type your own."""
    chosen = seated(find_scenario(scenario, allow_code, limit=limit), agent)
    try:
        transcript = simulate(chosen, log=log, overwrite=overwrite)
    except KeyboardInterrupt:
        # The log is closed by now. Python would abort on finding a thread still reading a pipe.
        print(flush=True)
        os._exit(130)
    except ArgusimError as error:
        # Only a fault in the log file is sure to quote nothing that the player has not heard.
        if isinstance(error, BadInput) and error.file == str(log):
            raise
        reason = "an agent or the protocol failed; the cause is not shown, as it may be private"
        raise (BadInput if isinstance(error, BadInput) else ArgusimError)(reason) from None
    show_heard(transcript, composed(agent))
    if not transcript.finished:
        raise typer.Exit(3)
