"""The families that installed packages register, in the entry point group `argusim.families`."""

from dataclasses import replace

from ..protocols import Protocol
from ..protocols.registry import Registry
from .family import Family

FAMILIES = Registry[Family]("argusim.families", "protocol")


def family_of(protocol: str | type[Protocol] | Family) -> Family:
    """The family that a scenario names. A subclass of a registered protocol keeps its agents."""
    if isinstance(protocol, str):
        return FAMILIES.find(protocol)
    if isinstance(protocol, Family):
        return protocol
    for parent in protocol.__mro__:
        if issubclass(parent, Protocol) and is_registered(parent):
            return replace(FAMILIES[parent.name], protocol=protocol)
    return Family(protocol)


def is_registered(protocol: type[Protocol]) -> bool:
    """Whether its name alone finds this very class, so that its logs replay in full."""
    return protocol.name in FAMILIES and FAMILIES[protocol.name].protocol is protocol
