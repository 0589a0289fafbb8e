"""A person in one agent's seat."""

from ...agents import View
from ...agents.view import seat_of
from ...agents.wording.describing import as_typed, situation_of
from ...agents.wording.reading import read_reply
from ...agents.wording.situation import Situation
from ...protocols import IllegalMove, LimitReached, Move
from ...protocols.explain.tables import Table
from ...protocols.forking import Forkable
from .terminal import Terminal

_ALSO = "Also: options, beliefs, stores, glossary, undo, help, quit"
_STANDS = "That move stands, because the state of another agent or the protocol cannot be copied."
_NOTHING = Situation((), {}, (), (), (), {})


class Left(LimitReached):
    """The player has gone, so the run is cut off."""

    def __str__(self) -> str:
        return f"was left by {self.advice}"


class Undo(BaseException):
    """The player takes a move back. It is no error, so it passes through the agent's guards."""


class Desk:
    """The state of a sitting that `undo` must not take back. All forks of a `Person` share one."""

    def __init__(self) -> None:
        self.greeted = False
        self.said: str | None = None
        """The person's reply to the latest offer of the floor, as it is typed."""
        self.has_moved = False
        self.undoable: str | None = None
        """The move or pass that `undo` would take back, as it is typed."""

    def __deepcopy__(self, memo: object) -> "Desk":
        return self


class Person(Forkable, shared="_desk _out _shown"):
    """A strategy that asks at the terminal, until it is given a legal move."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._out = desk, Terminal()
        self._shown = _NOTHING
        """The situation at the person's last turn. Only what is new is shown at the next."""

    def __call__(self, view: View) -> Move | None:
        now = situation_of(seat_of(view), view.options())
        now = now._replace(how=[*now.how, _ALSO])
        _show(_news(self._shown, now, view), self._out)
        self._shown, self._desk.greeted = now, True
        move = self._ask(view, now)
        self._desk.said = as_typed(view.state, move) if move else "pass"
        return move

    def _ask(self, view: View, now: Situation) -> Move | None:
        out, desk = self._out, self._desk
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
                word = "quit"
            if word in view.state.replies or word not in (*parts, "stores", "undo", "quit"):
                try:
                    return read_reply(view, word, now.menu)
                except IllegalMove as refusal:
                    out.line((f"Refused by {refusal.rule}: ", "bold"), refusal.reason)
            elif word == "undo" and desk.undoable:
                out.line(f"Taken back: {desk.undoable}")
                raise Undo
            elif word == "undo":
                out.line(_STANDS if desk.has_moved else "You have made no move to take back.")
            elif word == "quit":
                raise Left("player", 0, view.name)
            elif word == "stores":
                stores = view.state.commitments
                rows = [[agent, "; ".join(sorted(stores[agent])) or "(empty)"] for agent in stores]
                out.titled(Table("Commitment stores", (), rows))
            else:
                _show(parts[word], Terminal(everything=True))


def _show(situation: Situation, out: Terminal) -> None:
    out.line()
    for heading, lines in situation.sections().items():
        out.titled(Table(heading, (), [[line] for line in lines]))


def _news(before: Situation, now: Situation, view: View) -> Situation:
    """What has changed since the last turn, and the name of the dialogue if it has one."""
    if before is _NOTHING:
        return now
    known = {*before.words, *before.how}
    return now._replace(
        task=now.task[-1:] if view.dialogue else (),
        holdings={},
        said=now.said[len(before.said) :],
        words=[line for line in now.words if line not in known],
        how=[line for line in now.how if line not in known],
    )
