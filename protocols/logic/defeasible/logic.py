"""Defeasible Logic Programming as a `Logic`."""

from collections.abc import Iterable

from ...errors import BadInput
from ...limits import DEFAULT_LIMITS, Limits
from ...trees import Row
from ..notation import BeliefNotation
from .delp import looks_like_delp, read_program
from .lines import BLOCKING
from .reading import DefeasibleReader, Statement, read_literal
from .terms import RELATIONS, TERMS
from .theory import DefeasibleTheory


class DefeasibleLogic(BeliefNotation):
    name = "defeasible"
    terms, relations = TERMS, RELATIONS

    def read(self, text: str, limits: Limits, suffix: str = "") -> list[Statement]:
        if suffix != ".delp":
            try:
                return DefeasibleReader(text, limits).statements()
            except BadInput:
                # TweetyProject's programs are `.txt` files. No text is valid in both syntaxes.
                if not looks_like_delp(text):
                    raise
        return read_program(text, limits)

    def theory(self, beliefs: Iterable[Statement], limits: Limits) -> DefeasibleTheory:
        return DefeasibleTheory(beliefs, limits)

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        return read_literal(text, general=True)

    def defeats_back(self, parent: Row, child: Row) -> bool:
        """A line cannot repeat an argument, so a tree shows one half of a mutual block."""
        if child.relation != BLOCKING:
            return False
        ours, theirs = self.argument(child.content), self.argument(parent.content)
        return bool(ours and theirs and ours.claim == self.contrary(theirs.claim))


DEFEASIBLE = DefeasibleLogic()
