"""Which beliefs bear on a topic."""

from collections.abc import Collection, Container, Iterable

from ..forking import Forkable
from ..limits import Budget
from ..logic.defeasible import Belief
from ..logic.defeasible.common_ground import CommonGround
from ..logic.defeasible.index import Index
from ..logic.defeasible.unification import (
    Signature,
    is_ground,
    match,
    pattern_of,
    signature,
    substitute,
)
from ..logic.literals import atom_of, complement


def bearing_on(goal: str, index: Index) -> list[Belief]:
    """The beliefs that could be the last step of an argument for or against a goal."""
    fitting = (pair for side in (goal, complement(goal)) for pair in index.fitting(side))
    return [bound for belief, binding in fitting if not (bound := belief.bound(binding)).is_void]


class Issues(Forkable, Container[str], shallow="_atoms"):
    """Some goals, and the ground premises of each belief that bears on one, to any depth."""

    def __init__(self, *sources: Index) -> None:
        self._atoms: dict[str, None] = {}
        self._sources = sources

    def extend(self, goals: Iterable[str]) -> list[Belief]:
        """Raise these goals, and return the beliefs that bear on the issues only now."""
        found: list[Belief] = []
        agenda = list(goals)
        for goal in agenda:
            if self._raise(atom := atom_of(goal), agenda):
                beliefs = [b for source in self._sources for b in bearing_on(atom, source)]
                found += beliefs
                agenda += self._premises(beliefs)
        return found

    def update(self, beliefs: Collection[Belief]) -> list[Belief]:
        """Take in beliefs that a source has gained, and return those that bear only now."""
        found = [belief for belief in beliefs if not belief.general and belief.head in self]
        if general := Index(belief for belief in beliefs if belief.general):
            found += [belief for atom in self._atoms for belief in bearing_on(atom, general)]
        return found + self.extend(self._premises(found))

    def _raise(self, atom: str, agenda: list[str]) -> bool:
        is_new = atom not in self._atoms
        self._atoms[atom] = None
        return is_new

    def _premises(self, beliefs: Iterable[Belief]) -> list[str]:
        return [p for belief in beliefs for p in (*belief.body, *belief.absent) if is_ground(p)]

    def __contains__(self, literal: object) -> bool:
        return isinstance(literal, str) and atom_of(literal) in self._atoms


class Scope(Issues, shallow="_patterns _goals _untaken"):
    """All that may be said unasked: it adds premises with variables, and follows strict rules.

    It catches up only when it is asked, which most agents' copies never are.
    """

    def __init__(
        self, sources: Iterable[Index], ground: CommonGround, budget: Budget, goals: Iterable[str]
    ) -> None:
        super().__init__(*sources)
        self._ground, self._budget, self._goals = ground, budget, list(goals)
        self._patterns: dict[Signature, list[str]] = {}
        self._untaken: list[Belief] = []

    def note(self, beliefs: Iterable[Belief]) -> None:
        """A source has gained these."""
        self._untaken += beliefs

    def among(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """Those that bear on the issues, or do so through each other."""
        beliefs = sorted(set(beliefs))
        found = self._bearing(beliefs)
        if len(found) in (0, len(beliefs)):
            return found
        sources = (*self._sources, Index(beliefs))
        below = Scope(sources, self._ground, self._budget.fork(), self._premises(found))
        return list(dict.fromkeys([*found, *below._bearing(beliefs)]))

    def _bearing(self, beliefs: list[Belief]) -> list[Belief]:
        self.update(self._untaken)
        self.extend(self._goals)
        self._untaken, self._goals = [], []
        met = Index(belief for belief in beliefs if belief.general)
        atoms = self._atoms if met else ()
        general = {b for a in atoms for side in (a, complement(a)) for b, _ in met.fitting(side)}
        return [belief for belief in beliefs if belief in general or belief.head in self]

    def _raise(self, atom: str, agenda: list[str]) -> bool:
        self._budget.spend()
        if atom in self:
            return False
        self._atoms[atom] = None
        if not is_ground(atom):
            self._patterns.setdefault(signature(atom), []).append(atom)
        for side in (atom, complement(atom)) if self._ground.has_rules else ():
            for rule, binding in (*self._ground.strict.fitting(side), *self._ground.using(side)):
                agenda += (pattern_of(substitute(p, binding)) for p in (rule.head, *rule.body))
        return True

    def _premises(self, beliefs: Iterable[Belief]) -> list[str]:
        return [pattern_of(p) for belief in beliefs for p in (*belief.body, *belief.absent)]

    def __contains__(self, literal: object) -> bool:
        if (found := super().__contains__(literal)) or not self._patterns:
            return found
        atom = atom_of(str(literal))
        return any(match(p, atom) is not None for p in self._patterns.get(signature(atom), ()))
