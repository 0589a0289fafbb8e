"""Which dialogue begins next, and among whom. This is all that differs between kinds of run."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from graphlib import TopologicalSorter

from pydantic import JsonValue

from ..forking import Forkable
from ..limits import Budget
from ..outcomes import Outcome, cut_off
from .events import Ask, Conclusion, Request
from .meeting import Meeting, Opening
from .messages import Reply
from .referee import Referee

Due = Referee | Ask | Conclusion
"""A dialogue to begin, a question of the schedule's own, or the end of the whole run."""


class Schedule(Forkable, ABC):
    """The dialogues of a run. It is told what happens in the order of the log."""

    in_rotation = False
    """Whether open dialogues make one move each in turn. If not, each is logged whole."""

    @property
    def at_once(self) -> int:
        """How many dialogues may be waiting for an agent at the same time."""
        return 1

    @abstractmethod
    def due(self, idle: bool) -> Iterator[Due]:
        """What comes now. `idle` says that no dialogue is open."""

    @abstractmethod
    def note(self, record: Request | Conclusion) -> None:
        """Take in that an agent has asked for a dialogue, or that one has ended."""

    @abstractmethod
    def outcome(self, going: Mapping[str | None, Outcome]) -> Outcome:
        """The outcome of the whole, were the open dialogues to end as these do."""

    def receive(self, ask: Ask, reply: Reply) -> None:
        """Take an agent's stance, or whatever else it replies to a poll."""
        raise TypeError("this schedule holds no poll")


class Lone(Schedule):
    """One dialogue, which is the whole run."""

    def __init__(self, referee: Referee) -> None:
        self._referee: Referee | None = referee
        self._outcome: Outcome | None = None

    def due(self, idle: bool) -> Iterator[Due]:
        referee, self._referee = self._referee, None
        return iter([referee] if referee else [])

    def note(self, record: Request | Conclusion) -> None:
        if isinstance(record, Conclusion):
            self._outcome = record.outcome

    def outcome(self, going: Mapping[str | None, Outcome]) -> Outcome:
        return self._outcome or next(iter(going.values()))


class Society(Schedule, shared="_meetings _openings _held", shallow="_dormant _outcomes"):
    """Named dialogues that are open side by side (Panisson et al.'s D), and share a limit on moves.

    One may wait until others have ended, or until an agent asks for it.
    """

    in_rotation = True

    def __init__(
        self,
        meetings: Mapping[str, Meeting],
        after: Mapping[str, Collection[str]],
        openings: Mapping[str, Opening],
        held: Collection[str | None],
        at_once: int,
    ) -> None:
        """`openings` has the dialogues that wait to be asked for.

        Any of them that an earlier run is known to have `held` begins in the end, even unasked.
        """
        self._held = held
        self._meetings, self._openings, self._at_once = meetings, openings, at_once
        self._order = TopologicalSorter[str](dict.fromkeys(meetings, ()))
        for name, earlier in after.items():
            self._order.add(name, *earlier)
        self._order.prepare()
        self._moves = Budget(next(iter(meetings.values())).setup.limits, "moves")
        self._asked_for = set[str]()
        self._dormant: dict[str, None] = {}
        """The dialogues that wait only to be asked for."""
        self._due = deque[str]()
        self._outcomes: dict[str | None, Outcome] = {}
        self._release()

    @property
    def at_once(self) -> int:
        """Only one near the limit on moves, so that no race decides which gets the last."""
        return self._at_once if self._moves.left > len(self._meetings) else 1

    def due(self, idle: bool) -> Iterator[Due]:
        if idle and not self._due:
            for name in [name for name in self._dormant if name in self._held]:
                self._wake(name)
        if self._due:
            while self._due:
                meeting = self._meetings[self._due.popleft()]
                yield Referee(replace(meeting, openings=self._openings), self._moves)
        elif idle and self._dormant:
            del self._dormant[name := next(iter(self._dormant))]
            self._openings = {**self._openings, name: self._openings[name]._replace(lapsed=True)}
            yield Referee(replace(self._meetings[name], guests={}, script=()))
        elif idle:
            yield Conclusion(None, self.outcome({}))

    def note(self, record: Request | Conclusion) -> None:
        if isinstance(record, Conclusion):
            self._outcomes[record.dialogue] = record.outcome
            self._order.done(str(record.dialogue))
            self._release()
            return
        self._asked_for.add(record.opens)
        if record.opens in self._dormant:
            self._wake(record.opens)

    def outcome(self, going: Mapping[str | None, Outcome]) -> Outcome:
        known, meetings = {**going, **self._outcomes}, self._meetings.items()
        return summary({name: known.get(name) or m.dialogue().outcome() for name, m in meetings})

    def _wake(self, name: str) -> None:
        del self._dormant[name]
        self._due.append(name)

    def _release(self) -> None:
        for name in self._order.get_ready():
            if name in self._openings and name not in self._asked_for:
                self._dormant[name] = None
            else:
                self._due.append(name)


def summary(outcomes: Mapping[str, Outcome]) -> Outcome:
    """A society has no verdict of its own, so its outcome lists those of its dialogues."""
    for name, outcome in outcomes.items():
        if outcome.verdict == "cut-off":
            return cut_off(outcome.limit or "unfinished", f"the dialogue {name} was cut off")
    rows: list[JsonValue] = [
        {
            "dialogue": name,
            "verdict": outcome.verdict,
            "on": str(outcome.claim or outcome.plan or ""),
        }
        for name, outcome in outcomes.items()
    ]
    return Outcome("ended", "Every dialogue has ended.", details={"dialogues": rows})
