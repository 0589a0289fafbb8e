"""A person in one agent's seat."""

from contextlib import suppress
from typing import NamedTuple

from ...agents import View
from ...agents.stepping import Stepper
from ...agents.wording.situation import Situation
from ...protocols import IllegalMove
from ...protocols.explain.tables import Table
from .playing import SeatedRun
from .terminal import Terminal

_ALSO = "Also: options, beliefs, stores, glossary, undo, help, quit"
_STANDS = "That move stands, because the state of another agent or the protocol cannot be copied."
_NOTHING = Situation((), {}, (), (), (), {})


class _Before(NamedTuple):
    """One of the person's moves, and how things stood before it."""

    said: str
    fork: Stepper[View] | None
    """A fork of the run, or None if it could not be forked."""
    shown: dict[str | None, Situation]


class Person:
    """The prompt at which a person plays."""

    def __init__(self) -> None:
        self._out, self._history = Terminal(), list[_Before]()
        self.shown: dict[str | None, Situation] = {}
        """The last situation in each dialogue. Only what is new is shown at the next turn."""

    def play(self, game: SeatedRun) -> None:
        """Take a run to its end."""
        while now := game.advance():
            now, dialogue = now._replace(how=[*now.how, _ALSO]), game.stepper.view.dialogue
            before = self.shown
            _show(_news(before[dialogue], now, dialogue) if dialogue in before else now, self._out)
            self.shown = before | {dialogue: now}
            if said := self._ask(game, now):
                self._history.append(_Before(said, _fork(game.stepper), before))

    def _ask(self, game: SeatedRun, now: Situation) -> str | None:
        """Take commands until there is a legal move. None if the person undoes one, or quits."""
        out, state = self._out, game.stepper.view.state
        parts = {
            "options": _NOTHING._replace(menu=now.menu),
            "beliefs": _NOTHING._replace(holdings=now.holdings),
            "glossary": _NOTHING._replace(words=now.words),
            **dict.fromkeys(("help", "?", ""), _NOTHING._replace(how=now.how)),
        }
        while True:
            try:
                word = input("> ").strip()
            except EOFError:
                return game.leave()
            if word in state.replies or word not in (*parts, "stores", "undo", "quit"):
                try:
                    return game.reply(word, now)
                except IllegalMove as refusal:
                    out.line((f"Refused by {refusal.rule}: ", "bold"), refusal.reason)
            elif word == "undo" and self._history and (fork := self._history[-1].fork):
                said, _, self.shown = self._history.pop()
                out.line(f"Taken back: {said}")
                return game.go_back(fork)
            elif word == "undo":
                out.line(_STANDS if self._history else "You have made no move to take back.")
            elif word == "quit":
                return game.leave()
            elif word == "stores":
                stores = state.commitments
                rows = [[agent, "; ".join(sorted(stores[agent])) or "(empty)"] for agent in stores]
                out.titled(Table("Commitment stores", (), rows))
            else:
                _show(parts[word], Terminal(everything=True))


def _fork(game: Stepper[View]) -> Stepper[View] | None:
    with suppress(Exception):  # Copying runs the user's code, and only `undo` needs it to work.
        return game.fork()
    return None


def _show(situation: Situation, out: Terminal) -> None:
    out.line()
    for heading, lines in situation.sections().items():
        out.titled(Table(heading, (), [[line] for line in lines]))


def _news(before: Situation, now: Situation, dialogue: str | None) -> Situation:
    """What has changed since the last turn, and the name of the dialogue if it has one."""
    known = {*before.words, *before.how}
    return now._replace(
        task=now.task[-1:] if dialogue else (),
        holdings={},
        said=now.said[len(before.said) :],
        words=[line for line in now.words if line not in known],
        how=[line for line in now.how if line not in known],
    )
