"""A persuasion dialogue in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..logic.defeasible.index import Index
from ..logic.defeasible.program import Program
from ..logic.defeasible.semantics import semantics_of
from ..logic.literals import complement
from ..moves import Move
from ..narration import Narrator
from ..outcomes import Outcome
from ..reply_trees import TERMS as STATUSES

if TYPE_CHECKING:
    from .persuasion import PrakkenPersuasion

TERMS = {
    "claim": "The proponent states the topic, and must defend it.",
    "why": "Asks for the reason for a claim or a premise.",
    "since": "Gives one rule or fact, as a reason that was asked for or as a counter-argument.",
    "concede": "Accepts a claim, or a premise or the conclusion of an argument.",
    "retract": "Withdraws a claim whose reason was asked for.",
    **STATUSES,
}


def explain(state: "PrakkenPersuasion", outcome: Outcome, words: Narrator) -> Iterator[str]:
    """The result, and the exchanges that decide it."""

    def told(number: int) -> str:
        move = state.made[number]
        if move.act == "why" and number in answered:
            return ""  # The answer says what was asked.
        return f"In move {number}, {move.speaker} {_deed(move, state, words)}."

    answered = {move.target for move in state.made.values() if move.act == "since"}
    claim, proponent, opponent = words.clause(state.topic), state.proponent, state.opponent
    reply = words.answer(state.topic, settled=outcome.verdict == "won")
    if outcome.verdict == "won":
        ending = "conceded it" if state.finished else "has no objection left standing"
        yield f"{reply}{proponent} upheld the claim that {claim}, and {opponent} {ending}."
    else:
        ending = ", and withdrew it" * state.finished
        yield f"{reply}{proponent} did not uphold the claim that {claim}{ending}."
    yield from state.reply_tree.account(told)
    if outcome.verdict == "won":
        public = Index(belief for move in state.made.values() for belief in state.beliefs_in(move))
        program = Program(public, limits=state.setup.limits, ground=state.ground, about=state.topic)
        yield from filter(None, [semantics_of(state.ground).caveat(program, state.topic)])
    else:
        yield f"This does not establish the opposite, which {opponent} did not have to show."


def _deed(move: Move, state: "PrakkenPersuasion", words: Narrator) -> str:
    if move.act == "why":
        return f"asked for a reason to think that {words.clause(move.content)}"
    if move.act != "since":
        verb = "conceded" if move.act == "concede" else "withdrew the claim"
        return f"{verb} that {words.clause(move.content)}"
    target, belief = state.made[move.target or 0], move.content.belief
    said = words.clause(belief.head)
    if belief.premises:
        said += f", because {words.all_of(belief.premises)}"
    if target.act == "why":
        return f"argued that {said}" if belief.premises else f"stated as a fact that {said}"
    verb = "objected to" if belief.head == complement(target.content.claim) else "undercut"
    return f"{verb} move {target.number}, arguing that {said}"
