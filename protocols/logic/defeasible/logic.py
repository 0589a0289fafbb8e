"""Defeasible Logic Programming as a `Logic`."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from ...explain.trees import Row
from ...limits import DEFAULT_LIMITS, Limits
from ..aspic.disputes import TIE, UNRESOLVED
from ..hints.slips import Slip
from ..notation import BeliefNotation
from ..syntax.templates import Template, form
from ..theory import Theory
from .delp.lines import ASSUMPTION, BLOCKING, PROPER
from .language.beliefs import Belief
from .language.delp_syntax import read_either, read_program
from .language.index import Index
from .language.marks import matcher
from .language.reading import Statement, beliefs_in, read_literal
from .slips import belief_slips, idle_priorities
from .theory import DefeasibleTheory

_RELATIONS = {
    PROPER: "a stronger argument",
    BLOCKING: "an argument that ties with it on the point in dispute",
    ASSUMPTION: "an argument that undercuts it",
    TIE: "an argument that is just as strong",
    UNRESOLVED: "an argument that is neither established nor overruled",
}
_TERMS = {
    **BeliefNotation.terms,
    "@strict": "Common ground that is beyond dispute.",
    "not": "An assumption: not p holds while p cannot be shown.",
    PROPER: "A counter-argument that is stronger than the step it attacks.",
    BLOCKING: "A counter-argument that ties with the step it attacks. A tie is enough to defeat.",
    ASSUMPTION: "An argument that a rule does not apply, or for what it assumed absent.",
    TIE: "A counter-argument that is as strong as the step it attacks, which is enough to defeat.",
    UNRESOLVED: "A defeater that is neither justified nor overruled. Its target stays in doubt.",
}


class DefeasibleLogic(BeliefNotation):
    """Rules over literals, which may have levels, variables and assumptions."""

    name = "defeasible"
    terms, relations = _TERMS, _RELATIONS

    def read(self, text: str, limits: Limits, suffix: str = "") -> list[Statement]:
        # TweetyProject's programs are `.txt` files, so the suffix settles it one way only.
        return (read_program if suffix == ".delp" else read_either)(text, limits)

    def theory(self, beliefs: Iterable[Statement], limits: Limits) -> DefeasibleTheory:
        return DefeasibleTheory(beliefs, limits)

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        return read_literal(text, general=True)

    def matcher(self, mark: str) -> Callable[[str], bool]:
        return matcher(mark)

    def slips(self, theories: Sequence[Theory], given: Iterable[str]) -> Iterable[Slip]:
        indexes = [cast(DefeasibleTheory, theory).index for theory in theories]
        common = Index(belief for text in given for belief in beliefs_in(text))
        yield from belief_slips({**dict(enumerate(indexes)), None: common})
        # In a dialogue the priorities are common ground, which is checked with the settings.
        if len(theories) == 1 and isinstance(theory := theories[0], DefeasibleTheory):
            for slip in idle_priorities(theory.ground, indexes):
                yield slip._replace(holder=0)

    def template(self, text: str, limits: Limits) -> Template:
        """A fact is its head and its level, so a row needs no reading."""
        found = super().template(text, limits)
        if not (isinstance(fact := found.trial, Belief) and fact.is_fact):
            return found
        head = form(fact.head)

        def fill(constants: Sequence[str]) -> Belief:
            return Belief(head(*constants), (), fact.level)

        return found._replace(fill=fill)

    def defeats_back(self, parent: Row, child: Row) -> bool:
        """A line cannot repeat an argument, so a tree shows one half of a mutual block."""
        if child.relation != BLOCKING:
            return False
        ours, theirs = self.argument(child.content), self.argument(parent.content)
        return bool(ours and theirs and ours.claim == self.contrary(theirs.claim))


DEFEASIBLE = DefeasibleLogic()
