"""What is common ground in a plan critique, beside the goal."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from ..errors import BadInput
from ..limits import Model
from .beliefs import Condition, Name
from .case import Case, Fault
from .catalogue import CATALOGUE
from .proposal import About
from .questions import S1, Category, CriticalQuestion, Layer, Test


class OwnQuestion(Model):
    """A user's critical question."""

    id: Name
    wording: str = Field(min_length=1)
    category: Category
    layer: Layer = "plan"
    about: About = "plan"
    only: tuple[Condition, ...] = ()
    """The elements that it can find fault with. Left empty, all of its kind."""
    when: tuple[Condition, ...] = ()
    """The conditions under which it finds a fault: the respondent believes all to hold now."""
    test: Test | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        if self.when and self.test:
            raise ValueError("give `when` or `test`, not both")
        return self

    def question(self) -> CriticalQuestion:
        return CriticalQuestion(
            self.id, self.wording, self.category, self.layer, self.about, self._run
        )

    def _run(self, case: Case, element: str) -> Iterator[Fault]:
        if self.only and element not in self.only:
            return
        if self.test:
            yield from self.test(case, element)
        elif self.when and all(map(case.known, self.when)):
            grounds = [belief for literal in self.when for belief in case.why(literal)]
            yield Fault(f"{' & '.join(self.when)} holds", grounds)


class PlanSettings(Model):
    """The scenario keys of a plan critique."""

    counter_proposals: int = Field(default=1, ge=0, strict=True)
    """How many plans the second agent may try. The paper's tables show one."""
    questions: tuple[OwnQuestion, ...] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        taken = {*CATALOGUE, *S1}
        for place, question in enumerate(self.questions):
            if question.id in taken:
                raise BadInput(f"`{question.id}` is in use", key=("questions", place, "id"))
            taken.add(question.id)
        return self
