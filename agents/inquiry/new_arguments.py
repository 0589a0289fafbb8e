"""The arguments with which an agent could add a belief to the commitment stores."""

from ...protocols.forking import Forkable
from ...protocols.inquiry import Inquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Argument, Belief
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.language.unification import is_ground
from ...protocols.logic.defeasible.search.program import CERTAIN, Clause, Node
from .order import Order, Ranked


class NewArguments(Forkable, nested="_lists"):
    """Keeps each claim's new arguments, and redoes only those that a heard belief affects."""

    def __init__(self, own: Index, inquiry: Inquiry, order: Order) -> None:
        self._own = own
        self._inquiry = inquiry
        self._public = inquiry.public
        self._order = order
        self._limits = inquiry.setup.limits
        self._budget = Budget(self._limits)
        self._start()

    def _start(self) -> None:
        self.program = self._inquiry.program(self._own, self._public, budget=self._budget)
        self._lists: dict[str, list[Ranked]] = {}
        self._stale: dict[str, dict[Clause, None]] = {}
        self._spent: set[Node] = set()
        self._patterns: dict[str, None] = {}

    def hear(self, beliefs: list[Belief]) -> list[str]:
        """Take in newly public beliefs. Return the claims that may have new arguments."""
        beliefs = [belief for belief in beliefs if belief not in self._own]
        heads = [belief.head for belief in beliefs]
        if beliefs and not self.program.admits(beliefs):
            claims = [*self.program.literals(), *self._patterns, *heads]
            self._start()
            return claims
        clauses = self.program.extend(beliefs)
        for clause in clauses:
            self._spent.discard(clause.head)
            if (claim := clause.head.literal) in self._lists:
                self._stale.setdefault(claim, {})[clause] = None
        for pattern in self._patterns:
            self._lists.pop(pattern, None)
        return [*(clause.head.literal for clause in clauses), *self._patterns, *heads]

    def about(self, claim: str) -> list[Ranked]:
        """Ranked arguments, the least last. That one adds a belief; others may have ceased to."""
        ranked = self._lists.get(claim)
        if ranked is None:
            if self._inquiry.plain and not (
                self._own.argues_for(claim) or self._public.about(claim)
            ):
                return []
            ranked = self._lists[claim] = []
            for literal in [claim] if is_ground(claim) else self._instances(claim):
                self._list(self.program.node(literal).clauses, ranked)
        elif claim in self._stale:
            self._list(list(self._stale.pop(claim)), ranked)
        while ranked and self.is_public(ranked[-1].argument):
            ranked.pop()
        return ranked

    def is_public(self, argument: Argument) -> bool:
        return all(belief in self._public for belief in argument.support)

    def _instances(self, pattern: str) -> list[str]:
        self._patterns[pattern] = None
        # A fresh search, since the program may have grown since its own tables were made.
        program = self._inquiry.program(self._own, self._public, budget=self._budget)
        return list(program.answers(pattern))

    def _list(self, clauses: list[Clause], ranked: list[Ranked]) -> None:
        clauses = [clause for clause in clauses if self._rests_on_private(clause)]
        if not clauses:
            return
        listed = Budget(self._limits, "arguments")
        known = {one.argument for one in ranked}
        for argument in self._inquiry.semantics.arguments(self.program, clauses):
            listed.spend(1 + (len(argument.support) + len(argument.strict)) // 8)
            if argument not in known and not self.is_public(argument):
                ranked.append(Ranked(argument, self._order))
        ranked.sort(reverse=True)

    def _rests_on_private(self, clause: Clause) -> bool:
        seen: set[Node] = set()
        below = [clause]
        for clause in below:
            if clause.level != CERTAIN and clause.belief not in self._public:
                return True
            for premise in clause.body:
                if premise not in seen and premise not in self._spent:
                    seen.add(premise)
                    below += premise.clauses
        self._spent |= seen
        return False
