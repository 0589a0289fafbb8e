"""A player of Prakken's persuasion, on either side."""

from collections.abc import Iterator
from itertools import chain

from ...protocols import Move
from ...protocols.disputes import PrakkenPersuasion
from ...protocols.disputes.since import Since
from ...protocols.limits import Budget
from ...protocols.logic.aspic.labelling import Labelling
from ...protocols.logic.aspic.proofs import Proof
from ...protocols.logic.defeasible.language.index import GrowingIndex
from ...protocols.logic.defeasible.search.program import Node, Program
from ..defeasible import index_of
from ..mind import Mind
from ..profile import Profile
from ..view import View


class _Knowledge:
    """The labelling of an agent's own beliefs and those that it has heard, worked out on demand."""

    def __init__(self, program: Program) -> None:
        self.program, self.labelling = program, Labelling(program)

    def __deepcopy__(self, memo: object) -> None:
        """Give a fork None, since this is only a cache and is too deeply linked to copy."""

    def node(self, literal: str) -> Node:
        self.labelling.extend(self.program, [node := self.program.node(literal)])
        return node


class Persuader(Mind):
    """A player of either side.

    With the burden of proof it argues from what is justified, and without it from what is not
    overruled.
    """

    state: PrakkenPersuasion

    def __init__(self, name: str, profile: Profile, state: PrakkenPersuasion) -> None:
        super().__init__(name, profile, state)
        self._own, self._learnt = index_of(profile, state), GrowingIndex()
        self._budget = Budget(state.setup.limits)
        self._knowledge: _Knowledge | None = None
        self._read = 0

    def candidates(self) -> Iterator[Move]:
        yield from dict.fromkeys([*self.tenable(), *self.possible(), *self.surrenders()])

    def tenable(self) -> Iterator[Move]:
        """The attacks that hold up against all that the agent knows. They miss no forced win."""
        game, known = self.state, self._known()
        justified, standing = known.labelling.justified, known.labelling.standing
        if not game.made:
            yield Move(self.name, "claim", game.topic)
        for target in self._targets():
            ours = justified if game.burden("since", target.number) == self.name else standing
            theirs = standing if game.burden("why", target.number) == self.name else justified
            # A counter-claim takes on the burden, so it waits until `why` would fail.
            waits = target.act == "claim" and known.node(game.topic) not in justified
            for claim, bound in () if waits else game.attacking_claims(target).items():
                proof, found = ours.get(known.node(claim)), list[Proof]()
                while proof and proof.level <= bound:
                    found.append(proof)
                    proof = proof.weaker
                # A proof from an earlier stage of the fixpoint cannot be circular.
                for one in sorted(found, key=lambda one: one.stage):
                    yield Move(self.name, "since", Since(one.belief, one.level), target.number)
            for premise in game.doubtful(target):
                proof = theirs.get(known.node(premise))
                if not proof or proof.level > game.premise_bound(target):
                    yield Move(self.name, "why", premise, target.number)

    def possible(self) -> Iterator[Move]:
        """Every `why`, and each rule that it can argue from, at the best level it reaches."""
        known = self._known()
        labelling = known.labelling
        for target in self._targets():
            for claim, bound in self.state.attacking_claims(target).items():
                for last in labelling.inferences[known.node(claim)]:
                    search = labelling.below(last.clause.body, self._budget)
                    if (proof := labelling.ending_in(last, {}, search)) and proof.level <= bound:
                        since = Since(proof.belief, proof.level)
                        yield Move(self.name, "since", since, target.number)
            for premise in self.state.doubtful(target):
                yield Move(self.name, "why", premise, target.number)

    def surrenders(self) -> Iterator[Move]:
        """The moves that give way, beginning with those that give up the most."""
        for target in reversed([*self._targets()]):
            claims = [target.content.claim] if target.act == "since" else [target.content]
            act = "retract" if target.act == "why" else "concede"
            for claim in dict.fromkeys([*claims, *self.state.doubtful(target)]):
                yield Move(self.name, act, claim, target.number)

    def _targets(self) -> Iterator[Move]:
        game, cost = self.state, len(self.state.made)
        for move in map(game.made.__getitem__, game.targets()):
            if move.number < len(game.made):
                # Going back to an earlier move takes one pass over them all.
                self._budget.spend(cost)
                cost = 0
            if move.speaker != self.name and game.replies[move.act]:
                yield move

    def _known(self) -> _Knowledge:
        game, heard = self.state, self.heard[self._read :]
        self._read += len(heard)
        told = (belief for move in heard for belief in game.beliefs_in(move))
        if self._learnt.extend(b for b in told if not self._own.holds(b)) or not self._knowledge:
            self._knowledge = _Knowledge(game.program(self._own, self._learnt, budget=self._budget))
        return self._knowledge


def honest(view: View) -> Move | None:
    """Make only attacks that hold up against all that the agent knows, and otherwise give way."""
    mind = Persuader.of(view)
    return next(filter(view.allows, chain(mind.tenable(), mind.surrenders())), None)


def dogged(view: View) -> Move | None:
    """Try every attack before giving way, even one that the agent itself could answer."""
    mind = Persuader.of(view)
    moves = chain(mind.tenable(), mind.possible(), mind.surrenders())
    return next(filter(view.allows, moves), None)
