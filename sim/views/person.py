"""A person in one agent's seat."""

from collections.abc import Iterable

from ...agents import Mind, View
from ...protocols import BadInput, IllegalMove, LimitReached, Move
from ...protocols.errors import check_known
from ...protocols.explain.tables import Table
from ...protocols.forking import Forkable
from ...protocols.logic import logic_named
from ...protocols.moves import shown
from ..scenario import Scenario
from ..scenario.glossary import entries_for, uttered
from ..scenario.society import DialogueKeys
from ..scenario.spelling import composed
from .player import as_typed, read_move
from .private import holdings
from .terminal import Terminal

_COMMANDS = ("options", "beliefs", "stores", "glossary", "undo", "pass", "help", "quit")
_HELP = (
    "Type the number of an option, or a move: ACT [CONTENT] [--re MOVE] [--to NAME, NAME]",
    f"Also: {', '.join(_COMMANDS)}",
    "",
)
_STANDS = "That move stands, because the state of another agent or the protocol cannot be copied."


class Left(LimitReached):
    """The player has gone, so the run is cut off."""

    def __str__(self) -> str:
        return f"was left by {self.advice}"


class Undo(BaseException):
    """The player takes a move back. It is no error, so it passes through the agent's guards."""


class Desk:
    """What an undo does not take back, so every fork of the person shares it."""

    def __init__(self, scenario: Scenario) -> None:
        self.title = scenario.title
        self.parts: dict[str | None, Scenario] = {**scenario.parts} or {None: scenario}
        self.greeted: set[str | None] = set()
        self.said: str | None = None
        """The person's reply to the latest offer of the floor, as it is typed."""
        self.has_moved = False
        self.undoable: str | None = None
        """The move or pass that `undo` would take back, likewise."""

    def __deepcopy__(self, memo: object) -> "Desk":
        return self


def seated(scenario: Scenario, agent: str, desk: Desk) -> Scenario:
    """The scenario with a person as that agent. It has no script."""
    if scenario.population:
        raise BadInput("a person cannot take a seat in a population", key=("population",))
    agent = check_known(composed(agent), scenario.agents, "agent")
    if not any(agent in part.setup.participants for part in scenario.parts.values() or [scenario]):
        raise BadInput(f"`{agent}` is not one of the participants")
    person = {"strategy": {"use": Person, "desk": desk}, "command": None}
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


class Person(Forkable, shared="_desk _out"):
    """A strategy that asks at the terminal, until it is given a legal move."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._out = Terminal()
        self._seen = 0
        self._glossed: dict[str, str] = {}

    def __call__(self, view: View) -> Move | None:
        move = self._ask(view)
        self._desk.said = as_typed(view, move) if move else "pass"
        return move

    def _ask(self, view: View) -> Move | None:
        out, desk, state, options = self._out, self._desk, view.state, view.options()
        self._catch_up(view, options)
        self._list(options, Terminal())
        while True:
            try:
                word = input("> ").strip()
            except EOFError:
                word = "quit"
            if word.isdecimal() and len(word) < 10 and 1 <= int(word) <= len(options):
                return options[int(word) - 1]
            if word.isdecimal():
                out.line(f"There is no option {word}.")
            elif word in state.replies or word not in (*_COMMANDS, "?", ""):
                try:
                    return read_move(view, word)
                except IllegalMove as refusal:
                    out.line((f"Refused by {refusal.rule}: ", "bold"), refusal.reason)
            elif word == "undo" and desk.undoable:
                out.line(f"Taken back: {desk.undoable}")
                raise Undo
            elif word == "undo":
                out.line(_STANDS if desk.has_moved else "You have made no move to take back.")
            elif word == "quit":
                raise Left("player", 0, view.name)
            elif word == "pass":
                if state.ends_in_silence:
                    return None
                out.line("Nobody may stay silent in this protocol.")
            else:
                self._show(word, view, options)

    def _catch_up(self, view: View, options: list[Move]) -> None:
        out, desk, heard = self._out, self._desk, Mind.of(view).heard
        if view.dialogue in desk.greeted:
            out.line()
        else:
            if desk.title and not desk.greeted:
                out.line((desk.title, "bold underline"))
            desk.greeted.add(view.dialogue)
            out.line((f"You are {view.name} in {view.state.name} on {view.state.topic}.", "bold"))
            self._show("help", view, options)
            self._show("beliefs", view, options)
        if view.dialogue:
            out.line((f"In {view.dialogue}:", "bold underline"))
        news = heard[self._seen :]
        if news:
            out.moves(news, view.state.participants)
        own = () if self._seen else (str(view.state.topic), *Mind.of(view).profile.held)
        self._gloss(view, own, news)
        self._seen = len(heard)

    def _gloss(self, view: View, own: Iterable[str], news: Iterable[Move]) -> None:
        """Only words that the agent holds or has heard, since any other could be a secret."""
        part = self._desk.parts[view.dialogue]
        logic = logic_named(part.family.protocol.logic)
        texts = [*own, *(text for move in news for text in uttered(move, logic))]
        words = entries_for(part.glossary, texts, logic) if part.glossary else {}
        self._list_words({atom: words[atom] for atom in words if atom not in self._glossed})
        self._glossed |= words

    def _list_words(self, words: dict[str, str]) -> None:
        self._out.paragraph([(f"{atom}: {words[atom]}", "dim")] for atom in words)

    def _show(self, what: str, view: View, options: list[Move]) -> None:
        out = self._out
        if what == "options":
            self._list(options, Terminal(everything=True))
        elif what == "glossary":
            self._list_words(self._glossed)
        elif what == "beliefs":
            for title, items in holdings(Mind.of(view).profile).items():
                out.titled(Table(f"Your {title}", (), [[item] for item in items]))
        elif what == "stores":
            stores = view.state.commitments
            rows = [[agent, "; ".join(sorted(stores[agent])) or "(empty)"] for agent in stores]
            out.titled(Table("Commitment stores", (), rows))
        else:
            out.lines([(line, "dim")] for line in _HELP)
            out.titled(_acts(view, options))

    def _list(self, options: list[Move], out: Terminal) -> None:
        rows = [
            [f"[{place}]", f"{m.act} {shown(m.content)}".strip(), f"re {m.target}" * bool(m.target)]
            for place, m in enumerate(options, 1)
        ]
        out.titled(Table("Your move", (), rows or [["No move can be built from your beliefs."]]))


def _acts(view: View, options: list[Move]) -> Table:
    """Each act, with the shortest example among the agent's options, or else the moves it heard."""
    replies, heard, rows = view.state.replies, Mind.of(view).heard, list[list[str]]()
    for act in replies:
        moves = [m for m in options if m.act == act] or [m for m in heard if m.act == act]
        example = min((as_typed(view, move) for move in moves[-20:]), key=len, default="")
        rows.append([act, ", ".join(one for one in replies if act in replies[one]), example])
    return Table(f"Moves in {view.state.name}", ("act", "replies to", "type it as"), rows)
