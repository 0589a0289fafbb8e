"""The claims of a dialogue in plain words."""

from collections.abc import Iterator

from ..explain.narration import Narrator, few, listed
from ..explain.wording import Case
from ..logic.classical import Support
from .proofs import Assertion, ProofTree


def agreement(claim: str, words: Narrator) -> str:
    return f"{words.answer(claim)}Both agents agree that {words.clause(claim)}."


def claims_told(proof: ProofTree, words: Narrator) -> Iterator[str]:
    return few(proof.claims, lambda claim: told(claim, proof, words), "claim")


def told(claim: Assertion, proof: ProofTree, words: Narrator) -> str:
    """A paragraph on who argued for a claim, and what the hearer made of it."""
    support = proof.supports.get(claim) or Support(())
    argument = words.argument(Case(claim.formula, tuple(support)), sources=False)
    verb = "argued" if support and support.formulas != (claim.formula,) else "claimed"
    verb = "objected" if claim.relation == "counter-claim" else verb
    text = f"In move {claim.move.number}, {claim.speaker} {verb} that {argument}."
    if not (verdict := proof.verdict_on(claim)):
        return text
    grounds = [a for a in proof.assertions if a.parent is claim and a.is_ground]
    denied = [ground.formula for ground in grounds if proof.verdict_on(ground) == "rejected"]
    why = listed((f"that {words.clause(formula)}" for formula in denied), "or")
    fate = "The objection" if verb == "objected" else "The claim"
    if not {*grounds}.isdisjoint(assertion.parent for assertion in proof.assertions):
        fate = f"In the end {fate.lower()}"
    return f"{text} {fate} was {verdict} by {claim.hearer}{why and f', who did not accept {why}'}."
