"""How to read what a dialogue said, even from a log whose rules could not be checked."""

from ...agents.registry import FAMILIES
from ...protocols import Protocol
from ...protocols.logic import Logic, logic_named
from ..logs.proceedings import Proceedings


def protocol_of(transcript: Proceedings) -> type[Protocol]:
    """The class that a dialogue ran under, as far as it is known."""
    header = transcript.header
    named = not transcript.rules_checked and header.built_in and header.protocol in FAMILIES
    return FAMILIES[header.protocol].protocol if named else transcript.rules


def logic_of(transcript: Proceedings) -> Logic:
    """The logic that one dialogue's content is written in."""
    name = protocol_of(transcript).logic or transcript.state_after(0).logic
    return logic_named(name).in_edition(transcript.header.version)
