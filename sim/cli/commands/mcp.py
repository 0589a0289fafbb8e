from collections.abc import Callable
from functools import wraps
from typing import Any

from ....protocols import ArgusimError
from ....protocols.extras import extra
from ...runtime.resuming import AFRESH
from ...views.guest import Guest
from ...views.playing import HIDDEN_FAULT, Occupant, SeatedRun, seated
from .. import options
from ..inputs import check_apart, find_scenario
from ..output import exit_unless, minding_children

_INSTRUCTIONS = "You take part in a dialogue. Call `look`, and then `move` until the run is over."


def command(
    scenario: options.Scenario,
    agent: options.Seat,
    log: options.NewLog = None,
    overwrite: options.Overwrite = False,
    allow_code: options.AllowCode = False,
    limit: options.Limit = None,
) -> None:
    """Offer one agent's seat to an MCP client, on standard input and output."""
    sdk = extra("mcp.server", "mcp")
    server = sdk.MCPServer("argusim", instructions=_INSTRUCTIONS, log_level="WARNING")
    check_apart(scenario, log)
    occupant = Occupant("Guest", sends_out=True)
    chosen = seated(find_scenario(scenario, allow_code, limit), agent, occupant)
    with minding_children(chosen), SeatedRun(chosen, agent, AFRESH, log, overwrite) as game:
        guest = Guest(game)
        for tool in (guest.look, guest.move):
            server.add_tool(_explaining(tool), structured_output=False)
        try:
            server.run("stdio")
        finally:
            guest.leave()
        if guest.has_failed:
            raise ArgusimError(HIDDEN_FAULT)
        exit_unless(game.transcript().finished)


def _explaining(tool: Callable[..., str]) -> Callable[..., str]:
    """A tool that raises our errors as the SDK's, since it hides the text of any other kind."""

    @wraps(tool)
    def explaining(**arguments: Any) -> str:
        try:
            return tool(**arguments)
        except ArgusimError as error:
            errors = extra("mcp.server.mcpserver.exceptions", "mcp")
            raise errors.ToolError(str(error)) from None

    return explaining
