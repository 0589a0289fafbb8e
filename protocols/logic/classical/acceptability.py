"""The acceptable set (Defs. 2 to 6), found without listing the arguments.

An argument's status depends only on its formulas and its level, so the fixpoint splits by level.

- A belief is *refuted* if its negation has an acceptable argument that is stronger than it.
- A belief is *exposed* at a level if its negation has an argument, of that level or stronger,
  that uses no refuted belief.
- An argument is acceptable just if none of its beliefs is exposed at the argument's level.

An argument of the belief's own level never refutes it: the belief and the rest of that argument
would undercut it in return. So each question leads only to questions about stronger levels.
"""

from collections.abc import Iterable

from ...forking import Forkable
from ..recursion import Recursion, unwind
from .formulas import Argument, Belief, Formula, Support
from .knowledge import Allowed, Knowledge

_LONG = 8
"""The size above which a support is first searched whole for its contested beliefs."""


class Acceptability(Forkable, shallow="_safe_up_to _accepted"):
    """A reasoner that says which claims have acceptable arguments, and caches what it finds."""

    def __init__(self, knowledge: Knowledge, without: Belief | None = None) -> None:
        self.knowledge = knowledge
        self._without = without
        self._refutations: dict[Belief, Support | None] = {}
        self._attacks: dict[Formula, Support] = {}
        self._exposed_from: dict[Formula, int] = {}
        self._safe_up_to: dict[Formula, int] = {}
        self._accepted: dict[Formula, Support | None] = {}

    def including(self, belief: Belief) -> "Acceptability":
        """Add a belief to the knowledge. The result takes the place of this object."""
        self.knowledge.add(belief)
        return Acceptability(self.knowledge)

    def without(self, belief: Belief) -> "Acceptability":
        """A reasoner for the same knowledge, less one belief."""
        return Acceptability(self.knowledge, without=belief)

    def usable(self, belief: Belief) -> bool:
        return belief != self._without

    def level(self, claim: Formula) -> int | None:
        """The level of a claim's strongest acceptable argument, if it is accepted (Def. 7)."""
        if claim not in self._accepted:
            self._accepted[claim] = unwind(self._acceptable(claim, self.usable))
        support = self._accepted[claim]
        return None if support is None else support.level

    def argument(self, claim: Formula) -> Argument | None:
        """The acceptable argument that is strongest, then smallest, then first by its text."""
        if (level := self.level(claim)) is None:
            return None
        beliefs = self.knowledge.relevant(claim, self.usable) or ()
        while (support := self.knowledge.least(claim, self._unexposed(beliefs, level))) is not None:
            if self.threat(support) is None:
                return Argument(support, claim)
        return None

    def threat(self, support: Support) -> Argument | None:
        """A defeater that no acceptable argument defeats. An acceptable support has none."""
        if (belief := unwind(self._weak_point(support, support.level))) is None:
            return None
        return Argument(self._attacks[belief.formula], ~belief.formula)

    def refutation(self, belief: Belief) -> Argument | None:
        """An acceptable argument against a belief that is stronger than it, if there is one."""
        support = unwind(self._refutation(belief))
        return None if support is None else Argument(support, ~belief.formula)

    def _unexposed(self, beliefs: Iterable[Belief], level: int) -> Allowed:
        """The beliefs that may be safe at this level, for all that is known so far."""
        exposed = self._exposed_from
        kept = {b for b in beliefs if b.level <= level < exposed.get(b.formula, level + 1)}
        return kept.__contains__

    def _acceptable(self, claim: Formula, allowed: Allowed) -> Recursion[Support | None]:
        """One of the strongest acceptable supports."""
        if (beliefs := self.knowledge.relevant(claim, allowed)) is None:
            return None
        find = self.knowledge.support
        for level in sorted({belief.level for belief in beliefs}) or [0]:
            while (support := find(claim, self._unexposed(beliefs, level))) is not None:
                if (yield self._weak_point(support, level)) is None:
                    return support
        return None

    def _weak_point(self, support: Support, level: int) -> Recursion[Belief | None]:
        """A member of a support that is exposed at a level, if one is."""
        for belief in self.knowledge.contested(support, level) if len(support) > _LONG else support:
            if (yield self._is_exposed(belief.formula, level)):
                return belief
        return None

    def _is_exposed(self, formula: Formula, level: int) -> Recursion[bool]:
        if self._exposed_from.get(formula, level + 1) <= level:
            return True

        refuted, without = self._refutations.get, self._without

        def unrefuted(belief: Belief) -> bool:
            return belief.level <= level and refuted(belief) is None and belief != without

        while self._safe_up_to.get(formula, 0) < level:
            if (attack := self.knowledge.support(~formula, unrefuted)) is None:
                self._safe_up_to[formula] = level
                break
            for belief in attack:
                if (yield self._refutation(belief)) is not None:
                    break
            else:
                self._attacks[formula], self._exposed_from[formula] = attack, attack.level
                return True
        return False

    def _refutation(self, belief: Belief) -> Recursion[Support | None]:
        if belief not in self._refutations:
            self._refutations[belief] = yield self._acceptable(
                ~belief.formula, lambda other: other.level < belief.level and self.usable(other)
            )
        return self._refutations[belief]
