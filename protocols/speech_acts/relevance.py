"""Which beliefs bear on a topic."""

from collections.abc import Container, Iterable

from ..forking import Forkable
from ..limits import Budget
from ..logic.defeasible import Belief
from ..logic.defeasible.common_ground import CommonGround
from ..logic.defeasible.follow_ups import FollowUps
from ..logic.defeasible.index import Index
from ..logic.defeasible.unification import is_ground, match
from ..logic.literals import atom_of, complement


def bearing_on(goal: str, index: Index) -> list[Belief]:
    """The beliefs that could be the last step of an argument for or against a goal."""
    fitting = (pair for side in (goal, complement(goal)) for pair in index.fitting(side))
    return [bound for belief, binding in fitting if not (bound := belief.bound(binding)).is_void]


class Issues(Forkable, Container[str], shallow="atoms _raised _patterns"):
    """Some goals, and the ground premises of each belief that bears on one, to any depth."""

    def __init__(self, *sources: Index) -> None:
        self.atoms: list[str] = []
        """In the order that they were raised."""
        self._raised: set[str] = set()
        self._patterns: list[str] = []
        self._sources = sources

    def extend(self, goals: Iterable[str]) -> list[Belief]:
        """Raise these goals, and return the beliefs that bear on the issues only now."""
        found: list[Belief] = []
        agenda = list(goals)
        for goal in agenda:
            if (atom := atom_of(goal)) not in self._raised:
                self.atoms.append(atom)
                self._raised.add(atom)
                self._patterns += [] if is_ground(atom) else [atom]
                beliefs = [b for source in self._sources for b in bearing_on(goal, source)]
                found += beliefs
                agenda += _ground_premises(beliefs)
        return found

    def update(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """Take in beliefs that a source has gained, and return those that bear only now."""
        found = self._bearing(list(beliefs))
        return found + self.extend(_ground_premises(found))

    def among(self, beliefs: Iterable[Belief]) -> list[Belief]:
        """Those that bear on the issues, or do so through each other. Changes nothing."""
        beliefs = sorted(set(beliefs))
        if len(found := [belief for belief in beliefs if belief.head in self]) in (0, len(beliefs)):
            return found
        index = Index(beliefs)
        found += Issues(index).extend(_ground_premises(found))
        return [belief for belief in dict.fromkeys(found) if belief in index]

    def _bearing(self, beliefs: list[Belief]) -> list[Belief]:
        found = [belief for belief in beliefs if belief.head in self]
        if wider := [belief for belief in beliefs if belief.general and belief.head not in self]:
            index = Index(wider)
            found += [belief for atom in self.atoms for belief in bearing_on(atom, index)]
        return found

    def __contains__(self, literal: object) -> bool:
        if not isinstance(literal, str):
            return False
        atom = atom_of(literal)
        return atom in self._raised or any(match(p, atom) is not None for p in self._patterns)


class PublicIssues(Issues, shared="_read", shallow="_unfollowed"):
    """Adds the questions that variables and strict rules raise, as public answers bind them."""

    def __init__(self, grounds: Index, ground: CommonGround, budget: Budget, topic: str) -> None:
        super().__init__(grounds)
        self._follow_ups = FollowUps(ground, budget)
        self._is_plain = not ground.has_rules
        self._unfollowed: list[Belief] = []
        self._read = (0, 0)
        self._follow(self.extend([topic]))

    def update(self, beliefs: Iterable[Belief]) -> list[Belief]:
        self._follow(found := super().update(beliefs))
        return found

    def _follow(self, found: list[Belief]) -> None:
        self._unfollowed += found
        self._is_plain = self._is_plain and not any(belief.general for belief in found)
        follow_ups = self._follow_ups
        while not self._is_plain and (self._unfollowed or self._read[0] < len(self.atoms)):
            atoms, questions = self._read
            wanted = [side for atom in self.atoms[atoms:] for side in (atom, complement(atom))]
            derived = follow_ups.update(wanted, granted=self._unfollowed)
            self._read = len(self.atoms), len(follow_ups.questions)
            self._unfollowed = self.extend([*follow_ups.questions[questions:], *derived])


def _ground_premises(beliefs: Iterable[Belief]) -> list[str]:
    return [p for belief in beliefs for p in (*belief.body, *belief.absent) if is_ground(p)]
