"""Which agents a move reaches, and when."""

from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

from pydantic import Field

from ..errors import BadInput
from ..forking import Forkable
from ..limits import Budget, Limits, Model
from ..moves import Move
from ..protocol import Protocol

Delivery = tuple[str, Move]
"""A hearer, and the move in the form in which it reaches that hearer."""


class Network(Model):
    """Each delivery is lost with the chance `loss`, or else is up to `delay` moves late."""

    loss: float = Field(default=0, ge=0, le=1, strict=True)
    delay: int = Field(default=0, ge=0, le=10**9, strict=True)

    def check(self, state: Protocol) -> None:
        """Refuse a protocol whose agents cannot do without a move."""
        if not state.tolerates_loss:
            reason = f"{state.name} needs everyone to hear every move, so no link may be lossy"
            raise BadInput(reason, key=("network",))

    def draw(self, hearers: Iterable[str], rng: Random) -> "Losses":
        """The fate of one move's deliveries to these hearers."""
        missed, late = list[str](), dict[str, int]()
        for name in hearers:
            # Both are always drawn, so that runs which differ only in `loss` meet the same draws.
            chance, delay = rng.random(), rng.randint(0, self.delay)
            if chance < self.loss:
                missed.append(name)
            elif delay:
                late[name] = delay
        return Losses(tuple(missed), late)


class Losses(NamedTuple):
    """What lossy links did to one move."""

    missed: tuple[str, ...] = ()
    """The hearers whom it never reached."""
    late: Mapping[str, int] = {}
    """The hearers whom it reached late, and after how many more moves at most."""
    after_silence: bool = False
    """Whether it was made only once everyone had passed, and so all late moves had arrived."""

    def data(self) -> dict[str, Any]:
        """The keys that it adds to its move's record."""
        return {key: value for key, value in self._asdict().items() if value}


class Deliveries(Forkable, shallow="_heard", nested="_late"):
    """The moves that are on their way in one dialogue, and how far each agent has heard them."""

    def __init__(self, agents: Collection[str], limits: Limits) -> None:
        self._budget = Budget(limits, "deliveries")
        self._heard = dict.fromkeys(agents, 0)
        """How many moves each has heard, whole and in order."""
        self._late: dict[int, list[tuple[Delivery, bool]]] = {}
        """By the number of the move that they arrive with, and each with whether it is whole."""
        self.after_silence = False
        """Whether a silence has let the late moves arrive since the last move."""

    def has_heard(self, agent: str, moves: int) -> bool:
        """Whether the agent has heard that many moves, and so can know what is legal."""
        return self._heard.get(agent) == moves

    def reserve(self, move: Move) -> None:
        """Count a move's deliveries against the limit, unless it has only one hearer."""
        if len(move.hearers) > 1:
            self._budget.spend(len(move.hearers))

    def send(
        self, move: Move, deliveries: Iterable[Delivery], losses: Losses | None
    ) -> list[Delivery]:
        """Send a move on its way, and return all that now arrives."""
        sent = [(delivery, delivery[1] is move) for delivery in deliveries]
        if losses is None:
            return self._arrive(sent)
        self.after_silence, missed = False, set(losses.missed)
        for each in sent:
            if (hearer := each[0][0]) not in missed:
                self._late.setdefault(move.number + losses.late.get(hearer, 0), []).append(each)
        return self._arrive(self._late.pop(move.number, ()))

    @property
    def any_late(self) -> bool:
        return bool(self._late)

    def flush(self) -> list[Delivery]:
        """Have all the late moves arrive now."""
        self.after_silence = True
        return self._arrive([each for due in sorted(self._late) for each in self._late.pop(due)])

    def _arrive(self, arrivals: Iterable[tuple[Delivery, bool]]) -> list[Delivery]:
        arrived, heard = list[Delivery](), self._heard
        for delivery, whole in arrivals:
            hearer, move = delivery
            if hearer in heard:
                arrived.append(delivery)
                heard[hearer] += whole and heard[hearer] == move.number - 1
        return arrived
