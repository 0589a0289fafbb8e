"""The literals for which a new argument is wanted. They follow from what is public."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from ...protocols.forking import Forkable
from ...protocols.inquiry import Inquiry, WarrantInquiry
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.unification import is_ground, match
from ...protocols.logic.defeasible.search.bounds import UNBOUNDED, Bound
from ...protocols.logic.syntax.literals import complement
from .searches import Searches, supposed

Want: TypeAlias = tuple[str, Bound]
"""A literal, or a rule whose premises are wanted, with the bound on an argument for it."""


class Wants(
    Forkable,
    shared="_points fallen ties",
    shallow="wanted ready _leads _reasons _bounds _deferred",
    nested="_asks _waiting _opened",
):
    """Some points, and the premises of each opened or strict rule for whatever is wanted.

    Each want counts its reasons, so that a move costs only as much as it changes.
    """

    fallen = frozenset[str]()
    """The literals at which an argument has been defeated."""
    ties: Sequence[tuple[str, int]] = ()
    """The literals that must have no argument weaker than a level, if the bars are to hold."""

    def __init__(self, inquiry: Inquiry, searches: Searches) -> None:
        self._inquiry = inquiry
        self._searches = searches
        self._program = inquiry.program(inquiry.public, budget=searches.budget)
        self._opened: dict[str, list[Rule]] = {}
        self._points: Sequence[Want] = ()
        self._read = (0, 0)
        self._mode: tuple[bool, bool] | None = None
        self._wide, self._patient = False, True
        self.ready: list[str] = []
        """Each wanted literal as the premises of a rule for it came to be met."""
        self._restart(())

    def __contains__(self, want: Want) -> bool:
        return want in self._reasons

    def catch_up(self) -> None:
        """Take in the moves since the last call."""
        inquiry = self._inquiry
        read, self._read = self._read, (len(inquiry.disclosures), len(inquiry.opened))
        mode, self._mode = self._mode, (inquiry.general, inquiry.lull.pressed)
        # Before anyone says what they hold back, all else that might spare them is asked for.
        widens = not self._wide and inquiry.lull.holding_back
        if (read, mode) == (self._read, self._mode) and not widens:
            return
        beliefs = inquiry.disclosures[read[0] :]
        heads = self._hear(beliefs) if beliefs else ()
        if widens:
            self._wide = True
            self._restart(self._points)
        if beliefs or mode != self._mode:
            self._reconsider(beliefs if mode == self._mode else ())
        for premise in list(self._waiting) if heads is None else heads:
            for want, rule in self._waiting.pop(premise, ()):
                if rule in self._asks.get(want, ()):
                    self._follow(want, rule)
        for rule in list(islice(reversed(inquiry.opened), self._read[1] - read[1]))[::-1]:
            self._open(rule)
        self._follow_instances()
        self._resume()

    def stop_waiting(self) -> bool:
        """Want new ways to the premises of every rule, asserted or not. True if any waited."""
        waited, self._patient = bool(self._deferred), False
        self._resume()
        self._patient = True
        return waited

    def joins(self) -> list[tuple[Belief, Bound]]:
        """The wanted rules that have variables, each with its bound."""
        return list(self._leads)

    def derives(self, literal: str, bound: Bound) -> bool:
        """Whether the public beliefs derive a literal within a bound."""
        if not self._inquiry.ground.strict:
            said, program = literal in self._inquiry.public.by_head, self._program
            if not (said and program.node(literal).levels & program.up_to(bound.level)):
                return False
            if not bound.barred:
                return True
        return bool(self._searches.public(bound).answers(literal))

    def _reconsider(self, beliefs: Sequence[Belief]) -> None:
        """Set the points, now that these beliefs are public. With none, start afresh."""
        raise NotImplementedError

    def _hear(self, beliefs: list[Belief]) -> list[str] | None:
        inquiry = self._inquiry
        if inquiry.ground.strict or not self._program.admits(beliefs):
            self._program = inquiry.program(inquiry.public, budget=self._searches.budget)
            return None
        heads = [clause.head.literal for clause in self._program.extend(beliefs)]
        return heads + [belief.head for belief in beliefs]

    def _open(self, rule: Rule) -> None:
        if rule.general:
            fit = (want for want in self._reasons if not isinstance(want[0], Rule))
            wants = [want for want in fit if match(rule.head, want[0]) is not None]
        elif rule.is_fact:
            return
        else:
            self._opened.setdefault(rule.head, []).append(rule)
            wants = [w for bound in self._bounds if (w := (rule.head, bound)) in self._reasons]
        for want in wants:
            for instance in self._general_rules(want[0]) if rule.general else [rule]:
                if instance not in self._asks.get(want, ()):
                    self._follow(want, instance)

    def _restart(self, points: Sequence[Want]) -> None:
        """Counting cannot free the wants that lie on a cycle of rules, and this does."""
        self.wanted: list[Want] = []
        """Each as it became wanted, though it may be no longer. A restart replaces the list."""
        self._leads: dict[tuple[Belief, Bound], tuple[Want, int]] = {}
        """The wanted rules that need a join, each with its want and the instances read so far."""
        self._reasons: dict[Want, int] = {}
        self._asks: dict[Want, dict[Rule, Sequence[str]]] = {}
        self._waiting: dict[str, list[tuple[Want, Rule]]] = {}
        self._deferred: dict[tuple[Want, Rule], None] = {}
        self._bounds: dict[Bound, None] = {}
        self._points = points
        self._want(list(points))

    def _want(self, pending: list[Want]) -> None:
        reasons, inquiry = self._reasons, self._inquiry
        simple = not (inquiry.general or inquiry.ground.has_rules)
        for want in pending:
            reasons[want] = count = reasons.get(want, 0) + 1
            if count > 1:
                continue
            literal, bound = want
            self._bounds[bound] = None
            if isinstance(literal, Rule):
                rules: Sequence[Rule] = [literal]
            else:
                self.wanted.append(want)
                rules = self._opened.get(literal, ())
                rules = rules if simple else [*rules, *self._general_rules(literal)]
            for rule in rules:
                pending += self._ask(want, rule)
        self._searches.budget.spend(2 * len(pending))

    def _release(self, pending: list[Want]) -> None:
        for want in pending:
            self._reasons[want] -= 1
            if not self._reasons[want]:
                del self._reasons[want]
                for rule, premises in self._asks.pop(want, {}).items():
                    pending += [(premise, want[1]) for premise in premises]
                    if rule.general:
                        self._leads.pop((supposed(rule), want[1]), None)

    def _follow(self, want: Want, rule: Rule) -> None:
        if want in self._reasons:
            before = self._asks.get(want, {}).pop(rule, ())
            self._want(self._ask(want, rule))
            self._release([(premise, want[1]) for premise in before])

    def _ask(self, want: Want, rule: Rule) -> list[Want]:
        """The premises that a rule makes wanted. While one has no argument, the others can wait."""
        asks, bound = self._asks.setdefault(want, {}), want[1]
        if rule in asks or bound.bars(rule):
            return []
        premises = [p for p in rule.body if is_ground(p)] if rule.general else rule.body
        if missing := self._missing(premises, bound):
            self._waiting.setdefault(missing, []).append((want, rule))
            premises = premises if self._wide else [missing]
        elif rule.general:
            premises = ()
            self._leads[supposed(rule), bound] = want, 0
        else:
            self.ready.append(rule.head)
            if self._awaits(rule):
                premises, self._deferred[want, rule] = (), None
        asks[rule] = premises = tuple(self._worth_asking(premises, rule, bound))
        return [(premise, bound) for premise in premises]

    def _awaits(self, rule: Rule) -> bool:
        """Whether a rule's holder has yet to assert it. Until then, one way to it is enough."""
        return self._patient and not (self._wide or self._inquiry.public.holds(rule))

    def _resume(self) -> None:
        while due := [key for key in self._deferred if not self._awaits(key[1])]:
            for want, rule in due:
                del self._deferred[want, rule]
                self._follow(want, rule)
            self._follow_instances()

    def _missing(self, premises: Sequence[str], bound: Bound) -> str | None:
        for within in dict.fromkeys([UNBOUNDED, bound]):
            for premise in self._inquiry.setup.settings.in_order(premises):
                if not self.derives(premise, within):
                    return premise
        return None

    def _worth_asking(self, premises: Sequence[str], rule: Rule, bound: Bound) -> Sequence[str]:
        return premises

    def _general_rules(self, literal: str) -> Iterable[Rule]:
        """The strict rules for a literal, and the opened ones that have variables."""
        for source in (self._inquiry.ground.strict, self._searches.opened):
            for belief, binding in source.fitting(literal):
                if not (rule := belief.instance(binding)).is_void:
                    self._searches.budget.spend(10)
                    yield rule

    def _follow_instances(self) -> None:
        """Follow each instance of a lead for which all the records are public."""
        seen: set[tuple[Belief, Bound]] = set()
        while fresh := [key for key in self._leads if key not in seen]:
            seen.update(fresh)
            for lead, bound in fresh:
                want, read = self._leads[lead, bound]
                for instance in self._searches.shared(bound).instances(lead, read):
                    read += 1
                    self.ready.append(instance.head)
                    self._want(self._ask(want, instance.rule))
                self._leads[lead, bound] = want, read


