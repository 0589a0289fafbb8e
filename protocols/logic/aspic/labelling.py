"""The grounded extension of a theory, found without listing its arguments.

Whether a set of arguments defeats another argument depends only on its best level for each
literal. So the least fixpoint alternates between two such tables: the arguments that the justified
ones do not defeat, and the arguments that none of those defeats, which are justified in turn.
"""

from collections.abc import Iterable, Iterator, Mapping

from ...limits import Budget
from ..defeasible.search.program import Node, Program
from ..recursion import reachable
from .proofs import Best, Inference, Proof, ProofSearch, level_of


class Labelling:
    """The grounded status of some literals, and of all that they depend on.

    It can still be read once its program is closed.
    """

    def __init__(self, program: Program, roots: Iterable[Node] = ()) -> None:
        self.last_link = program.ground.criterion == "last-link"
        self.justified: Best = {}
        """The arguments in the grounded extension."""
        self.standing: Best = {}
        """The arguments that it does not defeat, which include its own."""
        self.inferences: dict[Node, list[Inference]] = {}
        self._stage = 0
        self.extend(program, roots)

    def extend(self, program: Program, roots: Iterable[Node]) -> None:
        """Label more literals of the same program."""
        for root in roots:
            if root not in self.inferences:
                for component in self._components(program, root):
                    self._settle(component, program.budget)

    def label(self, node: Node) -> str:
        """`in` if some argument for it is, `out` if all are, and otherwise `undecided`."""
        return "in" if node in self.justified else "undecided" if node in self.standing else "out"

    def below(self, goals: Iterable[Node], budget: Budget) -> ProofSearch:
        """The search for arguments for these literals, which must have been labelled."""
        known = self.inferences
        needed = reachable(goals, lambda node: [p for one in known[node] for p in one.clause.body])
        found = [inference for node in needed for inference in known[node]]
        return ProofSearch(found[::-1], self.last_link, budget)

    def ending_in(
        self, inference: Inference, enemy: Mapping[Node, Proof], search: ProofSearch
    ) -> Proof | None:
        """The strongest argument that ends in this inference and that no `enemy` defeats."""
        clause, rival, assumed = inference
        search.improve(best := {}, enemy)
        if not (all(p in best for p in clause.body) and enemy.keys().isdisjoint(assumed)):
            return None
        premises = [best[premise] for premise in clause.body]
        level = level_of(clause.belief, premises, self.last_link)
        if rival and rival in enemy and enemy[rival].level <= level:
            return None
        return Proof(inference, premises, level)

    def _settle(self, component: list[Node], budget: Budget) -> None:
        inferences = [one for node in component for one in self.inferences[node]]
        search, members = ProofSearch(inferences, self.last_link, budget), set(component)
        disputed = any(i.rival in members or not members.isdisjoint(i.assumed) for i in inferences)
        while inferences:
            self._stage += 1
            for node in component:
                self.standing.pop(node, None)
            search.improve(self.standing, self.justified)
            if not (search.improve(self.justified, self.standing, self._stage) and disputed):
                return

    def _components(self, program: Program, root: Node) -> Iterator[list[Node]]:
        """Literals that depend on each other, each group after those that it needs (Tarjan).

        Taken together, a long chain of attacks would cost a pass over all of it for each link.
        """
        known, waiting = self.inferences, list[Node]()
        lowest: dict[Node, int] = {}
        path: list[tuple[Node, int, Iterator[Node]]] = []

        def enter(node: Node) -> None:
            known[node] = found = [Inference.of(clause, program) for clause in node.clauses]
            needs = [n for c, rival, assumed in found for n in (*c.body, rival, *assumed) if n]
            program.budget.spend(1 + len(needs))
            lowest[node] = len(waiting)
            path.append((node, len(waiting), iter(needs)))
            waiting.append(node)

        enter(root)
        while path:
            node, place, needs = path[-1]
            for other in needs:
                if other not in known:
                    enter(other)
                    break
                if other in lowest and lowest[other] < lowest[node]:
                    lowest[node] = lowest[other]
            else:
                path.pop()
                if lowest[node] < place:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
                    continue
                component, waiting[place:] = waiting[place:], []
                for member in component:
                    del lowest[member]
                yield component[::-1]
