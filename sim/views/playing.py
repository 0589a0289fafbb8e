"""A run with a person or an outside agent in one seat. `undo` returns to an earlier fork of it."""

from collections.abc import Awaitable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from ...agents import Command, View
from ...agents.agent import Agent
from ...agents.files import StrPath
from ...agents.seat import Seat
from ...agents.stepping import Player, Stepper
from ...agents.thinking import StrategyLoop
from ...protocols import BadInput, Limits
from ...protocols.errors import check_known
from ...protocols.forking import Forkable
from ...protocols.referee.events import Record
from ...protocols.referee.messages import Heard, Invited, Question, Reply
from ..logs.lines import LogWriter
from ..logs.records import Header
from ..logs.transcript import Transcript
from ..runtime.children import started
from ..runtime.recording import Recorder
from ..runtime.resuming import Resumption
from ..runtime.staging import stage
from ..scenario import Scenario
from ..scenario.society import DialogueKeys
from ..scenario.spelling import composed
from .person import Desk, Undo

HIDDEN_FAULT = "an agent or the protocol failed; the cause is not shown, as it may be private"


class _Before(NamedTuple):
    """The run as it was before one of the person's moves."""

    game: Stepper[View] | None
    """None if it could not be forked."""
    said: str


def seated(scenario: Scenario, agent: str, strategy: object) -> Scenario:
    """The scenario with this strategy in that agent's seat. It has no script."""
    if scenario.population:
        raise BadInput("nobody can take a seat in a population", key=("population",))
    agent = check_known(composed(agent), scenario.agents, "agent")
    if not any(agent in part.setup.participants for part in scenario.parts.values() or [scenario]):
        raise BadInput(f"`{agent}` is not one of the participants")
    person = {"strategy": strategy, "command": None}
    dialogues: dict[str, DialogueKeys] = {}
    for name, meeting in scenario.dialogues.items():
        if agent in scenario.parts[name].agents:
            own = meeting.agents.get(agent, {}) | person
            keys = {"agents": meeting.agents | {agent: own}, "script": None}
            meeting = meeting.model_copy(update=keys)
        dialogues[name] = meeting
    return scenario.replace(
        agents=scenario.agents | {agent: scenario.agents[agent].changed(**person)},
        dialogues=dialogues,
        script=None,
    )


class SeatedRun(ExitStack):
    """A run that waits for the agent that `seated` has seated. Leaving the block ends it."""

    def __init__(
        self, scenario: Scenario, agent: str, kept: Resumption, path: StrPath | None, anew: bool
    ) -> None:
        """With `anew`, a file at `path` is replaced."""
        super().__init__()
        header, run, agents, _ = stage(scenario, kept, stepped=True)
        with ExitStack() as stack:
            self._log = stack.enter_context(_Log(scenario, header, path, anew))
            players: dict[str, Player] = {}
            for name, own in agents.items():
                command = scenario.commands.get(name)
                process = command and stack.enter_context(_Process(name, command, scenario.limits))
                players[name] = own if name == agent else _Other(own, process)
            self.agent, self.stepper = agent, Stepper(run, players, View)
            self.push(stack.pop_all())
        self.callback(self._write)

    def wait_for_turn(self) -> bool:
        """Let the others move until the agent has the floor. False once the run is over."""
        while self.stepper.speaker not in (self.agent, None):
            self._write()
            self.stepper.step()
        self._write()
        return not self.stepper.finished

    def transcript(self) -> Transcript:
        self._write()
        return self._log.recorder.transcript()

    def _write(self) -> None:
        self._log.catch_up(self.stepper.records)


def play(game: SeatedRun, desk: Desk) -> Transcript:
    """Take a game to its end with a `Person` in the seat."""
    history = list[_Before]()
    while game.wait_for_turn():
        last, fork = history[-1] if history else None, _fork(game.stepper)
        desk.undoable = last.said if last and last.game else None
        desk.has_moved, desk.said = bool(last), None
        try:
            game.stepper.step()
        except Undo:
            game.stepper = history.pop().game or game.stepper
        else:
            history += [_Before(fork, desk.said)] if desk.said else []
    return game.transcript()


def _fork(game: Stepper[View]) -> Stepper[View] | None:
    with suppress(Exception):  # Copying runs the user's code, and only `undo` needs it to work.
        return game.fork()
    return None


class _Other(Forkable, shared="_process", shallow="_told"):
    """An agent other than the person. It answers as in a run, so `thinking_time` holds."""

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


class _Log(ExitStack):
    """The run's log. It is written as the run goes, and written anew after an undo."""

    def __init__(
        self, scenario: Scenario, header: Header, path: StrPath | None, anew: bool
    ) -> None:
        super().__init__()
        self._scenario, self._header, self._path = scenario, header, path
        self._begin(anew)

    def catch_up(self, records: Sequence[Record]) -> None:
        if len(records) < self._kept:
            self.close()
            self._begin(anew=True)
        for record in records[self._kept :]:
            self.recorder.add(record)
        self._kept = len(records)

    def _begin(self, anew: bool) -> None:
        writers = [self.enter_context(LogWriter(self._path, anew)).write] if self._path else []
        self.recorder, self._kept = Recorder(self._scenario, self._header, writers), 0
