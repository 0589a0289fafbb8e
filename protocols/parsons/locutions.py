"""What the locutions of section 3 can be about, and how that is typed and logged."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import cast

from pydantic import JsonValue

from ..errors import BadInput
from ..logic.classical import Belief, Formula, Support, read_belief, read_beliefs
from ..protocol import Setup

TERMS = {
    "know": "Announces a claim that the speaker is about to assert.",
    "question": "Asks whether something is so.",
    "prove": "Asks for help to prove something.",
    "assert": "States a claim, or gives the grounds for one. assert U says: I cannot answer.",
    "challenge": "Asks for the grounds of what the other has asserted.",
    "accept": "Agrees to what the other has asserted.",
    "reject": "Declines to accept it. That does not claim the opposite.",
    "K": "A sub-dialogue in which one agent makes a claim, and the other decides on it.",
    "A": "A sub-dialogue in which an assertion is challenged, and its grounds are examined.",
    "accepted": "The hearer agreed to a claim, which may be the opposite of the topic.",
    "rejected": "The hearer did not agree to a claim.",
}


class Silence(StrEnum):
    U = "U"


U = Silence.U
"""The content that a speaker asserts in place of an answer that it cannot give."""

Content = Formula | Belief | Support | Silence
"""What a locution is about. A claim is a formula, and a ground is a belief with its level."""


def formula_of(content: Formula | Belief) -> Formula:
    return content.formula if isinstance(content, Belief) else content


def read_content(typed: object, expected: Iterable[Content], setup: Setup) -> Content:
    """Read typed content. Without levels, it stands for the `expected` content that it matches."""
    content = _read(typed, setup)
    if isinstance(content, Formula):
        matches = (e for e in expected if isinstance(e, Belief) and e.formula == content)
    elif isinstance(content, Support) and not _has_level(str(typed), content):
        matches = (e for e in expected if isinstance(e, Support) and e.formulas == content.formulas)
    else:
        return content
    return next(matches, content)


def write_content(content: object) -> JsonValue:
    if isinstance(content, Support):
        return list[JsonValue](map(str, content))
    # The brackets tell an atom that is called U from the locution.
    return "(U)" if content == "U" and content is not U else str(content)


def _read(typed: object, setup: Setup) -> Content:
    if isinstance(typed, Content):
        return typed
    if isinstance(typed, list | tuple | set | frozenset):
        lines = cast(Collection[object], typed)
        if all(isinstance(line, str) for line in lines):
            return Support(
                read_beliefs("\n".join(sorted(map(str, lines))), setup.limits, setup.edition)
            )
    elif isinstance(typed, str):
        if (text := typed.strip()) in ("U", "𝒰"):
            return U
        if text.startswith("{"):
            return Support(read_beliefs(text, setup.limits, setup.edition))
        belief = read_belief(text, setup.limits, setup.edition)
        return belief if _has_level(text, [belief]) else belief.formula
    raise BadInput("content is a formula, a list of formulas, or U")


def _has_level(text: str, beliefs: Sequence[Belief]) -> bool:
    # An `@` may also occur inside a quoted constant.
    quoted = sum(belief.formula.count("@") for belief in beliefs)
    return text.count("@") > quoted or any(belief.level > 1 for belief in beliefs)
