"""What can be told about the content of a move or a tree node, whatever the protocol."""

from collections.abc import Iterable
from typing import cast

from ..protocols.logic import PLAIN

argument_in, without_level = PLAIN.argument, PLAIN.statement


def shown(content: object) -> str:
    """Content as text. A list of values reads the same from a run and from its log."""
    if type(content) in (list, tuple):
        return ", ".join(map(str, cast(Iterable[object], content)))
    return "" if content is None else str(content)
