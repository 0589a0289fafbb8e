"""What every logic offers to a belief base."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ..errors import BadInput
from ..forking import Frozen
from ..limits import Limits
from ..trees import Tree
from .near_misses import near_miss


class Answer(ABC):
    """The answer to a query, with its explanation."""

    question: str
    answer: str
    """`yes`, `no`, `undecided` or `unknown`."""
    bindings: tuple[tuple[Mapping[str, str], "Answer"], ...] = ()
    """For a question with variables: each binding that has anything for or against it."""
    beliefs: Iterable[str] = ()
    """Those that the question was put to."""

    @property
    def hint(self) -> str | None:
        """For an `unknown` answer, what may be misspelt in the question."""
        return near_miss(self.question, self.beliefs) if self.answer == "unknown" else None

    @property
    @abstractmethod
    def reason(self) -> str: ...

    @property
    @abstractmethod
    def trees(self) -> tuple[Tree, ...]:
        """The arguments that decide the answer."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        rows = [row._replace(content=str(row.content)) for tree in self.trees for row in tree]
        return {
            "question": self.question,
            "answer": self.answer,
            "reason": self.reason,
            "hint": self.hint,
            "trees": [row._asdict() for row in rows],
            "bindings": [
                {"binding": dict(binding), "answer": answer.answer}
                for binding, answer in self.bindings
            ],
        }

    def __str__(self) -> str:
        lines = [f"{answer.question}: {answer.answer}" for _, answer in self.bindings]
        lines = [*(lines or map(str, self.trees)), f"{self.answer}: {self.reason}"]
        return "\n".join([*lines, f"hint: {hint}"] if (hint := self.hint) else lines)

    def __repr__(self) -> str:
        return f"<Answer to {self.question}: {self.answer}>"


class Theory(Frozen, Collection[str]):
    """A fixed set of beliefs in one logic. Each belief equals its canonical text."""

    declarations: tuple[object, ...] = ()
    """What was read with the beliefs and governs them. Each prints as it is written."""

    @abstractmethod
    def __init__(self, beliefs: Iterable[Any], limits: Limits) -> None: ...

    @classmethod
    @abstractmethod
    def read(cls, text: str, limits: Limits) -> Sequence[object]:
        """Parse beliefs, or raise `BadInput`."""

    @classmethod
    def read_file(cls, text: str, limits: Limits, suffix: str) -> Sequence[object]:
        return cls.read(text, limits)

    def compared_by(self, criterion: Any) -> "Theory":
        raise BadInput("this logic compares arguments by their levels alone")

    @abstractmethod
    def query(self, question: str) -> Answer: ...

    @abstractmethod
    def arguments(self, claim: str) -> tuple[Any, ...]:
        """Every argument for a claim."""

    def forest(self, claim: str) -> tuple[Tree, ...]:
        """The whole dialectical tree of every argument for a claim."""
        raise BadInput("this logic has no dialectical trees; a query gives its explanation")
