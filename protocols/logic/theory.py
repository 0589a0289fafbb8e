"""Theories and answers: what every logic offers to a belief base."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from ..errors import BadInput
from ..explain.layout import WHOLE, Layout
from ..explain.narration import Narrator
from ..explain.tables import Table
from ..explain.trees import Tree
from ..explain.wording import Wording
from ..forking import Frozen
from .wording.prose import Prose

_INSTANCES = 10


class Answer(ABC):
    """The answer to a query, with its explanation."""

    question: str
    """The question, in canonical text."""
    answer: str
    """`yes`, `no`, `undecided` or `unknown`."""
    bindings: tuple[tuple[Mapping[str, str], "Answer"], ...] = ()
    """For a question with variables: each binding that has anything for or against it."""
    near_miss: Callable[[], str | None] | None = None
    """Works out the hint. The belief base sets it."""
    logic: Wording = Prose()
    """Puts the answer into words. The belief base sets it."""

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

    def explain(self, glossary: Mapping[str, str] | None = None) -> str:
        """Why, in plain words, a paragraph to a line. The glossary is like a scenario's."""
        logic = self.logic
        given = {logic.glossary_key(key, words): words for key, words in (glossary or {}).items()}
        return "\n".join(self.paragraphs(Narrator(logic, given, patterns=True)))

    def paragraphs(self, words: Narrator) -> Iterator[str]:
        """The answer, and then the arguments that decide it. A logic may add to these."""
        if self.bindings:
            yield self.reason
            for _, answer in self.bindings[:_INSTANCES]:
                yield next(answer.paragraphs(words))
            if len(self.bindings) > _INSTANCES:
                yield f"This leaves out {len(self.bindings) - _INSTANCES:,} more."
            return
        result = f"On whether {words.clause(self.question)}, the answer is {self.answer}."
        yield result if (trees := self.trees) else f"{result} {self.reason}"
        yield from words.trees(trees, self.question)

    def table(self) -> Table:
        """The answer for each binding of a question with variables."""
        rows = [[*binding.values(), found.answer] for binding, found in self.bindings]
        return Table("", [*self.bindings[0][0], "answer"] if rows else [], rows)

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

    def lay_out(self, out: Layout) -> None:
        """Add the answer to a layout, for the terminal or a notebook."""
        out.logic = self.logic
        if self.bindings:
            out.titled(self.table())
        elif self.trees or self.answer == "undecided":
            out.prose(self.explain().split("\n"))
        if out.room == WHOLE or not self.bindings:
            out.trees(self.trees)
        out.verdict(self.answer, self.reason)
        if hint := self.hint:
            out.verdict("hint", hint)

    def _repr_html_(self) -> str:
        self.lay_out(out := Layout())
        return out.html()

    def __repr__(self) -> str:
        return f"<Answer to {self.question}: {self.answer}>"


class Theory(Frozen, Collection[str]):
    """A fixed set of beliefs in one logic. Each belief equals its canonical text."""

    declarations: tuple[object, ...] = ()
    """What was read with the beliefs and governs them. Each prints as it is written."""

    def holds(self, belief: str) -> bool:
        """Whether a belief is one of these, or an instance of one."""
        return belief in self

    def compares(self, belief: str) -> bool:
        """Whether a belief of this logic is a rule that compares the values of its variables."""
        return False

    def vet(self, said: Collection[str], heard: Collection[str]) -> None:
        """Raise `BadValue` if a rule, held or heard, could not use what is about to be said."""

    def with_options(self, options: Mapping[str, Any]) -> "Theory":
        """The same beliefs under a query's options, such as its `semantics`."""
        if options:
            raise BadInput(f"this logic's queries take no `{min(options)}`")
        return self

    def compared_by(self, criterion: Any) -> "Theory":
        """The same beliefs under another comparison criterion."""
        raise BadInput("this logic compares arguments by their levels alone")

    @abstractmethod
    def query(self, question: str) -> Answer:
        """The answer to a question. Raises `BadInput` if this logic has no such question."""

    def arguments(self, claim: str) -> tuple[Any, ...]:
        """Every argument for a claim."""
        raise BadInput("this logic does not list its arguments")

    def labelling(self) -> dict[str, str]:
        """Every claim that has an argument, as `in`, `out` or `undecided`."""
        raise BadInput("this logic does not label its claims; query them one at a time")

    def defeats(self) -> tuple[Mapping[str, Any], list[list[int]]]:
        """Every argument by a name of its own, and for each the places of its defeaters."""
        raise BadInput("this logic does not give a framework")

    def forest(self, claim: str) -> tuple[Tree, ...]:
        """The whole dialectical tree of every argument for a claim."""
        raise BadInput("this logic has no dialectical trees; a query gives its explanation")
