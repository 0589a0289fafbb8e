"""Deciding a claim that has very many instances, where one argument settles it.

An argument that nothing can attack is undefeated under every criterion. Finding one takes a single
instance for each literal, where the marking game takes them all.
"""

from collections.abc import Iterable

from ..literals import complement, put_together
from .beliefs import STRICT, Belief
from .common_ground import CommonGround
from .grounding import FirstInstances
from .index import Index
from .program import Program
from .unification import signature

# Up to this many steps, making every instance is quicker than looking for a way round it.
_FEW = 20_000


def narrowed(program: Program, claim: str) -> Program:
    """The program, or a far smaller one that decides the claim in the same way."""
    if program.general and not program.instances.done_within(claim, _FEW):
        beliefs = _witness(program, claim)
        if not (beliefs and _may_be_attacked(program, beliefs)):
            ground = program.ground
            strict = [b for b in beliefs if b.level == STRICT and ground.strict.holds(b)]
            ground = CommonGround(strict, ground.criterion, ground.priorities, program.limits)
            return Program(Index(beliefs), limits=program.limits, ground=ground)
    return program


def _witness(program: Program, claim: str) -> list[Belief]:
    """The instances in one of the strongest derivations of a claim, if it has any."""
    certain = FirstInstances([program.ground.strict], program.budget, program.constants)
    best: list[Belief] = []
    levels = sorted({level for source in program.sources for level in source.levels})
    weakest = levels[-1]
    while weakest >= levels[0]:
        search = FirstInstances(program.sources, program.budget, program.constants, weakest)
        if not search.first(claim):
            break
        used: dict[str, Belief] = {}
        needed = [claim]
        for literal in needed:
            if literal not in used and (belief := certain.first(literal) or search.first(literal)):
                used[literal] = belief
                needed += belief.body
        best = list(used.values())
        weakest = max(belief.level for belief in best) - 1
    return best


def _may_be_attacked(program: Program, beliefs: list[Belief]) -> bool:
    """False only if nothing derivable denies these beliefs, or what strict rules make of them."""
    denials = [d for belief in beliefs for d in (complement(belief.head), *belief.absent)]
    denials += map(complement, _strict_goals(program.ground, beliefs))
    search = FirstInstances(program.sources, program.budget, program.constants)
    return any(
        any(source.fitting(denial)) and search.first(denial)
        for denial in denials
        for source in program.sources
    )


def _strict_goals(ground: CommonGround, beliefs: Iterable[Belief]) -> list[str]:
    """A goal for each predicate that strict rules could lead to from these beliefs' heads."""
    reached, goals = {signature(belief.head) for belief in beliefs}, list[str]()
    rules = {rule for rule in ground.strict if rule.body}
    while used := sorted(r for r in rules if not reached.isdisjoint(map(signature, r.body))):
        rules.difference_update(used)
        for predicate, arity in (signature(rule.head) for rule in used):
            reached.add((predicate, arity))
            goals.append(put_together(predicate, [f"_{place}" for place in range(arity)]))
    return goals
