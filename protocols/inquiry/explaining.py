"""The inquiries in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..logic.defeasible.unification import is_ground, match
from ..logic.literals import complement
from ..narration import Narrator, counted, few, listed
from ..outcomes import Outcome

if TYPE_CHECKING:
    from .nesting import Inquiry

TERMS = {
    "open": "Starts an inquiry into a claim, or asks who can supply the premises of a rule.",
    "assert": "Puts forward an argument, which makes the beliefs in it public.",
    "close": "Says that the speaker has nothing to add. An inquiry ends when all say so in a row.",
    "warranted": "Some argument for the claim survives all that was said against it.",
    "defeated": "No argument for the claim survives. That does not establish its opposite.",
    "no-argument": "What was said gives no argument for the claim. It may still be true.",
    "found": "What was said gives an argument for the claim. Nothing was weighed against it.",
}


def explain(state: "Inquiry", outcome: Outcome, words: Narrator) -> Iterator[str]:
    """The answer, the arguments that decide it, and the premises that were missing."""
    topic = words.clause(state.topic.head)
    if outcome.verdict == "found":
        found = counted(len(outcome.arguments), "argument")
        yield f"The agents found {found} that {topic}. This inquiry does not weigh objections."
    elif outcome.claim:
        yield f"It is established that {words.clause(outcome.claim)}."
    elif outcome.trees:
        yield f"It is not established that {topic}."
    else:
        yield f"It is not established that {topic}: no complete argument for it was put forward."
    if outcome.trees or outcome.arguments:
        yield from words.grounds(outcome)
    if outcome.claim and len(outcome.trees) == len(outcome.trees[0] if outcome.trees else "?") == 1:
        yield "Nothing that was said defeats it."
    yield from _unsupplied(state, words)
    if getattr(state, "root", None):
        yield "As in the published protocol, only the first argument for it was examined."
    if outcome.verdict == "defeated" and not getattr(state.setup.settings, "both_sides", False):
        opposite = words.clause(complement(state.topic.head))
        yield f"The inquiry did not set out to decide the opposite, that {opposite}."


def _unsupplied(state: "Inquiry", words: Narrator) -> Iterator[str]:
    """Each opened rule with a premise that has no derivation, and no opened rule of its own."""
    rules = [rule for rule in state.opened if rule.body]
    heads = {rule.head for rule in rules}
    general = [head for head in heads if not is_ground(head)]
    program = state.program(state.public)

    def lacks(premise: str) -> bool:
        if is_ground(premise):
            return not program.node(premise).levels
        return not any(program.node(found).levels for found in program.instances.answers(premise))

    def is_leaf(premise: str) -> bool:
        return premise not in heads and all(match(head, premise) is None for head in general)

    def say(gap: tuple[str, list[str]]) -> str:
        head, premises = gap
        asked = listed((f"that {words.clause(premise)}" for premise in premises), "or")
        need = "That was" if len(premises) == 1 else "Those were"
        return f"Nobody showed {asked}. {need} asked for, to argue that {words.clause(head)}."

    gaps = [(rule.head, lacking) for rule in rules if (lacking := [*filter(lacks, rule.body)])]
    leaves = [(head, found) for head, lacking in gaps if (found := [*filter(is_leaf, lacking)])]
    yield from few(leaves or gaps, say, "such rule")
