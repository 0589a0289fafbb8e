"""The abstract framework of a theory, for the semantics other than grounded."""

from collections import Counter
from itertools import product

from ...limits import Budget, Limits
from ..defeasible.language.beliefs import Argument
from ..defeasible.search.program import Node
from .labelling import Labelling
from .proofs import Inference, Proof, level_of


def defeat_graph(
    labelling: Labelling, limits: Limits
) -> tuple[dict[str, Argument], list[list[int]]]:
    """Every argument by name, and for each the places of its defeaters."""
    budget = Budget(limits)
    proofs = _every_proof(labelling, Budget(limits, "arguments"), budget)
    claiming: dict[Node, list[int]] = {}
    named, times = dict[str, Argument](), Counter[Argument]()
    for place, proof in enumerate(proofs):
        claiming.setdefault(proof.claim, []).append(place)
        times[argument := proof.argument()] += 1
        named[str(argument) + f" #{times[argument]}" * (times[argument] > 1)] = argument
    graph: list[list[int]] = []
    for proof in proofs:
        attacks = [
            (o, bound) for node, bound, _ in proof.openings() for o in claiming.get(node, ())
        ]
        budget.spend(len(attacks))
        graph.append(sorted({other for other, bound in attacks if proofs[other].level <= bound}))
    return named, graph


def _every_proof(labelling: Labelling, listed: Budget, budget: Budget) -> list[Proof]:
    """Every proof, except one that derives a literal twice and is like an earlier proof.

    Proofs with the same claim, level and openings are in the same extensions, so cycles end.
    """
    inferences = [one for some in labelling.inferences.values() for one in some]
    users: dict[Node, list[tuple[Inference, int]]] = {}
    for inference in inferences:
        for place, premise in enumerate(inference.clause.body):
            users.setdefault(premise, []).append((inference, place))
    proofs, seen, ready = list[Proof](), set[object](), dict[Node, list[Proof]]()

    def add(inference: Inference, premises: tuple[Proof, ...]) -> None:
        level = level_of(inference.clause.belief, premises, labelling.last_link)
        proof = Proof(inference, premises, level)
        parts = proof.parts()
        budget.spend(len(parts))
        kind = proof.claim, level, frozenset(opening[:2] for opening in proof.openings())
        if kind not in seen or len({part.claim for part in parts}) == len(parts):
            listed.spend()
            seen.add(kind)
            proofs.append(proof)

    for inference in inferences:
        if not inference.clause.body:
            add(inference, ())
    for proof in proofs:
        ready.setdefault(proof.claim, []).append(proof)
        for inference, place in users.get(proof.claim, ()):
            choices = [ready.get(premise, []) for premise in inference.clause.body]
            choices[place] = [proof]
            for premises in product(*choices):
                add(inference, premises)
    return proofs
