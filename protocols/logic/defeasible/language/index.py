"""A set of beliefs, indexed by head."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from threading import Lock
from typing import ClassVar

from ....forking import Forkable, Frozen
from ...syntax.literals import atom_of, is_variable, take_apart
from .beliefs import Belief, Rule
from .unification import Binding, Signature, is_ground, match, match_all, signature, specialise

_MANY = 1000
_INDEXING = Lock()
"""Runs in several threads may share one belief base."""


class Index(Frozen):
    """A fixed set of beliefs, by head."""

    _GROWS: ClassVar[bool] = False

    def __init__(self, beliefs: Iterable[Belief] = ()) -> None:
        self._beliefs: dict[Belief, None] = {}
        self.by_head: dict[str, Sequence[Belief]] = {}
        """The beliefs that have no variables."""
        self.general: dict[Signature, list[Belief]] = {}
        """The beliefs that have variables."""
        self.levels: set[int] = set()
        self.assumed: set[Signature] = set()
        """The predicates that some rule assumes absent."""
        self._rules: dict[Signature, list[Belief]] = {}
        """The rules about individuals that have no variables."""
        self._by_predicate: dict[str, list[str]] = {}
        self._by_term: dict[tuple[str, int, str], list[str]] = {}
        self._sorted: dict[str, Sequence[str]] = {}
        self._indexed: dict[tuple[str, int], int] = {}
        """How many of a predicate's heads `_by_term` holds, for each place that a goal bound."""
        self._language: set[str | Signature] | None = None
        self._add(beliefs)

    def _add(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """Add beliefs in sorted order, so that their given order never matters. Return the new."""
        new = [belief for belief, _ in groupby(sorted(beliefs)) if belief not in self._beliefs]
        self._beliefs.update(zip(new, repeat(None)))
        self.levels.update(belief.level for belief in new)
        self._language = None
        for belief in new:
            head = belief.head
            if belief.absent:
                self.assumed.update(map(signature, belief.absent))
            if belief.general:
                self.general.setdefault(signature(head), []).append(belief)
                continue
            if head[-1] == ")" and (belief.body or belief.absent or belief.comparisons):
                self._rules.setdefault(signature(head), []).append(belief)
            if (others := self.by_head.get(head)) is None:
                # Most heads have one belief, and a tuple is smaller. But a fork copies lists.
                self.by_head[head] = [belief] if self._GROWS else (belief,)
                if head[-1] == ")":
                    self._by_predicate.setdefault(head.partition("(")[0], []).append(head)
            elif isinstance(others, list):
                others.append(belief)
            else:
                self.by_head[head] = [*others, belief]
        return new

    def about(self, literal: str) -> Sequence[Belief]:
        """The beliefs without variables that have this head."""
        return self.by_head.get(literal, ())

    def argues_for(self, literal: str) -> bool:
        """Whether some belief has this head, or a general one has its predicate."""
        general = self.general
        return literal in self.by_head or (bool(general) and signature(literal) in general)

    def fitting(self, goal: str) -> Iterator[tuple[Belief, Binding]]:
        """The beliefs that could conclude a goal, each with what the goal binds in it."""
        if is_ground(goal):
            heads: Iterable[str] = [goal]
        else:
            heads = (head for head in self._candidates(goal) if match(goal, head) is not None)
        yield from ((belief, {}) for head in heads for belief in self.about(head))
        if self.general:
            yield from self.general_for(goal)

    def rules_for(self, goal: str) -> Iterator[tuple[Belief, Binding]]:
        """The `fitting` beliefs that are not plain facts. The facts are not read."""
        beliefs = self.about(goal) if is_ground(goal) else self._rules.get(signature(goal), ())
        yield from ((b, {}) for b in beliefs if not b.is_fact and match(goal, b.head) is not None)
        if self.general:
            yield from self.general_for(goal)

    def general_for(self, goal: str) -> Iterator[tuple[Belief, Binding]]:
        """The `fitting` beliefs that have variables."""
        for belief in self.general.get(signature(goal), ()):
            if (binding := specialise(belief.head, goal)) is not None:
                yield belief, binding

    def has_records(self, goal: str) -> bool:
        """Whether some fact fits a goal, and has no variables once the goal has bound it."""
        facts = (belief.bound(binding) for belief, binding in self.fitting(goal) if belief.is_fact)
        return not all(fact.general for fact in facts)

    def estimate(self, goal: str) -> int:
        """An upper bound on the number of heads without variables that fit a goal."""
        return len(self._candidates(goal))

    def _candidates(self, goal: str) -> Sequence[str]:
        """The fewest heads that share the goal's predicate and one of its constants."""
        predicate, terms = take_apart(goal)
        fewest = heads = self._by_predicate.get(predicate, ())
        if len(heads) > _MANY and len(terms) > 1 and not (self._GROWS or is_variable(terms[0])):
            # In sorted order the records of one individual stand together, and sorting is quick.
            if len(ordered := self._sorted.get(predicate, ())) < len(heads):
                ordered = self._sorted[predicate] = sorted(heads)
            first, last = (bisect_left(ordered, f"{predicate}({terms[0]},{end}") for end in " !")
            if last - first < _MANY:
                return ordered[first:last]
        for place, term in enumerate(terms):
            if len(fewest) > 1 and not is_variable(term):
                # Indexing every place on loading would double the memory that a table takes.
                if self._indexed.get((predicate, place), 0) < len(heads):
                    self._index(predicate, place)
                fewest = min(fewest, self._by_term.get((predicate, place, term), ()), key=len)
        return fewest

    def _index(self, predicate: str, place: int) -> None:
        heads = self._by_predicate[predicate]
        with _INDEXING:
            for head in heads[self._indexed.get((predicate, place), 0) :]:
                for term in take_apart(head)[1][place : place + 1]:
                    self._by_term.setdefault((predicate, place, term), []).append(head)
            self._indexed[predicate, place] = len(heads)

    def holds(self, rule: Rule) -> bool:
        """Whether a belief, or a rule at any level, is here or is an instance of one that is."""
        if isinstance(rule, Belief):
            if rule in self._beliefs:
                return True
        elif len(self.levels) < len(beliefs := self.about(rule.head)):
            if any(f"{rule} @{level or 'strict'}" in self._beliefs for level in self.levels):
                return True
        elif any(belief.rule == rule for belief in beliefs):
            return True
        return any(self.generalising(rule))

    def generalising(self, rule: Rule) -> Iterator[Belief]:
        """The general beliefs that a belief, or a rule at any level, is an instance of."""
        level = rule.level if isinstance(rule, Belief) else None
        for belief in self.general.get(signature(rule.head), ()) if self.general else ():
            alike = level in (None, belief.level) and (belief.name or not rule.name)
            if alike and next(instances_as(belief, rule, {}), None) is not None:
                yield belief

    @property
    def constants(self) -> list[str]:
        """The constants in its literals."""
        return [word for word in self._vocabulary() if isinstance(word, str)]

    def speaks_of(self, literal: str) -> bool:
        """Whether the beliefs use its predicate, and each of its constants."""
        return self._vocabulary().issuperset(_words(literal))

    def _vocabulary(self) -> set[str | Signature]:
        if self._language is None:
            literals = {word for b in self._beliefs for word in (b.head, *b.body, *b.absent)}
            self._language = {word for literal in literals for word in _words(literal)}
        return self._language

    def __contains__(self, belief: object) -> bool:
        return belief in self._beliefs

    def __iter__(self) -> Iterator[Belief]:
        return iter(self._beliefs)

    def __len__(self) -> int:
        return len(self._beliefs)


class GrowingIndex(
    Forkable,
    Index,
    shared="_language _sorted",
    shallow="_beliefs levels assumed _indexed",
    nested="by_head general _rules _by_predicate _by_term",
):
    """A set of beliefs that changes."""

    _GROWS = True

    def extend(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """Add beliefs and return the new ones."""
        return self._add(beliefs)

    def discard(self, beliefs: Iterable[Belief]) -> None:
        """Remove beliefs that have no variables. Only lookups by a whole head stop seeing them."""
        for belief in beliefs:
            if belief in self._beliefs:
                del self._beliefs[belief]
                self.by_head[belief.head] = [b for b in self.about(belief.head) if b != belief]


def instances_as(general: Rule, rule: Rule, binding: Binding) -> Iterator[Binding]:
    """Each extension of a binding that turns the general rule, perhaps unnamed, into the other."""
    bound = match(general.head, rule.head, binding)
    if bound is not None and general.name:
        bound = match(general.name, rule.name, bound) if rule.name else None
    for found in () if bound is None else match_all(general.premises, rule.premises, bound):
        for ours in found, general.solved(found):
            if {test.bound(ours) for test in general.comparisons} == set(rule.comparisons):
                yield ours
                break


def _words(literal: str) -> list[str | Signature]:
    predicate, terms = take_apart(atom_of(literal))
    return [(predicate, len(terms)), *(term for term in terms if not is_variable(term))]
