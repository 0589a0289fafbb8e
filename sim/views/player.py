"""A person in one agent's seat, and moves typed as text."""

import json
import re
from contextlib import suppress

import anyio.to_thread

from ...agents import View
from ...agents.mind import Mind
from ...protocols import BadInput, IllegalMove, LimitReached, Move
from ...protocols.details import Table
from ...protocols.errors import check_known
from ...protocols.moves import shown
from ..analysis.course import verdict_label, walk
from ..analysis.language import logic_of
from ..analysis.sources import dialogues_of
from ..logs.transcript import Transcript
from ..scenario import Scenario
from ..scenario.glossary import entries_for
from ..scenario.society import Meeting
from ..scenario.spelling import composed
from .private import holdings
from .terminal import Terminal
from .text import printable

_HELP = """\
Type the number of an option, or a move: ACT [CONTENT] [--re MOVE] [--to NAME, NAME]
Also: options, beliefs, stores, pass, help, quit"""
_COMMANDS = ("options", "beliefs", "stores", "pass", "help", "quit", "?", "")
_TYPED = r'(.*?)(?: --re (\d{1,9}))?(?: --to ((?>%s|[^"])+?))?(?: --re (\d{1,9}))?$'
_A_WEEK = 7 * 24 * 3600


class Left(LimitReached):
    """The player has gone, so the run is cut off."""

    def __str__(self) -> str:
        return f"was left by {self.advice}"


def seated(scenario: Scenario, agent: str) -> Scenario:
    """The scenario with a person, who may take their time, as that agent. It has no script."""
    agent = check_known(composed(agent), scenario.agents, "agent")
    if not any(agent in part.setup.participants for part in scenario.parts.values() or [scenario]):
        raise BadInput(f"`{agent}` is not one of the participants")
    dialogues: dict[str, Meeting] = {}
    for name, meeting in scenario.dialogues.items():
        if agent in scenario.parts[name].agents:
            own = meeting.agents.get(agent, {}) | {"strategy": Person}
            keys = {"agents": meeting.agents | {agent: own}, "script": None}
            meeting = meeting.model_copy(update=keys)
        dialogues[name] = meeting
    return scenario.replace(
        agents=scenario.agents
        | {agent: scenario.agents[agent].model_copy(update={"strategy": Person})},
        dialogues=dialogues,
        limits=scenario.limits.model_copy(update={"thinking_time": _A_WEEK}),
        script=None,
    )


def show_heard(transcript: Transcript, agent: str) -> None:
    """Print a run as one agent heard it."""
    out = Terminal()
    for name, part in dialogues_of(transcript).items():
        header, outcome = part.header, part.outcome
        if agent not in header.participants:
            continue
        heard, missed = list[Move](), list[Move]()
        for move, dialogue in walk(part):
            if move:
                reached = dict(dialogue.deliveries(move)).get(agent)
                heard += [reached] if reached else []
                missed += [] if reached is move else [move]
        out.line()
        out.line((f"{name and f'{name}: '}{header.protocol} on {header.topic}", "bold underline"))
        out.moves(heard, header.participants)
        words = entries_for(part.glossary, (str(move.content) for move in heard), logic_of(part))
        out.paragraph([(f"{atom}: {words[atom]}", "dim")] for atom in words)
        if not part.finished:
            # The outcome's own reason may speak of another agent's reasoning.
            why = f"reached the limit on {outcome.limit}"
            why = f"was left by {agent}" if outcome.limit == "player" else why
            out.verdict(outcome.verdict, f"There is no verdict: the run {why}.")
        elif not missed:
            out.grounds(outcome, part.trees())
            out.verdict(outcome.verdict, outcome.reason)
        else:
            # A registered protocol's verdict follows from the stores and from how it ended.
            telling = (m.gained or m.lost or m.number == len(part.moves) for m in missed)
            verdict = verdict_label(outcome) if header.built_in and not any(telling) else "ended"
            out.verdict(verdict, "You did not hear every move, so no more is shown.")


