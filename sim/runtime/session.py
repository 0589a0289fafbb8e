"""One dialogue in the course of a run."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from random import Random
from typing import Any

from ...agents.family import Offer
from ...agents.seat import Role
from ...protocols import AgentFailed, BadInput, IllegalMove, LimitReached, Move, Outcome
from ...protocols.limits import Budget
from ...protocols.logic import logic_named
from ...protocols.outcomes import cut_off
from ..logs.encoding import header_of, move_data, outcome_data
from ..logs.records import Header
from ..logs.transcript import Losses, Transcript, transcript_from
from ..scenario import Scenario
from ..scenario.glossary import entries_for, uttered
from .network import Delivery, Post
from .watching import Record


class Session:
    """Steps a dialogue and keeps its record. Outside a society it has no name."""

    def __init__(
        self,
        scenario: Scenario,
        name: str | None,
        log: Record | None,
        repeaters: Collection[str],
        header: Header | None = None,
    ) -> None:
        """`repeaters` may repeat elsewhere what they hear here. A population gives a `header`."""
        self.scenario = scenario
        self.name = name
        self.dialogue = scenario.dialogue(header.participants if header else ())
        self.header = header = header or header_of(scenario, self.dialogue)
        self.rng = Random(f"{header.seed} floor")
        self.script = None if scenario.script is None else (s.move() for s in scenario.script)
        self.moves: list[Move] = []
        self.outcome: Outcome | None = None
        self.speaker = ""
        """Who has the floor, or last had it."""
        self.turn = 0
        self.offers: Iterator[Offer] = iter(())
        """Who is still to be offered the floor for the coming move."""
        self.seated = {
            agent: agent in repeaters
            for agent in header.participants
            if not self.script or agent in repeaters
        }
        """Who is told of the moves, and whether each may repeat them. A script needs no agent."""
        self.overcrowded: LimitReached | None = None
        """Set if one move from each agent would pass the limit. Even seating them would be slow."""
        size, most = len(self.seated), scenario.limits.deliveries
        if size > 2 and size * (size - 1) > most:
            why = f", as one move from each of its {size:,} agents would pass that"
            self.seated, self.overcrowded = {}, LimitReached("deliveries", most, why)
        self.may_wait = not (self.script or all(scenario.strategies[a].ours for a in self.seated))
        """Whether any of its agents thinks away from the event loop."""
        self.network = scenario.network and Post(scenario.network, header.seed)
        self._told = Counter[str]()
        self.budget = Budget(scenario.limits, "moves")
        """The dialogues of a society share one."""
        self._deliveries = Budget(scenario.limits, "deliveries")
        self._log = log
        self.glossary: dict[str, str] = {}
        self._looked_up: set[str] = set()

    def roles(self) -> Iterator[Role]:
        turns = self.dialogue.turn_manager.turns.without_functions()
        for agent, may_repeat in self.seated.items():
            yield self.scenario.role(agent, turns, self.name, may_repeat)

    def step(self, move: Move) -> Move:
        """Check, apply and log a move. Return it as the run's transcript will hold it."""
        dialogue = self.dialogue
        move = dialogue.check(move)
        if len(move.hearers) > 1:  # `limits.moves` bounds the others.
            self._deliveries.spend(len(move.hearers))
        self.moves.append(move := dialogue.apply(move))
        named = move if self.name is None else move._replace(dialogue=self.name)
        losses = None
        if self.network:
            reliable = move.act in dialogue.state.reliable_acts
            losses = self.network.send(named, dialogue.deliveries(named), reliable)
        words = self.scenario.glossary and self._first_uttered(move)
        if self._log:
            data = move_data(move, dialogue.state)
            data |= losses.data() if losses else ()
            self.record("move", data | {"glossary": words} if words else data)
        return named

    def deliveries(self, move: Move) -> Iterator[Delivery]:
        """What reaches whom, now that this move has been made."""
        if self.network:
            yield from self._arriving(self.network.links.tick())
            return
        for name, heard in self.dialogue.deliveries(move):
            if name in self.seated:
                self._told[name] += heard is move
                yield name, heard

    @property
    def in_flight(self) -> bool:
        """Whether a late move has yet to reach someone."""
        return bool(self.network and self.network.links.in_flight)

    def wait_for_late_moves(self) -> Iterable[Delivery]:
        if not (self.network and self.in_flight):
            return ()
        self.network.after_silence = True
        return self._arriving(self.network.links.flush())

    def awaits_silence(self) -> bool:
        return bool(self.network and self.network.awaits_silence(len(self.moves) + 1))

    def keep_losses(self, log: Transcript | None, moves: int) -> None:
        """Have that many moves lost and delayed just as they were in an earlier run."""
        if log and self.network:
            self.network.kept = {n: log.losses.get(n, Losses()) for n in range(1, moves + 1)}
        elif log and any(number <= moves for number in log.losses):
            raise BadInput("the kept moves went over lossy links, so give one", key=("network",))

    def _arriving(self, arrivals: Iterable[tuple[str, Move, bool]]) -> Iterator[Delivery]:
        for name, heard, whole in arrivals:
            if name in self.seated:
                # An agent that has taken in a move out of its order may be mistaken ever after.
                self._told[name] += whole and self._told[name] == heard.number - 1
                yield name, heard

    def has_heard_all(self, agent: str) -> bool:
        return self._told[agent] == len(self.moves)

    def cut_off(self, limit: LimitReached) -> Outcome:
        """The outcome at a limit, with a way round it if the family knows one."""
        advise, strategies = self.scenario.family.advise, self.header.strategies.values()
        advice = advise and advise(self.dialogue.state, strategies, limit.limit)
        return cut_off(limit.limit, "; ".join(filter(None, [f"the run {limit}", advice])))

    def record_refusal(self, rule: str) -> None:
        """Log a move that was refused over what its speaker had missed."""
        data = {"number": len(self.moves) + 1, "speaker": self.speaker, "rule": rule}
        self.record("refusal", data | {"goes_on": True})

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
        return self.dialogue.conclude(scripted=self.script is not None)

    def end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        if self._log:
            self.record("outcome", outcome_data(outcome, self.dialogue.state))

    def record(self, event: str, data: dict[str, Any]) -> None:
        if self._log:
            self._log(event, data if self.name is None else {"dialogue": self.name} | data)

    def transcript(self) -> Transcript:
        assert self.outcome is not None
        record = self.header, self.moves, self.outcome, self.glossary, self.dialogue.state
        return transcript_from(*record, self.network.losses if self.network else {})

    def _first_uttered(self, move: Move) -> dict[str, str]:
        logic = logic_named(self.header.logic)
        new = [text for text in uttered(move, logic) if text not in self._looked_up]
        self._looked_up.update(new)
        called_for = entries_for(self.scenario.glossary, new, logic)
        words = {key: text for key, text in called_for.items() if key not in self.glossary}
        self.glossary |= words
        return words
