"""What a belief's variables must satisfy when it is read."""

from collections import Counter
from itertools import count

from ...errors import BadInput
from ..literals import put_together, take_apart
from .beliefs import STRICT, Belief
from .unification import variables


def well_formed(belief: Belief) -> Belief:
    """Refuse what has no meaning, and give each `_` a name of its own."""
    if "_" in belief.variables:
        fresh = (name for number in count(1) if (name := f"_{number}") not in belief)
        head, name, *premises = (
            put_together(predicate, [next(fresh) if term == "_" else term for term in terms])
            for predicate, terms in map(
                take_apart, (belief.head, belief.name or "", *belief.premises)
            )
        )
        belief = Belief(head, premises, belief.level, belief.comparisons, name or None)
    if belief.absent and belief.level == STRICT:
        raise BadInput(
            "a strict rule cannot be undercut, so it takes no name"
            if belief.name
            else "a strict rule cannot use `not`"
        )
    bound = {name for premise in belief.body for name in variables(premise)}
    for comparison in belief.comparisons:
        if unbound := [name for name in comparison.variables if name not in bound]:
            raise BadInput(
                f"nothing binds `{unbound[0]}` in `{belief.rule}`: a variable that is compared "
                "must occur in a premise without `not` (a constant with a capital needs quotes)"
            )
    belief.check_comparisons()
    return belief


def doubtful_variables(belief: Belief) -> list[str]:
    """Those that are more likely to be constants with a capital."""
    counts = Counter(belief.variables)
    is_rule = bool(belief.premises)
    return [
        name
        for name, times in counts.items()
        if name[0] != "_" and (not is_rule or (times == 1 and len(name) > 1))
    ]


def refuse_doubtful(belief: Belief) -> Belief:
    """Make the writer say whether a variable or a constant is meant."""
    for name in doubtful_variables(belief):
        where = "occurs only once in" if belief.premises else "stands in the fact"
        raise BadInput(
            f"a capital makes `{name}` a variable, and it {where} `{belief.rule}`, so it would "
            f'match anything: write `"{name}"` for the constant, or `_{name}` to match anything'
        )
    return belief


def mark_doubtful(belief: Belief) -> Belief:
    """Begin them with `_`, so that our own syntax reads the belief back."""
    names: dict[str, str] = {}
    for name in doubtful_variables(belief):
        names[name] = "_" + name
        while names[name] in belief.variables:
            names[name] += "_"
    return belief.bound(names)
