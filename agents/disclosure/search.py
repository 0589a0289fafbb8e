"""What one agent's beliefs and the public ones derive, within one bound."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import NOT
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.language.unification import (
    Binding,
    constants_in,
    is_ground,
    pattern_of,
    substitute,
)
from ...protocols.logic.defeasible.public.weak_points import Fallen
from ...protocols.logic.defeasible.search.bounds import Bound
from ...protocols.logic.defeasible.search.tabling import ANYONE, Key, Order, Tables, naming
from .disclosed import Disclosed, Kind, News
from .intentions import AskFor, Give, Intention, Offer


class Hand(NamedTuple):
    """The beliefs that an agent may say."""

    agent: str
    beliefs: Sequence[Index]
    last: Index | None = None
    """If the time has come for the beliefs that it says last, those of them."""


class Outdated(Exception):
    """A derivation runs through a literal that has fallen since, so its search must start anew."""


class Search(Forkable, shallow="_barred _under"):
    """Four searches, each begun when it is first needed and then kept up to date."""

    def __init__(
        self, hand: Hand, disclosed: Disclosed, bound: Bound, fallen: Fallen | None, budget: Budget
    ) -> None:
        """It does without what has `fallen`, if that is given."""
        self.hand, self.disclosed, self.bound, self.budget = hand, disclosed, bound, budget
        self.own = [*hand.beliefs, disclosed.granted]
        """All that the agent can give instances of."""
        self._fallen = fallen
        self._barred = {*bound.barred, *(fallen.literals if fallen else ())}
        self._tables: dict[tuple[bool, bool], Tables] = {}
        self._under: dict[tuple[str, bool], tuple[str, ...]] = {}
        self._news, self._falls = len(disclosed.news), len(fallen.literals) if fallen else 0

    @property
    def public(self) -> Tables:
        """What the public beliefs derive."""
        return self._kept(False, False)

    @property
    def shared(self) -> Tables:
        """What the public beliefs and the asked rules derive."""
        return self._kept(False, True)

    @property
    def held(self) -> Tables:
        """What the public beliefs and the agent's own derive."""
        return self._kept(True, False)

    @property
    def hoped(self) -> Tables:
        """What the public beliefs, the asked rules and the agent's own beliefs derive."""
        return self._kept(True, True)

    @property
    def said(self) -> Index:
        """The public beliefs, but for those that use what has fallen."""
        return self._fallen.live if self._fallen else self.disclosed.beliefs

    def tables(self, own: bool, asked: bool, order: Order | None = None) -> Tables:
        """A new search."""
        public = self.disclosed
        sources = [public.issue.ground.strict, public.beliefs, public.names]
        sources += [*[public.asked] * asked, *(self.own if own else ())]
        bound = Bound(self.bound.level, frozenset(self._barred))
        return Tables(sources, self.budget, bound, None, order)

    def catch_up(self) -> list[Key]:
        """Take in the news, and return what that has changed in the tables."""
        news, self._news = self.disclosed.news[self._news :], len(self.disclosed.news)
        fallen = self._fallen.literals if self._fallen else {}
        falls, self._falls = list(islice(reversed(fallen), len(fallen) - self._falls)), len(fallen)
        self._barred.update(falls)
        self._under.clear()
        changed: list[Key] = []
        for (own, asked), tables in self._tables.items():
            tables.bar(falls)
            feed(tables, news, own, asked)
            changed += tables.changed
            tables.changed.clear()
        return changed

    def is_barred(self, literal: str) -> bool:
        return literal in self._barred

    def fitting(self, goal: str, sources: Iterable[Index]) -> Iterator[Belief]:
        """The beliefs within the bound that could conclude a goal, as that binds them."""
        return self._within_bound(fit for source in sources for fit in source.fitting(goal))

    def rules_for(self, goal: str, sources: Iterable[Index]) -> Iterator[Belief]:
        """The `fitting` beliefs that are more than records."""
        return self._within_bound(fit for source in sources for fit in source.rules_for(goal))

    def below(self, premises: Iterable[str], own: bool = False) -> dict[str, tuple[str, ...]]:
        """Some premises and each goal that they lead to, with the goals right under each.

        It follows the rules that are in play, and perhaps the agent's `own` too.
        """
        public, found = self.disclosed, dict[str, tuple[str, ...]]()
        sources = [public.issue.ground.strict, public.asked, *(self.hand.beliefs if own else ())]
        goals = list(map(self._blurred, premises))
        for goal in goals:
            if goal not in found:
                if (goal, own) not in self._under:
                    under = (p for rule in self.rules_for(goal, sources) for p in premises_of(rule))
                    self._under[goal, own] = tuple(dict.fromkeys(map(self._blurred, under)))
                found[goal] = self._under[goal, own]
                goals += found[goal]
        return found

    def stock(self, goal: str) -> int:
        """How many unsaid beliefs fit a goal, to the next power of two. 0 if it has said that."""
        public, sources = self.disclosed, self.hand.beliefs
        # An answer to a question counts for one, so a count may still follow it.
        if (said := public.offers.count(self.hand.agent, goal)) > 1:
            return 0
        if goal == ANYONE:
            count = len(self.strangers())
        elif all(b in public.beliefs or public.is_asked(b) for b in self.fitting(goal, sources)):
            count = 0
        else:
            count = max(1, sum(source.estimate(goal) for source in sources))
        return 1 << (count - 1).bit_length() if count > said else 0

    def has_records(self, pattern: str) -> bool:
        """Whether the agent has a record that fits a pattern, or leads to it by rules of its own.

        The asker follows the public rules itself, so the answer does not depend on when it comes.
        """
        goals, sources = [pattern], self.hand.beliefs
        for goal in goals:
            under = (p for rule in self.rules_for(goal, sources) for p in premises_of(rule))
            goals += [one for one in dict.fromkeys(map(self._blurred, under)) if one not in goals]
        if ANYONE in goals and self.strangers():
            return True
        rules = (rule for goal in goals for rule in self.rules_for(goal, sources))
        names_someone = (self.disclosed.strangers(rule.individuals) for rule in rules)
        return any(s.has_records(goal) for goal in goals for s in sources) or any(names_someone)

    def strangers(self) -> list[str]:
        """The individuals in the agent's beliefs whom nobody has named."""
        names = (name for source in self.hand.beliefs for name in source.constants)
        return self.disclosed.strangers(names)

    def give(self, last: Belief) -> Give:
        """The agent's derivation that ends in an instance whose premises it can derive."""
        own = [last, *self._derivation(self.held, last.body, self.public)]
        return Give(own, self.bound, lambda: self._rest(own, self.public))

    def next_step(self, instance: Belief) -> Intention | None:
        """What the agent must say next, before everyone can derive an instance's premises."""
        public, strict = self.disclosed, self.disclosed.issue.ground.strict
        used = self._derivation(self.hoped, instance.body, self.shared)
        own = [belief for belief in used if self.holds(belief) and belief not in public.beliefs]
        # Rules are asked from the top down, since nobody has asked for their premises till then.
        for belief in sorted(own, key=lambda belief: belief.is_fact):
            if belief.is_fact:
                return Give([belief])
            if not public.is_asked(belief):
                return AskFor(belief)
        # A variable that no premise binds may stand for an individual who is in no record.
        in_play = [rule for rule in used if strict.holds(rule) or any(public.asked_as(rule))]
        names = public.strangers(name for rule in (instance, *in_play) for name in rule.individuals)
        return Offer({naming(names[0]): 1}) if names else None

    def holds(self, belief: Belief) -> bool:
        """Whether the agent holds a belief, or one that it is an instance of."""
        return any(source.holds(belief) for source in self.own)

    def holds_within_bound(self, rule: Rule) -> bool:
        """Whether it holds a rule at some level that the bound allows."""
        parts = rule.comparisons, rule.name
        return any(
            source.holds(Belief(rule.head, rule.premises, level, *parts))
            for source in self.own
            if source.argues_for(rule.head)
            for level in source.levels
            if level <= self.bound.level
        )

    def admits(self, rule: Belief) -> bool:
        """Whether a rule without variables is within the bound."""
        return any(self._within_bound([(rule, {})]))

    def confirm(self, literals: Sequence[str], tables: Tables) -> None:
        """Raise `Outdated` if a search derived these literals through one that has fallen since."""
        if self._falls and any(map(tables.bars, tables.derivation(literals))):
            raise Outdated

    def _derivation(self, tables: Tables, literals: Sequence[str], given: Tables) -> list[Belief]:
        """The steps by which one search derives some literals, down to those that another does."""
        used = tables.derivation(literals, given.derives)
        if self._falls and any(map(tables.bars, [*used, *self._rest(used, given, literals)])):
            raise Outdated
        return used

    def _within_bound(self, fits: Iterable[tuple[Belief, Binding]]) -> Iterator[Belief]:
        barred = self._barred
        for belief, binding in fits:
            self.budget.spend(1 + 4 * len(binding))
            if belief.level <= self.bound.level and not (rule := belief.bound(binding)).is_void:
                assumptions = (NOT + literal for literal in rule.absent)
                if barred.isdisjoint(rule.body) and barred.isdisjoint(assumptions):
                    yield rule

    def _blurred(self, premise: str) -> str:
        """A premise as a goal that names nobody new. A computed value may be new, for instance."""
        strangers = self.disclosed.strangers(constants_in(premise))
        return pattern_of(
            substitute(premise, {name: f"_New{n}" for n, name in enumerate(strangers)})
        )

    def _rest(
        self, steps: Sequence[Belief], given: Tables, more: Iterable[str] = ()
    ) -> list[Belief]:
        premises = [*more, *(premise for step in steps for premise in step.body)]
        return given.derivation(filter(given.derives, premises))

    def _kept(self, own: bool, asked: bool) -> Tables:
        if (own, asked) not in self._tables:
            self._tables[own, asked] = self.tables(own, asked)
        return self._tables[own, asked]


def feed(tables: Tables, news: Sequence[News], own: bool, asked: bool) -> None:
    """Bring a search up to date, with the news of those sources that it has."""
    has = {Kind.GIVEN: True, Kind.GRANTED: own, Kind.ASKED: asked, Kind.OFFERED: False}
    beliefs = [item for item, kind in news if has[kind] and isinstance(item, Belief)]
    for belief in beliefs:
        tables.add(belief)
    if beliefs:
        tables.finish()


def premises_of(rule: Belief) -> list[str]:
    """The goals that a rule must meet. A variable that none of its premises binds is one too."""
    return [*map(pattern_of, rule.body), *[ANYONE] * bool(rule.unbound)]


def open_premises_of(rule: Belief) -> list[str]:
    """The goals of a rule that have variables, and so need a join."""
    return [goal for goal in premises_of(rule) if not is_ground(goal)]
