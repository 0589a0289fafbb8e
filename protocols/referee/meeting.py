"""One dialogue as it is arranged, before its first move."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import JsonValue

from ..dialogue import Dialogue
from ..errors import IllegalMove, LimitReached
from ..forking import Frozen
from ..moves import Move
from ..protocol import Protocol, Setup
from ..turns import Turns
from .network import Network


class Opening(NamedTuple):
    """How a dialogue that is held on demand is opened from another."""

    opener: str
    act: str | None
    lapsed: bool = False
    """Whether it has ended unopened."""


@dataclass(frozen=True)
class Meeting(Frozen):
    """All that a referee is given. Nothing in it is private to an agent."""

    name: str | None
    protocol: type[Protocol]
    setup: Setup
    turns: Turns | None
    seed: int
    header: dict[str, JsonValue]
    """The same facts as plain data, for the invitations."""
    guests: Mapping[str, bool]
    """Who is invited and told of the moves, and whether each may repeat them elsewhere."""
    network: Network | None = None
    script: tuple[Move, ...] | None = None
    openings: Mapping[str, Opening] = field(default_factory=dict[str, Opening])
    """The dialogues that can be opened from this one."""
    advise: Callable[[Protocol, str], str | None] | None = None
    """A function that suggests a way round a limit, given the public state and the limit's name."""

    def dialogue(self) -> Dialogue:
        """The dialogue before its first move."""
        return Dialogue(self.protocol, self.setup, self.turns)

    def check_size(self) -> None:
        """Refuse a crowd that could not make one move each. Even inviting it would be slow."""
        size, most = len(self.guests), self.setup.limits.deliveries
        if size > 2 and size * (size - 1) > most:
            why = f", as one move from each of its {size:,} agents would pass that"
            raise LimitReached("deliveries", most, why)

    def check_request(self, move: Move) -> None:
        """Refuse a move that is meant for another dialogue, unless it may open that one."""
        name = move.dialogue
        opening = self.openings.get(name or "")
        if not opening or move.act != opening.act:
            reason = f"only an `on_demand` dialogue can be opened from another, and {name} is not"
            raise IllegalMove("society.elsewhere", reason)
        if move.speaker != opening.opener:
            raise IllegalMove("society.not-opener", f"only {opening.opener} may open {name}")
        if opening.lapsed:
            raise IllegalMove("society.too-late", f"{name} has ended unopened")
