"""One dialogue in the course of a run."""

from collections import Counter
from collections.abc import Collection, Iterator
from random import Random
from typing import Any

from ...agents.seat import Role
from ...protocols import AgentFailed, IllegalMove, LimitReached, Move, Outcome
from ...protocols.logic import logic_named
from ...protocols.outcomes import cut_off
from ..logs.encoding import header_of, move_data, outcome_data
from ..logs.lines import LogWriter
from ..logs.transcript import Transcript, transcript_from
from ..scenario import Scenario
from ..scenario.glossary import entries_for, uttered


class Session:
    """Steps a dialogue and keeps its record. Outside a society it has no name."""

    def __init__(
        self,
        scenario: Scenario,
        name: str | None,
        log: LogWriter | None,
        repeaters: Collection[str],
    ) -> None:
        """`repeaters` may repeat elsewhere what they hear here."""
        self.scenario = scenario
        self.name = name
        self.dialogue = scenario.dialogue()
        self.header = header_of(scenario, self.dialogue)
        self.rng = Random(f"{scenario.seed} floor")
        self.script = None if scenario.script is None else (s.move() for s in scenario.script)
        self.moves: list[Move] = []
        self.outcome: Outcome | None = None
        self.speaker = ""
        """Who has the floor, or last had it."""
        self.seated = {
            agent: agent in repeaters
            for agent in scenario.setup.participants
            if not self.script or agent in repeaters
        }
        """Who is told of the moves, and whether each may repeat them. A script needs no agent."""
        self._told = Counter[str]()
        self._log = log
        self._glossary: dict[str, str] = {}

    def roles(self) -> Iterator[Role]:
        turns = self.dialogue.turn_manager.turns.without_functions()
        for agent, may_repeat in self.seated.items():
            yield self.scenario.role(agent, turns, self.name, may_repeat)

    def step(self, move: Move) -> Move:
        """Check, apply and log a move. Return it as the run's transcript will hold it."""
        move = self.dialogue.step(move)
        self.moves.append(move)
        words = self.scenario.glossary and self._first_uttered(move)
        if self._log:
            data = move_data(move, self.dialogue.state)
            self.record("move", data | {"glossary": words} if words else data)
        return move if self.name is None else move._replace(dialogue=self.name)

    def deliveries(self, move: Move) -> Iterator[tuple[str, Move]]:
        for name, heard in self.dialogue.deliveries(move):
            if name in self.seated:
                self._told[name] += heard is move
                yield name, heard

    def has_heard_all(self, agent: str) -> bool:
        return self._told[agent] == len(self.moves)

    def cut_off(self, limit: LimitReached) -> Outcome:
        """The outcome at a limit, with a way round it if the family knows one."""
        advise, strategies = self.scenario.family.advise, self.header.strategies.values()
        advice = advise and advise(self.dialogue.state, strategies, limit.limit)
        return cut_off(limit.limit, "; ".join(filter(None, [f"the run {limit}", advice])))

    def record_fault(self, error: IllegalMove | AgentFailed) -> None:
        """Log who failed, and complete the error. The reason could be private, so is not logged."""
        error.number = len(self.moves) + 1
        data = {"number": error.number, "speaker": self.speaker}
        if isinstance(error, IllegalMove):
            error.speaker = self.speaker
            self.record("refusal", data | {"rule": error.rule})
        else:
            self.record("failure", data)
        if self.name is not None:
            error.reason += f" (in the dialogue {self.name})"

    def conclude(self) -> Outcome:
        """The outcome, now that nothing more will be said."""
        dialogue = self.dialogue
        if self.script and not dialogue.state.finished:
            dialogue.turn_manager.check_turn_complete()
        if dialogue.may_end:
            return dialogue.outcome()
        if self.script:
            return cut_off("script", "the script stops before the dialogue ends")
        return cut_off("turns", "a turn needs more moves than its speaker has")

    def end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        if self._log:
            self.record("outcome", outcome_data(outcome, self.dialogue.state))

    def record(self, event: str, data: dict[str, Any]) -> None:
        if self._log:
            self._log.write(event, data if self.name is None else {"dialogue": self.name} | data)

    def transcript(self) -> Transcript:
        assert self.outcome is not None
        state = self.dialogue.state
        return transcript_from(self.header, self.moves, self.outcome, self._glossary, state)

    def _first_uttered(self, move: Move) -> dict[str, str]:
        logic = logic_named(self.header.logic)
        called_for = entries_for(self.scenario.glossary, uttered(move, logic), logic)
        words = {key: text for key, text in called_for.items() if key not in self._glossary}
        self._glossary |= words
        return words
