"""One dialogue in the course of a run."""

from collections.abc import Collection, Iterator
from typing import Any

from ...agents.conduct import Conduct
from ...agents.messages import Opened, Question
from ...agents.post import Losses, Post
from ...agents.seat import Role
from ...protocols import AgentFailed, IllegalMove, LimitReached, Move, Outcome
from ...protocols.logic import logic_named
from ...protocols.outcomes import cut_off
from ..logs.encoding import header_of, move_data, outcome_data
from ..logs.records import Header
from ..logs.transcript import Transcript, transcript_from
from ..scenario import Scenario
from ..scenario.glossary import entries_for, uttered
from .watching import Record


class Session(
    Conduct, shared="scenario header words _log _overcrowded", shallow="glossary _looked_up"
):
    """A scenario's dialogue, with its record. Outside a society it has no name."""

    def __init__(
        self,
        scenario: Scenario,
        name: str | None,
        log: Record | None,
        repeaters: Collection[str],
        header: Header | None = None,
    ) -> None:
        """`repeaters` may repeat elsewhere what they hear here. A population gives a `header`."""
        dialogue = scenario.dialogue(header.participants if header else ())
        self.scenario = scenario
        self.header = header = header or header_of(scenario, dialogue)
        # A script needs no agent.
        names = (n for n in header.participants if scenario.script is None or n in repeaters)
        seated = {agent: agent in repeaters for agent in names}
        super().__init__(dialogue, scenario.family, header.seed, seated, name)
        if scenario.population:
            self.opening = Opened(name, header.participants, header.seed)
        if scenario.script is not None:
            self.script = [step.move() for step in scenario.script]
        if scenario.network:
            self.network = Post(scenario.network.loss, scenario.network.delay, header.seed)
        self._overcrowded: LimitReached | None = None
        """Set if one move from each agent would pass the limit. Even seating them would be slow."""
        size, most = len(seated), scenario.limits.deliveries
        if size > 2 and size * (size - 1) > most:
            why = f", as one move from each of its {size:,} agents would pass that"
            self.seated = dict[str, bool]()
            self._overcrowded = LimitReached("deliveries", most, why)
        ours = (scenario.strategies[agent].ours for agent in self.seated)
        self.may_wait = self.script is None and not all(ours)
        """Whether any of its agents thinks away from the event loop."""
        self._log = log
        self.words = scenario.glossary
        """Those for atoms that are uttered go into the `glossary`, and into the log."""
        self.glossary: dict[str, str] = {}
        self._looked_up: set[str] = set()

    def roles(self) -> Iterator[Role]:
        turns = self.dialogue.turn_manager.turns.without_functions()
        for agent, may_repeat in self.seated.items():
            yield self.scenario.role(agent, turns, self.name, may_repeat)

    def question(self) -> Question | None:
        if self._overcrowded and not self.opening:
            raise self._overcrowded
        return super().question()

    def end(self, outcome: Outcome) -> None:
        super().end(outcome)
        if self._log:
            self.record("outcome", outcome_data(outcome, self.dialogue.state))

    def record(self, event: str, data: dict[str, Any]) -> None:
        if self._log:
            self._log(event, data if self.name is None else {"dialogue": self.name} | data)

    def transcript(self) -> Transcript:
        assert self.outcome is not None
        record = self.header, self.moves, self.outcome, self.glossary, self.dialogue.state
        return transcript_from(*record, self.network.losses if self.network else {})

    def _cut_off(self, limit: LimitReached) -> Outcome:
        """With a way round the limit, if the family knows one."""
        advise, strategies = self.family.advise, self.header.strategies.values()
        advice = advise and advise(self.dialogue.state, strategies, limit.limit)
        return cut_off(limit.limit, "; ".join(filter(None, [f"the run {limit}", advice])))

    def _note_move(self, losses: Losses | None) -> None:
        words = self.words and self._first_uttered(self.moves[-1])
        if self._log:
            data = move_data(self.moves[-1], self.dialogue.state)
            data |= losses.data() if losses else ()
            self.record("move", data | {"glossary": words} if words else data)

    def _note_refusal(self, rule: str) -> None:
        data = {"number": len(self.moves) + 1, "speaker": self.speaker, "rule": rule}
        self.record("refusal", data | {"goes_on": True})

    def _note_fault(self, fault: IllegalMove | AgentFailed) -> None:
        """The reason could be private, so it is not logged."""
        data = {"number": fault.number, "speaker": self.speaker}
        if isinstance(fault, IllegalMove):
            self.record("refusal", data | {"rule": fault.rule})
        else:
            self.record("failure", data)

    def _first_uttered(self, move: Move) -> dict[str, str]:
        logic = logic_named(self.header.logic)
        new = [text for text in uttered(move, logic) if text not in self._looked_up]
        self._looked_up.update(new)
        called_for = entries_for(self.words, new, logic)
        words = {key: text for key, text in called_for.items() if key not in self.glossary}
        self.glossary |= words
        return words
