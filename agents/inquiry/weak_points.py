"""Where a new argument could overturn the present verdict of a warrant inquiry.

The search that decides the topic shows these places: the root, if every argument there is
defeated, and each literal of an argument that wins. Once nobody has anything to add at them, the
pooled beliefs would decide the topic in the same way. This holds in the paper's fragment of DeLP.
"""

from itertools import islice

from ...protocols.forking import Forkable
from ...protocols.inquiry import Inquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Rule


class WeakPoints(Forkable, shared="_read _points", shallow="wanted _bounds _opened"):
    def __init__(self, inquiry: Inquiry, claim: str) -> None:
        self.wanted: list[tuple[str, float]] = []
        """Literals, each with the weakest level that would do.

        An opened rule lengthens this list, and an assertion replaces it.
        """
        self._inquiry = inquiry
        self._claim = claim
        self._budget = Budget(inquiry.setup.limits)
        self._program = inquiry.program(inquiry.public, budget=self._budget)
        self._points: list[tuple[str, float]] = []
        self._bounds: dict[str, float] = {}
        self._opened: dict[str, list[Rule]] = {}
        self._read = (0, 0)
        self._restart(decide_again=True)

    def catch_up(self) -> None:
        inquiry = self._inquiry
        read, self._read = self._read, (len(inquiry.disclosures), len(inquiry.opened))
        rules = list(islice(reversed(inquiry.opened), self._read[1] - read[1]))[::-1]
        for rule in rules:
            self._opened.setdefault(rule.head, []).append(rule)
        if beliefs := inquiry.disclosures[read[0] :]:
            if self._program.admits(beliefs):
                heads = [clause.head.literal for clause in self._program.extend(beliefs)]
                heads += [belief.head for belief in beliefs]
                self._restart(decide_again=any(map(inquiry.is_contested, heads)))
            else:
                self._program = inquiry.program(inquiry.public, budget=self._budget)
                self._restart(decide_again=True)
        for rule in rules:
            if (bound := self._bounds.get(rule.head)) is not None:
                self._want(self._premises(rule, bound))

    def _restart(self, decide_again: bool) -> None:
        if decide_again:
            self._points = list(
                self._inquiry.semantics.decide(self._program, self._claim).weak_points()
            )
        self._budget.spend(len(self.wanted))
        self.wanted, self._bounds = [], {}
        self._want(self._points[:])

    def _want(self, pending: list[tuple[str, float]]) -> None:
        bounds, opened = self._bounds, self._opened
        for want in pending:
            literal, bound = want
            if bound > bounds.get(literal, -1):
                bounds[literal] = bound
                self.wanted.append(want)
                for rule in opened.get(literal, ()):
                    pending += self._premises(rule, bound)

    def _premises(self, rule: Rule, bound: float) -> list[tuple[str, float]]:
        """While one premise has no argument, the others can wait."""
        program, public = self._program, self._inquiry.public.by_head
        levels = program.up_to(bound)
        for premise in rule.body:
            if premise not in public or not program.node(premise).levels & levels:
                return [(premise, bound)]
        return [(premise, bound) for premise in rule.body]
