"""The terms of defeasible reasoning, for a reader who does not know them."""

from ...aspic.disputes import TIE, UNRESOLVED
from ...wording.prose import Prose
from .lines import ASSUMPTION, BLOCKING, PROPER

RELATIONS = {
    PROPER: "a stronger argument",
    BLOCKING: "an argument that ties with it on the point in dispute",
    ASSUMPTION: "an argument that undercuts it",
    TIE: "an argument that is just as strong",
    UNRESOLVED: "an argument that is neither established nor overruled",
}
TERMS = {
    **Prose.terms,
    "@strict": "Common ground that is beyond dispute.",
    "not": "An assumption: not p holds while p cannot be shown.",
    PROPER: "A counter-argument that is stronger than the step it attacks.",
    BLOCKING: "A counter-argument that ties with the step it attacks. A tie is enough to defeat.",
    ASSUMPTION: "An argument that a rule does not apply, or for what it assumed absent.",
    TIE: "A counter-argument that is as strong as the step it attacks, which is enough to defeat.",
    UNRESOLVED: "A defeater that is neither justified nor overruled. Its target stays in doubt.",
}
