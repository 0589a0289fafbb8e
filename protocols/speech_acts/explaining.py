"""A dialogue of speech acts in plain words."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..explain.narration import Narrator, listed
from ..explain.presentation import Enquiry
from ..limits import Limits
from ..logic.defeasible.delp.semantics import semantics_of
from ..logic.defeasible.explaining import missing, offered, ties
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.search.program import Program
from ..logic.syntax.literals import complement
from ..moves import Move
from ..outcomes import Outcome
from .reasoner import Reasoner

TERMS = {
    "opendialogue": "Invites the others to discuss a topic.",
    "acceptdialogue": "Agrees to take part.",
    "refusedialogue": "Declines to take part.",
    "assert": "Makes a claim, and commits the speaker to it.",
    "accept": "Commits the speaker to what another has claimed.",
    "retract": "Withdraws a commitment.",
    "question": "Asks for the grounds of a claim.",
    "challenge": "Disputes a claim, and commits the speaker to its opposite.",
    "justify": "Gives grounds, which makes those beliefs public.",
    "ask": "Asks who has records of some kinds, and names no individual.",
    "advertise": "Says which open premises the speaker has records for, and names none of them.",
    "closedialogue": "Ends the dialogue.",
    "agreement": "All who took part are committed to one side: the topic, or its opposite.",
    "no-agreement": "Those who took part are not all committed to one side.",
}


class Dossier(NamedTuple):
    """What an explanation draws on."""

    topic: str
    invited: Sequence[str]
    members: Sequence[str]
    """The agents who took part, and nobody if the dialogue was not opened."""
    holders: Mapping[str, Collection[str]]
    """Each claim or ground, with the agents who are committed to it."""
    grounds: Index
    """All that were ever given."""
    standing: Reasoner
    """A reasoner over the grounds that someone is still committed to."""
    ground: CommonGround
    limits: Limits


def enquiry(_: object, move: Move) -> Enquiry:
    """An invitation asks about the topic, and a rule for the premises that it comes without."""
    if move.act == "justify":
        given = {belief.head for belief in move.content}
        return Enquiry([p for belief in move.content for p in belief.body if p not in given])
    if move.act == "advertise":
        return offered(move.content)
    return Enquiry({"ask": move.content, "opendialogue": (move.content,)}.get(move.act, ()))


def explain(state: Dossier, outcome: Outcome, words: Narrator) -> Iterator[str]:
    """Who stands where, who gave way, and how the grounds that still stand bear on it."""
    subject = outcome.claim or state.topic
    sides = (subject, complement(subject))
    claim, members = words.clause(subject), state.members
    if outcome.claim:
        everyone = f"Everyone who took part ({listed(members)})"
        yield f"{words.answer(subject)}{everyone} agrees that {claim}."
    elif len(members) < 2:
        yield f"There is no agreement on whether {claim}. {outcome.reason}"
        return
    else:
        yield f"There is no agreement on whether {claim}."
    trees = [tree for side in sides for tree in state.standing.trees(side)]
    if outcome.claim and not outcome.trees:
        yield "The grounds on record hold no argument for it."
    yield from words.trees(trees, subject)
    yield from ties(trees)
    if outcome.claim and outcome.trees and not outcome.arguments:
        yield "So the agents agree, but the grounds on record do not establish it."
    program = Program(state.grounds, limits=state.limits, ground=state.ground)
    if outcome.claim and (caveat := semantics_of(state.ground).caveat(program, subject)):
        yield caveat
    rules = sorted(ground for ground in state.grounds if state.holders[ground])
    yield from missing(rules, program, words, () if outcome.arguments else sides, trees)
    if positions := " ".join(_positions(state, sides, words, agreed=bool(outcome.claim))):
        yield positions


def _positions(
    state: Dossier, sides: tuple[str, str], words: Narrator, agreed: bool
) -> Iterator[str]:
    holders = {side: state.holders.get(side, ()) for side in sides}
    for side, names in holders.items():
        left = (m.speaker for m in words.moves if m.act == "retract" and m.content == side)
        if gone := [name for name in dict.fromkeys(left) if name not in names]:
            yield f"The claim that {words.clause(side)} was withdrawn by {listed(gone)}."
        if names and not agreed:
            yield f"The claim that {words.clause(side)} is held by {listed(names)}."
    if idle := [name for name in state.members if all(name not in n for n in holders.values())]:
        yield f"Neither side is taken by {listed(idle, 'or')}."
    if absent := [name for name in state.invited if name not in state.members]:
        yield f"The invitation was refused by {listed(absent)}."
