"""The inquiries in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from ..explain.narration import Narrator
from ..explain.presentation import Enquiry
from ..explain.text import counted
from ..logic.defeasible import Belief
from ..logic.defeasible.explaining import missing, offered, ties
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.language.unification import pattern_of
from ..logic.syntax.literals import complement
from ..moves import Move
from ..outcomes import Outcome
from .nesting import Inquiry

TERMS = {
    "open": "Starts an inquiry into a claim, or asks who can supply the premises of a rule.",
    "assert": "Puts forward an argument, which makes the beliefs in it public.",
    "close": "Says that the speaker has nothing to add. An inquiry ends when all say so in a row.",
    "offer": "Says about how many records the speaker has of a kind, or keeps the inquiry going.",
    "warranted": "Some argument for the claim survives all that was said against it.",
    "defeated": "No argument for the claim survives. That does not establish its opposite.",
    "no-argument": "What was said gives no argument for the claim. It may still be true.",
    "found": "What was said gives an argument for the claim. Nothing was weighed against it.",
}


def enquiry(state: Inquiry, move: Move) -> Enquiry:
    """To open a rule is to ask for its premises, and for whatever it assumes absent."""
    if move.act == "open":
        return Enquiry(asks=(*move.content.body, *move.content.absent) or (move.content.head,))
    if move.act != "offer":
        return Enquiry()
    if move.content is None:
        return Enquiry(admits={"offer": "it has beliefs that it says only as a last resort"})
    return offered(move.content)


def explain(
    state: Inquiry,
    outcome: Outcome,
    words: Narrator,
    sides: Sequence[str] = (),
    root: object = None,
) -> Iterator[str]:
    """The answer, the arguments that decide it, and the premises that were asked for in vain.

    A warrant inquiry gives the claims that it set out to decide and, as published, its one `root`.
    """
    subject = outcome.claim or state.topic.head
    sides = sides or (subject,)
    yield from _verdict(state, subject, sides, outcome, words)
    yield from _in_vain(state, sides, outcome, words)
    if root:
        yield "As in the published protocol, only the first argument for the topic was examined."
    if outcome.verdict == "defeated" and len(sides) == 1:
        yield "This does not establish the opposite, which the inquiry did not set out to decide."


def explain_answers(
    state: Inquiry, answers: Mapping[str, Outcome], words: Narrator
) -> Iterator[str]:
    """For a topic with variables, each answer with why it stands or fell."""
    standing = sum(bool(answer.claim) for answer in answers.values())
    if answers:
        argued = counted(len(answers), "answer")
        yield f"The agents argued for {argued}, and established {standing:,}."
    else:
        yield "No complete argument was put forward for any answer."
    for literal, answer in sorted(answers.items(), key=lambda pair: not pair[1].claim):
        yield from _verdict(state, literal, (literal,), answer, words)


def _verdict(
    state: Inquiry, subject: str, sides: Sequence[str], outcome: Outcome, words: Narrator
) -> Iterator[str]:
    claim, program = words.clause(subject), state.program(state.public)
    reply = words.answer(subject, settled=bool(outcome.claim))
    if outcome.verdict == "found":
        found = counted(len(outcome.arguments), "argument")
        yield f"The agents found {found} that {claim}. This inquiry weighs no objections."
    elif outcome.claim:
        yield f"{reply}It is established that {claim}."
    elif len(sides) > 1:
        yield f"It is not established that {claim}, and neither is the opposite."
    elif outcome.trees:
        yield f"{reply}It is not established that {claim}."
    else:
        why = "no complete argument for it was put forward"
        yield f"{reply}It is not established that {claim}: {why}."
    if outcome.trees and (caveat := state.semantics.caveat(program, subject)):
        yield caveat
    if outcome.trees or outcome.arguments:
        yield from words.grounds(outcome, subject)
    if outcome.claim and outcome.verdict != "found":
        if all(len(tree) == 1 for tree in outcome.trees):
            yield "Nothing that was said defeats that argument."
        # An argument that is too weak to defeat anything is in no tree of the claim.
        opposite = state.semantics.decide(program, complement(subject))
        yield from words.trees(() if opposite.won else opposite.trees, subject)
    yield from ties(outcome.trees)


def _in_vain(
    state: Inquiry, sides: Sequence[str], outcome: Outcome, words: Narrator
) -> Iterator[str]:
    # A rule enters a store only once it applies. To see why one did not, suppose that it is there.
    rules = (rule for rule in state.opened if rule.general or rule.comparisons)
    supposed = Index(
        Belief(rule.head, rule.premises, 1, rule.comparisons, rule.name) for rule in rules
    )
    yield from missing(
        state.opened,
        state.program(state.public, supposed),
        words,
        () if outcome.claim else sides,
        outcome.trees,
        # After a private join, it is known only that the premises were not met together.
        asked=lambda premise: (
            not state.general and state.follow_ups.questions.covers(pattern_of(premise))
        ),
    )
