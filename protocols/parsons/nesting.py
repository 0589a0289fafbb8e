"""How the atomic dialogues are embedded in one another (Defs. 8 to 11)."""

from typing import NamedTuple

from ..explain.trees import Row, Tree
from ..forking import Forkable
from ..logic.classical import Formula


class EmbeddedDialogue(NamedTuple):
    """An A or a K dialogue, or at level 0 the whole dialogue."""

    protocol: str
    subject: str
    level: int
    first: int
    last: int | None = None
    result: str = ""


class Nesting(Forkable, shallow="dialogues"):
    """A dialogue and all that have been embedded in it, in the order in which they began."""

    def __init__(self, protocol: str, topic: Formula) -> None:
        self.dialogues = [EmbeddedDialogue(protocol, str(topic), 0, 1)]
        self._open: list[int] = []
        """The places in `dialogues` of the embedded ones that are open, outermost first."""

    @property
    def level(self) -> int:
        """The level of the innermost open dialogue."""
        return len(self._open)

    def count(self, move: int) -> None:
        """Extend the whole dialogue to this move."""
        self.dialogues[0] = self.dialogues[0]._replace(last=move)

    def open(self, protocol: str, subject: str, first: int) -> None:
        self._open.append(len(self.dialogues))
        self.dialogues.append(EmbeddedDialogue(protocol, str(subject), self.level, first))

    def close(self, result: str) -> None:
        """End the innermost open dialogue with the latest move."""
        place, last = self._open.pop(), self.dialogues[0].last
        self.dialogues[place] = self.dialogues[place]._replace(last=last, result=result)

    def tree(self) -> Tree:
        return Tree(
            Row(level, f"{protocol}({subject})", result, f"moves {first} to {last or '…'}")
            for protocol, subject, level, first, last, result in self.dialogues
        )

    def structural_class(self, topic: Formula) -> str:
        """The narrowest of section 5's classes that holds the dialogue."""
        enclosing: list[str] = []
        for dialogue in self.dialogues:
            if dialogue.protocol == "K" and "A" in enclosing[: dialogue.level]:
                return "AK-embedded"
            enclosing[dialogue.level :] = [dialogue.protocol]
        top = [dialogue.protocol for dialogue in self.dialogues if dialogue.level == 1]
        if subjects := {one.subject for one in self.dialogues if one.protocol == "K"}:
            kind = "K(p)" if subjects <= {topic, ~topic} else "K"
            return f"{kind}-sequence" if top.count("K") > 1 else f"{kind}-embedded"
        return "A-sequence" if len(top) > 1 else "A-singleton"