class Everything(Wants):
    """All that could add an argument to the outcome, or a line to its trees."""

    def __init__(self, inquiry: Inquiry, searches: Searches) -> None:
        super().__init__(inquiry, searches)
        self._wide, self._contested = True, 0
        topic = inquiry.topic
        self._want([(literal, UNBOUNDED) for literal in (topic.head, *topic.body)])

    def joins(self) -> list[tuple[Belief, Bound]]:
        # A frugal partner may be unable to use a public record, because it is too weak.
        inquiry = self._inquiry
        weighs = isinstance(inquiry, WarrantInquiry) and inquiry.ground.criterion == "levels"
        bounds = [UNBOUNDED, *sorted(Bound(level - 1) for level in inquiry.public.levels if weighs)]
        return [(lead, bound) for bound in bounds for lead, _ in self._leads]

    def _reconsider(self, beliefs: Sequence[Belief]) -> None:
        inquiry = self._inquiry
        points = inquiry.contested[self._contested :]
        self._contested += len(points)
        if isinstance(inquiry, WarrantInquiry) and inquiry.ground.has_rules:
            derived = [one for one in map(complement, points) if one in inquiry.threats]
            points += [threat for literal in derived for threat in inquiry.threats[literal]]
            points += derived * (inquiry.ground.criterion == "specificity")
            # A strict rule about everyone can establish a side without making it contested.
            points += [complement(side) for side in inquiry.sides if self.derives(side, UNBOUNDED)]
        self._want([(point, UNBOUNDED) for point in points])
