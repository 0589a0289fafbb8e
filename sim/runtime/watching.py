"""Passing a run's moves and events to the application, as they happen."""

from collections.abc import Callable
from inspect import isawaitable
from typing import Any

from ...protocols import BadInput, Move
from ..logs.lines import LogWriter

OnMove = Callable[[Move], object]
"""A plain or async function that is given each move."""
Record = Callable[[str, dict[str, Any]], None]
"""Takes the event and the data of one of the log's records."""


def recorder(log: LogWriter | None, logger: Any) -> Record | None:
    """What sends a record to the log and to a structlog logger. None if there is neither."""
    if logger is None:
        return log and log.write

    def record(event: str, data: dict[str, Any]) -> None:
        if log:
            log.write(event, data)
        logger.info(event, **data)

    return record


async def notify(on_move: OnMove, move: Move) -> None:
    """Call `on_move`. Its error must not pass for an agent's, or for a limit of the run."""
    try:
        if isawaitable(result := on_move(move)):
            await result
    except Exception as error:
        reason = f"`on_move` raised {type(error).__name__} at move {move.number}: {error}"
        raise BadInput(reason) from error
