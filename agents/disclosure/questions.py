"""One wanted literal, and what it makes wanted in turn."""

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from math import inf

from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import instances_as
from ...protocols.logic.defeasible.language.unification import is_ground
from ...protocols.logic.defeasible.search.tabling import ANYONE
from . import cues
from .prospects import Prospects
from .search import Search, open_premises_of


class Question(Forkable, shallow="premises leads goals watched own held_up"):
    """A wanted literal, as one agent sees it at one moment.

    A rule in place of the literal stands for its premises, and a pattern for all its instances.
    Each asked rule without variables is a question of its own, since a literal may have thousands.
    """

    def __init__(self, literal: str, search: Search, is_open: bool, patient: bool) -> None:
        """Unless it `is_open`, only the agent's own unfinished rules have any use for the literal.

        A `patient` one lets a rule's holder finish an argument before it wants another way there.
        """
        self._literal, self.search = literal, search
        self.is_open, self._patient = is_open, patient
        self.premises: dict[str, bool] = {}
        """What it makes wanted, each with whether this agent may give an argument for that."""
        self.leads: list[Belief] = []
        """The rules in play for it whose premises have variables, and so need a join."""
        self.goals: dict[str, None] = {}
        """The patterns of the records that those joins could use."""
        self.waits = False
        """Whether it has put anything off out of patience."""
        self.watched: list[cues.Cue] = [literal]
        """The news that could change it."""
        self.own: list[Belief] = []
        """The agent's beliefs for it, the strongest first."""
        self._asked = 0
        """How many of those, from the first, need no asking."""
        self.held_up: list[Belief] = []
        """The agent's stated rules whose joins wait for their other premises."""
        self._follow()

    @property
    def concerns_agent(self) -> bool:
        """Whether the agent might have something to say on it."""
        return bool(self.own or self.goals or self.search.said.argues_for(self._literal))

    def unasked(self) -> Iterator[Belief]:
        """The rules that the agent knows for the literal or its joins, and nobody has asked."""
        search = self.search
        if self.own and not self.is_open and search.held.derives(self._literal):
            return iter(())  # It needs no help, and keeps the argument until that is of use.
        while self._asked < len(self.own) and not self._is_askable(self.own[self._asked]):
            self._asked += 1
        rules = chain(
            (self.own[place] for place in range(self._asked, len(self.own))),
            search.rules_for(self._literal, [] if self.goals else [search.said]),
            (rule for goal in self.goals for rule in search.rules_for(goal, search.hand.beliefs)),
        )
        return filter(self._is_askable, rules)

    def prospects(self, rule: Belief) -> Prospects:
        return Prospects(rule, self.search, self.watched)

    def could_be_met(self, rule: Belief) -> bool:
        """Whether the others could serve one of the agent's rules."""
        return self.prospects(rule).are_good(self._literal)

    def _follow(self) -> None:
        """Work out what it makes wanted."""
        wanted = self._literal
        if isinstance(wanted, Belief):  # An asked rule.
            self.watched.append(cues.given(wanted.head))
            if not self._is_too_weak(wanted):
                self._follow_rule(wanted, is_certain=False)
        elif isinstance(wanted, Rule):  # Premises that are of use only together.
            together = Belief(wanted.head, wanted.body, STRICT, wanted.comparisons)
            self._follow_rule(together, is_certain=True)
        elif is_ground(wanted):
            self._follow_literal(wanted)
        else:
            self._join(Belief(wanted, [wanted], STRICT))

    def _follow_literal(self, literal: str) -> None:
        search, public = self.search, self.search.disclosed
        self.own = sorted(search.fitting(literal, search.own), key=lambda b: (b.level, len(b.body)))
        for belief in self.own:
            self.watched += [*belief.body, cues.instance_of(belief)]
        for rule in search.rules_for(literal, [public.issue.ground.strict]):
            self._follow_rule(rule, is_certain=True)
        for rule in search.rules_for(literal, [public.asked]):
            if not rule.general:
                self._want([rule], self.is_open)
            elif not self._is_too_weak(rule):
                self._follow_rule(rule, is_certain=False)
        for instance in search.fitting(literal, [search.said]) if self.leads else ():
            if all(map(search.shared.derives, instance.body)):
                self._want(instance.body, True)

    def _follow_rule(self, rule: Belief, is_certain: bool) -> None:
        """Its premises without variables come first, then its join, and then better arguments.

        Nobody has to state an instance of a rule that `is_certain`.
        """
        search, closed = self.search, list(filter(is_ground, rule.body))
        self.watched += closed
        if missing := list(filterfalse(search.public.derives, closed)):
            if not any(map(self._is_hopeless, missing)):
                self._want(missing, False)
                self._want(missing if is_certain else self._to_serve(rule, missing), True)
            return
        search.confirm(closed, search.public)
        waits_for_holder = self._patient and not is_certain
        if rule.general:
            self._join(rule)
            for instance in search.shared.remaining(rule, self._is_said):
                search.confirm(instance.body, search.shared)
                self._follow_rule(instance, is_certain)
                if waits_for_holder:
                    self.waits = True
                    break
        elif waits_for_holder and not self._is_said(rule):
            self.waits = True
        else:
            self._want(rule.body, True)

    def _want(self, premises: Iterable[str], is_open: bool) -> None:
        for premise in premises:
            self.premises[premise] = is_open or self.premises.get(premise, False)

    def _join(self, lead: Belief) -> None:
        goals = self.search.below(open_premises_of(lead))
        self.leads.append(lead)
        self.watched += [cues.instance_of(lead), *goals, *map(cues.rule_for, goals)]
        # To offer a goal without variables would be to state it, so that one is wanted outright.
        self.goals |= dict.fromkeys(filterfalse(is_ground, goals))
        self._want(filter(is_ground, goals), True)

    def _to_serve(self, rule: Belief, missing: list[str]) -> list[str]:
        """The premises that the agent may serve. It serves its own rule only by completing it."""
        search = self.search
        is_own = search.disclosed.has_asked(search.hand.agent, rule)
        if search.disclosed.offers.holding_back or not (is_own and search.holds_within_bound(rule)):
            return missing
        if not self.is_open:
            return []
        if rule.general:
            self.held_up.append(rule)
        # Others can join records to the agent's rules below only once it has done its own part.
        if lacking := list(filterfalse(search.held.derives, missing)):
            return lacking if len(lacking) == 1 or all(map(self._needs_join, lacking)) else []
        is_due = self.could_be_met(rule) if rule.general else self._is_said(rule)
        return missing if is_due else []

    def _needs_join(self, premise: str) -> bool:
        """Whether a rule in play that leads to a premise has variables of its own."""
        public = self.search.disclosed
        if not (public.asked.general or public.issue.ground.strict.general):
            return False
        goals = self.search.below([premise])
        self.watched += map(cues.rule_for, goals)
        return not all(map(is_ground, goals))

    def _is_askable(self, rule: Belief) -> bool:
        return (rule.general or not rule.is_fact) and not self.search.disclosed.is_asked(rule)

    def _is_hopeless(self, premise: str) -> bool:
        """Whether a premise that nobody has met must fail, whatever is said last."""
        search, last = self.search, self.search.hand.last
        if last is None or len(search.disclosed.offers.holding_back) > 1:
            return False
        goals = search.below([premise], own=True)
        self.watched += map(cues.rule_for, goals)
        return not any(goal == ANYONE or any(last.fitting(goal)) for goal in goals)

    def _is_too_weak(self, rule: Belief) -> bool:
        """A rule that was asked without its level shows it in each instance that is given."""
        bound = self.search.bound.level
        said = self.search.said.about(rule.head) if bound < inf and not rule.level else ()
        return min((one.level for one in said if is_instance(one, rule)), default=0) > bound

    def _is_said(self, instance: Belief) -> bool:
        return self.search.disclosed.beliefs.holds(instance if instance.level else instance.rule)


def is_instance(belief: Belief, rule: Belief) -> bool:
    """Whether a belief is a rule or an instance of it, whatever their levels."""
    if not rule.general:
        return belief.rule == rule.rule
    return any(True for _ in instances_as(rule, belief, {}))
