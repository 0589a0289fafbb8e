"""A run with a player in one seat: a person at the terminal, or an outside agent."""

from collections.abc import Awaitable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Self

from ...agents import Command, View
from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.seat import Seat
from ...agents.stepping import Player, Stepper
from ...agents.thinking import StrategyLoop
from ...agents.view import seat_of
from ...agents.wording.describing import as_typed, situation_of
from ...agents.wording.reading import read_reply
from ...agents.wording.situation import Situation
from ...protocols import BadInput, LimitReached, Limits, Move
from ...protocols.errors import check_known
from ...protocols.forking import Forkable
from ...protocols.referee.messages import Heard, Invited, Question, Reply
from ..logs.lines import LogWriter
from ..logs.transcript import Transcript
from ..runtime.children import started
from ..runtime.recording import Recorder
from ..runtime.resuming import Resumption
from ..runtime.staging import stage
from ..scenario import Scenario
from ..scenario.spelling import composed

HIDDEN_FAULT = "an agent or the protocol failed; the cause is not shown, as it may be private"


class _Left(LimitReached):
    """The player has gone, so the run is cut off."""

    def __str__(self) -> str:
        return f"was left by {self.advice}"


class Occupant:
    """The strategy in the player's seat. It is asked only once the player has replied."""

    def __init__(self, name: str, sends_out: bool = False) -> None:
        """`name` is what the log calls it. One that `sends_out` is treated as a language model."""
        self.__name__, self.sends_out = name, sends_out
        self.replies: list[Move | Exception | None] = []
        """The reply that awaits its step, if any: a move, a pass, or what stops the agent."""

    def __call__(self, view: View) -> Move | None:
        if isinstance(reply := self.replies.pop(), Exception):
            raise reply
        return reply

    def __deepcopy__(self, memo: object) -> Self:
        return self  # There is one player, in all dialogues and all forks.


def seated(scenario: Scenario, agent: str, occupant: Occupant) -> Scenario:
    """The scenario with the occupant in that agent's seat, in place of any command or script."""
    if scenario.population:
        raise BadInput("nobody can take a seat in a population", key=("population",))
    agent = check_known(composed(agent), scenario.agents, "agent")
    joined = [name for name, part in scenario.by_dialogue.items() if agent in part.taking_part]
    if not joined:
        raise BadInput(f"`{agent}` is not one of the participants")
    seat, dialogues = {"strategy": occupant, "command": None}, dict(scenario.dialogues)
    for name in filter(None, joined):
        keys = dialogues[name]
        own = {agent: keys.agents.get(agent, {}) | seat}
        dialogues[name] = keys.model_copy(update={"agents": keys.agents | own, "script": None})
    agents = scenario.agents | {agent: scenario.agents[agent].changed(**seat)}
    return scenario.replace(agents=agents, dialogues=dialogues, script=None)


class SeatedRun(ExitStack):
    """A run that waits for the player that `seated` has seated. Leaving the block ends it."""

    def __init__(
        self, scenario: Scenario, agent: str, kept: Resumption, log: StrPath | None, overwrite: bool
    ) -> None:
        super().__init__()
        self.agent = composed(agent)
        self._occupant: Occupant = scenario.agents[self.agent].strategy
        header, run, agents, _ = stage(scenario, kept, stepped=True)
        self._recorder_for, self._log = partial(Recorder, scenario, header), log
        with ExitStack() as stack:
            self._file = stack.enter_context(ExitStack())
            self._begin_log(overwrite)
            players: dict[str, Player] = {}
            for name, own in agents.items():
                command = scenario.commands.get(name)
                process = command and stack.enter_context(_Process(name, command, scenario.limits))
                players[name] = own if name == self.agent else _Other(own, process)
            self.stepper = Stepper(run, players, View)
            self._write()
            self.push(stack.pop_all())

    def advance(self) -> Situation | None:
        """Play on until the player must reply, and give its situation. None at the run's end."""
        replies = self._occupant.replies
        while speaker := self.stepper.speaker:
            if speaker == self.agent and not replies:
                try:
                    return self._situation()
                except Exception as error:  # The agent reports it, as if its strategy had failed.
                    replies.append(error)
            self._step()
        return None

    def reply(self, text: str, situation: Situation) -> str:
        """Take the move that `advance` is to make next, and return it in its usual words.

        One that the agent can see to be illegal raises `IllegalMove`, and changes nothing.
        """
        view, replies = self.stepper.view, self._occupant.replies
        try:
            replies.append(move := read_reply(view, text, situation.menu))
        except LimitReached as limit:
            replies.append(limit)
            return text
        return as_typed(view.state, move) if move else "pass"

    def leave(self) -> None:
        """In place of a reply, cut the dialogue off."""
        self._occupant.replies.append(_Left("player", 0, self.agent))
        self._step()

    def go_back(self, fork: Stepper[View]) -> None:
        """Return to an earlier fork of the `stepper`, and write the log anew."""
        self.stepper = fork
        self._file.close()
        self._begin_log(overwrite=True)
        self._write()

    def transcript(self) -> Transcript:
        return self._recorder.transcript()

    def _situation(self) -> Situation:
        options = (view := self.stepper.view).options()
        if self._occupant.sends_out:
            view.rng.shuffle(options)
        return situation_of(seat_of(view), options)

    def _step(self) -> None:
        try:
            self.stepper.answer()
        finally:
            self._write()

    def _begin_log(self, overwrite: bool) -> None:
        files = [self._file.enter_context(LogWriter(self._log, overwrite))] if self._log else []
        self._recorder, self._written = self._recorder_for([file.write for file in files]), 0

    def _write(self) -> None:
        for record in self.stepper.records[self._written :]:
            self._recorder.add(record)
            self._written += 1


class _Other(Forkable, shared="_process", shallow="_told"):
    """An agent other than the player. It answers as in a run, so `thinking_time` holds."""

    def __init__(self, agent: Agent, process: "_Process | None") -> None:
        self._agent, self._process, self.seats = agent, process, agent.seats
        self._told: list[Invited | Heard] = []
        """What a new process would have to be told."""

    @property
    def failure(self) -> BaseException | None:
        return self._agent.failure

    def seat(self, dialogue: str | None) -> Seat:
        return self._agent.seat(dialogue)

    def handle(self, message: Heard | Question) -> Reply | Awaitable[Reply | None] | None:
        agent, process = self._agent, self._process
        if process is None:
            return (
                agent.handle(message) if isinstance(message, Heard) else agent.answer(message, None)
            )
        if isinstance(message, Heard):
            return self._told.append(message)
        reply = process.answer(self._told, message, agent)
        if isinstance(message, Invited):
            agent.handle(message)
            self._told.append(message)
        return reply


class _Process(ExitStack):
    """A child's process. It cannot be forked, so after an undo it is started again."""

    def __init__(self, name: str, command: Command, limits: Limits) -> None:
        super().__init__()
        self._start = partial(started, name, command, limits=limits)
        self._told: Sequence[Invited | Heard] | None = None
        self._sent = 0

    def answer(
        self, told: Sequence[Invited | Heard], asked: Question, agent: Agent
    ) -> Reply | None:
        """The child's reply, after it has been sent whatever it lacks of the messages `told`."""
        portal = StrategyLoop.of("asyncio").portal
        if told is not self._told:
            self.close()
            start = portal.wrap_async_context_manager(self._start(agent.fork()))
            self._child, self._told, self._sent = self.enter_context(start), told, 0
        for message in told[self._sent :]:
            portal.call(self._child.answer, message)
        self._sent = len(told) + isinstance(asked, Invited)
        return portal.call(self._child.answer, asked)
