"""Facts whose values do not suit the rules that would use them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, product
from typing import TypeGuard

from ...errors import BadValue
from ..hints.premises import Inventory
from ..hints.slips import Slip
from ..syntax.literals import PADDED, is_variable, take_apart, unquoted
from ..syntax.values import kind_of, value_of
from .language.beliefs import Rule
from .language.index import Index
from .language.unification import Binding, is_ground, match, pattern_of

_OTHER_FLAGS = {"1", "0", "y", "n", "yes", "no", "t", "f"}
"""The other ways in which tables say `true` and `false`."""


def compares(belief: object) -> TypeGuard[Rule]:
    """Whether it is a rule that compares the values of its variables."""
    return isinstance(belief, Rule) and belief.general and bool(belief.comparisons)


def check_fact(fact: str, rules: Iterable[Rule]) -> None:
    """Raise `BadValue` if a fact fits a premise of a rule that cannot use one of its values."""
    for rule in rules:
        for premise in rule.body:
            if (binding := match(premise, fact)) and (error := _fault(rule, binding)):
                raise error


def _fault(rule: Rule, binding: Binding, guarded: bool = True) -> BadValue | None:
    """The error, if a value is of the wrong kind. If `guarded`, a false comparison excuses it."""
    instance = rule.instance(binding)
    try:
        if not (guarded and instance.is_void):
            instance.check_comparisons(rule)
    except BadValue as error:
        return error if error.terms else None
    return None


def value_slips(inventory: Inventory, held: Mapping[int | None, Index]) -> Iterator[Slip]:
    """The values that a rule could not compare, and the flags that are spelt in another way."""

    @cache
    def by_kind(premise: str, places: tuple[int, ...]) -> list[list[str]]:
        """The facts that fit, grouped by their kinds of value in these places, commonest first."""
        groups, kind = defaultdict[tuple[str, ...], list[str]](list), cache(_kind)
        for fact, terms in _fitting(inventory, premise, places):
            groups[tuple(map(kind, terms))].append(fact)
        return sorted(groups.values(), key=len, reverse=True)

    rules = [(holder, b) for holder, beliefs in held.items() for b in beliefs if b.body]
    for rule in (rule for _, rule in rules if compares(rule)):
        names = {name for test in rule.comparisons for name in test.variables}
        groups: dict[str, list[list[str]]] = {}
        for premise in rule.body:
            if places := [at for at, term in enumerate(take_apart(premise)[1]) if term in names]:
                groups[premise] = by_kind(pattern_of(premise), tuple(places))
        for fact, error in islice(_misfits(rule, groups, names), 1):
            holder = next((one for one, index in held.items() if index.about(fact)), None)
            yield Slip(error.reason, fact, holder, terms=error.terms)
    for holder, rule in rules:
        for premise, place, flag in _flags_wanted(rule):
            column = {term: fact for fact, [term] in _fitting(inventory, premise, [place])}
            if column and {unquoted(term).lower() for term in column} <= _OTHER_FLAGS:
                reason = f"the premise `{premise}` wants `{flag}`, and the facts say yes and no"
                example = min(column.values())
                yield Slip(f"{reason} in another way, as in `{example}`", premise, holder)


def _fitting(
    inventory: Inventory, premise: str, places: Sequence[int]
) -> Iterator[tuple[str, list[str]]]:
    """Each fact with its terms in some places, if it has the premise's constants in the others."""
    name, ours = take_apart(premise)
    fixed = [at for at, term in enumerate(ours) if at not in places and not is_variable(term)]
    for fact, terms in inventory.rows(name, len(ours)):
        if (not fixed or all(terms[at] == ours[at] for at in fixed)) and is_ground(fact):
            yield fact, [terms[at] for at in places]


def _misfits(
    rule: Rule, groups: dict[str, list[list[str]]], names: set[str]
) -> Iterator[tuple[str, BadValue]]:
    """The facts that fail by themselves, and then beside a usual fact for each other premise."""

    def values(premise: str, fact: str) -> dict[str, str]:
        return {name: term for name, term in (match(premise, fact) or {}).items() if name in names}

    usual: dict[str, str] = {}
    for premise, kinds in groups.items():
        usual |= values(premise, kinds[0][0]) if kinds else {}
    for others, (premise, kinds) in product([{}, usual], groups.items()):
        for facts in kinds:
            # One fact shows whether any of its kind can fail.
            if _fault(rule, others | values(premise, facts[0]), guarded=False):
                for fact in facts:
                    error = _fault(rule, others | (own := values(premise, fact)))
                    if error and set(error.terms) & set(own.values()):
                        yield fact, error


def _kind(term: str) -> str:
    return "an ID" if PADDED.fullmatch(term) else kind_of(value_of(term))


def _flags_wanted(rule: Rule) -> Iterator[tuple[str, int, str]]:
    """Each premise that wants a yes or a no, with the place and the word."""
    equal = {name: side for test in rule.comparisons for name, side in test.definitions}
    for premise in (*rule.body, *rule.absent):
        for place, term in enumerate(take_apart(premise)[1] if "(" in premise else ()):
            if (flag := equal.get(term, term)) in ("true", "false"):
                yield premise, place, flag
