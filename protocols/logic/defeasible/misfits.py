"""Facts whose values do not suit the rules that would use them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeGuard

from ...errors import BadValue
from ..hints.slips import Slip
from ..syntax.literals import PADDED, QUOTED, is_variable, take_apart, unquoted
from ..syntax.values import kind_of, value_of
from .language.beliefs import Rule
from .language.unification import Binding, match, pattern_of

_TERM = rf'(?:[^",)\n]++|{QUOTED})'
_OTHER_FLAGS = {"1", "0", "y", "n", "yes", "no", "t", "f"}
"""The other ways in which tables say `true` and `false`."""


def compares(belief: object) -> TypeGuard[Rule]:
    """Whether it is a rule that compares the values of its variables."""
    return isinstance(belief, Rule) and belief.general and bool(belief.comparisons)


def check_fact(fact: str, rules: Iterable[Rule]) -> None:
    """Raise `BadValue` if it meets a premise of a rule that could not use one of its values."""
    for rule in rules:
        for premise in rule.body:
            if (binding := match(premise, fact)) and (error := _fault(rule, binding)):
                raise error


def _fault(rule: Rule, binding: Binding, guarded: bool = True) -> BadValue | None:
    """A value of the wrong kind. If `guarded`, it is harmless where another comparison fails."""
    instance = rule.instance(binding)
    try:
        if not (guarded and instance.is_void):
            instance.check_comparisons(rule)
    except BadValue as error:
        return error if error.terms else None
    return None


class _Facts(NamedTuple):
    """Some facts that fit one premise, and have values of the same kinds where it looks."""

    holder: int | None
    literals: list[str]


def value_slips(theories: Sequence[Iterable[str]], given: Iterable[str]) -> Iterator[Slip]:
    """The values that a rule could not compare, and the flags that are spelt in another way."""
    held = [*enumerate(theories), (None, given)]
    rules = [(h, b) for h, beliefs in held for b in beliefs if isinstance(b, Rule) and b.body]
    flags = [(holder, *wanted) for holder, rule in rules for wanted in _flags_wanted(rule)]
    premises = [p for _, rule in rules if compares(rule) for p in rule.body]
    heads: dict[str, dict[int | None, list[str]]] = {
        take_apart(premise)[0]: defaultdict(list) for premise in [*premises, *(f[1] for f in flags)]
    }
    for holder, beliefs in held if heads else ():
        for belief in beliefs:
            head = isinstance(belief, Rule) and not belief.general and belief.head
            if head and (name := head.partition("(")[0]) in heads:
                heads[name][holder].append(head)

    def fitting(premise: str, places: Sequence[int]) -> Iterator[tuple[int | None, list[str], str]]:
        """Each fact that has a premise's constants: its holder, its terms there and itself."""
        name, terms = take_apart(premise)
        slots = [_TERM if is_variable(term) else re.escape(term) for term in terms]
        slots = [f"({slot})" if place in places else slot for place, slot in enumerate(slots)]
        form = re.compile(rf"(?m)^({re.escape(name)}\({', '.join(slots)}\))$")
        for holder, literals in heads[name].items():
            yield from ((holder, ts, fact) for fact, *ts in form.findall("\n".join(literals)))

    @cache
    def by_kind(premise: str, places: tuple[int, ...]) -> list[_Facts]:
        groups, kind = defaultdict[tuple[int | None, str], list[str]](list), cache(_kind)
        for holder, terms, fact in fitting(premise, places):
            groups[holder, ", ".join(map(kind, terms))].append(fact)
        found = [_Facts(key[0], facts) for key, facts in groups.items()]
        return sorted(found, key=lambda facts: -len(facts.literals))

    for _, rule in rules:
        if compares(rule):
            names = {name for test in rule.comparisons for name in test.variables}
            places = {
                p: tuple(at for at, term in enumerate(take_apart(p)[1]) if term in names)
                for p in rule.body
            }
            groups = {p: by_kind(pattern_of(p), at) for p, at in places.items() if at}
            yield from _misfit(rule, groups, names)
    for holder, premise, place, flag in flags:
        name, terms = take_apart(premise)
        pattern = f"{name}({', '.join('_' if at == place else t for at, t in enumerate(terms))})"
        column = {values[0]: fact for _, values, fact in fitting(pattern, [place])}
        if column and {unquoted(term).lower() for term in column} <= _OTHER_FLAGS:
            reason = f"the premise `{premise}` wants `{flag}`, and the facts say yes and no"
            yield Slip(f"{reason} in another way, as in `{min(column.values())}`", premise, holder)


def _misfit(rule: Rule, groups: dict[str, list[_Facts]], names: set[str]) -> list[Slip]:
    """The first fact that fails by itself, or else beside a usual fact for each other premise."""

    def values(premise: str, fact: str) -> dict[str, str]:
        return {name: term for name, term in (match(premise, fact) or {}).items() if name in names}

    usual: dict[str, str] = {}
    for premise, found in groups.items():
        usual |= values(premise, found[0].literals[0]) if found else {}
    for others in {}, usual:
        for premise, found in groups.items():
            for holder, facts in found:
                # One fact shows whether any of its kind can fail.
                if _fault(rule, others | values(premise, facts[0]), guarded=False):
                    for fact in facts:
                        own = values(premise, fact)
                        error = _fault(rule, others | own)
                        if error and set(error.terms) & set(own.values()):
                            return [Slip(error.reason, fact, holder, terms=error.terms)]
    return []


def _kind(term: str) -> str:
    return "an ID" if PADDED.fullmatch(term) else kind_of(value_of(term))


def _flags_wanted(rule: Rule) -> Iterator[tuple[str, int, str]]:
    """Each premise that wants a yes or a no, with the place and the word."""
    equal = {name: side for test in rule.comparisons for name, side in test.definitions}
    for premise in (*rule.body, *rule.absent):
        for place, term in enumerate(take_apart(premise)[1] if "(" in premise else ()):
            if (flag := equal.get(term, term)) in ("true", "false"):
                yield premise, place, flag
