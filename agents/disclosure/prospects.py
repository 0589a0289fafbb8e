"""Whether the others could serve one of an agent's rules, and how to find that out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.unification import is_ground, most_general, signature
from ...protocols.logic.defeasible.search.tabling import ANYONE, naming
from . import cues
from .intentions import Offer
from .search import Search, premises_of


class Prospects(NamedTuple):
    """One rule's chances, going by what the others have offered."""

    rule: Belief
    search: Search
    watched: list[cues.Cue]
    """The list to which it adds all the news that could change its answers."""

    def are_good(self, literal: str) -> bool:
        """Whether stating the rule, or a premise of it, may be of use for a wanted literal."""
        rule, search, offers = self.rule, self.search, self.search.disclosed.offers
        if "(" not in rule:
            return True
        self.watched.extend([*rule.body, cues.instance_of(rule)])
        is_discreet = not self._watch_strangers([rule]) or rule.head == literal
        if is_discreet and any(search.hoped.instances(rule)):
            return True
        is_served = False
        for premise in self.lacking():
            goals = self._sought(premise)
            for goal in goals:
                self.watched.extend([goal, cues.rule_for(goal), cues.given(signature(goal))])
            if not goals or any(offers.could_help(search.hand.agent, goal) for goal in goals):
                is_served = True
            elif not search.hoped.derives(premise):
                return False
        return is_served

    def lacking(self) -> list[str]:
        """The premises that others might serve."""
        derives = self.search.hoped.derives
        return [goal for goal in premises_of(self.rule) if not (is_ground(goal) and derives(goal))]

    def enquiries(self, premises: Iterable[str]) -> Iterator[Offer]:
        """Who has records for some of its premises, where that has not been asked yet."""
        agent, offers = self.search.hand.agent, self.search.disclosed.offers
        goals = (goal for premise in premises for goal in self._sought(premise))
        return (Offer({goal: 0}) for goal in goals if offers.needs_asking(agent, goal))

    def _sought(self, premise: str) -> list[str]:
        """The patterns to ask about for a premise, or none if the rule itself must be the question.

        To answer for a literal without variables would be to state it, so its predicate is asked.
        """
        search = self.search
        below = search.below([premise], own=True)
        self._watch_strangers(rule for goal in below for rule in search.rules_for(goal, search.own))
        goals = [most_general(signature(goal)) if is_ground(goal) else goal for goal in below]
        if self._watch_strangers([self.rule]):
            return goals
        return [] if any(goal == ANYONE or is_ground(goal) for goal in goals) else goals

    def _watch_strangers(self, rules: Iterable[Belief]) -> list[str]:
        """Watch and return the unnamed individuals, since naming one changes what may be asked."""
        names = self.search.disclosed.strangers(name for one in rules for name in one.individuals)
        self.watched.extend(map(naming, names))
        return names
