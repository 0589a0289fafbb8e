"""What every logic offers to a belief base."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ..errors import BadInput
from ..forking import Frozen
from ..trees import Tree


class Answer(ABC):
    """The answer to a query, with its explanation."""

    question: str
    answer: str
    """`yes`, `no`, `undecided` or `unknown`."""
    bindings: tuple[tuple[Mapping[str, str], "Answer"], ...] = ()
    """For a question with variables: each binding that has anything for or against it."""
    near_miss: Callable[[], str | None] | None = None
    """Works out the hint. The belief base sets it."""

    @property
    def hint(self) -> str | None:
        """For an `unknown` answer, what may be misspelt in the question."""
        return self.near_miss() if self.near_miss and self.answer == "unknown" else None

    @property
    @abstractmethod
    def reason(self) -> str:
        """Why the answer is what it is, in a sentence or two."""

    @property
    def trees(self) -> tuple[Tree, ...]:
        """The arguments that decide the answer."""
        return ()

    def explain(self) -> str:
        """Why, in plain words."""
        return self.reason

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

    def with_options(self, options: Mapping[str, Any]) -> "Theory":
        """The same beliefs under a query's options, such as its `semantics`."""
        raise BadInput(f"this logic's queries take no `{min(options)}`")

    def compared_by(self, criterion: Any) -> "Theory":
        """The same beliefs under another comparison criterion."""
        raise BadInput("this logic compares arguments by their levels alone")

    @abstractmethod
    def query(self, question: str) -> Answer:
        """Raises `BadInput` if the question is not one of this logic's."""

    def arguments(self, claim: str) -> tuple[Any, ...]:
        """Every argument for a claim."""
        raise BadInput("this logic does not list its arguments")

    def forest(self, claim: str) -> tuple[Tree, ...]:
        """The whole dialectical tree of every argument for a claim."""
        raise BadInput("this logic has no dialectical trees; a query gives its explanation")
