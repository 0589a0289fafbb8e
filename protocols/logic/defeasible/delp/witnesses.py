"""Deciding a claim that has very many instances, from the few that settle it.

We decide it on one strong derivation, and add a derivation for each weak point of that decision,
until none has any. That takes a round for each record that matters, which is slow where all do.
So the rounds take turns with the making of every instance, and whichever ends first decides.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from itertools import count

from ...syntax.literals import complement
from ..decisions import Decision
from ..language.beliefs import STRICT, Belief
from ..language.index import Index
from ..language.unification import most_general, signature
from ..public.common_ground import CommonGround
from ..search.bounds import UNBOUNDED, Bound
from ..search.program import Program
from ..search.tabling import Tables

_TURN = 1_000
"""The steps in the first turn at making instances. Each turn is this much longer than the last."""


def shortcut(program: Program, claim: str, decide: Callable[[Program], Decision]) -> Decision:
    """The decision on a claim, taken on a far smaller program if that is sure to give the same."""
    if not program.general or program.instances.are_few(claim, _TURN):
        return decide(program)
    beliefs = _strongest(program, claim)
    if beliefs and _are_apart(beliefs, program.ground):
        return _grown(program, claim, set(beliefs), decide) or decide(program)
    if _may_be_attacked(program, beliefs):
        return decide(program)
    ground = program.ground
    strict = [b for b in beliefs if b.level == STRICT and ground.strict.holds(b)]
    ground = CommonGround(strict, ground.criterion, ground.priorities, program.limits)
    return decide(_confined(program, beliefs, ground))


def _grown(
    program: Program, claim: str, beliefs: set[Belief], decide: Callable[[Program], Decision]
) -> Decision | None:
    """The decision once no weak point has a derivation. None if the whole program must decide."""
    search, turns = cache(partial(_search, program)), count(2 * _TURN, _TURN)
    while _are_apart(beliefs, program.ground):
        decision = decide(_confined(program, beliefs, program.ground))
        bar_ties = not any(may_break(tie, program.sources) for tie in decision.ties())
        points = decision.weak_points(bar_ties)
        found = {one for point, bound in points for one in _derivation(search(bound), point)}
        if not found:
            return decision
        # A weak point whose derivation is here already may have others, which we would not find.
        if found <= beliefs or program.instances.are_few(claim, next(turns)):
            break
        beliefs |= found
    return None


def _are_apart(beliefs: Iterable[Belief], ground: CommonGround) -> bool:
    """Whether no strict rule can lead from these beliefs to a conflict outside them."""
    return not any(ground.rules_mention(belief.head) for belief in beliefs)


def may_break(tie: tuple[str, int], sources: Iterable[Index]) -> bool:
    """Whether any of these beliefs could break a condition that `Decision.ties` gave."""
    literal, level = tie
    denial = signature(complement(literal))
    return any(max(one.levels, default=0) > level or denial in one.assumed for one in sources)


def _confined(program: Program, beliefs: Collection[Belief], ground: CommonGround) -> Program:
    """A program of these beliefs alone, on the same budget."""
    program.budget.spend(10 * len(beliefs))
    return Program(Index(beliefs), limits=program.limits, ground=ground, budget=program.budget)


def _search(program: Program, bound: Bound = UNBOUNDED) -> Tables:
    return Tables(program.sources, program.budget, bound, program.constants)


def _derivation(tables: Tables, literal: str) -> list[Belief]:
    return tables.derivation([literal]) if tables.derives(literal) else []


def _strongest(program: Program, claim: str) -> list[Belief]:
    """The instances in one of the strongest derivations of a claim, if it has any."""
    certain = Tables([program.ground.strict], program.budget, constants=program.constants)
    best: list[Belief] = []
    levels = sorted({level for source in program.sources for level in source.levels})
    weakest = levels[-1]
    while weakest >= levels[0] and (search := _search(program, Bound(weakest))).derives(claim):
        # What is certain needs no belief, and an argument must do without one.
        best = search.derivation([claim], certain.derives)
        premises = [claim, *(premise for belief in best for premise in belief.body)]
        best += certain.derivation(filter(certain.derives, premises))
        weakest = max(belief.level for belief in best) - 1
    return best


def _may_be_attacked(program: Program, beliefs: list[Belief]) -> bool:
    """False only if nothing derivable denies these beliefs, or what strict rules make of them."""
    denials = [d for belief in beliefs for d in (complement(belief.head), *belief.absent)]
    denials += map(complement, _strict_goals(program.ground, beliefs))
    search = _search(program)
    return any(
        any(source.fitting(denial)) and search.derives(denial)
        for denial in denials
        for source in program.sources
    )


def _strict_goals(ground: CommonGround, beliefs: Iterable[Belief]) -> list[str]:
    """A goal for each predicate that strict rules could lead to from these beliefs' heads."""
    reached, goals = {signature(belief.head) for belief in beliefs}, list[str]()
    rules = {rule for rule in ground.strict if rule.body}
    while used := sorted(r for r in rules if not reached.isdisjoint(map(signature, r.body))):
        rules.difference_update(used)
        heads = [signature(rule.head) for rule in used]
        reached.update(heads)
        goals += map(most_general, heads)
    return goals