def read_move(view: View, line: str) -> Move:
    """The legal move that a line of text stands for. Otherwise `IllegalMove` names the rule.

    The form is `ACT [CONTENT] [--re MOVE] [--to NAME, NAME]`. Content in brackets or braces is
    read as JSON if it can be. A move that needs a target replies to the latest move that it may.
    """
    # A name may hold commas, quotes or anything else, so the known ones are matched whole.
    spelt = {printable(name).strip() or repr(name): name for name in view.state.participants}
    spelt |= {name: name for name in spelt.values() if name == name.strip()}
    known = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    said, before, names, after = re.findall(_TYPED % known, composed(line.strip()), re.S)[0]
    act, _, text = said.partition(" ")
    content: object = text.strip() or None
    if text.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            content = json.loads(text)
    hearers = [spelt.get(n, n) for n in re.findall(rf"\s*({known}|[^,]+?)\s*(?:,|$)", names)]
    target = before or after
    move = _aimed(view, view.move(act, content, int(target) if target else None, hearers))
    Mind.of(view).check_sincere(move)
    return move


def _aimed(view: View, move: Move) -> Move:
    try:
        return view.check(move)
    except IllegalMove as refusal:
        if refusal.rule != "turns.7.target" or move.target:
            raise
        refusals = [refusal]
    for earlier in reversed(Mind.of(view).heard):
        try:
            return view.check(move._replace(target=earlier.number))
        except IllegalMove as refusal:
            refusals.append(refusal)
    # The protocol's own objection says more than that some move was the wrong one to reply to.
    raise next((r for r in refusals if not r.rule.startswith("turns.")), refusals[:2][-1])


class Person:
    """An async strategy that asks at the terminal, until it is given a legal move."""

    def __init__(self) -> None:
        self._out = Terminal()
        self._seen: int | None = None

    async def __call__(self, view: View) -> Move | None:
        out, state, options = self._out, view.state, view.options()
        self._catch_up(view)
        self._list(options, Terminal())
        while True:
            try:
                line = await anyio.to_thread.run_sync(input, "> ", abandon_on_cancel=True)
            except EOFError:
                line = "quit"
            word = line.strip()
            if word.isdecimal() and len(word) < 10 and 1 <= int(word) <= len(options):
                return options[int(word) - 1]
            if word.isdecimal():
                out.line(f"There is no option {word}.")
            elif word in state.replies or word not in _COMMANDS:
                try:
                    return read_move(view, word)
                except IllegalMove as refusal:
                    out.line((f"Refused by {refusal.rule}: ", "bold"), refusal.reason)
            elif word == "quit":
                raise Left("player", 0, view.name)
            elif word == "pass":
                if state.ends_in_silence:
                    return None
                out.line("Nobody may stay silent in this protocol.")
            else:
                self._show(word, view, options)

    def _catch_up(self, view: View) -> None:
        out, heard = self._out, Mind.of(view).heard
        if self._seen is None:
            out.line((f"You are {view.name} in {view.state.name} on {view.state.topic}.", "bold"))
            self._show("help", view, [])
            self._show("beliefs", view, [])
        else:
            out.line()
        if view.dialogue:
            out.line((f"In {view.dialogue}:", "bold underline"))
        if news := heard[self._seen or 0 :]:
            out.moves(news, view.state.participants)
        self._seen = len(heard)

    def _show(self, what: str, view: View, options: list[Move]) -> None:
        out = self._out
        if what == "options":
            self._list(options, Terminal(everything=True))
        elif what == "beliefs":
            for title, items in holdings(Mind.of(view).profile).items():
                out.titled(Table(f"Your {title}", (), [[item] for item in items]))
        elif what == "stores":
            stores = view.state.commitments
            rows = [[agent, "; ".join(sorted(stores[agent])) or "(empty)"] for agent in stores]
            out.titled(Table("Commitment stores", (), rows))
        else:
            out.lines([(line, "dim")] for line in [*_HELP.splitlines(), ""])

    def _list(self, options: list[Move], out: Terminal) -> None:
        rows = [
            [f"[{place}]", f"{m.act} {shown(m.content)}".strip(), f"re {m.target}" * bool(m.target)]
            for place, m in enumerate(options, 1)
        ]
        out.titled(Table("Your move", (), rows or [["No move can be built from your beliefs."]]))
