"""What an agent can derive: alone, or if the opened rules and the public beliefs are granted."""

from itertools import islice

from ...protocols.forking import Forkable
from ...protocols.inquiry import Inquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import GrowingIndex, Index
from ...protocols.logic.defeasible.search.bounds import Bound
from .tabling import Individuals, Tables


def supposed(rule: Rule) -> Belief:
    """An open does not give a rule's level, so it may be as strong as any."""
    return Belief(rule.head, rule.premises, STRICT, rule.comparisons, rule.name)


class Searches(Forkable, shallow="_news"):
    """One agent's searches. Each is begun when first needed, and then kept up to date."""

    def __init__(self, inquiry: Inquiry, own: Index) -> None:
        self.budget = Budget(inquiry.setup.limits)
        self._inquiry = inquiry
        self._own = own
        self._opened = GrowingIndex()
        self._news: list[Belief] = []
        self._tables: dict[tuple[bool, bool, Bound], Tables] = {}
        self._read = (0, 1)  # The topic of a warrant inquiry is no rule.
        if not inquiry.topic.is_fact:
            self._opened.extend([supposed(inquiry.topic)])

    @property
    def opened(self) -> Index:
        """The opened rules, as `supposed` beliefs."""
        self._catch_up()
        return self._opened

    def public(self, bound: Bound) -> Tables:
        """From the public beliefs."""
        return self._kept(False, False, bound)

    def shared(self, bound: Bound) -> Tables:
        """From those and the opened rules. Every agent finds the same."""
        return self._kept(False, True, bound)

    def held(self, bound: Bound) -> Tables:
        """From the public beliefs and the agent's own."""
        return self._kept(True, False, bound)

    def hoped(self, bound: Bound) -> Tables:
        """From those and the opened rules."""
        return self._kept(True, True, bound)

    def _kept(self, own: bool, opened: bool, bound: Bound) -> Tables:
        self._catch_up()
        inquiry, key = self._inquiry, (own, opened, bound)
        if key not in self._tables:
            strict, mine = inquiry.ground.strict, [self._own] * own
            sources = [strict, inquiry.public, *[self._opened] * opened, *mine]
            individuals = Individuals(inquiry.named, [strict, *mine])
            self._tables[key] = Tables(sources, bound, self.budget, individuals, not own)
        tables = self._tables[key]
        tables.catch_up(self._news)
        return tables

    def _catch_up(self) -> None:
        beliefs, rules = self._inquiry.disclosures, self._inquiry.opened
        if self._read != (now := (len(beliefs), max(1, len(rules)))):
            self._news += beliefs[self._read[0] :]
            newly = islice(reversed(rules), now[1] - self._read[1])
            self._news += self._opened.extend(map(supposed, newly))
            self._read = now
