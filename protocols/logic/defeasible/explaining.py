"""What only defeasible reasoning has to explain: ties, and premises that are missing."""

from collections.abc import Iterable, Iterator

from ...narration import Narrator, few, listed
from ...trees import Tree
from .beliefs import Rule
from .lines import BLOCKING
from .program import Program
from .unification import is_ground, match


def ties(trees: Iterable[Tree]) -> Iterator[str]:
    """A reader would not expect a tie to decide anything, so say that it does."""
    if any(row.mark == "U" and row.relation == BLOCKING for tree in trees for row in tree):
        yield "A tie is enough to defeat an argument."


def missing(rules: Iterable[Rule], program: Program, words: Narrator, lead: str) -> Iterator[str]:
    """The premises of these rules that have no derivation, traced back as far as the rules go."""

    def lacks(premise: str) -> bool:
        found = [premise] if is_ground(premise) else program.instances.answers(premise)
        return not any(program.node(literal).levels for literal in found)

    def is_last(premise: str) -> bool:
        return premise not in heads and all(match(head, premise) is None for head in general)

    def say(gap: tuple[Rule, list[str]]) -> str:
        rule, premises = gap
        asked = listed((f"that {words.clause(premise)}" for premise in premises), "or")
        whose = f" from {speaker}" if (speaker := words.source(rule)) else ""
        head = words.clause(rule.head)
        return f"{lead} {asked}, which a rule{whose} needs in order to conclude that {head}."

    gaps = [(rule, lacking) for rule in rules if (lacking := [*filter(lacks, rule.body)])]
    heads = {rule.head for rule, _ in gaps}
    general = [head for head in heads if not is_ground(head)]
    last = [(rule, found) for rule, lacking in gaps if (found := [*filter(is_last, lacking)])]
    return few(last or gaps, say, "such rule")
