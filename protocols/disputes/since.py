"""The content of a `since`: the last step of an argument, and how strong the whole is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from ..errors import BadInput
from ..forking import Frozen
from ..logic.aspic.proofs import ANY
from ..logic.defeasible import Belief, read_argument, read_beliefs
from ..logic.syntax.literals import complement

_LEVELLED = re.compile(r"(<.*>)(?:\s*@([0-9]{1,9}))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Since(Frozen):
    """A belief, given as the reason for its head. Its premises are defended when asked about."""

    belief: Belief
    level: int
    """The level that the speaker undertakes to reach, once every premise has been defended."""

    @property
    def claim(self) -> str:
        return self.belief.head

    @property
    def support(self) -> tuple[Belief]:
        return (self.belief,)

    def openings(self) -> dict[str, float]:
        """The claims that defeat this step, each with the weakest level that will do."""
        rebuttal = {complement(self.claim): self.level} if self.belief.level else {}
        return {**rebuttal, **dict.fromkeys(self.belief.absent, ANY)}

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as a log holds it."""
        return {"support": [str(self.belief)], "claim": self.claim, "level": self.level}

    def __str__(self) -> str:
        weaker = "" if self.level == self.belief.level else f" @{self.level}"
        return f"<{{{self.belief}}}, {self.claim}>{weaker}"


def read_since(content: object, edition: int) -> Since:
    """Read `a -> b @1`, or `<{a -> b @1}, b> @2` if a premise is weaker, or a log's table."""
    level: object = None
    if isinstance(content, Since):
        content, level = content.belief, content.level
    elif isinstance(content, Mapping):
        content = dict(cast(Mapping[str, object], content))
        level = content.pop("level", None)
    elif isinstance(content, str) and (parts := _LEVELLED.fullmatch(content.strip())):
        content, level = parts[1], parts[2] and int(parts[2])
    if type(content) is Belief:
        beliefs, claim = [content], None
    elif isinstance(content, str) and not content.startswith("<"):
        beliefs, claim = read_beliefs(content, edition=edition), None
    else:
        argument = read_argument(content, edition)
        beliefs, claim = argument.beliefs, argument.claim
    if len(beliefs) != 1 or beliefs[0].general or claim not in (None, beliefs[0].head):
        raise BadInput("`since` takes one rule or fact for its claim, without variables")
    belief = beliefs[0]
    belief.check_comparisons()
    level = belief.level if level is None else level
    if type(level) is not int or level < belief.level or belief.is_void:
        reason = "its comparisons must hold, and no argument is stronger than its last step"
        raise BadInput(f"`{belief}` cannot be used so: {reason}")
    return Since(belief, level)
