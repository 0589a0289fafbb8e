"""A run that a person takes part in: a playthrough, with a fork from before each of their moves."""

from contextlib import ExitStack, suppress
from typing import Any, NamedTuple, cast

from ...agents.files import StrPath
from ...agents.messages import Question, Reply
from ...agents.player import Player
from ...agents.playthrough import Playthrough
from ..logs.lines import LogWriter
from ..logs.transcript import Transcript
from ..runtime.children import ChildPlayer
from ..runtime.referee import Referee
from ..runtime.resuming import Kept, Resuming
from ..scenario import Scenario
from .person import Desk, Undo


class _Before(NamedTuple):
    """The run as it was before one of the person's moves."""

    game: Playthrough | None
    """None if it could not be forked."""
    records: int
    said: str


class _Timed(Player):
    """It thinks as an agent does in a run, so `thinking_time` holds."""

    def reply(self, asked: Question) -> Reply:
        return cast(Reply, self.waiter.result_of(self._reply(asked)))


def play(
    scenario: Scenario, agent: str, desk: Desk, kept: Kept | None, path: StrPath | None, anew: bool
) -> Transcript:
    """Step a scenario in which `seated` has put a person. `anew` lets it replace the log."""
    with ExitStack() as stack:
        log = stack.enter_context(_Log(path, anew))
        referee = Resuming(scenario, kept, log.write) if kept else Referee(scenario, log.write)
        start, history = referee.start(), list[_Before]()
        players = dict(start.players)
        for name, player in players.items():
            if any(role.profile.command for role in player.roles.values()):
                players[name] = child = ChildPlayer(name, player, referee.sessions)
                stack.callback(child.process.close)
            elif name != agent and not all(role.inline for role in player.roles.values()):
                players[name] = _Timed(player.roles, player.waiter)
        game = Playthrough(start._replace(players=players))
        while not game.finished:
            if game.speaker != agent:
                game.step()
                continue
            last, fork, records = history[-1] if history else None, _fork(game), len(log.records)
            desk.undoable = last.said if last and last.game else None
            desk.has_moved, desk.said = bool(last), None
            try:
                game.step()
            except Undo:
                game, records, _ = cast(tuple[Playthrough, int, str], history.pop())
                log.keep(records)
            else:
                history += [_Before(fork, records, desk.said)] if desk.said else []
        return cast(Referee, game.run).transcript()


def _fork(game: Playthrough) -> Playthrough | None:
    with suppress(Exception):  # Copying runs the user's code, and only `undo` needs it to work.
        return game.fork()
    return None


class _Log(ExitStack):
    """It is written as the run goes, and again when some of its records are taken back."""

    def __init__(self, path: StrPath | None, overwrite: bool) -> None:
        super().__init__()
        self._path = path
        self._writer = self.enter_context(LogWriter(path, overwrite)) if path else None
        self.records: list[tuple[str, dict[str, Any]]] = []

    def write(self, event: str, data: dict[str, Any]) -> None:
        if self._writer:
            self._writer.write(event, data)
            self.records.append((event, data))

    def keep(self, count: int) -> None:
        self.close()
        self._writer = self.enter_context(LogWriter(self._path, True)) if self._path else None
        kept, self.records = self.records[:count], []
        for record in kept:
            self.write(*record)
