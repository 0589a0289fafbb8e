"""The dialogues of the system DG in plain words."""

from collections.abc import Iterable, Iterator

from ..explain.narration import Narrator, few, listed
from ..explain.wording import Case
from ..logic.classical import Belief, Formula, Support
from ..logic.classical.theory import ClassicalTheory
from ..outcomes import Outcome
from .public import Public
from .record import Assertion


def explain_persuasion(state: Public, outcome: Outcome, words: Narrator) -> Iterator[str]:
    """Whether the opener got its way, which the verdict `accepted` does not say."""
    opener, partner, topic = state.opener, state.partner, words.clause(state.subject)
    if outcome.verdict == "cannot-start":
        yield f"Nobody was persuaded that {topic}: {opener} declined to make that claim."
    elif state.who_won() == opener:
        yield f"{_agreed(state.subject, words)} The winner is {opener}, who persuaded {partner}."
    elif outcome.verdict == "accepted":
        result = f"{_agreed(~state.subject, words)} The winner is {partner}"
        yield f"{result}: {opener} set out to argue the opposite, and was persuaded instead."
    else:
        result = f"There is no agreement on whether {topic}"
        yield f"{result}: {opener} did not persuade {partner}, who therefore counts as the winner."
    yield from _claims(state, words)


def explain_seeking(state: Public, outcome: Outcome, words: Narrator) -> Iterator[str]:
    """The answer that the asker went away with, if any."""
    asker, other = state.opener, state.partner
    if outcome.verdict == "accepted" and outcome.claim:
        reply, claim = words.answer(outcome.claim), words.clause(outcome.claim)
        yield f"{reply}The answer, which {asker} accepted, is that {claim}."
    else:
        why = f"{asker} rejected the answer" if outcome.claim else f"{other} could not say"
        yield f"It is still open whether {words.clause(state.subject)}: {why}."
    yield from _claims(state, words)


def explain_inquiry(
    state: Public, unproved: Iterable[Formula], outcome: Outcome, words: Narrator
) -> Iterator[str]:
    """The proof that the accepted steps make, the steps rejected, and the goals left open."""
    topic, steps = words.clause(state.subject), [a for a in state.assertions if not a.is_ground]
    agreed = ClassicalTheory(map(Belief, state.acceptance_outcomes), state.setup.limits)
    proof = agreed.knowledge().support(state.subject)
    if outcome.claim:
        yield _agreed(state.subject, words)
    elif proof is not None:
        yield f"The agents did not agree that {topic}, though it follows from the agreed steps."
    else:
        yield f"No proof was agreed that {topic}. That does not show the opposite."
    if proof:
        # A step that nobody challenged is in no support, so it counts as no disclosure.
        speakers = {str(a.formula): a.speaker for a in reversed(state.assertions)}
        told = Narrator(words.logic, words.glossary, source=speakers.get)
        yield told.argument(Case(state.subject, proof.formulas), lead="The proof") + "."
    rejected = [step for step in steps if state.verdict_on(step) == "rejected"]
    yield from few(rejected, lambda step: _claim(state, step, words), "rejected step")
    tried = {part for step in steps for part in (step.formula, *step.formula.parts[1:])}
    if gaps := [goal for goal in unproved if goal not in tried]:
        lead = "Another line of proof led nowhere" if proof else "The proof stopped short"
        yield f"{lead}: nobody showed {listed((f'that {words.clause(g)}' for g in gaps), 'or')}."


def _agreed(claim: str, words: Narrator) -> str:
    return f"{words.answer(claim)}Both agents agree that {words.clause(claim)}."


def _claims(state: Public, words: Narrator) -> Iterator[str]:
    claims = [assertion for assertion in state.assertions if not assertion.is_ground]
    return few(claims, lambda claim: _claim(state, claim, words), "claim")


def _claim(state: Public, claim: Assertion, words: Narrator) -> str:
    """Who argued what, and what the hearer made of it."""
    support = state.supports.get(claim) or Support(())
    argument = words.argument(Case(claim.formula, tuple(support)), sources=False)
    verb = "argued" if support and support.formulas != (claim.formula,) else "claimed"
    verb = "objected" if claim.relation == "counter-claim" else verb
    text = f"In move {claim.move}, {claim.speaker} {verb} that {argument}."
    if not (verdict := state.verdict_on(claim)):
        return text
    grounds = [a for a in state.assertions if a.parent is claim and a.is_ground]
    denied = [ground.formula for ground in grounds if state.verdict_on(ground) == "rejected"]
    why = listed((f"that {words.clause(formula)}" for formula in denied), "or")
    fate = "The objection" if verb == "objected" else "The claim"
    if not {*grounds}.isdisjoint(assertion.parent for assertion in state.assertions):
        fate = f"In the end {fate.lower()}"
    return f"{text} {fate} was {verdict} by {claim.hearer}{why and f', who did not accept {why}'}."
