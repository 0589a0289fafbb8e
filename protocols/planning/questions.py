"""What a critical question is, and the paper's ways of classing and ordering them."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, get_args

from .case import Case, Fault
from .proposal import About

Category = Literal[
    "plan-suitability",
    "action-suitability",
    "norm-suitability",
    "plan-validity",
    "action-validity",
    "state-validity",
    "action-possibility",
    "plan-possibility",
    "alternative-actions",
    "alternative-plans",
]
Layer = Literal[
    "action", "action-timing", "combination", "plan", "plan-timing", "side-effects", "alternatives"
]
Test = Callable[[Case, str], Iterable[Fault]]

# Table 1.
S1: tuple[Category, ...] = get_args(Category)
S2: tuple[Category, ...] = (
    "action-validity",
    "plan-validity",
    "plan-suitability",
    "action-suitability",
    "norm-suitability",
    "plan-possibility",
    "action-possibility",
    "state-validity",
    "alternative-actions",
    "alternative-plans",
)


class CriticalQuestion(NamedTuple):
    """A question that can be put to a proposal, with the test that finds its faults."""

    id: str
    wording: str
    """The question in words, in which `{}` stands for the element that it is about."""
    category: Category
    layer: Layer
    about: About
    test: Test


def asks(
    wording: str, category: Category, layer: Layer, about: About
) -> Callable[[Test], CriticalQuestion]:
    """Make a test into a question, which takes its id from the test's name."""
    return lambda test: CriticalQuestion(
        test.__name__.replace("_", "-"), wording, category, layer, about, test
    )
