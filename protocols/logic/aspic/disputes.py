"""The disputes that explain a labelling. Only here are arguments put together."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...limits import Budget
from ..defeasible.delp.lines import ASSUMPTION, PROPER
from ..defeasible.search.program import Node
from .labelling import Labelling
from .proofs import ANY, Best, Proof

TIE, UNRESOLVED = "defeater of equal strength", "unresolved defeater"


class Play(NamedTuple):
    """An argument in a dispute, with the part of the argument before it that it defeats."""

    proof: Proof
    stands: bool
    target: Proof | None = None
    unresolved: bool = False
    """It stands only in that no justified argument defeats it."""
    answer: "Play | None" = None
    """What defeats an argument that does not stand."""

    @property
    def relation(self) -> str:
        if self.target is None:
            return ""
        if self.unresolved:
            return UNRESOLVED
        if self.proof.claim in self.target.inference.assumed:
            return ASSUMPTION
        return PROPER if self.proof.level < self.target.level else TIE


class Disputes:
    """The builder of disputes. It leaves out what would fall to a defeater already shown."""

    def __init__(self, labelling: Labelling, budget: Budget) -> None:
        self._labelling, self._budget = labelling, budget

    def about(self, claim: Node) -> Iterator[Play]:
        """A justified argument for a claim, or else its arguments with what defeats each."""
        if proof := self._labelling.justified.get(claim):
            return iter([Play(proof, True)])
        return self._failing(claim, ANY, None)

    def walk(self, roots: Iterable[Play], whole: bool = False) -> Iterator[tuple[int, Play]]:
        """The plays in reading order, with their depths. Each argument is defended only once.

        An unresolved defeater leads round in a circle, which is followed only for the `whole`.
        """
        pending, seen = [(0, play) for play in roots][::-1], set[Proof]()
        while pending:
            depth, play = pending.pop()
            yield depth, play
            if play.answer:
                pending.append((depth + 1, play.answer))
            elif play.proof not in seen and (whole or not play.unresolved):
                seen.add(play.proof)
                attacks = [p for at in self._openings(play.proof) for p in self._failing(*at)]
                pending += [(depth + 1, attack) for attack in reversed(attacks)]

    def defeater(self, proof: Proof) -> Play | None:
        """The justified defeater that the fixpoint reaches first, or else one that is undecided.

        Answering in this way, the defence of a justified argument never goes round in a circle.
        """
        justified, standing = self._labelling.justified, self._labelling.standing
        sure, unsure = list[Play](), list[Play]()
        for claim, bound, part in self._openings(proof):
            first = justified.get(claim)
            while first and first.weaker and first.weaker.level <= bound:
                first = first.weaker
            if first and first.level <= bound:
                sure.append(Play(first, True, part))
            elif claim in standing and standing[claim].level <= bound:
                unsure.append(Play(standing[claim], True, part, unresolved=True))
        return min(sure or unsure, key=lambda play: play.proof.stage, default=None)

    def _openings(self, proof: Proof) -> list[tuple[Node, float, Proof]]:
        self._budget.spend(len(proof.parts()))
        return proof.openings()

    def _failing(self, claim: Node, bound: float, target: Proof | None) -> Iterator[Play]:
        """Arguments for a claim within a bound on levels, of which none is justified."""
        labelling = self._labelling
        shown: Best = {}
        for last in sorted(labelling.inferences[claim], key=lambda one: one.clause.belief.level):
            search = labelling.below(last.clause.body, self._budget)
            while (proof := labelling.ending_in(last, shown, search)) and proof.level <= bound:
                answer = self.defeater(proof)
                assert answer, "an argument that nothing standing defeats is justified"
                shown[answer.proof.claim] = answer.proof
                yield Play(proof, False, target, answer=answer)
