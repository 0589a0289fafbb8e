"""What a belief's variables must satisfy when it is read."""

from collections import Counter
from collections.abc import Callable
from itertools import count

from ....errors import BadInput
from ...syntax.literals import atom_of, put_together, take_apart, variables
from .beliefs import NOT, STRICT, Belief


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
    bound |= {name for name in belief.computed if belief.variables.count(name) > 1}
    if unbound := [n for test in belief.comparisons for n in test.variables if n not in bound]:
        # A sum's result lacks a value only because one of its inputs does.
        results = {name for test in belief.comparisons for name, _ in test.definitions}
        name = min(unbound, key=lambda name: name in results and "-" not in name)
        hint = "a minus needs spaces" if "-" in name else "a constant with a capital needs quotes"
        raise BadInput(
            f"nothing binds `{name}` in `{belief.rule}`: a variable that is compared must occur in "
            f"a premise without `not`, or be given a value by `=` and used ({hint})"
        )
    belief.check_comparisons()
    return belief


def refuse_variable_as_literal(belief: Belief) -> None:
    """Refuse a variable as a premise or a head. Prolog would call it, but here it is an atom."""
    names = {"_", *belief.variables}
    for name in map(atom_of, (*belief.body, *belief.absent, belief.head)):
        if name in names:
            raise BadInput(
                f"`{name}` is a variable in `{belief.rule}`, so it cannot be a premise or a "
                f"conclusion: make it an argument, as in `holds({name})`"
            )


def refuse_loose_negation(belief: Belief, written: Callable[[Belief], str]) -> None:
    """Refuse a variable that occurs only under `not`, and say what to write in its place.

    `not allergy(P, _)` reads as "has no allergy", but one allergy that P lacks would meet it.
    """
    bound = {name for literal in (*belief.body, belief.head) for name in variables(literal)}
    bound |= belief.computed
    premises, helpers, loose = list[str](), list[Belief](), list[str]()
    for premise in belief.premises:
        literal = premise.removeprefix(NOT)
        if unbound := [name for name in variables(literal) if name not in bound]:
            helpers.append(_helper(literal, unbound, belief + "".join(helpers)))
            premise, loose = NOT + helpers[-1].head, loose + unbound
        premises.append(premise)
    if not loose:
        return
    name = belief.name and _without(belief.name, loose)
    rules = [*helpers, Belief(belief.head, premises, belief.level, belief.comparisons, name)]
    raise BadInput(
        f"a variable of `{_with_wildcards(helpers[0]).body[0]}` occurs only under `not`, so any "
        "one value that is missing would do; to say that there is none, write "
        + " and ".join(f"`{written(_with_wildcards(rule))}`" for rule in rules)
        + " (a constant with a capital needs quotes)"
    )


def _helper(literal: str, loose: list[str], taken: str) -> Belief:
    """A rule that says that the literal holds for some value of its loose variables."""
    predicate = "has_" + take_apart(literal)[0].replace("~", "no_")
    while predicate in taken:
        predicate += "_2"
    kept = [name for name in dict.fromkeys(variables(literal)) if name not in loose]
    return Belief(put_together(predicate, kept), [literal])


def _without(literal: str, names: list[str]) -> str:
    predicate, terms = take_apart(literal)
    return put_together(predicate, [term for term in terms if term not in names])


def _with_wildcards(rule: Belief) -> Belief:
    """The rule with `_` for each variable that occurs only once."""
    return rule.bound({name: "_" for name, times in Counter(rule.variables).items() if times == 1})


def doubtful_variables(belief: Belief) -> list[str]:
    """The variables that are more likely to be constants written with a capital."""
    counts = Counter(belief.variables)
    is_rule = bool(belief.premises or belief.comparisons)
    return [
        name
        for name, times in counts.items()
        if name[0] != "_" and (not is_rule or (times == 1 and len(name) > 1))
    ]


def refuse_doubtful(belief: Belief) -> Belief:
    """Make the writer say whether a variable or a constant is meant."""
    for name in doubtful_variables(belief):
        where = (
            "occurs only once in" if belief.premises or belief.comparisons else "stands in the fact"
        )
        raise BadInput(
            f"a capital makes `{name}` a variable, and it {where} `{belief.rule}`, so it would "
            f'match anything: write `"{name}"` for the constant, or `_{name}` to match anything'
        )
    return belief


def mark_doubtful(belief: Belief) -> Belief:
    """Put `_` before each doubtful variable, so that our own syntax reads the belief back."""
    names: dict[str, str] = {}
    for name in doubtful_variables(belief):
        names[name] = "_" + name
        while names[name] in belief.variables:
            names[name] += "_"
    return belief.bound(names) if names else belief
