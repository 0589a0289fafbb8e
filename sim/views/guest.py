"""An outside agent in one seat, which looks and moves when it chooses to."""

from collections.abc import Callable
from io import StringIO
from threading import Lock

from ...agents import View
from ...agents.view import seat_of
from ...agents.wording.describing import situation_of
from ...agents.wording.reading import read_reply
from ...agents.wording.situation import Situation
from ...protocols import ArgusimError, IllegalMove
from .person import Left
from .player import show_heard
from .playing import HIDDEN_FAULT, SeatedRun
from .terminal import Terminal


class Guest:
    """The strategy in an outside agent's seat. It is asked only once that agent has gone."""

    sends_out = True

    def __call__(self, view: View) -> None:
        raise Left("player", 0, view.name)


class Visit:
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
            view = self._game.stepper.view
            chosen = read_reply(view, move, self._now.menu)
            self._privately(lambda: self._game.stepper.play(chosen and seat_of(view).say(chosen)))
            self._now = None
            return self._look()

    def leave(self) -> None:
        """Cut the run off, if it is waiting for the agent."""
        with self._lock:
            if self._now and not self.has_failed:
                self._game.stepper.step()

    def _look(self) -> str:
        game = self._game
        if self._now is None and self._privately(game.wait_for_turn):
            view = game.stepper.view
            view.rng.shuffle(options := view.options())
            self._now = situation_of(seat_of(view), options)
        if self._now:
            return str(self._now)
        show_heard(game.transcript(), game.agent, Terminal(True, text := StringIO()))
        return f"The run is over.\n{text.getvalue()}"

    def _privately(self, step: Callable[[], object]) -> object:
        """Take a step, and replace the text of any error, which could quote a private belief."""
        if not self.has_failed:
            try:
                return step()
            except IllegalMove as refusal:
                if refusal.speaker == self._game.agent:
                    # Its own copy allowed the move, so the reason speaks of what it has not heard.
                    raise IllegalMove(refusal.rule, "the referee has refused this move") from None
            except ArgusimError:
                pass
        self.has_failed = True
        raise ArgusimError(HIDDEN_FAULT)
