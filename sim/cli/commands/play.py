import sys
from contextlib import suppress
from importlib import import_module

import typer

from ....protocols import ArgusimError, BadInput
from ....protocols.blame import blaming_users_code
from ...logs.replaying import Replay
from ...runtime.resuming import resumption
from ...views.person import Person
from ...views.player import show_heard
from ...views.playing import HIDDEN_FAULT, Occupant, SeatedRun, seated
from ...views.terminal import Terminal
from .. import options
from ..inputs import check_apart, find_scenario
from ..output import INTERRUPTED, exit_unless, minding_children


def command(
    scenario: options.Scenario,
    agent: options.Seat,
    log: options.NewLog = None,
    overwrite: options.Overwrite = False,
    after: options.After = None,
    at: options.At = None,
    allow_code: options.AllowCode = False,
    limit: options.Limit = None,
) -> None:
    """Take one agent's part: pick from the legal moves, or type your own."""
    check_apart(scenario, log)
    chosen = find_scenario(scenario, allow_code, limit)
    if after:
        chosen = chosen.replace(seed=Replay(after, limits=chosen.limits).header.seed)
    chosen, person = seated(chosen, agent, Occupant("Person")), Person()
    if sys.platform != "win32" and sys.stdin and sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # Arrow keys and history. A Windows console has its own.
    try:
        with minding_children(chosen), blaming_users_code():
            kept = resumption(chosen, after, at, log)
            with SeatedRun(chosen, agent, kept, log, overwrite) as game:
                person.play(game)
    except KeyboardInterrupt:
        print()
        raise typer.Exit(INTERRUPTED) from None
    except ArgusimError as error:
        # Only a fault in these options is sure to quote nothing that the player has not heard.
        if isinstance(error, BadInput) and (error.file == str(log) or error.key == ("at",)):
            raise
        reason = HIDDEN_FAULT
        if after and isinstance(error, BadInput) and not person.shown:
            reason = "this scenario cannot go on from that log; `argusim run --after` says why"
        raise (BadInput if isinstance(error, BadInput) else ArgusimError)(reason) from None
    transcript = game.transcript()
    show_heard(transcript, game.agent, Terminal())
    exit_unless(transcript.finished)
