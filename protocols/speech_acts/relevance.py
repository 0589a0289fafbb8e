"""Which beliefs bear on a topic, and so may be given unasked."""

from collections.abc import Iterable, Iterator

from ..forking import Forkable
from ..limits import Budget
from ..logic.defeasible import Belief
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.language.unification import pattern_of, substitute
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.public.questions import Questions
from ..logic.syntax.literals import atom_of, complement


class Scope(Forkable):
    """Some goals, and to any depth the premises of each belief or strict rule that bears on one."""

    def __init__(self, sources: Iterable[Index], ground: CommonGround, budget: Budget) -> None:
        self._sources, self._ground, self._budget = tuple(sources), ground, budget
        self._atoms = Questions()

    def extend(self, goals: Iterable[str]) -> None:
        """Raise these goals."""
        ground, agenda = self._ground, list(goals)
        for atom in map(atom_of, agenda):
            self._budget.spend()
            if self._covers(atom):
                continue
            self._atoms.add(atom)
            for side in (atom, complement(atom)) if ground.has_rules else ():
                for rule, binding in (*ground.strict.fitting(side), *ground.using(side)):
                    agenda += (pattern_of(substitute(p, binding)) for p in (rule.head, *rule.body))
            for source in self._sources:
                agenda += _premises(_bearing_on(atom, source))

    def update(self, beliefs: list[Belief]) -> None:
        """Take in beliefs that a source has gained."""
        found = [belief for belief in beliefs if not belief.general and self._covers(belief.head)]
        if general := Index(belief for belief in beliefs if belief.general):
            found += [one for atom in self._atoms.raised for one in _bearing_on(atom, general)]
        self.extend(_premises(found))

    def among(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """The beliefs that bear on the goals, or do so through each other."""
        beliefs = sorted(set(beliefs))
        found = self._bearing(beliefs)
        if len(found) in (0, len(beliefs)):
            return found
        below = Scope((*self._sources, Index(beliefs)), self._ground, self._budget.fork())
        below.extend(_premises(found))
        return list(dict.fromkeys([*found, *below._bearing(beliefs)]))

    def _bearing(self, beliefs: list[Belief]) -> list[Belief]:
        met = Index(belief for belief in beliefs if belief.general)
        atoms = self._atoms.raised if met else ()
        general = {b for a in atoms for side in (a, complement(a)) for b, _ in met.fitting(side)}
        return [belief for belief in beliefs if belief in general or self._covers(belief.head)]

    def _covers(self, literal: str) -> bool:
        return self._atoms.covers(atom_of(literal))


def _bearing_on(goal: str, index: Index) -> Iterator[Belief]:
    """The beliefs that could be the last step of an argument for or against a goal."""
    for side in (goal, complement(goal)):
        for belief, binding in index.fitting(side):
            if not (bound := belief.bound(binding)).is_void:
                yield bound


def _premises(beliefs: Iterable[Belief]) -> list[str]:
    return [pattern_of(p) for belief in beliefs for p in (*belief.body, *belief.absent)]
