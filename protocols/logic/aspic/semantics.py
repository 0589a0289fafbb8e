"""Grounded ASPIC+ as a `Semantics`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from math import inf

from ...explain.trees import Row, Tree
from ...limits import Budget, Limits
from ..defeasible.decisions import Decision, Semantics
from ..defeasible.delp.lines import ASSUMPTION, PROPER
from ..defeasible.delp.witnesses import shortcut
from ..defeasible.language.beliefs import NOT, Argument
from ..defeasible.language.index import Index
from ..defeasible.public.common_ground import CommonGround
from ..defeasible.search.bounds import Bound
from ..defeasible.search.consequences import clashes_above
from ..defeasible.search.derivations import argument_from
from ..defeasible.search.program import CERTAIN, Clause, Node, Program
from ..recursion import reachable
from ..syntax.literals import atom_of, complement
from .disputes import TIE, UNRESOLVED, Disputes, Play
from .labelling import Labelling
from .proofs import ANY, Proof

_DEFEATS = {
    PROPER: "a stronger argument for {} defeats {}",
    TIE: "an argument for {}, which is as strong, defeats {}",
    ASSUMPTION: "an argument for {} undercuts {}",
    UNRESOLVED: "an argument for {} defeats {}, and that conflict is unresolved",
}


class Justification(Decision):
    """Whether the grounded extension has an argument for a claim, and none for its complement."""

    def __init__(self, program: Program, claim: str) -> None:
        self.claim, self._node = claim, program.node(claim)
        self._program, self._ground = program, program.ground
        self._labelling = Labelling(program, [self._node])
        self._proof = self._labelling.justified.get(self._node)
        self.argued = bool(self._node.levels)
        self._clash = self._first_clash(program, self._proof) if self._proof else None
        self.won = self._proof is not None and self._clash is not self._node

    @property
    def warrant(self) -> Argument | None:
        return self._proof.argument() if self._proof and self.won else None

    @property
    def reason(self) -> str:
        if not self.argued:
            return f"There is no argument for {self.claim}."
        if self._proof:
            found = f"The grounded extension has an argument for {self.claim}."
            return f"{found} {self.caveat}" if self.caveat else found
        answer = next(self._disputes().about(self._node)).answer
        assert answer and answer.target
        point = answer.target.claim.literal
        target = "it" if point == self.claim else f"it at {point}"
        how = _DEFEATS[answer.relation].format(answer.proof.claim.literal, target)
        return f"No argument for {self.claim} is justified: against the first, {how}."

    @property
    def caveat(self) -> str:
        if self._clash is None:
            return ""
        atom = atom_of(self._clash.literal)
        text = f"But both {atom} and {complement(atom)} are justified, as nothing can rebut the"
        text += " conclusion of a strict belief."
        if self._ground.has_rules and not self._ground.transposed:
            text += " With `transpose`, that conflict would reach the premises of strict rules."
        return text

    @property
    def trees(self) -> tuple[Tree, ...]:
        disputes, nodes = self._disputes(), Budget(self._program.limits, "nodes")
        rows: list[Row] = []
        for depth, play in disputes.walk(disputes.about(self._node)):
            nodes.spend()
            mark = "U" if play.stands else "D"
            rows.append(Row(depth, play.proof.argument(), mark, play.relation))
        return Tree.split(rows)

    def weak_points(self, bar_ties: bool = False) -> Iterator[tuple[str, Bound]]:
        """The literals whose new arguments could defeat one that stands in the dispute."""
        disputes, opposite = self._disputes(), complement(self.claim)
        roots = list(disputes.about(self._node))
        # What defends the complement of a justified claim, or holds it down, must stay too.
        rival = self._node.rival if self._proof else None
        if rival and rival.levels and (self._ground.has_rules or self._clash is self._node):
            roots += disputes.about(rival)
        plays = [play for _, play in disputes.walk(roots, whole=True)]
        defeaters = [play.answer for play in plays if play.answer]

        @cache
        def barred_before(stage: float) -> frozenset[str]:
            return frozenset(self._barred(one for one in defeaters if one.proof.stage < stage))

        if self._proof is None:
            yield self.claim, Bound(ANY, barred_before(inf))
        else:
            # A justified complement would withdraw the verdict, and a strict one can be weaker.
            yield opposite, Bound(ANY if self._ground.has_rules else self._proof.level)
        # An argument of equal strength cannot overrule the one that it ties with.
        margin = self._proof is None and not self._ground.has_rules
        for proof in (play.proof for play in plays if play.stands):
            # A defence in a circle justifies nothing, so only earlier defeaters can be relied on.
            barred = barred_before(proof.stage if self._proof else inf)
            for one, level in self._attacks_on(proof, margin):
                yield one, Bound(level, barred - {one})

    def _attacks_on(self, proof: Proof, margin: int) -> Iterator[tuple[str, float]]:
        """Each literal that could defeat an argument, with the weakest level that would do."""
        for part in proof.parts():
            levels = dict.fromkeys(part.belief.absent, ANY)
            if part.belief.level:
                # Under last link, a strong argument may have premises of any level.
                level = ANY if self._labelling.last_link else part.level - margin
                levels.setdefault(complement(part.belief.head), level)
            yield from levels.items()

    def _barred(self, defeaters: Iterable[Play]) -> Iterator[str]:
        """The literals and assumptions at which these defeaters would defeat any known argument."""
        for play in () if self._ground.has_rules else defeaters:
            point, stronger = play.proof.claim.rival, self._program.up_to(play.proof.level - 1)
            if play.target and play.proof.claim in play.target.inference.assumed:
                yield NOT + play.proof.claim.literal
            elif point and not (self._labelling.last_link or point.levels & stronger):
                yield point.literal

    def _disputes(self) -> Disputes:
        return Disputes(self._labelling, Budget(self._program.limits))

    def _first_clash(self, program: Program, proof: Proof) -> Node | None:
        """A literal in the argument, or strictly above it, that is justified on both sides."""
        for clash in clashes_above(program, [part.claim for part in proof.parts()]):
            sides = [side for side in (clash, clash.rival) if side]
            self._labelling.extend(program, sides)
            if all(side in self._labelling.justified for side in sides):
                return clash
        return None


class Grounded(Semantics):
    """Grounded ASPIC+. An argument is any finite proof tree, consistent and minimal or not."""

    def decide(self, program: Program, claim: str, every_instance: bool = False) -> Decision:
        justify = partial(Justification, claim=claim)
        return justify(program) if every_instance else shortcut(program, claim, justify)

    def flaw(self, argument: Argument, limits: Limits, ground: CommonGround) -> str | None:
        """An argument is sound if each of its beliefs takes part in some proof of the claim."""
        about = argument.claim
        program = Program(Index(argument.support), limits=limits, ground=ground, about=about)
        if not (claim := program.node(about)).levels:
            return "underived"
        needed = reachable([claim], lambda node: [p for one in node.clauses for p in one.body])
        used = {one.belief for node in needed for one in node.clauses if one.level != CERTAIN}
        return None if used >= argument.support else "not-minimal"

    def arguments(self, program: Program, last: Sequence[Clause]) -> Iterator[Argument]:
        """One argument for each clause. Other ways to its premises get inquiries of their own."""
        for clause in last:
            # A node's first clause does not depend on the node itself.
            needed = reachable(clause.body, lambda node: node.clauses[0].body)
            program.budget.spend(len(needed))
            yield argument_from([clause, *(node.clauses[0] for node in needed)])
