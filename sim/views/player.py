"""Moves typed as text, and a run as one agent heard it."""

import json
import re
from contextlib import suppress

from ...agents import View
from ...agents.mind import Mind
from ...protocols import BadInput, IllegalMove, Move
from ...protocols.moves import shown
from ..analysis.course import verdict_label, walk
from ..analysis.language import logic_of
from ..logs.transcript import Transcript
from ..scenario.glossary import entries_for
from ..scenario.spelling import composed
from .terminal import Terminal
from .text import printable

__all__ = ["read_move"]

_TYPED = r'(.*?)(?: --re (\d{1,9}))?(?: --to ((?>%s|[^"])+?))?(?: --re (\d{1,9}))?$'


def show_heard(transcript: Transcript, agent: str) -> None:
    """Print a run as one agent heard it."""
    out = Terminal()
    for name, part in transcript.by_dialogue.items():
        header, outcome = part.header, part.outcome
        if agent not in header.participants:
            continue
        heard, missed = list[Move](), list[Move]()
        for move, dialogue in walk(part):
            if move:
                reached = dict(dialogue.deliveries(move)).get(agent)
                if losses := part.losses.get(move.number):
                    # A late move may still have been on its way when the run stopped.
                    lost = agent in losses.missed or (agent in losses.late and not part.finished)
                    reached = None if lost else reached
                heard += [reached] if reached else []
                missed += [] if reached is move else [move]
        out.line()
        title = f"{header.protocol} on {header.topic}"
        out.line((f"{name}: {title}" if name else title, "bold underline"))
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
    named: list[str] = re.findall(rf"\s*({known}|[^,]+?)\s*(?:,|$)", names)
    hearers = [spelt.get(name, name) for name in named]
    target = before or after
    move = _aimed(view, view.move(act, content, int(target) if target else None, hearers))
    Mind.of(view).vet(move)
    return move


def as_typed(view: View, move: Move) -> str:
    """The act and content of a move, as `read_move` would take them."""
    text = shown(move.content)
    with suppress(BadInput):
        if view.state.read(move.act, text or None) == move.content:
            return f"{move.act} {text}".strip()
    written = view.state.write(move.content)
    return f"{move.act} {json.dumps(written) if isinstance(written, list | dict) else text}".strip()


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
