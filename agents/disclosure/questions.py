"""One wanted literal: what it makes wanted in turn, and what one agent can say towards it."""

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from math import inf

from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import instances_as
from ...protocols.logic.defeasible.language.unification import is_ground, signature
from ...protocols.logic.defeasible.search.tabling import ANYONE
from .disclosed import Kind
from .intentions import AskFor, Give, Intention, Offer
from .prospects import Prospects
from .search import Search, open_premises_of


class Question(Forkable, shallow="premises leads goals watched _own _held_up"):
    """A wanted literal, as one agent sees it at one moment.

    A rule in place of the literal stands for its premises, and a pattern for all its instances.
    Each asked rule without variables is a question of its own, since a literal may have thousands.
    """

    def __init__(self, literal: str, search: Search, is_open: bool, patient: bool) -> None:
        """Unless it `is_open`, only the agent's own unfinished rules have any use for the literal.

        A `patient` one lets a rule's holder finish an argument before it wants another way there.
        """
        self._literal, self._search = literal, search
        self._is_open, self._patient = is_open, patient
        self.premises: dict[str, bool] = {}
        """What it makes wanted, each with whether this agent may give an argument for that."""
        self.leads: list[Belief] = []
        """The rules in play for it whose premises have variables, and so need a join."""
        self.goals: dict[str, None] = {}
        """The patterns of the records that those joins could use."""
        self.waits = False
        """Whether it has put anything off out of patience."""
        self.watched: list[object] = [literal]
        """The literals, patterns, predicates and tables whose news could change it."""
        self._own: list[Belief] = []
        """The agent's beliefs for it, the strongest first."""
        self._asked = 0
        """How many of those, from the first, need no asking."""
        self._held_up: list[Belief] = []
        """The agent's stated rules whose joins wait for their other premises."""

    @property
    def concerns_agent(self) -> bool:
        """False if the agent is sure to have nothing to say on it."""
        return bool(self._own or self.goals or self._search.said.argues_for(self._literal))

    def follow(self) -> None:
        """Work out what it makes wanted."""
        literal, search = self._literal, self._search
        public, strict = search.disclosed, search.disclosed.issue.ground.strict
        if isinstance(literal, Belief):
            self.watched.append((Kind.GIVEN, literal.head))
            return None if self._is_too_weak(literal) else self._follow(literal, is_certain=False)
        if isinstance(literal, Rule):
            together = Belief(literal.head, literal.body, STRICT, literal.comparisons)
            return self._follow(together, is_certain=True)
        if not is_ground(literal):
            return self._join(Belief(literal, [literal], STRICT))
        self._own = sorted(
            search.fitting(literal, search.own), key=lambda b: (b.level, len(b.body))
        )
        for belief in self._own:
            self.watched += [*belief.body, (belief, True)]
        for rule in search.rules_for(literal, [strict]):
            self._follow(rule, is_certain=True)
        for rule in search.rules_for(literal, [public.asked]):
            if not rule.general:
                self._want([rule], self._is_open)
            elif not self._is_too_weak(rule):
                self._follow(rule, is_certain=False)
        for instance in search.fitting(literal, [search.said]) if self.leads else ():
            if all(map(search.shared.derives, instance.body)):
                self._want(instance.body, True)
        return None

    def gifts(self) -> Iterator[Intention]:
        """The arguments that the agent can complete."""
        search, said = self._search, self._search.disclosed.beliefs
        for belief in self._own:
            yield from self._stronger_twins(belief)
            if not self._is_open:
                continue
            if belief.general:
                yield from map(search.give, search.held.remaining(belief, self._is_spent))
            elif belief not in said and all(map(search.held.derives, belief.body)):
                belief.check_comparisons()
                yield search.give(belief)

    def requests(self) -> Iterator[Intention]:
        """The agent's rules that others could serve, and then its records for their joins."""
        search = self._search
        yield from map(AskFor, filter(self._could_be_met, self._unasked()))
        for lead in () if self.waits else self.leads:
            instances = search.hoped.remaining(lead, lambda one: not search.next_step(one))
            yield from filter(None, map(search.next_step, instances))

    def offers(self) -> Iterator[Intention]:
        """What the agent has for the joins, and the predicates that its rules lack."""
        stock = self._search.stock
        yield from (Offer({goal: count}) for goal in self.goals if (count := stock(goal)))
        for prospects in map(self._prospects, self._unasked()):
            yield from prospects.enquiries(prospects.lacking())
        for rule in self._held_up:
            yield from self._prospects(rule).enquiries(open_premises_of(rule))

    def _follow(self, rule: Belief, is_certain: bool) -> None:
        """Nobody has to state an instance of a rule that `is_certain`."""
        search, closed = self._search, list(filter(is_ground, rule.body))
        self.watched += closed
        if missing := [premise for premise in closed if not search.public.derives(premise)]:
            if not any(map(self._is_hopeless, missing)):
                self._want(missing, False)
                self._want(missing if is_certain else self._not_kept_back(rule, missing), True)
            return
        search.confirm(closed, search.public)
        if rule.general:
            self._join(rule)
            for instance in search.shared.remaining(rule, self._is_said):
                search.confirm(instance.body, search.shared)
                self._follow(instance, is_certain)
                if self._patient and not is_certain:
                    self.waits = True
                    break
        elif is_certain or not self._patient or self._is_said(rule):
            self._want(rule.body, True)
        else:
            self.waits = True

    def _want(self, premises: Iterable[str], is_open: bool) -> None:
        for premise in premises:
            self.premises[premise] = is_open or self.premises.get(premise, False)

    def _join(self, lead: Belief) -> None:
        self.leads.append(lead)
        self.watched.append((lead, True))
        self._look_into(open_premises_of(lead))
        for goal in [goal for goal in self.goals if is_ground(goal)]:
            del self.goals[goal]  # To offer it would be to state it.
            self._want([goal], True)

    def _look_into(self, premises: Iterable[str]) -> None:
        goals = self._search.below(premises)
        self.goals |= dict.fromkeys(goals)
        self.watched += [*goals, *map(signature, goals)]

    def _not_kept_back(self, rule: Belief, missing: list[str]) -> list[str]:
        """The premises that the agent may serve. It serves its own rule only by completing it."""
        search = self._search
        is_own = search.disclosed.has_asked(search.hand.agent, rule)
        if search.disclosed.offers.holding_back or not (is_own and search.holds_within_bound(rule)):
            return missing
        if not self._is_open:
            return []
        if rule.general:
            self._held_up.append(rule)
        # Others can join records to the agent's rules below only once it has done its own part.
        if lacking := list(filterfalse(search.held.derives, missing)):
            return lacking if len(lacking) == 1 or all(map(self._needs_join, lacking)) else []
        is_due = self._could_be_met(rule) if rule.general else self._is_said(rule)
        return missing if is_due else []

    def _needs_join(self, premise: str) -> bool:
        """Whether a rule in play that leads to a premise has variables of its own."""
        public = self._search.disclosed
        if not (public.asked.general or public.issue.ground.strict.general):
            return False
        goals = self._search.below([premise])
        self.watched += map(signature, goals)
        return not all(map(is_ground, goals))

    def _prospects(self, rule: Belief) -> Prospects:
        return Prospects(rule, self._search, self.watched)

    def _could_be_met(self, rule: Belief) -> bool:
        return self._prospects(rule).are_good(self._literal)

    def _unasked(self) -> Iterator[Belief]:
        """The rules that the agent knows for the literal or its joins, and nobody has asked."""
        search = self._search
        if self._own and not self._is_open and search.held.derives(self._literal):
            return iter(())  # It needs no help, and keeps the argument until that is of use.
        while self._asked < len(self._own) and not self._is_askable(self._own[self._asked]):
            self._asked += 1
        rules = chain(
            (self._own[place] for place in range(self._asked, len(self._own))),
            search.rules_for(self._literal, [] if self.goals else [search.said]),
            (rule for goal in self.goals for rule in search.rules_for(goal, search.hand.beliefs)),
        )
        return filter(self._is_askable, rules)

    def _is_askable(self, rule: Belief) -> bool:
        return (rule.general or not rule.is_fact) and not self._search.disclosed.is_asked(rule)

    def _is_hopeless(self, premise: str) -> bool:
        """Whether a premise that nobody has met must fail, whatever is said last."""
        search, last = self._search, self._search.hand.last
        if last is None or len(search.disclosed.offers.holding_back) > 1:
            return False
        goals = search.below([premise], own=True)
        self.watched += map(signature, goals)
        return not any(goal == ANYONE or any(last.fitting(goal)) for goal in goals)

    def _is_too_weak(self, rule: Belief) -> bool:
        """A rule that was asked without its level shows it in each instance that is given."""
        bound = self._search.bound.level
        said = self._search.said.about(rule.head) if bound < inf and not rule.level else ()
        return min((one.level for one in said if _is_instance(one, rule)), default=0) > bound

    def _stronger_twins(self, belief: Belief) -> Iterator[Give]:
        """So that nobody takes a rule for too weak, whoever holds it at a better level says so."""
        search, level = self._search, self._search.bound.level
        for said in search.said.about(belief.head) if level < inf and not belief.is_fact else ():
            if said.level > level and _is_instance(said, belief):
                twin = Belief(said.head, said.premises, belief.level, said.comparisons, said.name)
                yield from [] if twin in search.disclosed.beliefs else [Give([twin])]

    def _is_said(self, instance: Belief) -> bool:
        return self._search.disclosed.beliefs.holds(instance if instance.level else instance.rule)

    def _is_spent(self, instance: Belief) -> bool:
        public = self._search.disclosed
        # Under last link, even a rule from a literal to itself can make an argument stronger.
        is_idle = instance.head in instance.body and public.issue.ground.criterion != "last-link"
        return is_idle or instance in public.beliefs


def _is_instance(belief: Belief, rule: Belief) -> bool:
    if not rule.general:
        return belief.rule == rule.rule
    return any(True for _ in instances_as(rule, belief, {}))
