"""The arguments that can be built from some beliefs (Def. 1)."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf

from ...forking import Forkable
from ...limits import Budget, Limits
from .clauses import Clause, Encoder
from .formulas import Argument, Belief, Formula, Support
from .supports import Supports

Allowed = Callable[[Belief], bool]


def _anything(_: Belief) -> bool:
    return True


class Knowledge(
    Forkable,
    shared="_index",
    shallow="_loaded _opened _clauses _found",
    nested="_added _occurrences",
):
    """One reasoner's working copy of a base. It encodes only what its questions reach."""

    def __init__(self, index: Mapping[str, Sequence[Belief]], limits: Limits) -> None:
        """The index lists the beliefs under each atom that they mention."""
        self.limits = limits
        self.budget = Budget(limits)
        self._index = index
        self._added: dict[str, list[Belief]] = {}
        self._encoder = Encoder()
        self._loaded: set[Belief] = set()
        self._opened: set[int] = set()
        self._clauses: list[tuple[Belief, Clause]] = []
        self._occurrences: dict[int, list[int]] = {}
        self._found: dict[tuple[Formula, Support], Support | None] = {}

    def add(self, belief: Belief) -> None:
        for atom in dict.fromkeys(belief.formula.atoms()):
            self._added.setdefault(atom, []).append(belief)
        self._load(belief)

    def mentioning(self, atom: str) -> list[Belief]:
        return sorted({*self._index.get(atom, ()), *self._added.get(atom, ())})

    def support(self, claim: Formula, allowed: Allowed = _anything) -> Support | None:
        """Some support for the claim, if there is one."""
        if (beliefs := self.relevant(claim, allowed)) is None:
            return None
        if (claim, beliefs) not in self._found:
            numbers = self._search(claim, beliefs).any()
            self._found[claim, beliefs] = None if numbers is None else _pick(beliefs, numbers)
        return self._found[claim, beliefs]

    def least(self, claim: Formula, allowed: Allowed = _anything) -> Support | None:
        """The smallest support, and of those the first by its text."""
        support, beliefs = self.support(claim, allowed), self.relevant(claim, allowed)
        if not (support and beliefs) or support == beliefs:
            return support
        return _pick(beliefs, self._search(claim, beliefs).least())

    def level(self, claim: Formula, allowed: Allowed = _anything) -> int | None:
        """The level of the strongest argument for the claim, if it has any."""
        level = None
        while level != 0:
            weaker = inf if level is None else level
            support = self.support(claim, lambda b, limit=weaker: b.level < limit and allowed(b))
            if support is None:
                break
            level = support.level
        return level

    def strongest(self, claim: Formula) -> Argument | None:
        level = self.level(claim)
        support = None if level is None else self.least(claim, lambda b: b.level <= level)
        return None if support is None else Argument(support, claim)

    def arguments(self, claim: Formula) -> tuple[Argument, ...]:
        """Every argument for the claim: strongest, then smallest, then by text."""
        listed, supports = Budget(self.limits, "arguments"), list[Support]()
        if (beliefs := self.relevant(claim)) is not None:
            for numbers in self._search(claim, beliefs).every():
                listed.spend()
                supports.append(_pick(beliefs, numbers))
        supports.sort(key=lambda support: (support.level, len(support), support.formulas, support))
        return tuple(Argument(support, claim) for support in supports)

    def flaw(self, support: Support, claim: Formula) -> str | None:
        """How any set fails Def. 1, if it does: `underived`, `inconsistent` or `not-minimal`."""
        return self._search(claim, support).flaw()

    def relevant(self, claim: Formula, allowed: Allowed = _anything) -> Support | None:
        """Beliefs that include every support for the claim. None if there can be no support."""
        denial = self._encoder.clauses(~claim)
        opposed, beliefs = self._against(denial, allowed)
        return beliefs if opposed else None

    def contested(self, support: Support, level: int) -> Support:
        """The members of a support that may have an undercutter of this level or stronger."""
        owned = [(b, clause) for b in support for clause in self._encoder.clauses(b.formula)]
        opposed, _ = self._against([clause for _, clause in owned], lambda b: b.level <= level)
        return Support(owned[place][0] for place in opposed)

    def _against(self, start: Sequence[Clause], allowed: Allowed) -> tuple[list[int], Support]:
        """Which of these clauses may be in a contradiction, and the beliefs that may join them."""
        reached = [self._clauses[place] for place in self._reach(start, allowed)]
        places = _without_pure([*start, *(clause for _, clause in reached)])
        split = bisect_left(places, len(start))
        return places[:split], Support(reached[place - len(start)][0] for place in places[split:])

    def _reach(self, start: Iterable[Clause], allowed: Allowed) -> Iterable[int]:
        """The places of the clauses that could help to refute those at the start.

        A minimal refutation uses only clauses on a path that leaves each by another literal than it
        entered (Plaisted's alternating paths).
        """
        entries: dict[int, int] = {}
        wanted = [-literal for clause in start for literal in clause]
        seen: set[int] = set()
        for literal in wanted:
            if literal in seen:
                continue
            seen.add(literal)
            places = self._with(literal)
            self.budget.spend(2 + 2 * len(places))
            for place in places:
                belief, clause = self._clauses[place]
                if place in entries:
                    wanted.append(-entries[place])
                elif allowed(belief):
                    entries[place] = literal
                    wanted += [-other for other in clause if other != literal]
        self.budget.spend(5 + len(wanted))
        return entries

    def _with(self, literal: int) -> Sequence[int]:
        if (variable := abs(literal)) not in self._opened:
            self._opened.add(variable)
            for belief in self.mentioning(self._encoder.atoms[variable]):
                self._load(belief)
        return self._occurrences.get(literal, ())

    def _load(self, belief: Belief) -> None:
        if belief not in self._loaded:
            self._loaded.add(belief)
            for clause in self._encoder.clauses(belief.formula):
                for literal in clause:
                    self._occurrences.setdefault(literal, []).append(len(self._clauses))
                self._clauses.append((belief, clause))

    def _search(self, claim: Formula, beliefs: Support) -> Supports:
        encode = self._encoder.clauses
        self.budget.spend(50 + 2 * len(beliefs))
        return Supports([*map(encode, beliefs.formulas)], encode(~claim), self.budget)


def _pick(beliefs: Support, numbers: Iterable[int]) -> Support:
    return Support(beliefs[number - 1] for number in numbers)


def _without_pure(clauses: list[Clause]) -> list[int]:
    """The places of the clauses that remain once those with an unopposed literal have gone."""
    places: dict[int, list[int]] = {}
    for place, clause in enumerate(clauses):
        for literal in clause:
            places.setdefault(literal, []).append(place)
    counts = {literal: len(found) for literal, found in places.items()}
    pure = [literal for literal in places if -literal not in places]
    remains = [True] * len(clauses)
    for literal in pure:
        for place in places.get(literal, ()):
            if remains[place]:
                remains[place] = False
                for other in clauses[place]:
                    counts[other] -= 1
                    if not counts[other]:
                        pure.append(-other)
    return [place for place, remaining in enumerate(remains) if remaining]
