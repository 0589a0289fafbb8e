"""Prakken's persuasion in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from ..explain.narration import Narrator
from ..logic.syntax.literals import complement
from ..moves import Move
from ..reply_trees import ReplyTree

TERMS = {
    "claim": "The proponent states the topic, and must defend it.",
    "why": "Asks for the reason for a claim or a premise.",
    "since": "Gives one rule or fact, as a reason that was asked for or as a counter-argument.",
    "concede": "Accepts a claim, or a premise or the conclusion of an argument.",
    "retract": "Withdraws a claim whose reason was asked for.",
    "in": "A move that has been surrendered to, or whose attackers are all out.",
    "out": "A move with an attacker that is in.",
    "won": "The first move is in.",
    "lost": "The first move is out.",
}


def result(topic: str, players: Sequence[str], won: bool, given_up: bool, words: Narrator) -> str:
    """Whether the proponent, who is the first of the players, upheld the topic."""
    (proponent, opponent), claim = players, words.clause(topic)
    reply = words.answer(topic, settled=won)
    if won:
        ending = "conceded it" if given_up else "has no objection left standing"
        return f"{reply}{proponent} upheld the claim that {claim}, and {opponent} {ending}."
    ending = ", and withdrew it" if given_up else ""
    return f"{reply}{proponent} did not uphold the claim that {claim}{ending}."


def exchanges(made: Mapping[int, Move], replies: ReplyTree, words: Narrator) -> Iterator[str]:
    """The lines of replies that decide the result."""

    def told(number: int) -> str:
        move = made[number]
        if move.act == "why" and number in answered:
            return ""  # The answer says what was asked.
        return f"In move {number}, {move.speaker} {_deed(move, made[move.target or 0], words)}."

    answered = {move.target for move in made.values() if move.act == "since"}
    return replies.account(told)


def opposite(opponent: str, upheld: bool, transposed: bool) -> str:
    """A paragraph on what a lost claim means for its opposite, which may have been `upheld`."""
    if not upheld:
        return f"This does not establish the opposite, which {opponent} did not have to show."
    advice = " With `transpose`, such a conflict would reach the premises of strict rules."
    return (
        f"The claim conflicts with its opposite, which {opponent} upheld. That does not establish"
        " the opposite: nothing can rebut what a strict rule concludes, so both can be justified."
    ) + ("" if transposed else advice)


def _deed(move: Move, target: Move, words: Narrator) -> str:
    if move.act == "why":
        return f"asked for a reason to think that {words.clause(move.content)}"
    if move.act != "since":
        verb = "conceded" if move.act == "concede" else "withdrew the claim"
        return f"{verb} that {words.clause(move.content)}"
    belief = move.content.belief
    said = words.clause(belief.head)
    if belief.premises:
        said += f", because {words.all_of(belief.premises)}"
    if target.act == "why":
        return f"argued that {said}" if belief.premises else f"stated as a fact that {said}"
    rebuts = target.act == "claim" or belief.head == complement(target.content.claim)
    verb = "objected to" if rebuts else "undercut"
    return f"{verb} move {target.number}, arguing that {said}"
