"""ASPIC+ arguments, which are proof trees, and the search for the strongest that escape defeat."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from ...limits import Budget
from ..defeasible.language.beliefs import Argument, Belief
from ..defeasible.search.derivations import argument_from
from ..defeasible.search.program import Clause, Node, Program
from ..recursion import reachable

ANY = float("inf")
"""A bound on levels that every argument meets."""


class Inference(NamedTuple):
    """A belief that can fire, with the literals whose arguments attack it."""

    clause: Clause
    rival: Node | None
    """The complement of its head, unless the belief is strict or nothing argues for that."""
    assumed: tuple[Node, ...]

    @classmethod
    def of(cls, clause: Clause, program: Program) -> "Inference":
        belief = clause.belief
        rival = program.rival(clause.head) if belief.level else None
        return cls(clause, rival, tuple(map(program.node, belief.absent)))


class Proof:
    """An argument, as its last inference and the arguments for the premises of that."""

    __slots__ = ("inference", "level", "premises", "stage", "weaker")

    def __init__(
        self,
        inference: Inference,
        premises: Iterable["Proof"],
        level: int,
        stage: int = 0,
        weaker: "Proof | None" = None,
    ) -> None:
        self.inference, self.premises, self.level = inference, tuple(premises), level
        self.stage = stage
        """The round of the fixpoint that found it."""
        self.weaker = weaker
        """The argument for the same claim that it improved on."""

    @property
    def claim(self) -> Node:
        return self.inference.clause.head

    @property
    def belief(self) -> Belief:
        return self.inference.clause.belief

    def parts(self) -> list["Proof"]:
        """Its subarguments, itself first."""
        return reachable([self], attrgetter("premises"))

    def argument(self) -> Argument:
        """The beliefs that it uses, as a move or a tree shows them."""
        return argument_from([part.inference.clause for part in self.parts()])

    def openings(self) -> list[tuple[Node, float, "Proof"]]:
        """Each literal that could defeat it, the weakest level that would, and the part at risk."""
        widest: dict[Node, tuple[Node, float, Proof]] = {}
        for part in reversed(self.parts()):
            _, rival, assumed = part.inference
            for node, bound in ((rival, part.level), *((one, ANY) for one in assumed)):
                if node and node.levels and (node not in widest or widest[node][1] < bound):
                    widest[node] = node, bound, part
        return list(widest.values())


Best = dict[Node, Proof]
"""One of the strongest arguments for each literal, among some set of arguments."""


def level_of(belief: Belief, premises: Iterable[Proof], last_link: bool) -> int:
    """The level of an argument that ends in this belief."""
    level = belief.level
    if not (last_link and level):
        for premise in premises:
            level = max(level, premise.level)
    return level


class ProofSearch:
    """A search of some inferences for the strongest arguments that given enemies do not defeat.

    A stronger premise never makes an argument easier to defeat, so one for each literal will do.
    """

    def __init__(self, inferences: list[Inference], last_link: bool, budget: Budget) -> None:
        self._inferences, self._last_link, self._budget = inferences, last_link, budget
        self._users: dict[Node, list[Inference]] = {}
        for inference in inferences:
            for premise in inference.clause.body:
                self._users.setdefault(premise, []).append(inference)

    def improve(self, best: Best, enemy: Mapping[Node, Proof], stage: int = 0) -> bool:
        """Add to `best` until nothing that escapes the enemy is stronger. True if it changed."""
        pending, changed, left = self._inferences[:], False, self._budget.available
        for inference in pending:
            clause, rival, assumed = inference
            for premise in clause.body:
                if premise not in best:
                    break
            else:
                premises = [best[premise] for premise in clause.body]
                level = level_of(clause.belief, premises, self._last_link)
                if (
                    ((known := best.get(clause.head)) and known.level <= level)
                    or (rival and rival in enemy and enemy[rival].level <= level)
                    or (assumed and not enemy.keys().isdisjoint(assumed))
                ):
                    continue
                best[clause.head], changed = Proof(inference, premises, level, stage, known), True
                pending += self._users.get(clause.head, ())
                if len(pending) > left:
                    break
        self._budget.spend(len(pending))
        return changed
