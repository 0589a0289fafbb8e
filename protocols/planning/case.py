"""A proposal as one agent sees it, which is what a critical question's test examines."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..logic.syntax.literals import atom_of, complement
from .beliefs import CAUSES, Belief, World
from .proposal import Proposal


class Fault(NamedTuple):
    """What is wrong, in words that will be said aloud, and the beliefs that show it."""

    text: str
    """What is wrong."""
    grounds: Iterable[Belief | None] = ()
    """The beliefs that show it. Any None among them is left out."""


class Case:
    """A proposal simulated in one agent's view. Where the view is silent, the proposal counts."""

    def __init__(self, proposal: Proposal, view: World, granted: bool = False) -> None:
        """With `granted`, the proposal also counts where the view disagrees with it."""
        self.proposal = proposal
        """The proposal that is being examined."""
        self.view = view
        """The beliefs of the agent that examines it."""
        self.end = len(proposal.actions)
        """The step that stands for the state after the last action."""
        self._layers = (proposal.claims, view) if granted else (view, proposal.claims)
        self._changes: dict[str, list[tuple[int, str]]] = {}

    def get(self, aspect: str, subject: str) -> Belief | None:
        """The belief about one aspect of a subject: the view's, or else the proposal's."""
        top, bottom = self._layers
        return top.get(aspect, subject) or bottom.get(aspect, subject)

    def items(self, aspect: str, subject: str) -> tuple[str, ...]:
        """What the belief about one aspect of a subject lists, if there is such a belief."""
        belief = self.get(aspect, subject)
        return belief.items if belief else ()

    def find(self, verb: str, item: str | None = None) -> list[Belief]:
        """The beliefs that have this verb and, if an item is given, list that item."""
        top, bottom = self._layers
        return [*top.find(verb, item), *(b for b in bottom.find(verb, item) if not top.get(*b.key))]

    def disputed(self, aspect: str, subject: str) -> Belief | None:
        """The view's belief, if it contradicts the proposal's."""
        belief, claim = self.get(aspect, subject), self.proposal.claims.get(aspect, subject)
        return belief if belief and claim and belief.contradicts(claim) else None

    def results(self, action: str) -> dict[str, Belief]:
        """The effects and then the side effects of an action, each with the belief in it."""
        beliefs = [belief for verb in CAUSES if (belief := self.get(verb, action))]
        return {literal: belief for belief in beliefs for literal in belief.items}

    def changes(self, atom: str) -> list[tuple[int, str]]:
        """Each step that sets an atom, with the literal that it makes true."""
        if atom not in self._changes:
            disputed = (belief.subject for belief in self._disputed_results.get(atom, ()))
            actions = {*self.proposal.causes.get(atom, ()), *disputed}
            self._changes[atom] = sorted(
                (step, literal)
                for action in actions
                for literal in (atom, "~" + atom)
                if literal in self.results(action)
                for step in self.proposal.steps[action]
            )
        return self._changes[atom]

    def last_change(self, literal: str, step: int) -> tuple[int, str] | None:
        """The latest change to a literal's atom before this step, if any action made one."""
        changes = self.changes(atom_of(literal))
        before = bisect_left(changes, (step, ""))
        return changes[before - 1] if before else None

    def known(self, literal: str, step: int = 0) -> bool:
        """Whether the literal is believed to hold, or was made to, before that step."""
        if change := self.last_change(literal, step):
            return change[1] == literal
        fact = self.get("fact", atom_of(literal))
        return fact is not None and fact.subject == literal

    def holds(self, literal: str, step: int = 0) -> bool:
        """Whether the literal holds before that step. An atom is false unless known to be true."""
        return self.known(atom_of(literal), step) != (literal[0] == "~")

    def why(self, literal: str, step: int = 0) -> list[Belief | None]:
        """The beliefs that decide whether the literal holds before that step, for a `Fault`."""
        atom = atom_of(literal)
        fact = None if self.last_change(atom, step) else self.get("fact", atom)
        return [fact, *self._disputed_results.get(atom, ())]

    def succeeds(self) -> bool:
        """Whether each action can start and end in its turn, and the goal then holds."""
        return all(
            self.holds(literal, when)
            for step, action in enumerate(self.proposal.actions)
            for verb, when in (("requires", step), ("ends-when", step + 1))
            for literal in self.items(verb, action)
        ) and all(self.holds(literal, self.end) for literal in self.proposal.goal)

    def clashes(self, literal: str) -> Iterator[tuple[str, Belief]]:
        """The literals that are believed unable to hold along with this one."""
        if belief := self.get("excludes", literal):
            yield from ((other, belief) for other in belief.items)
        yield from ((belief.subject, belief) for belief in self.find("excludes", literal))

    def grounds(self, fault: Fault) -> tuple[Belief, ...]:
        """The grounds of a fault that the proposal does not grant already."""
        claims = self.proposal.claims
        contested = {
            belief
            for belief in fault.grounds
            if belief and ((claim := claims.get(*belief.key)) is None or belief.contradicts(claim))
        }
        return tuple(sorted(contested))

    @cached_property
    def _disputed_results(self) -> dict[str, list[Belief]]:
        """For each atom, the view's beliefs that give an action another effect on it."""
        found: dict[str, list[Belief]] = {}
        steps = self.proposal.steps
        # The view may be a few grounds or all an agent's beliefs, so go through the smaller.
        actions = {b.subject for b in self.view} if len(self.view) < len(steps) else steps
        for action in filter(steps.__contains__, sorted(actions)):
            for belief in filter(None, (self.disputed(verb, action) for verb in CAUSES)):
                claimed = self.proposal.claims.items(*belief.key)
                for literal in sorted({*belief.items} ^ {*claimed}):
                    found.setdefault(atom_of(literal), []).append(belief)
        return found


def contradictory(literals: Iterable[str]) -> str | None:
    """The first literal that comes with its complement."""
    listed = dict.fromkeys(literals)
    return next((literal for literal in listed if complement(literal) in listed), None)
