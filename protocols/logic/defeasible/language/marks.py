"""Which beliefs a mark such as `hiv(_)` or `a(X) -> b(X)` stands for."""

from collections.abc import Callable, Sequence
from itertools import count

from ...syntax.literals import put_together, take_apart
from .beliefs import Rule
from .reading import beliefs_in, read_rule
from .unification import specialise


def matcher(mark: str) -> Callable[[str], bool]:
    """The test for a mark. A literal matches whatever concludes it, and a rule its instances.

    A belief with variables matches if one of its instances could.
    """
    pattern = read_rule(mark)
    head, conditions = _apart(pattern.head), list(map(_apart, _conditions(pattern)))
    predicate = take_apart(head)[0]

    def matches(rule: Rule) -> bool:
        if not rule.head.startswith(predicate) or specialise(head, rule.head) is None:
            return False
        theirs = _conditions(rule) if conditions else ()
        return _each_fits(conditions, theirs) and _each_fits(theirs, conditions)

    return lambda text: any(map(matches, [text] if isinstance(text, Rule) else beliefs_in(text)))


def _conditions(rule: Rule) -> list[str]:
    """A rule's premises, with its comparisons written as literals so that they match alike."""
    shapes = ((test.bound(dict.fromkeys(test.terms, "_")), test.terms) for test in rule.comparisons)
    return [*rule.premises, *(put_together(str(s).replace("(", "["), terms) for s, terms in shapes)]


def _each_fits(these: Sequence[str], those: Sequence[str]) -> bool:
    return all(any(specialise(one, other) is not None for other in those) for one in these)


def _apart(literal: str) -> str:
    """The literal with a variable of its own for each `_`."""
    (predicate, terms), fresh = take_apart(literal), count()
    return put_together(predicate, [f"_{next(fresh)}_" if t == "_" else t for t in terms])
