"""An outside agent in one seat, which looks and moves when it chooses to."""

from io import StringIO
from threading import Lock

from ...agents.wording.situation import Situation
from ...protocols import ArgusimError, IllegalMove
from .player import show_heard
from .playing import HIDDEN_FAULT, SeatedRun
from .terminal import Terminal


class Guest:
    """The `look` and `move` tools. No answer or error tells the agent what it has not heard."""

    def __init__(self, game: SeatedRun) -> None:
        self._game, self._lock = game, Lock()
        self._now: Situation | None = None
        """What the agent has been shown since it got the floor."""
        self.has_failed = False

    def look(self) -> str:
        """Show the question, your beliefs, what has been said, and how to move."""
        with self._lock:
            return self._look()

    def move(self, move: str) -> str:
        """Make a move: the number of an option, or an act and its content. Shows what follows."""
        with self._lock:
            self._look()
            if self._now is None:
                raise IllegalMove("dialogue.ended", "the run is over")
            self._game.reply(move, self._now)
            self._now = None
            return self._look()

    def leave(self) -> None:
        """Cut the run off, if it is waiting for the agent."""
        with self._lock:
            if self._now:
                self._game.leave()

    def _look(self) -> str:
        if not (self._now or self.has_failed):
            try:
                self._now = self._game.advance()
            except ArgusimError:
                self.has_failed = True
        if self.has_failed:
            raise ArgusimError(HIDDEN_FAULT)
        if self._now:
            return str(self._now)
        show_heard(self._game.transcript(), self._game.agent, Terminal(True, text := StringIO()))
        return f"The run is over.\n{text.getvalue()}"
