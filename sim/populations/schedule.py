"""The schedule of a population: rounds of dialogues, and a poll of what the agents think."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...protocols import AgentFailed, Outcome
from ...protocols.referee.events import Ask, Conclusion, Request
from ...protocols.referee.meeting import Meeting
from ...protocols.referee.messages import Failed, Polled, Reply, Stance
from ...protocols.referee.referee import Referee
from ...protocols.referee.schedule import Due, Schedule
from ..logs.encoding import header_data
from ..logs.programme import Tally
from ..logs.records import Encounter, Header
from .opinions import Opinions

Round = Callable[[Mapping[str, float | None]], Iterable[Encounter]]
"""A function that says who meets in a round, given the agents' opinions as it begins."""


class Rounds(Schedule):
    """Dialogues that are arranged as the run goes, and that are let go when they have ended."""

    def __init__(
        self,
        pattern: Meeting,
        header: Header,
        rounds: Iterable[Round],
        opinions: Opinions,
        at_once: int,
    ) -> None:
        """Each dialogue is like `pattern`, but for who takes part and its seed."""
        self._pattern, self._strategies, self._at_once = pattern, header.strategies, at_once
        sample = header.of_dialogue(None, pattern.setup.participants, 0)
        self._header = {"event": "header"} | header_data(sample)
        self._opinions = opinions
        self._tally = Tally()
        self._unfinished = 0
        """How many of its dialogues and questions have yet to end or be answered."""
        self._steps = self._programme(header.participants, rounds)

    @property
    def at_once(self) -> int:
        return self._at_once

    def due(self, idle: bool) -> Iterator[Due]:
        while step := next(self._steps, None):
            self._unfinished += 1
            yield step

    def note(self, record: Request | Conclusion) -> None:
        if isinstance(record, Conclusion):
            self._tally.add(record.dialogue, record.outcome)
            self._unfinished -= 1

    def receive(self, ask: Ask, reply: Reply) -> None:
        if not isinstance(reply, Stance):
            why = reply.reason if isinstance(reply, Failed) else "it gave no stance"
            raise AgentFailed(ask.agent, 0, f"{why} (in a poll)")
        self._opinions.note(ask.agent, reply, ask.question.dialogue)
        self._unfinished -= isinstance(ask.question, Polled)

    def outcome(self, going: Mapping[str | None, Outcome]) -> Outcome:
        return self._tally.outcome()

    def _programme(self, names: Sequence[str], rounds: Iterable[Round]) -> Iterator[Due | None]:
        """All that it does, in order. None means that the next step must wait."""
        # Many dialogues are arranged ahead, so that some of them have no agent in common.
        ahead = 1 if self._at_once == 1 else 10 * self._at_once
        yield from (Ask(name, Polled()) for name in names)
        for encounters in rounds:
            yield from self._wait(0)
            for encounter in encounters(self._opinions.end_round()):
                yield from self._wait(ahead - 1)
                yield Referee(self._meeting(encounter))
        yield from self._wait(0)
        self._opinions.end_round()
        yield Conclusion(None, self._tally.outcome())

    def _wait(self, unfinished: int) -> Iterator[None]:
        while self._unfinished > unfinished:
            yield None

    def _meeting(self, met: Encounter) -> Meeting:
        strategies = {name: self._strategies[name] for name in met.participants}
        own = {"participants": list(met.participants), "strategies": strategies, "seed": met.seed}
        return replace(
            self._pattern,
            name=met.name,
            setup=replace(self._pattern.setup, participants=met.participants),
            seed=met.seed,
            header=self._header | own,
            guests=dict.fromkeys(met.participants, False),
        )
